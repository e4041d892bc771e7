/* What the kernel's files call in each other. Each name gets the instruction set as a suffix, so
 * that all builds link into one program. kernel.h has the contracts of those in its table. */
#ifndef CORE_SOLVE_KERNEL_PARTS_H
#define CORE_SOLVE_KERNEL_PARTS_H

#include "core/solve/kernel.h"

#define KERNEL_JOIN(name, isa) name##_##isa
#define KERNEL_EXPAND(name, isa) KERNEL_JOIN(name, isa)
#define KERNEL(name) KERNEL_EXPAND(name, KERNEL_ISA)

/* bitmap.c */

/* Sets the `free` cells of the tile in that row and column of tiles. */
void KERNEL(import_tile)(struct tile *tile, const struct board *board, uint32_t row,
                         uint32_t column);
void KERNEL(export_tiling)(const struct window *window, const struct board *board, uint64_t *right,
                           uint64_t *down);
void KERNEL(export_obstacle)(const struct window *window, const struct board *board,
                             enum colour colour, uint64_t *cells);

/* start.c */

struct census KERNEL(start)(const struct window *window, const struct board *board);

/* spread.c */

enum {
    SPREAD_HIT = 1 << SIDE_COUNT
};

/* Extends the reached cells of a tile as far as they go, and across its sides. Returns a bit for
 * each side whose neighbour gained cells. */
unsigned KERNEL(spread)(const struct mosaic *mosaic, uint32_t index, enum colour near);

/* The same with parents, but it returns SPREAD_HIT as soon as it has an uncovered far cell. */
unsigned KERNEL(seek)(const struct mosaic *mosaic, uint32_t index, enum colour near);

/* flip.c */

/* Flips the augmenting path that ends in the tile where seek() made a hit. */
void KERNEL(flip)(const struct mosaic *mosaic, uint32_t index, enum colour near);

/* walk.c */

/* Brings all free cells of the window to life and closes its edges. Comes before any walk. */
void KERNEL(open_window)(const struct window *window);

/* Reaches all that can be reached from the living uncovered near cells, and notes each tile's
 * distance from them. Returns how often it visited a tile. */
uint64_t KERNEL(flood)(const struct window *window, enum colour near);

/* match.c */

struct census KERNEL(match)(const struct window *window);

/* obstacle.c */

struct find KERNEL(find_small_obstacle)(const struct window *whole, uint64_t effort);
struct find KERNEL(find_full_obstacle)(const struct window *whole, enum colour colour);

#endif
