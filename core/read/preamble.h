/* What may stand above the first board: settings, titles and comments. */
#ifndef CORE_READ_PREAMBLE_H
#define CORE_READ_PREAMBLE_H

#include "core/read/grid/cells.h"
#include "core/read/read.h"

/* Moves the reader past the last line of the preamble, and obeys "sep=". Refuses a file that has
 * nothing else. */
enum status skip_preamble(struct board_reader *reader, const struct board_options *options,
                          struct fault *fault);

/* Refuses a title that may be a row of the first board, now that its shape and hole are known. */
enum status check_titles(const struct board_reader *reader, const struct alphabet *alphabet,
                         struct row_shape rows, struct fault *fault);

#endif
