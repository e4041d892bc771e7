/* A board: a grid of free cells and holes, as plain data.
 *
 * Boards and proofs keep one bit per cell in a "bitmap": `stride` words per row, top row first.
 * Column c is bit c % 64 of word c / 64, and the bits past the last column are zero. Rows and
 * columns count from 0 here, and from 1 in all that users see. */
#ifndef CORE_MODEL_BOARD_H
#define CORE_MODEL_BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/model/options.h"

enum {
    BOARD_MAX_SIDE = 1 << 20
};

/* The chessboard colour of a cell: the parity of row + column. */
enum colour {
    BLACK,
    WHITE,
};

struct board {
    uint32_t rows;    /* 1 to BOARD_MAX_SIDE */
    uint32_t columns; /* likewise */
    size_t stride;    /* bitmap_stride(columns) */
    const uint64_t *free;
    const char *read_as; /* how the file was taken, for the verdict's "read:"; safe to show */
    enum wrap wrap;      /* a side that wraps has an even length, or core/answer.h refuses it */
};

/* Whether the first and last column are neighbours across the edge. Two columns are neighbours in
 * any case, and a domino is a pair of cells, so wrapping adds nothing to them. */
static inline bool board_joins_columns(const struct board *board)
{
    return board->wrap & WRAP_LEFT_RIGHT && board->columns > 2;
}

static inline bool board_joins_rows(const struct board *board)
{
    return board->wrap & WRAP_TOP_BOTTOM && board->rows > 2;
}

/* Free or not. */
static inline uint64_t board_cells(const struct board *board)
{
    return (uint64_t)board->rows * board->columns;
}

static inline size_t bitmap_stride(uint32_t columns)
{
    return ((size_t)columns + 63) / 64;
}

static inline bool bitmap_get(const uint64_t *bitmap, size_t stride, size_t row, size_t column)
{
    return bitmap[row * stride + column / 64] >> column % 64 & 1;
}

static inline void bitmap_set(uint64_t *bitmap, size_t stride, size_t row, size_t column)
{
    bitmap[row * stride + column / 64] |= UINT64_C(1) << column % 64;
}

static inline void bitmap_clear(uint64_t *bitmap, size_t stride, size_t row, size_t column)
{
    bitmap[row * stride + column / 64] &= ~(UINT64_C(1) << column % 64);
}

#endif
