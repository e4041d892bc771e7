/* Between the rows of a bitmap and the cells of a strip: up to eight blocks side by side. */
#ifndef CORE_SOLVE_KERNEL_STRIP_H
#define CORE_SOLVE_KERNEL_STRIP_H

#include "core/solve/kernel/cells.h"
#include "core/solve/kernel/parts.h"

enum {
    STRIP_BLOCKS = 8
};

/* Where the strip is in a bitmap. */
struct strip {
    size_t start; /* in words */
    size_t stride;
    uint32_t height; /* in cells */
    uint32_t blocks;
};

INLINE struct strip strip_at(const struct mosaic *mosaic, uint32_t row, uint32_t column)
{
    const struct board *const board = mosaic->board;
    return (struct strip){
        .start = (size_t)row * BLOCK_SIDE * board->stride + column / 2,
        .stride = board->stride,
        .height = MIN(board->rows - row * BLOCK_SIDE, BLOCK_SIDE),
        .blocks = MIN(mosaic->columns - column, STRIP_BLOCKS),
    };
}

/* `cells` has two sets for each block, by colour. */
void KERNEL(read_strip)(const struct strip *strip, const uint64_t *bitmap, struct cells *cells);
void KERNEL(write_strip)(const struct strip *strip, uint64_t *bitmap, const struct cells *cells);

#endif
