/* The stages that work on blocks: single blocks, windows of growing size, and the obstacle. */
#ifndef CORE_SOLVE_BLOCKS_H
#define CORE_SOLVE_BLOCKS_H

#include "core/solve/solve.h"

/* As solve_board(), but starts from any tiling in the bitmaps `right` and `down` that has no domino
 * across a seam. They are overwritten, and become the proof's tiling if it has one. */
enum status solve_in_blocks(const struct board *board, const struct solve_options *options,
                            const struct host *host, struct arena *arena, uint64_t *right,
                            uint64_t *down, struct proof *proof);

#endif
