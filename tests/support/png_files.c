#include "tests/support/png_files.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WIDEST_PIXEL = 8
};

/* libpng aborts on an error, as no jump buffer is set. */
struct board_file png_file_from(const struct png_recipe *recipe)
{
    char *data = NULL;
    size_t size = 0;
    FILE *const out = open_memstream(&data, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    uint8_t *const samples = calloc(recipe->width, WIDEST_PIXEL);
    if (!out || !info || !samples)
        abort();
    png_init_io(png, out);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_check_for_invalid_index(png, 0);
    png_set_IHDR(png, info, recipe->width, recipe->height, recipe->depth, recipe->type,
                 recipe->interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (recipe->palette)
        png_set_PLTE(png, info, recipe->palette, recipe->palette_size);
    if (recipe->palette_alphas || recipe->clear_colour)
        png_set_tRNS(png, info, recipe->palette_alphas, recipe->palette_size, recipe->clear_colour);
    png_write_info(png, info);
    png_set_packing(png);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (uint32_t y = 0; y < recipe->height; y++) {
            recipe->paint(recipe->subject, y, samples);
            png_write_row(png, samples);
        }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    free(samples);
    if (fclose(out) != 0)
        abort();
    return (struct board_file){(uint8_t *)data, size};
}
