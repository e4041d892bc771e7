#include "core/read/canvas.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "core/read/bitmap.h"

enum {
    MAX_IMAGE_SIDE = 16 * BOARD_MAX_SIDE /* in pixels, which bounds a decoder's lines */
};

enum status canvas_measure(struct pixel_canvas *canvas, const uint8_t *place, uint64_t width,
                           uint64_t height, struct fault *fault)
{
    const struct board_reader *const reader = canvas->reader;
    const uint64_t side = reader->image.cell_pixels ? reader->image.cell_pixels : 1;
    if (width % side != 0 || height % side != 0)
        return refuse(&reader->text, place, fault,
                      "an image %" PRIu64 " pixels wide and %" PRIu64 " high does not divide into "
                      "cells of cell_pixels = %" PRIu64 "; crop it, or change that setting",
                      width, height, side);
    const enum status status = check_board_size(reader, place, height / side, width / side, fault);
    if (status != STATUS_OK)
        return status;
    if (width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE)
        return refuse(&reader->text, place, fault,
                      "the image is too large: the limit is %d pixels for a side", MAX_IMAGE_SIDE);
    canvas->width = (uint32_t)width;
    canvas->height = (uint32_t)height;
    canvas->cell_pixels = (uint32_t)side;
    return STATUS_OK;
}

enum status canvas_allocate(struct pixel_canvas *canvas, struct arena *arena)
{
    const struct host *const host = canvas->reader->text.host;
    const uint32_t side = canvas->cell_pixels;
    struct board *const board = canvas->board;
    canvas->free = allocate_board(arena, canvas->height / side, canvas->width / side, board);
    canvas->mark = arena_mark(arena);
    canvas->line = arena_alloc(arena, bitmap_stride(canvas->width), sizeof *canvas->line);
    if (side > 1)
        canvas->holes = arena_alloc(arena, board->rows, board->stride * sizeof *canvas->holes);
    if (!canvas->free || !canvas->line || (side > 1 && !canvas->holes))
        return STATUS_NO_MEMORY;
    const bool filled = fill_bitmap(canvas->free, board, false, host) &&
                        (side == 1 || fill_bitmap(canvas->holes, board, false, host));
    return filled ? STATUS_OK : STATUS_CANCELLED;
}

static uint64_t reverse_each_byte(uint64_t word)
{
    word = (word & UINT64_C(0x5555555555555555)) << 1 | (word >> 1 & UINT64_C(0x5555555555555555));
    word = (word & UINT64_C(0x3333333333333333)) << 2 | (word >> 2 & UINT64_C(0x3333333333333333));
    return (word & UINT64_C(0x0f0f0f0f0f0f0f0f)) << 4 | (word >> 4 & UINT64_C(0x0f0f0f0f0f0f0f0f));
}

void canvas_unpack(struct pixel_canvas *canvas, const uint8_t *packed, uint32_t count,
                   const bool free_if[2])
{
    uint64_t *const line = canvas->line;
    const size_t words = bitmap_stride(count);
    const uint64_t zeros = free_if[0] ? UINT64_MAX : 0;
    const uint64_t ones = free_if[1] ? UINT64_MAX : 0;
    line[words - 1] = 0;
    memcpy(line, packed, ((size_t)count + 7) / 8);
    for (size_t i = 0; i < words; i++) {
        const uint64_t pixels = reverse_each_byte(le64toh(line[i]));
        line[i] = (pixels & ones) | (~pixels & zeros);
    }
    line[words - 1] &= last_word_mask(count);
}

/* Moves bit i of the low 32 to bit 2i. */
static uint64_t spread_bits(uint64_t bits)
{
    bits = (bits | bits << 16) & UINT64_C(0x0000ffff0000ffff);
    bits = (bits | bits << 8) & UINT64_C(0x00ff00ff00ff00ff);
    bits = (bits | bits << 4) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    bits = (bits | bits << 2) & UINT64_C(0x3333333333333333);
    return (bits | bits << 1) & UINT64_C(0x5555555555555555);
}

/* A cell per pixel. The step is 1, 2, 4 or 8, and `x` is less than that. */
static void draw_pixels(struct pixel_canvas *canvas, struct pixel_line pixels)
{
    uint64_t *const row = canvas->free + pixels.y * canvas->board->stride;
    const size_t per_word = 64 / pixels.step;
    for (size_t first = 0, word = 0; first < pixels.count; first += per_word, word++) {
        uint64_t bits = canvas->line[first / 64] >> first % 64 & last_word_mask(per_word);
        for (uint32_t step = 1; step < pixels.step; step *= 2)
            bits = spread_bits(bits);
        row[word] |= bits << pixels.x;
    }
}

/* Only the middle of a cell counts, so that grid lines and soft edges do not. */
static void draw_cells(struct pixel_canvas *canvas, struct pixel_line pixels)
{
    const uint32_t side = canvas->cell_pixels;
    const uint32_t margin = side / 4;
    if (pixels.y % side < margin || pixels.y % side >= side - margin)
        return;
    const size_t row = pixels.y / side * canvas->board->stride;
    uint32_t pixel = 0;
    uint32_t x = pixels.x;
    for (uint32_t column = 0, left = 0; left < canvas->width; column++, left += side) {
        uint64_t free = 0;
        uint64_t hole = 0;
        for (; x < left + side - margin; pixel++, x += pixels.step) {
            const uint64_t inside = x >= left + margin;
            const uint64_t bit = bitmap_get(canvas->line, 0, 0, pixel);
            free |= inside & bit;
            hole |= inside & ~bit;
        }
        canvas->free[row + column / 64] |= free << column % 64;
        canvas->holes[row + column / 64] |= hole << column % 64;
    }
}

void canvas_draw(struct pixel_canvas *canvas, struct pixel_line pixels)
{
    if (canvas->cell_pixels == 1)
        draw_pixels(canvas, pixels);
    else
        draw_cells(canvas, pixels);
}
