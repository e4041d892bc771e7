#include "core/read/image.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/read/bitmap.h"
#include "core/read/canvas.h"
#include "core/read/signature.h"

enum {
    LEAST_TELLING_BLOCK = 4 /* pixels; smaller blocks are common in boards drawn a pixel per cell */
};

static const char *const FREE_NAMES[] = {
    [FREE_LIGHT] = "light",
    [FREE_DARK] = "dark",
    [FREE_OPAQUE] = "opaque",
};

enum status image_start(struct board_reader *reader, const struct board_options *options,
                        struct fault *fault)
{
    const struct bytes free =
        unquote((struct bytes){(const uint8_t *)options->free, strlen(options->free)});
    struct image_state *const image = &reader->image;
    *image = (struct image_state){.cell_pixels = options->cell_pixels};
    for (enum free_pixels pixels = FREE_LIGHT; pixels <= FREE_OPAQUE; pixels++)
        if (is_word(free, FREE_NAMES[pixels])) {
            image->free = pixels;
            image->free_is_set = true;
        }
    if (options->free[0] && !image->free_is_set)
        return refuse(&reader->text, NULL, fault,
                      "free is set to \"%s\", but for an image it must be light, dark or opaque",
                      show(free).text);
    if (image->cell_pixels > 1)
        (void)snprintf(reader->read_as, sizeof reader->read_as,
                       "image, free %s, cell_pixels %" PRIu64, FREE_NAMES[image->free],
                       image->cell_pixels);
    else
        (void)snprintf(reader->read_as, sizeof reader->read_as, "image, free %s",
                       FREE_NAMES[image->free]);
    return STATUS_OK;
}

static enum status check_cells_are_plain(const struct pixel_canvas *canvas, struct fault *fault)
{
    const struct board *const board = canvas->board;
    const struct text *const text = &canvas->reader->text;
    for (size_t row = 0; row < board->rows && !cancelled_at_row(text->host, row, board->stride);
         row++)
        for (size_t i = 0; i < board->stride; i++) {
            const size_t word = row * board->stride + i;
            const uint64_t mixed = canvas->free[word] & canvas->holes[word];
            if (mixed)
                return refuse(text, NULL, fault,
                              "the cell in row %zu, column %zu is partly free and partly a hole; "
                              "cell_pixels = %" PRIu32 " may not be the side of a cell",
                              row + 1, 64 * i + (size_t)__builtin_ctzll(mixed) + 1,
                              canvas->cell_pixels);
        }
    return STATUS_OK;
}

static enum status check_light_is_free(const struct pixel_canvas *canvas, struct fault *fault)
{
    const struct board *const board = canvas->board;
    const struct text *const text = &canvas->reader->text;
    if (canvas->transparent)
        return refuse(text, NULL, fault,
                      "the image has transparency, so it is unclear which pixels are free; set "
                      "\"free = opaque\", \"free = light\" or \"free = dark\"");
    if (canvas->many_colours)
        return refuse(text, NULL, fault,
                      "the image has more than two colours, so it is unclear which pixels are "
                      "free; set \"free = light\" or \"free = dark\"");
    if (canvas->pale)
        return refuse(text, NULL, fault,
                      "both colours of the image are light, so it would have no holes; paint the "
                      "holes darker, or set \"free = light\" if every cell is free");
    const uint64_t cells = (uint64_t)board->rows * board->columns;
    if (4 * (cells - count_set_cells(board->free, board, text->host)) > cells)
        return refuse(text, NULL, fault,
                      "over a quarter of the image is dark, so dark may draw the shape or the "
                      "holes; set \"free = dark\" if it is the shape, or \"free = light\" if it is "
                      "the holes");
    return STATUS_OK;
}

static size_t greatest_common_divisor(size_t one, size_t other)
{
    while (other != 0) {
        const size_t rest = one % other;
        one = other;
        other = rest;
    }
    return one;
}

/* Narrows `side` down to a divisor of every column at which the row changes. */
static size_t divide_by_edges(size_t side, const uint64_t *row, size_t stride)
{
    uint64_t before = row[0] & 1;
    for (size_t i = 0; i < stride && side >= LEAST_TELLING_BLOCK; i++) {
        for (uint64_t edges = row[i] ^ (row[i] << 1 | before); edges; edges &= edges - 1)
            side = greatest_common_divisor(64 * i + (size_t)__builtin_ctzll(edges), side);
        before = row[i] >> 63;
    }
    return side;
}

/* An enlarged drawing, read a pixel per cell, is another board: any even scale makes it YES. */
static enum status check_scale(const struct pixel_canvas *canvas, struct fault *fault)
{
    const struct board *const board = canvas->board;
    const struct text *const text = &canvas->reader->text;
    size_t side = greatest_common_divisor(board->rows, board->columns);
    for (size_t y = 0; y < board->rows && side >= LEAST_TELLING_BLOCK; y++) {
        const uint64_t *const row = board->free + y * board->stride;
        if (cancelled_at_row(text->host, y, board->stride))
            return STATUS_CANCELLED;
        if (y == 0 || memcmp(row, row - board->stride, board->stride * sizeof *row) != 0)
            side = divide_by_edges(greatest_common_divisor(y, side), row, board->stride);
    }
    if (side < LEAST_TELLING_BLOCK ||
        count_set_cells(board->free, board, text->host) == (uint64_t)board->rows * board->columns)
        return STATUS_OK;
    return refuse(text, NULL, fault,
                  "the image is made of uniform blocks of %zu by %zu pixels; set \"cell_pixels = "
                  "%zu\" if a block is a cell, or \"cell_pixels = 1\" if a pixel is",
                  side, side, side);
}

static enum status decode(struct pixel_canvas *canvas, struct text *text, struct arena *arena,
                          struct fault *fault)
{
    switch (image_kind_of(span(text->at, text->end))) {
    case IMAGE_PNG:
        return decode_png(canvas, text, arena, fault);
    case IMAGE_PLAIN_PBM:
    case IMAGE_RAW_PBM:
        return decode_pbm(canvas, text, arena, fault);
    case IMAGE_OTHER_NETPBM:
        return refuse(text, text->at, fault,
                      "P%c starts a PGM, PPM or PAM image; save it as PBM (P1, P4) or PNG",
                      text->at[1]);
    default:
        return refuse(text, text->at, fault,
                      "format is set to image, but the file is neither PBM (P1, P4) nor PNG");
    }
}

enum status image_next(struct board_reader *reader, struct arena *arena, struct board *board,
                       struct fault *fault)
{
    struct pixel_canvas canvas = {.reader = reader, .board = board};
    enum status status = decode(&canvas, &reader->text, arena, fault);
    if (status == STATUS_OK && !reader->image.free_is_set)
        status = check_light_is_free(&canvas, fault);
    if (status == STATUS_OK && canvas.holes)
        status = check_cells_are_plain(&canvas, fault);
    if (status == STATUS_OK && !reader->image.cell_pixels)
        status = check_scale(&canvas, fault);
    if (status == STATUS_OK)
        arena_rewind(arena, canvas.mark);
    reader->at_end = reader->text.at == reader->text.end;
    return status;
}
