/* Boards as people draw them: PNG files with cells of any size, lines, margins and soft edges. */
#ifndef TESTS_SUPPORT_DRAWINGS_H
#define TESTS_SUPPORT_DRAWINGS_H

#include "tests/support/board_files.h"

/* Lengths are in pixels, and shades from 0 for black to 255 for white. */
struct drawing {
    double cell_width;
    double cell_height;
    double line; /* the thickness of grid lines, or 0 */
    bool outline_only;
    bool lines_only_around_free_cells;
    uint32_t margins[4]; /* left, top, right and bottom */
    bool smooth;         /* a pixel that an edge crosses gets a mixed shade */
    uint32_t blurs;      /* passes of a 1-2-1 filter */
    bool interlaced;
    uint8_t free_shade;
    uint8_t hole_shade;
    uint8_t line_shade;
    uint8_t margin_shade;
};

/* Running out of memory aborts. */
struct board_file draw_as_png(const struct board *board, const struct drawing *drawing);

#endif
