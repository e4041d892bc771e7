/* Pixels to a PNG file. */
#ifndef CORE_WRITE_PNG_FILE_H
#define CORE_WRITE_PNG_FILE_H

#include "core/arena.h"
#include "core/host.h"
#include "core/sink.h"
#include "core/write/canvas.h"

/* libpng and zlib get their memory from `arena`, which is left as it was. Returns sink_status(),
 * STATUS_NO_MEMORY or STATUS_CANCELLED. */
enum status png_file_write(struct sink *sink, const struct image *image, const struct host *host,
                           struct arena *arena);

#endif
