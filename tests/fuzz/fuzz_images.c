/* Images. Random bytes never pass PNG's checksums, so they serve as the recipe of a sound file,
 * which must read the same with and without interlacing; then the file is cut. The bytes are also
 * tried as the rest of a raw PBM and of a PNG. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/target.h"
#include "tests/support/png_files.h"
#include "tests/support/reading.h"

/* The first bytes of an input. */
struct choices {
    uint8_t width;
    uint8_t height;
    uint8_t type;
    uint8_t depth;
    uint8_t palette_size;
    uint8_t transparent;
    uint8_t free;
    uint8_t cell_pixels;
    uint8_t rows;
    uint8_t columns;
    uint8_t cut;
    png_color palette[4];
    uint8_t alphas[4];
};

struct pattern {
    struct bytes bytes;
    const struct png_recipe *recipe;
};

static void paint_pattern(const void *subject, uint32_t y, uint8_t *samples)
{
    const struct pattern *const pattern = subject;
    const int depth = pattern->recipe->depth;
    const size_t size = (size_t)pattern->recipe->width * (depth < 8 ? 1 : 8);
    const unsigned mask = depth < 8 ? (1U << depth) - 1 : UINT8_MAX;
    for (size_t i = 0; i < size; i++)
        samples[i] = (uint8_t)(pattern->bytes.data[(y * size + i) % pattern->bytes.size] & mask);
}

static struct png_recipe recipe_from(const struct choices *choices)
{
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_PALETTE, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGBA};
    static const png_color_16 black = {0};
    struct png_recipe recipe = {
        .width = 1 + choices->width % 144U,
        .height = 1 + choices->height % 24U,
        .type = types[choices->type % 5],
        .depth = 8 << choices->depth % 2,
        .paint = paint_pattern,
    };
    if (recipe.type == PNG_COLOR_TYPE_PALETTE) {
        recipe.depth = 1 << choices->depth % 4;
        recipe.palette = choices->palette;
        recipe.palette_size = 1 + choices->palette_size % (recipe.depth == 1 ? 2 : 4);
        recipe.palette_alphas = choices->transparent % 2 ? choices->alphas : NULL;
    } else if (!(recipe.type & PNG_COLOR_MASK_ALPHA)) {
        recipe.clear_colour = choices->transparent % 2 ? &black : NULL;
    }
    if (recipe.type == PNG_COLOR_TYPE_GRAY)
        recipe.depth = 1 << choices->depth % 5;
    return recipe;
}

static void try_after(const char *signature, struct bytes rest, const struct board_options *options)
{
    const size_t size = strlen(signature) + rest.size;
    uint8_t *const file = malloc(size);
    if (!file)
        abort();
    memcpy(mempcpy(file, signature, size - rest.size), rest.data, rest.size);
    free(read_and_draw((struct bytes){file, size}, options, FUZZ_MAX_CELLS));
    free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct board_options by_free[] = {
        {.free = ""}, {.free = "light"}, {.free = "dark"}, {.free = "opaque"}};
    struct choices choices;
    if (size <= sizeof choices)
        return 0;
    memcpy(&choices, data, sizeof choices);
    struct board_options options = by_free[choices.free % 4];
    options.cell_pixels = choices.cell_pixels % 9;
    if (choices.rows % 2)
        options.size = (struct board_size){1 + choices.rows / 2 % 6U, 1 + choices.columns % 20U};
    struct png_recipe recipe = recipe_from(&choices);
    const struct pattern pattern = {{data + sizeof choices, size - sizeof choices}, &recipe};
    recipe.subject = &pattern;

    char *drawings[2];
    for (int interlaced = 0; interlaced < 2; interlaced++) {
        recipe.interlaced = interlaced;
        const struct board_file file = png_file_from(&recipe);
        drawings[interlaced] = read_and_draw(board_file_bytes(file), &options, FUZZ_MAX_CELLS);
        free(read_and_draw((struct bytes){file.data, file.size * choices.cut / 256}, &options,
                           FUZZ_MAX_CELLS));
        free(file.data);
    }
    /* A refusal may name colours in the order in which they were met. */
    if (strcmp(drawings[0], drawings[1]) != 0 &&
        !(is_refusal(drawings[0]) && is_refusal(drawings[1])))
        abort();
    free(drawings[0]);
    free(drawings[1]);
    try_after("P4 ", pattern.bytes, &options);
    try_after("\x89PNG\r\n\x1a\n", pattern.bytes, &options);
    return 0;
}
