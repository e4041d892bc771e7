/* Which colours are free, and whether the colours of a picture's cells leave that in doubt. */
#ifndef CORE_READ_IMAGE_COLOURS_H
#define CORE_READ_IMAGE_COLOURS_H

#include "core/read/image/canvas.h"

struct rgba {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
    uint8_t alpha;
};

static inline bool same_rgba(struct rgba one, struct rgba other)
{
    return memcmp(&one, &other, sizeof one) == 0;
}

/* The luma of BT.601 as the pixel looks on white paper, from 0 to 255. */
static inline uint8_t brightness_of(struct rgba pixel)
{
    const uint32_t white = 1000 * 255;
    const uint32_t luma = 299U * pixel.red + 587U * pixel.green + 114U * pixel.blue;
    return (uint8_t)((luma * pixel.alpha + white * (255U - pixel.alpha) + white / 2) / white);
}

static inline bool rgba_is_free(struct rgba pixel, enum free_pixels free)
{
    if (free == FREE_OPAQUE)
        return pixel.alpha >= 128;
    return (brightness_of(pixel) >= 128) == (free == FREE_LIGHT);
}

/* The first three different colours. */
struct colour_set {
    struct rgba colours[3];
    size_t count;
};

/* The least and the greatest of each channel, which the order of the pixels does not change. */
struct colour_range {
    bool used;
    struct rgba least;
    struct rgba most;
};

struct cell_colours {
    enum free_pixels free;
    bool drawn; /* a cell has many pixels, so resampling may have changed its colour a little */
    bool transparent;
    struct colour_set exact;

    /* Only for drawn cells. */
    struct colour_range sides[2]; /* of the holes and of the free cells */
    bool varied;                  /* the colours of one side differ to the eye */
    struct rgba odd;              /* the colour that made them do so */
};

/* True for most cells of most pictures, and quick. */
static inline bool colour_is_noted(const struct cell_colours *seen, struct rgba colour)
{
    const struct colour_set *const exact = &seen->exact;
    if (exact->count == 0)
        return false;
    const int matches =
        same_rgba(colour, exact->colours[0]) + same_rgba(colour, exact->colours[exact->count - 1]);
    return matches > 0;
}

void note_cell_colour(struct cell_colours *seen, struct rgba colour);

enum status check_cell_colours(const struct cell_colours *seen, const struct pixel_canvas *canvas,
                               struct fault *fault);

#endif
