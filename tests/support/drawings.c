#include "tests/support/drawings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/png_files.h"

enum {
    SAMPLES = 2 /* along each side of a pixel */
};

/* Where a point lies along one axis. */
struct position {
    bool in_margin;
    bool on_line; /* before `cell`, which behind the last line is the number of cells */
    uint32_t cell;
};

static struct position position_of(double offset, double pitch, uint32_t cells,
                                   const struct drawing *drawing)
{
    if (offset < 0 || offset >= pitch * cells + drawing->line)
        return (struct position){.in_margin = true};
    const uint32_t cell = (uint32_t)fmin(offset / pitch, drawing->line > 0 ? cells : cells - 1);
    const bool drawn = !drawing->outline_only || cell == 0 || cell == cells;
    return (struct position){false, drawn && offset - cell * pitch < drawing->line, cell};
}

static bool is_free(const struct board *board, uint32_t row, uint32_t column)
{
    return row < board->rows && column < board->columns &&
           bitmap_get(board->free, board->stride, row, column);
}

static unsigned shade_of(const struct board *board, const struct drawing *drawing,
                         struct position x, struct position y)
{
    if (x.in_margin || y.in_margin)
        return drawing->margin_shade;
    const bool free = is_free(board, y.cell, x.cell);
    if ((x.on_line || y.on_line) &&
        (!drawing->lines_only_around_free_cells || free ||
         is_free(board, y.cell - y.on_line, x.cell) || is_free(board, y.cell, x.cell - x.on_line)))
        return drawing->line_shade;
    return free ? drawing->free_shade : drawing->hole_shade;
}

struct raster {
    uint8_t *pixels;
    uint32_t width;
    uint32_t height;
};

static void blur_run(uint8_t *pixels, size_t count, size_t step)
{
    unsigned before = pixels[0];
    for (size_t i = 0; i < count; i++) {
        const unsigned here = pixels[i * step];
        const unsigned after = i + 1 < count ? pixels[(i + 1) * step] : here;
        pixels[i * step] = (uint8_t)((before + 2 * here + after + 2) / 4);
        before = here;
    }
}

static void copy_line(const void *subject, uint32_t y, uint8_t *samples)
{
    const struct raster *const raster = subject;
    memcpy(samples, raster->pixels + (size_t)y * raster->width, raster->width);
}

/* SAMPLES positions for each pixel. The caller frees them. */
static struct position *sample_axis(uint32_t pixels, uint32_t margin, double pitch, uint32_t cells,
                                    const struct drawing *drawing)
{
    struct position *const positions = calloc((size_t)pixels * SAMPLES, sizeof *positions);
    if (!positions)
        abort();
    for (uint32_t pixel = 0; pixel < pixels; pixel++)
        for (uint32_t i = 0; i < SAMPLES; i++)
            positions[pixel * SAMPLES + i] =
                position_of(pixel + (drawing->smooth ? (i + 0.5) / SAMPLES : 0.5) - margin, pitch,
                            cells, drawing);
    return positions;
}

struct board_file draw_as_png(const struct board *board, const struct drawing *drawing)
{
    const uint32_t *const margins = drawing->margins;
    struct raster raster = {
        .width = (uint32_t)lround(drawing->cell_width * board->columns + drawing->line) +
                 margins[0] + margins[2],
        .height = (uint32_t)lround(drawing->cell_height * board->rows + drawing->line) +
                  margins[1] + margins[3],
    };
    raster.pixels = calloc(raster.width, raster.height);
    if (!raster.pixels)
        abort();
    struct position *const xs =
        sample_axis(raster.width, margins[0], drawing->cell_width, board->columns, drawing);
    struct position *const ys =
        sample_axis(raster.height, margins[1], drawing->cell_height, board->rows, drawing);
    for (size_t y = 0; y < raster.height; y++)
        for (size_t x = 0; x < raster.width; x++) {
            unsigned sum = 0;
            for (size_t i = 0; i < (size_t)SAMPLES * SAMPLES; i++)
                sum += shade_of(board, drawing, xs[x * SAMPLES + i % SAMPLES],
                                ys[y * SAMPLES + i / SAMPLES]);
            raster.pixels[y * raster.width + x] = (uint8_t)(sum / (SAMPLES * SAMPLES));
        }
    for (uint32_t pass = 0; pass < drawing->blurs; pass++) {
        for (size_t y = 0; y < raster.height; y++)
            blur_run(raster.pixels + y * raster.width, raster.width, 1);
        for (size_t x = 0; x < raster.width; x++)
            blur_run(raster.pixels + x, raster.height, raster.width);
    }
    const struct board_file file = png_file_from(&(struct png_recipe){
        .width = raster.width,
        .height = raster.height,
        .type = PNG_COLOR_TYPE_GRAY,
        .depth = 8,
        .interlaced = drawing->interlaced,
        .paint = copy_line,
        .subject = &raster,
    });
    free(raster.pixels);
    free(xs);
    free(ys);
    return file;
}
