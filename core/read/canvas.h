/* Where an image decoder puts its pixels, a line at a time and in any order. They go straight into
 * the board's bitmap, so that no image is ever held whole. */
#ifndef CORE_READ_CANVAS_H
#define CORE_READ_CANVAS_H

#include "core/read/read.h"
#include "core/read/text.h"

struct pixel_canvas {
    const struct board_reader *reader;
    struct board *board;
    uint32_t width; /* in pixels */
    uint32_t height;
    uint32_t cell_pixels;
    uint64_t *free;  /* cells that have a free pixel in their middle */
    uint64_t *holes; /* those that have another; NULL when a cell is one pixel */
    uint64_t *line;  /* room for one line of pixels, a set bit for each free one */
    size_t mark;     /* of the arena, behind the board */

    /* For the decoder to set. */
    bool transparent;
    bool many_colours; /* more than two */
    bool pale;         /* the first two colours are both light */
};

/* Every `step`th pixel of row `y`, from column `x`: one pass of an interlaced image, or all. */
struct pixel_line {
    uint32_t y;
    uint32_t x;
    uint32_t step;
    uint32_t count;
};

/* Holds the size against `cell_pixels` and the limits. `place` is where it is written, or NULL. */
enum status canvas_measure(struct pixel_canvas *canvas, const uint8_t *place, uint64_t width,
                           uint64_t height, struct fault *fault);

/* What the decoder allocates after this is freed with the canvas. */
enum status canvas_allocate(struct pixel_canvas *canvas, struct arena *arena);

/* Fills `line` from bytes that hold the first pixel in their highest bit. `free_if` tells whether
 * a pixel of 0 and one of 1 are free. */
void canvas_unpack(struct pixel_canvas *canvas, const uint8_t *packed, uint32_t count,
                   const bool free_if[2]);

/* Takes the pixels that are in `line`, whose bits past the last are zero. */
void canvas_draw(struct pixel_canvas *canvas, struct pixel_line pixels);

/* The decoders. Each reads one image at `text`, and moves that to the next image or the end. */
enum status decode_pbm(struct pixel_canvas *canvas, struct text *text, struct arena *arena,
                       struct fault *fault);
enum status decode_png(struct pixel_canvas *canvas, struct text *text, struct arena *arena,
                       struct fault *fault);

#endif
