/* A canvas that paints pixels, with smooth edges. */
#ifndef CORE_WRITE_PICTURE_RASTER_H
#define CORE_WRITE_PICTURE_RASTER_H

#include "core/write/picture/canvas.h"

struct raster {
    struct canvas canvas;
    struct image image;
};

/* Paints over what `image` holds. Shapes are cut off at its edges. */
struct raster raster_on(struct image image);

#endif
