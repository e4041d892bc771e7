/* A grid's size lines, and how to tell them from rows of digits. */
#ifndef CORE_READ_GRID_SIZE_LINE_H
#define CORE_READ_GRID_SIZE_LINE_H

#include "core/read/grid/cells.h"

/* A line of one or two whole numbers. One number stands for both sides. */
struct size_line {
    struct bytes text; /* `data` is NULL when there is no such line */
    uint64_t sides[2];
    bool lone;
};

/* Whether a line has the form of one. Leaves `size` empty if not. */
bool parse_size_line(struct bytes line, uint8_t separator, struct size_line *size);

/* The rows that a board of this width must have, or 0 if the size line rules the width out. */
uint64_t rows_for_width(const struct size_line *size, uint64_t width);

enum line_role {
    ROLE_ROW,
    ROLE_SIZE, /* or the count, if it is the first line */
    ROLE_EITHER,
};

/* A line of that form is a row if it has nothing but cells and is as wide as the lines below, or
 * could be neither their size nor the count. `below` is the text after it. */
enum line_role role_of_line(const struct alphabet *alphabet, const struct size_line *size,
                            struct text below, bool may_count);

#endif
