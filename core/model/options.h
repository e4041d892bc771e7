/* The [boards] settings as plain data: the only part of the core that config/ includes. */
#ifndef CORE_MODEL_OPTIONS_H
#define CORE_MODEL_OPTIONS_H

#include <stdint.h>

enum board_format {
    FORMAT_AUTO,
    FORMAT_POJ,
    FORMAT_ZOJ,
    FORMAT_SQUARE,
    FORMAT_GRID,
    FORMAT_IMAGE,
};

enum hole_order {
    ORDER_COLUMN_ROW,
    ORDER_ROW_COLUMN,
};

enum goal {
    GOAL_DECIDE,
    GOAL_MAXIMUM,
};

enum output_format {
    OUTPUT_TEXT,
    OUTPUT_JUDGE,
    OUTPUT_JSON,
};

enum picture_format {
    PICTURE_NONE,
    PICTURE_PNG,
    PICTURE_SVG,
};

enum {
    FREE_SYMBOL_SIZE = 32
};

#define PROOF_CELLS_ALL UINT64_MAX

struct board_options {
    enum board_format format;
    enum hole_order order;
    char free[FREE_SYMBOL_SIZE]; /* as the user wrote it; "" when not set */
    uint64_t cell_pixels;        /* 0 when not set */
    enum goal goal;
    enum output_format output;
    uint64_t proof_cells; /* a board of more rows times columns gets no written proof */
    enum picture_format picture;
};

#endif
