/* What may stand above the first board: settings, titles and comments.
 *
 * Dropping a damaged first row as a title would answer for the wrong board. So a line is a title
 * only if it can hardly be anything else, and a grid's titles are checked again against its rows.
 */
#ifndef CORE_READ_PREAMBLE_H
#define CORE_READ_PREAMBLE_H

#include "core/read/read.h"
#include "core/read/text.h"

/* Moves `text` past the last line of the preamble. Refuses a file with nothing else.
 * `list` tells that the format is set, and to no grid. */
enum status skip_preamble(struct text *text, const struct alphabet *alphabet, bool list,
                          struct fault *fault);

/* Refuses a line of `titles` that is as wide as `first_row`, if that has data, or made
 * mostly of cell symbols. */
enum status check_titles(const struct text *text, struct bytes titles,
                         const struct alphabet *alphabet, struct bytes first_row,
                         struct fault *fault);

bool is_setting_line(struct bytes line);

#endif
