/* The stages that work on blocks: their memory, and the proof that comes of them. */
#ifndef CORE_SOLVE_BLOCKS_H
#define CORE_SOLVE_BLOCKS_H

#include "core/solve/solve.h"

/* Room for `right` or `down`, or NULL. It is rounded up to whole blocks. */
uint64_t *new_tiling_bitmap(const struct board *board, struct arena *arena);

/* As solve_board(), but starts from any tiling in the bitmaps `right` and `down` that has no domino
 * across a seam. They must come from new_tiling_bitmap(), serve as scratch space, and become the
 * proof's tiling if it has one.
 *
 * `twist` is 0, but for a board of at most 32 rows that wraps left to right. There it may be an
 * even number below 32, and the cell after the last one of row r is then the first of row r +
 * twist. */
enum status solve_in_blocks(const struct board *board, const struct solve_options *options,
                            const struct host *host, struct arena *arena, uint64_t *right,
                            uint64_t *down, uint32_t twist, struct proof *proof);

#endif
