/* Where the next board of a grid file lies, and how large it is, before any cell is read. */
#ifndef CORE_READ_BLOCK_H
#define CORE_READ_BLOCK_H

#include "core/read/row.h"
#include "core/read/state.h"

struct grid_block {
    struct size_line size;
    struct bytes first_row;
    struct row_pattern pattern;
    uint64_t rows;     /* counting stops once it is past BOARD_MAX_SIDE */
    struct text start; /* at the first row */
    struct text end;   /* behind the last */
};

/* Takes the count of boards off the start of the file, if it has one. */
void take_board_count(struct board_reader *reader);

/* Measures the board at the reader, and holds it against its size line and the limits. */
enum status find_block(const struct board_reader *reader, struct grid_block *block,
                       struct fault *fault);

#endif
