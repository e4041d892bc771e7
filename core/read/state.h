/* What a reader remembers between calls. Only core/read/ looks inside. */
#ifndef CORE_READ_STATE_H
#define CORE_READ_STATE_H

#include "core/base/bytes.h"
#include "core/base/host.h"
#include "core/model/options.h"

enum {
    READ_AS_SIZE = 96
};

/* A place in the file; text.h moves it. Copy one to look ahead. */
struct text {
    const uint8_t *start;
    const uint8_t *at;
    const uint8_t *end;
    const uint8_t *polled; /* where the host was last asked */
    const struct host *host;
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

enum alphabet_kind {
    ALPHABET_DEFAULT,   /* "." is free, and "#" and "x" are holes */
    ALPHABET_CHARACTER, /* the free symbol is one character, so cells may run together */
    ALPHABET_WORD,      /* it is longer */
    ALPHABET_BLANK,     /* it is the empty field */
};

/* The symbols of a grid; see alphabet.h. */
struct alphabet {
    enum alphabet_kind kind;
    bool numeric; /* the free symbol is a number */
    uint8_t free[FREE_SYMBOL_SIZE];
    size_t free_size;

    /* Spellings met in the file; `data` is NULL until then. */
    struct bytes free_spelling;
    struct bytes hole;

    /* The symbols of one byte, for whole chunks. A line break, which no row has, fills them up. */
    uint8_t free_bytes[2];
    uint8_t hole_bytes[3];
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
