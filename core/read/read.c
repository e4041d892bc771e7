#include "core/read/read.h"

#include <string.h>

#include "core/read/alphabet.h"
#include "core/read/detect.h"
#include "core/read/grid.h"
#include "core/read/hole_list.h"
#include "core/read/image.h"
#include "core/read/preamble.h"
#include "core/read/signature.h"

enum {
    DOS_END_OF_FILE = 0x1a
};

void reader_open(struct board_reader *reader, struct bytes file)
{
    const uint8_t *const start = file.size > 0 ? file.data : (const uint8_t *)"";
    struct text text = {.start = start, .at = start, .end = start + file.size, .polled = start};
    text.at = without_byte_order_mark(span(start, text.end)).data;
    *reader = (struct board_reader){.text = text, .settings = text};
    if (describe_foreign_file(span(text.start, text.end)))
        reader->settings.at = text.end;
}

static enum status start_format(struct board_reader *reader, const struct board_options *options,
                                struct fault *fault)
{
    struct text *const text = &reader->text;
    const char *const foreign = describe_foreign_file(span(text->start, text->end));
    if (foreign)
        return refuse(text, text->start, fault, "the file is %s", foreign);

    const bool may_be_grid = options->format == FORMAT_AUTO || options->format == FORMAT_GRID;
    const struct alphabet alphabet = alphabet_from(may_be_grid ? options->free : "");
    const uint8_t *const top = text->at;
    enum status status = skip_preamble(text, &alphabet, !may_be_grid, fault);
    if (status == STATUS_OK)
        status = settle_format(reader, options, fault);
    if (status != STATUS_OK)
        return status;
    if (reader->format == FORMAT_IMAGE)
        return image_start(reader, options, fault);
    if (text->end - text->at > 1 && text->end[-1] == DOS_END_OF_FILE)
        text->end--;
    if (reader->format == FORMAT_GRID)
        return grid_start(reader, &alphabet, span(top, text->at), fault);
    return hole_list_start(reader, options, fault);
}

enum status reader_start(struct board_reader *reader, const struct board_options *options,
                         uint64_t max_cells, const struct host *host, struct fault *fault)
{
    reader->text.host = host;
    reader->max_cells = max_cells;
    const enum status status = start_format(reader, options, fault);
    return host_cancelled(host) ? STATUS_CANCELLED : status;
}

static enum status read_board(struct board_reader *reader, struct arena *arena, struct board *board,
                              struct fault *fault)
{
    switch (reader->format) {
    case FORMAT_GRID:
        return grid_next(reader, arena, board, fault);
    case FORMAT_IMAGE:
        return image_next(reader, arena, board, fault);
    default:
        return hole_list_next(reader, arena, board, fault);
    }
}

enum status reader_next_board(struct board_reader *reader, struct arena *arena, struct board *board,
                              struct fault *fault)
{
    const enum status status = read_board(reader, arena, board, fault);
    if (host_cancelled(reader->text.host))
        return STATUS_CANCELLED;
    if (status != STATUS_OK)
        return status;
    const size_t size = strlen(reader->read_as) + 1;
    char *const read_as = arena_alloc(arena, size, 1);
    if (!read_as)
        return STATUS_NO_MEMORY;
    board->read_as = memcpy(read_as, reader->read_as, size);
    reader->boards++;
    return STATUS_OK;
}

size_t reader_offset(const struct board_reader *reader)
{
    return (size_t)(reader->text.at - reader->text.start);
}
