/* One row of a grid, from text to bits. */
#ifndef CORE_READ_ROW_H
#define CORE_READ_ROW_H

#include "core/read/cells.h"

/* What the first row of a board lays down for all its rows. */
struct row_pattern {
    struct row_shape shape;
    struct bytes indentation;
};

struct row_pattern row_pattern_of(const struct alphabet *alphabet, struct bytes first_row);

/* Writes all the words of one row of a bitmap, or says how `line`, which lies in `text`, breaks the
 * pattern or the alphabet. The alphabet may learn its hole. */
enum status read_row(const struct text *text, struct bytes line, const struct row_pattern *pattern,
                     struct alphabet *alphabet, uint64_t *row, struct fault *fault);

#endif
