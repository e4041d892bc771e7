/* The vector kernel: all that touches planes. The files in kernel/ are compiled once for each
 * instruction set, with KERNEL_ISA as its name, and each build fills one of these tables. */
#ifndef CORE_SOLVE_KERNEL_H
#define CORE_SOLVE_KERNEL_H

#include "core/solve/mosaic.h"
#include "core/solve/solve.h"

/* Uncovered cells, by colour. */
struct census {
    uint64_t uncovered[2];
};

/* A set of cells that has fewer neighbours than members. */
struct find {
    enum colour colour;
    uint64_t cells; /* how many; 0 when none was found */
    uint32_t top;   /* the rows of tiles that it lies in */
    uint32_t rows;
};

struct kernel {
    /* Fills the window's tiles from the board and gives each a matching of its own, which is
     * maximum if the tile is the whole board. */
    struct census (*start)(const struct window *window, const struct board *board);

    /* Makes the matching maximum within the window, unless the host cancels. */
    struct census (*match)(const struct window *window);

    /* The next two take the whole mosaic as their window, and leave their find in the tiles in
     * place of the `free` cells of its colour. The mosaic can then only be exported. */

    /* Tries a few uncovered cells, within `effort` visits to tiles in all, and finds the smallest
     * obstacle that one of them is the cause of. The matching need not be maximum. */
    struct find (*find_small_obstacle)(const struct window *whole, uint64_t effort);

    /* The obstacle that accounts for all uncovered cells of `colour` in a maximum matching. */
    struct find (*find_full_obstacle)(const struct window *whole, enum colour colour);

    /* These write the window's rows of bitmaps. The window spans the mosaic's width, and an
     * obstacle's bitmap starts at the window's top. */
    void (*export_tiling)(const struct window *window, const struct board *board, uint64_t *right,
                          uint64_t *down);
    void (*export_obstacle)(const struct window *window, const struct board *board,
                            enum colour colour, uint64_t *cells);
};

const struct kernel *kernel_for(enum isa isa);

extern const struct kernel kernel_baseline, kernel_avx2, kernel_avx512;

#endif
