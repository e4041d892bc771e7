/* Kasteleyn's matrix K, whose determinant is the number of tilings up to its sign.
 *
 * K has a row for each black cell and a column for each white one. Cells side by side are joined
 * with weight 1. A cell is joined to the one below it with weight -1 if an odd number of free cells
 * lie to its left, and else with 1. Counting free cells, not columns, makes holes come out right.
 */
#ifndef CORE_COUNT_KASTELEYN_H
#define CORE_COUNT_KASTELEYN_H

#include "core/base/arena.h"
#include "core/model/board.h"

enum {
    KASTELEYN_MARGIN = 2
};

/* The board is transposed if that makes it narrower. */
struct kasteleyn {
    uint32_t rows;
    uint32_t columns; /* at most `rows` */
    uint32_t dominoes;
    ptrdiff_t stride;
    const int8_t *origin;
};

/* Returns false when the arena is full. */
bool kasteleyn_make(const struct board *board, struct arena *arena, struct kasteleyn *matrix);

/* A free cell holds the weight of the edge below it, whether or not that leads to a free cell.
 * Holes hold 0, and so do KASTELEYN_MARGIN cells on every side of the board. */
static inline const int8_t *kasteleyn_cell(const struct kasteleyn *matrix, uint32_t row,
                                           uint32_t column)
{
    return matrix->origin + row * matrix->stride + column;
}

#endif
