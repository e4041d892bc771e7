/* Which format a text file has, judged by its first lines. */
#ifndef CORE_READ_DETECT_H
#define CORE_READ_DETECT_H

#include "core/base/status.h"
#include "core/read/state.h"

/* Sets the format of a reader that stands behind the preamble, or refuses to guess. */
enum status settle_format(struct board_reader *reader, const struct board_options *options,
                          struct fault *fault);

#endif
