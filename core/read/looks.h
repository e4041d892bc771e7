/* What a line near the top of a file looks like, before it is known what the file is. */
#ifndef CORE_READ_LOOKS_H
#define CORE_READ_LOOKS_H

#include "core/read/cells.h"

enum {
    MAX_TITLE_BYTES = 4096
};

/* Counting stops at four. */
size_t count_words(struct bytes line);

/* Whether a line is meant to be numbers, even if some are mistyped. */
bool looks_like_numbers(struct bytes line);

/* Whether over half of a line is symbols of the alphabet or of the default one. */
bool is_mostly_symbols(const struct alphabet *alphabet, struct bytes line);

/* Whether a line has a word and few cell symbols, as "Board 2" has. */
bool is_prose(const struct alphabet *alphabet, struct bytes line);

/* Whether a line and the next are rows in some alphabet, or the line is the last and could be. */
bool starts_rows(const struct alphabet *alphabet, struct bytes line, struct text after);

/* Whether a line has as many cells as a row, and is not plainly a title all the same. */
bool is_as_wide(const struct alphabet *alphabet, struct bytes title, struct row_shape shape,
                size_t row_bytes);

#endif
