/* Each reads one image at `text` onto the canvas, and moves `text` to the next image or the end. */
#ifndef CORE_READ_IMAGE_DECODERS_H
#define CORE_READ_IMAGE_DECODERS_H

#include "core/read/image/canvas.h"

enum status read_pbm(struct pixel_canvas *canvas, struct text *text, struct arena *arena,
                     struct fault *fault);
enum status read_png(struct pixel_canvas *canvas, struct text *text, struct arena *arena,
                     struct fault *fault);

#endif
