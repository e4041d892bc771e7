/* Users' text (file names, pieces of input) made safe to show in a log, a message or a verdict. */
#ifndef CORE_BASE_QUOTE_H
#define CORE_BASE_QUOTE_H

#include "core/base/bytes.h"

/* Room for any file name, escaped, so that none is ever cut. */
enum {
    QUOTED_NAME_SIZE = 4 * 255 + 4
};

/* Writes `text` to `out` as one NUL-terminated line of valid UTF-8, and returns `out`. A backslash
 * or double quote gets a backslash before it; control characters, line and direction marks, and
 * bytes that are not UTF-8 become \xNN. What does not fit in `size` (at least 8) is cut at a whole
 * character and ends in "...". The quotes around the text are the caller's to add. */
const char *quote(char *out, size_t size, struct bytes text);

/* The same for a C string. */
const char *quote_string(char *out, size_t size, const char *text);

#endif
