/* Titles and comments, as against rows and numbers.
 *
 * A row has at most two symbols, and a mistyped one has one more, of which the free one is known.
 * So a line with three different characters besides cells, numbers and separators is no row of
 * characters. That leaves rows of words and rows with a remark after them, which are looked for
 * when the first board is known. */
#ifndef CORE_READ_TITLE_H
#define CORE_READ_TITLE_H

#include "core/read/grid/cells.h"

/* `below` is the text after the line. */
bool is_title(const struct alphabet *alphabet, struct bytes line, const struct text *below);

/* Whether a title may as well be a row of a board whose rows have this shape. */
bool title_may_be_row(const struct alphabet *alphabet, struct bytes title, struct row_shape rows);

#endif
