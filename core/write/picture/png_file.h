/* Pixels to a PNG file. */
#ifndef CORE_WRITE_PICTURE_PNG_FILE_H
#define CORE_WRITE_PICTURE_PNG_FILE_H

#include "core/base/arena.h"
#include "core/base/host.h"
#include "core/base/sink.h"
#include "core/write/picture/canvas.h"

/* libpng and zlib get their memory from `arena`, which is left as it was. Returns sink_status(),
 * STATUS_NO_MEMORY or STATUS_CANCELLED. */
enum status png_file_write(struct sink *sink, const struct image *image, const struct host *host,
                           struct arena *arena);

#endif
