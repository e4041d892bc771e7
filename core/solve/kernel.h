/* The vector kernel: all that touches planes. The files in kernel/ are compiled once for each
 * instruction set, with KERNEL_ISA as its name, and each build fills one of these tables.
 *
 * A band is a window as wide as the mosaic. When the host cancels, a function returns soon and
 * leaves the mosaic and its result without meaning. */
#ifndef CORE_SOLVE_KERNEL_H
#define CORE_SOLVE_KERNEL_H

#include "core/solve/mosaic.h"
#include "core/solve/solve.h"

/* Uncovered cells, by colour. */
struct census {
    uint64_t uncovered[2];
};

/* Where an obstacle is: it has taken the place of the blocks' `free` cells of its colour, so the
 * mosaic is of no more use but to be exported. */
struct obstacle_site {
    enum colour colour;
    struct window band; /* has no rows when none was found */
};

struct kernel {
    /* Fills the band's blocks from a board and a tiling, and makes the matching maximum within each
     * block. */
    struct census (*settle)(const struct window *band, const struct board *board,
                            const struct tiling *tiling);

    /* Makes the matching maximum within the window, and keeps the mosaic's count up to date. */
    void (*match)(const struct window *window);

    /* The smallest of a few obstacles that are cheap to find. One is always found if the colours
     * are unequal, or if the matching is known to be `maximum` and leaves a cell uncovered. */
    struct obstacle_site (*find_small_obstacle)(const struct mosaic *mosaic, bool maximum);

    /* The obstacle that accounts for all uncovered cells of `colour` in a maximum matching. */
    struct obstacle_site (*find_full_obstacle)(const struct mosaic *mosaic, enum colour colour);

    /* These write the band's rows of bitmaps. An obstacle's bitmap starts at the band's top. */
    void (*export_tiling)(const struct window *band, const struct board *board, uint64_t *right,
                          uint64_t *down);
    void (*export_obstacle)(const struct window *band, const struct board *board,
                            enum colour colour, uint64_t *cells);
};

const struct kernel *kernel_for(enum isa isa);

extern const struct kernel kernel_baseline, kernel_avx2, kernel_avx512;

#endif
