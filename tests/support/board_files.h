/* Boards written as files in every format, in memory. Running out of memory aborts. */
#ifndef TESTS_SUPPORT_BOARD_FILES_H
#define TESTS_SUPPORT_BOARD_FILES_H

#include "core/base/bytes.h"
#include "core/model/board.h"
#include "core/model/options.h"

enum file_style {
    FILE_POJ,
    FILE_ZOJ,
    FILE_SQUARE,     /* square boards only */
    FILE_GRID,       /* "." and "#" under a size line */
    FILE_BARE_GRID,  /* "." and "x", with empty lines between boards */
    FILE_CSV,        /* "1" and "0" between commas, likewise */
    FILE_PLAIN_PBM,  /* P1 */
    FILE_RAW_PBM,    /* P4 */
    FILE_PNG,        /* one bit per pixel */
    FILE_COLOUR_PNG, /* RGB, interlaced */
    FILE_STYLES,
};

struct board_file {
    uint8_t *data; /* the caller's to free() */
    size_t size;
};

struct board_file board_file_write(enum file_style style, const struct board *boards, size_t count);

/* Options under which any file of that style is read back, the others being zero. FILE_POJ and
 * FILE_GRID, if it has a free cell, also read back under the defaults. */
struct board_options board_file_options(enum file_style style);

const char *board_file_style_name(enum file_style style);

static inline struct bytes board_file_bytes(struct board_file file)
{
    return (struct bytes){file.data, file.size};
}

#endif
