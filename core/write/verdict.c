/* Text and JSON verdicts have the same fields in the same order, and differ in punctuation.
 *
 * Jansson spells every string that comes from outside this file. The rest is numbers and plain
 * ASCII, which go straight to the sink: a proof can be gigabytes, and a file can hold millions of
 * boards, so no object is ever built in memory. */
#include "core/write/write.h"

#include <jansson.h>
#include <stdio.h>

#include "core/base/quote.h"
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

/* In strict C11, mempcpy() by its own name is a call even for two bytes. */
__attribute__((always_inline)) static inline char *append(char *out, const char *text)
{
    return __builtin_mempcpy(out, text, strlen(text));
}

/* Inlined, so that each name and its length are constants. */
__attribute__((always_inline)) static inline void put_key(struct verdict_writer *writer,
                                                          enum field field)
{
    const char *const name = field_forms[field].name;
    char *const out = sink_reserve(writer->sink, strlen(name) + 4);
    const char *const colon = field_forms[field].type == TYPE_GRID ? ":\n" : ": ";
    sink_commit(writer->sink, is_json(writer) ? append(append(append(out, ",\""), name), "\":")
                                              : append(append(append(out, "\n"), name), colon));
}

__attribute__((always_inline)) static inline void put_number(struct verdict_writer *writer,
                                                             enum field field, uint64_t number)
{
    put_key(writer, field);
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
        put_key(writer, FIELD_FILE);
        sink_text(writer->sink, writer->file);
    }
    if (is_json(writer) && board > 0)
        put_number(writer, FIELD_BOARD, board);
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
static void put_reason(struct sink *sink, const struct tally *tally)
{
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
}

static void put_grid(struct verdict_writer *writer, const struct solution *solution,
                     enum field field)
{
    const struct grid grid = {field, &solution->board, &solution->proof};
    if (is_json(writer))
        sink_text(writer->sink, "[\"");
    grid_write(&grid, is_json(writer) ? "\",\"" : "\n", writer->sink);
    if (is_json(writer))
        sink_text(writer->sink, "\"]");
}

static void put_omission(struct verdict_writer *writer)
{
    put_key(writer, FIELD_PROOF);
    put_quote(writer);
    sink_text(writer->sink, "checked but not written, as proof_cells is ");
    sink_number(writer->sink, writer->options->proof_cells);
    put_quote(writer);
}

static void put_regions(struct sink *sink, const struct tally *tally)
{
    sink_text(sink, "[");
    for (size_t index = 0; index < tally->region_count && sink_status(sink) == STATUS_OK; index++) {
        const struct region *const region = &tally->regions[index];
        sink_text(sink, index > 0 ? ",{\"colour\":\"" : "{\"colour\":\"");
        sink_text(sink, colour_names[region->colour]);
        sink_text(sink, "\"");
#pragma GCC unroll 4
        for (enum region_field field = 0; field < REGION_FIELDS; field++) {
            sink_text(sink, ",\"");
            sink_text(sink, region_field_names[field]);
            sink_text(sink, "\":");
            sink_number(sink, region_number(region, field));
        }
        sink_text(sink, "}");
    }
    sink_text(sink, "]");
}

static void put_text(struct verdict_writer *writer, const struct solution *solution,
                     enum field field)
{
    if (field == FIELD_READ) {
        put_read_as(writer, solution->board.read_as);
        return;
    }
    put_quote(writer);
    if (field == FIELD_WRAP)
        sink_text(writer->sink, wrap_name(solution->board.wrap));
    else if (field == FIELD_TILINGS)
        sink_write(writer->sink, solution->proof.count.digits, solution->proof.count.length);
    else
        put_reason(writer->sink, &solution->tally);
    put_quote(writer);
}

__attribute__((always_inline)) static inline void
put_value(struct verdict_writer *writer, const struct solution *solution, enum field field)
{
    static const char *const booleans[2][2] = {{"no", "yes"}, {"false", "true"}};
    const enum field_type type = field_forms[field].type;
    const uint64_t number = field_of(solution, field).number;
    if (type == TYPE_TEXT)
        put_text(writer, solution, field);
    else if (type == TYPE_GRID)
        put_grid(writer, solution, field);
    else if (type == TYPE_REAL)
        sink_format(writer->sink, "%.12g", solution->tally.log_tilings);
    else if (type == TYPE_BOOLEAN)
        sink_text(writer->sink, booleans[is_json(writer)][number]);
    else if (type == TYPE_REGIONS && is_json(writer))
        put_regions(writer->sink, &solution->tally);
    else
        sink_number(writer->sink, number);
}

static void put_fields(struct verdict_writer *writer, const struct solution *solution)
{
    const bool with_grids = board_cells(&solution->board) <= writer->options->proof_cells;
#pragma GCC unroll 32
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        const struct field_form *const form = &field_forms[field];
        if (field_of(solution, field).present && (form->type != TYPE_GRID || with_grids) &&
            (!form->json_only || is_json(writer))) {
            put_key(writer, field);
            put_value(writer, solution, field);
        }
    }
    if (!with_grids)
        put_omission(writer);
}

static void put_judgement(struct sink *sink, enum goal goal, const struct solution *solution)
{
    if (goal == GOAL_MAXIMUM)
        sink_number(sink, solution->tally.dominoes);
    else if (goal == GOAL_COUNT)
        sink_write(sink, solution->proof.count.digits, solution->proof.count.length);
    else if (!solution->proof.tileable)
        sink_text(sink, "NO");
    else if (goal == GOAL_STRUCTURE)
        sink_text(sink, solution->tally.unique ? "UNIQUE" : "MANY");
    else
        sink_text(sink, "YES");
}

enum status write_verdict(struct verdict_writer *writer, uint64_t board,
                          const struct result *result)
{
    const struct solution *const solution = result_solution(result);
    if (writer->options->output == OUTPUT_JUDGE) {
        put_judgement(writer->sink, writer->options->goal, solution);
        return end_block(writer);
    }

    if (!is_json(writer) && board > 1)
        sink_text(writer->sink, "\n");
    begin_block(writer, solution->proof.tileable ? "YES" : "NO", board);
    put_fields(writer, solution);
    return end_block(writer);
}

enum status write_error(struct verdict_writer *writer, uint64_t board, const struct fault *fault)
{
    char spelled[6 * FAULT_REASON_SIZE + 8];
    if (is_json(writer))
        spell_any_json(writer->sink, spelled, sizeof spelled, fault->reason);

    begin_block(writer, "ERROR", board);
    if (fault->line > 0)
        put_number(writer, FIELD_LINE, fault->line);
    put_key(writer, FIELD_REASON);
    sink_text(writer->sink, is_json(writer) ? spelled : fault->reason);
    return end_block(writer);
}
