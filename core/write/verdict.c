/* Text and JSON verdicts have the same fields in the same order, and differ in punctuation.
 *
 * Jansson spells every string that comes from outside this file. The rest is numbers and plain
 * ASCII, which go straight to the sink: a proof can be gigabytes, and a file can hold millions of
 * boards, so no object is ever built in memory. */
#include "core/write/write.h"

#include <jansson.h>
#include <stdio.h>

#include "core/quote.h"
#include "core/write/grid.h"

static inline bool is_json(const struct verdict_writer *writer)
{
    return writer->options->output == OUTPUT_JSON;
}

/* `text` as a JSON string. False if it is not UTF-8 or does not fit, or memory ran out. */
static bool spell_json(char *out, size_t size, const char *text)
{
    json_t *string = json_string(text);
    size_t used = string ? json_dumpb(string, out, size - 1, JSON_ENCODE_ANY) : 0;
    json_decref(string);
    bool spelled = used > 0 && used < size;
    out[spelled ? used : 0] = '\0';
    return spelled;
}

/* JSON has no way to hold bytes that are not UTF-8, so such text is shown as the log shows it. */
static void spell_any_json(struct sink *sink, char *out, size_t size, const char *text)
{
    char quoted[SPELLED_FILE_SIZE / 2];
    if (!spell_json(out, size, text) &&
        !spell_json(out, size, quote_string(quoted, size / 2 - 2, text)))
        sink_fail(sink, STATUS_NO_MEMORY);
}

void verdict_writer_open(struct verdict_writer *writer, struct sink *sink,
                         const struct board_options *options, const char *file, bool name_in_text)
{
    writer->sink = sink;
    writer->options = options;
    writer->file[0] = '\0';
    writer->read_as[0] = '\0';
    writer->spelled_read_as[0] = '\0';
    if (is_json(writer))
        spell_any_json(sink, writer->file, sizeof writer->file, file);
    else if (name_in_text)
        quote_string(writer->file, sizeof writer->file, file);
}

/* Inlined, so that the length of each key is a constant. */
__attribute__((always_inline)) static inline void put_key(struct verdict_writer *writer,
                                                          const char *key)
{
    size_t size = strlen(key);
    char *out = sink_reserve(writer->sink, size + 4);
    if (is_json(writer))
        out = mempcpy(mempcpy(mempcpy(out, ",\"", 2), key, size), "\":", 2);
    else
        out = mempcpy(mempcpy(mempcpy(out, "\n", 1), key, size), ": ", 2);
    sink_commit(writer->sink, out);
}

__attribute__((always_inline)) static inline void put_number(struct verdict_writer *writer,
                                                             const char *key, uint64_t number)
{
    put_key(writer, key);
    sink_number(writer->sink, number);
}

/* Opens or closes a value that needs no escapes. */
static void put_quote(struct verdict_writer *writer)
{
    if (is_json(writer))
        sink_text(writer->sink, "\"");
}

static void begin_block(struct verdict_writer *writer, const char *answer, uint64_t board)
{
    if (is_json(writer))
        sink_text(writer->sink, "{\"verdict\":\"");
    sink_text(writer->sink, answer);
    put_quote(writer);
    if (writer->file[0]) {
        put_key(writer, "file");
        sink_text(writer->sink, writer->file);
    }
    if (is_json(writer) && board > 0)
        put_number(writer, "board", board);
}

static enum status end_block(struct verdict_writer *writer)
{
    if (is_json(writer))
        sink_text(writer->sink, "}");
    sink_text(writer->sink, "\n");
    return sink_status(writer->sink);
}

static void put_read_as(struct verdict_writer *writer, const char *read_as)
{
    put_key(writer, "read");
    if (!is_json(writer)) {
        sink_text(writer->sink, read_as);
        return;
    }
    if (!writer->spelled_read_as[0] || strcmp(writer->read_as, read_as) != 0) {
        (void)snprintf(writer->read_as, sizeof writer->read_as, "%s", read_as);
        spell_any_json(writer->sink, writer->spelled_read_as, sizeof writer->spelled_read_as,
                       read_as);
    }
    sink_text(writer->sink, writer->spelled_read_as);
}

/* verify finds each number by the word beside it: see core/verify/reason.c. */
static void put_reason(struct verdict_writer *writer, const struct tally *tally)
{
    struct sink *sink = writer->sink;
    put_key(writer, "reason");
    put_quote(writer);
    sink_number(sink, tally->obstacle_cells);
    if (tally->obstacle_cells == 1) {
        sink_text(sink, " cell (*) has 0 neighbours (o), at row ");
    } else {
        sink_text(sink, tally->obstacle_neighbours ? " cells (*) have only " : " cells (*) have ");
        sink_number(sink, tally->obstacle_neighbours);
        sink_text(sink, tally->obstacle_neighbours == 1 ? " neighbour" : " neighbours");
        sink_text(sink, " (o), starting at row ");
    }
    sink_number(sink, tally->obstacle_row + 1);
    sink_text(sink, ", column ");
    sink_number(sink, tally->obstacle_column + 1);
    if (tally->cells[BLACK] != tally->cells[WHITE]) {
        sink_text(sink, "; the colours are unequal: ");
        sink_number(sink, tally->cells[BLACK]);
        sink_text(sink, " black and ");
        sink_number(sink, tally->cells[WHITE]);
        sink_text(sink, " white");
    }
    put_quote(writer);
}

static void put_grid(struct verdict_writer *writer, const struct verdict *verdict,
                     enum grid_kind kind)
{
    const struct grid grid = {kind, verdict->board, verdict->proof};
    if (is_json(writer)) {
        sink_text(writer->sink, kind == GRID_TILING ? ",\"tiling\":[\"" : ",\"obstacle\":[\"");
        grid_write(&grid, "\",\"", writer->sink);
        sink_text(writer->sink, "\"]");
    } else {
        sink_text(writer->sink, kind == GRID_TILING ? "\ntiling:\n" : "\nobstacle:\n");
        grid_write(&grid, "\n", writer->sink);
    }
}

static void put_proof(struct verdict_writer *writer, const struct verdict *verdict)
{
    if ((uint64_t)verdict->board->rows * verdict->board->columns > writer->options->proof_cells) {
        put_key(writer, "proof");
        put_quote(writer);
        sink_text(writer->sink, "checked but not written, as proof_cells is ");
        sink_number(writer->sink, writer->options->proof_cells);
        put_quote(writer);
        return;
    }
    if (verdict->proof->tiling.right)
        put_grid(writer, verdict, GRID_TILING);
    if (verdict->proof->obstacle.cells)
        put_grid(writer, verdict, GRID_OBSTACLE);
}

enum status write_verdict(struct verdict_writer *writer, const struct verdict *verdict)
{
    const struct tally *tally = verdict->tally;
    const char *answer = verdict->proof->tileable ? "YES" : "NO";
    if (writer->options->output == OUTPUT_JUDGE) {
        if (writer->options->goal == GOAL_MAXIMUM)
            sink_number(writer->sink, tally->dominoes);
        else
            sink_text(writer->sink, answer);
        return end_block(writer);
    }

    if (!is_json(writer) && verdict->number > 1)
        sink_text(writer->sink, "\n");
    begin_block(writer, answer, verdict->number);
    put_number(writer, "rows", verdict->board->rows);
    put_number(writer, "columns", verdict->board->columns);
    put_number(writer, "cells", tally_cells(tally));
    put_read_as(writer, verdict->board->read_as);
    if (verdict->proof->tiling.right)
        put_number(writer, "dominoes", tally->dominoes);
    if (!verdict->proof->tileable)
        put_reason(writer, tally);
    put_proof(writer, verdict);
    return end_block(writer);
}

enum status write_error(struct verdict_writer *writer, uint64_t board, const struct fault *fault)
{
    char spelled[6 * FAULT_REASON_SIZE + 8];
    if (is_json(writer))
        spell_any_json(writer->sink, spelled, sizeof spelled, fault->reason);

    begin_block(writer, "ERROR", board);
    if (fault->line > 0)
        put_number(writer, "line", fault->line);
    put_key(writer, "reason");
    sink_text(writer->sink, is_json(writer) ? spelled : fault->reason);
    return end_block(writer);
}
