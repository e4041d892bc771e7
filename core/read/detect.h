/* Which format a text file has, judged by its first lines. */
#ifndef CORE_READ_DETECT_H
#define CORE_READ_DETECT_H

#include "core/model/options.h"
#include "core/read/text.h"

/* `text` starts after the preamble. Gives the format that is set or the only one that the file can
 * have, and otherwise refuses with the candidates. */
enum status detect_text_format(const struct text *text, const struct board_options *options,
                               enum board_format *format, struct fault *fault);

#endif
