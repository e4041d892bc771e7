/* A grid's size lines and count of boards, and how to tell them from rows of digits. */
#ifndef CORE_READ_SIZE_LINE_H
#define CORE_READ_SIZE_LINE_H

#include "core/read/state.h"

/* Whether a line has the form of one. Leaves `size` empty if not. */
bool parse_size_line(struct bytes line, struct size_line *size);

/* The rows that a board of this width must have, or 0 if the size line rules the width out. */
uint64_t rows_for_width(const struct size_line *size, uint64_t width);

/* Whether a line separates boards. */
bool is_empty_line(const struct grid_state *grid, struct bytes line);

/* Moves to the next line that is not empty, and gives it without taking it. */
bool peek_past_empty_lines(const struct grid_state *grid, struct text *text, struct bytes *line);

enum line_role {
    ROLE_ROW,
    ROLE_SIZE, /* or the count, if it is the first line */
    ROLE_EITHER,
};

/* Of a line that has the form of a size line and starts a board; `after` stands behind it. */
enum line_role role_of_line(const struct grid_state *grid, const struct size_line *size,
                            struct text after, bool first_line);

#endif
