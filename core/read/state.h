/* What a reader remembers between calls. Only core/read/ looks inside. */
#ifndef CORE_READ_STATE_H
#define CORE_READ_STATE_H

#include "core/options.h"
#include "core/read/alphabet.h"
#include "core/read/text.h"

enum {
    READ_AS_SIZE = SHOWN_SIZE + 32
};

/* The numbers before the holes of a board. */
struct list_header {
    const uint8_t *place;
    uint64_t rows;
    uint64_t columns;
    uint64_t holes;
};

struct list_state {
    enum hole_order order;
    const uint8_t *first_header;
    const uint8_t *first_line_end; /* NULL when `format` is set, and line breaks do not matter */
    struct list_header next;       /* read ahead, so that stray numbers fail the board before */
};

/* A line of one or two whole numbers. One number stands for both sides. */
struct size_line {
    struct bytes text; /* `data` is NULL when there is no such line */
    uint64_t sides[2];
    bool lone;
};

struct grid_state {
    struct alphabet alphabet;
    struct bytes titles;           /* all that stands above the first board */
    struct size_line count;        /* of boards */
    struct size_line row_or_count; /* a first line that was read as a board, but could be a count */
    bool sized;                    /* a board has had a size line */
    bool tabbed;                   /* a line of nothing but tabs is a row */
    bool had_bare_row;             /* a board has had one row and no size line */
};

enum free_pixels {
    FREE_LIGHT,
    FREE_DARK,
    FREE_OPAQUE,
};

struct image_state {
    enum free_pixels free;
    bool free_is_set;
    uint64_t cell_pixels; /* 0 when not set */
};

struct board_reader {
    struct text text;
    struct text settings;   /* where reader_next_setting goes on */
    uint64_t settings_line; /* the number of the line before that */
    uint32_t settings_seen; /* filled lines before it */
    enum board_format format;
    uint64_t max_cells;
    uint64_t boards; /* read so far */
    bool at_end;
    char read_as[READ_AS_SIZE];
    union {
        struct list_state list;
        struct grid_state grid;
        struct image_state image;
    };
};

#endif
