/* PNG files of any colour type, depth and interlacing, in memory. Any failure aborts. */
#ifndef TESTS_SUPPORT_PNG_FILES_H
#define TESTS_SUPPORT_PNG_FILES_H

#include <png.h>

#include "tests/support/board_files.h"

/* Writes line `y` in PNG's own layout, but with a whole byte for each sample of under 8 bits. */
typedef void png_painter(const void *subject, uint32_t y, uint8_t *samples);

struct png_recipe {
    uint32_t width;
    uint32_t height;
    int type; /* PNG_COLOR_TYPE_... */
    int depth;
    bool interlaced;
    int palette_size;
    const png_color *palette;
    const uint8_t *palette_alphas;    /* or NULL */
    const png_color_16 *clear_colour; /* or NULL */
    png_painter *paint;
    const void *subject;
};

struct board_file png_file_from(const struct png_recipe *recipe);

#endif
