/* What the kernel's files call in each other. Each name gets the instruction set as a suffix, so
 * that all builds link into one program. kernel.h has the contracts of those in its table. */
#ifndef CORE_SOLVE_KERNEL_PARTS_H
#define CORE_SOLVE_KERNEL_PARTS_H

#include "core/solve/kernel.h"

#define KERNEL_JOIN(name, isa) name##_##isa
#define KERNEL_EXPAND(name, isa) KERNEL_JOIN(name, isa)
#define KERNEL(name) KERNEL_EXPAND(name, KERNEL_ISA)

struct census KERNEL(settle)(const struct window *band, const struct board *board,
                             const struct tiling *tiling);
void KERNEL(match)(const struct window *window);
struct obstacle_site KERNEL(find_small_obstacle)(const struct mosaic *mosaic, bool maximum);
struct obstacle_site KERNEL(find_full_obstacle)(const struct mosaic *mosaic, enum colour colour);
void KERNEL(export_tiling)(const struct window *band, const struct board *board, uint64_t *right,
                           uint64_t *down);
void KERNEL(export_obstacle)(const struct window *band, const struct board *board,
                             enum colour colour, uint64_t *cells);

/* Fills the `count` blocks of one row of blocks from a board and a tiling. */
void KERNEL(import_row)(struct block *blocks, uint32_t count, uint32_t row,
                        const struct board *board, const struct tiling *tiling);

enum {
    SPREAD_HIT = 1 << SIDE_COUNT
};

/* Extends the reached cells of a block as far as they go, and across its sides. Returns a bit for
 * each side whose neighbour gained cells. */
unsigned KERNEL(spread)(const struct mosaic *mosaic, uint32_t index, enum colour near);

/* The same with parents, but it returns SPREAD_HIT as soon as it has an uncovered far cell. */
unsigned KERNEL(seek)(const struct mosaic *mosaic, uint32_t index, enum colour near);

/* Flips the augmenting path that ends in the block where seek() made a hit. */
void KERNEL(flip)(const struct mosaic *mosaic, uint32_t index, enum colour near);

#endif
