#include "core/read/image/colours.h"

#include <sys/param.h>

#include "core/read/bitmap.h"
#include "core/read/format.h"

enum {
    VISIBLE = 8,                 /* a difference in a channel */
    FEWEST_CHEQUERED_CELLS = 16, /* fewer often alternate by chance */
};

static void add_colour(struct colour_set *set, struct rgba colour)
{
    if (set->count == sizeof set->colours / sizeof *set->colours)
        return;
    for (size_t i = 0; i < set->count; i++)
        if (same_rgba(colour, set->colours[i]))
            return;
    set->colours[set->count++] = colour;
}

/* Returns how wide the channel's range then is. */
static int widen(uint8_t *least, uint8_t *most, uint8_t value)
{
    *least = MIN(*least, value);
    *most = MAX(*most, value);
    return *most - *least;
}

void note_cell_colour(struct cell_colours *seen, struct rgba colour)
{
    if (colour.alpha == 0)
        colour = (struct rgba){0};
    seen->transparent |= colour.alpha != UINT8_MAX;
    add_colour(&seen->exact, colour);
    if (!seen->drawn)
        return;
    struct colour_range *const side = &seen->sides[rgba_is_free(colour, seen->free)];
    if (!side->used)
        *side = (struct colour_range){true, colour, colour};
    if (seen->varied)
        return;
    seen->odd = colour;
    seen->varied = widen(&side->least.red, &side->most.red, colour.red) > VISIBLE ||
                   widen(&side->least.green, &side->most.green, colour.green) > VISIBLE ||
                   widen(&side->least.blue, &side->most.blue, colour.blue) > VISIBLE ||
                   widen(&side->least.alpha, &side->most.alpha, colour.alpha) > VISIBLE;
}

static enum status refuse_one_side(const struct cell_colours *seen,
                                   const struct pixel_canvas *canvas, struct fault *fault)
{
    const struct rgba two[2] = {seen->exact.colours[0],
                                seen->varied ? seen->odd : seen->exact.colours[1]};
    const enum free_pixels rule = canvas->settings.free == FREE_OPAQUE ? FREE_OPAQUE : FREE_LIGHT;
    const bool upper = rgba_is_free(two[0], rule);
    (void)refuse(&canvas->reader->text, NULL, fault,
                 "the cells have the colours #%02x%02x%02x and #%02x%02x%02x, but both are %s, so "
                 "free cannot tell them apart; ",
                 two[0].red, two[0].green, two[0].blue, two[1].red, two[1].green, two[1].blue,
                 rule == FREE_OPAQUE ? (upper ? "opaque" : "transparent")
                                     : (upper ? "light" : "dark"));
    if (rule == FREE_OPAQUE)
        return add_to_reason(fault, "give --free light or --free dark" OR_IN_THE_INI_FILE);
    if (rgba_is_free(two[0], FREE_OPAQUE) != rgba_is_free(two[1], FREE_OPAQUE))
        return add_to_reason(fault, "give --free opaque if the transparent cells are the holes, or "
                                    "paint the holes black" OR_IN_THE_INI_FILE);
    return add_to_reason(fault, "paint one white and the other black, or save a mask as .npy");
}

/* Whether seven cells in eight are free or holes as the squares of a chessboard are light or dark.
 */
static bool is_chequered(const struct board *board)
{
    uint64_t like = 0;
    for (size_t row = 0; row < board->rows; row++)
        for (size_t i = 0; i < board->stride; i++) {
            const uint64_t squares = UINT64_C(0x5555555555555555) << row % 2;
            const uint64_t inside = last_word_mask(i + 1 < board->stride ? 64 : board->columns);
            like += (uint64_t)__builtin_popcountll(
                (board->free[row * board->stride + i] ^ squares) & inside);
        }
    const uint64_t cells = board_cells(board);
    return cells >= FEWEST_CHEQUERED_CELLS && 8 * MAX(like, cells - like) >= 7 * cells;
}

enum status check_cell_colours(const struct cell_colours *seen, const struct pixel_canvas *canvas,
                               struct fault *fault)
{
    const struct text *const text = &canvas->reader->text;
    const bool guessing = !canvas->settings.free_is_set;
    if (guessing && seen->transparent)
        return refuse(text, NULL, fault,
                      "the image has transparency, so it is unclear which cells are free; give "
                      "--free opaque, --free light or --free dark" OR_IN_THE_INI_FILE);
    const struct rgba *const exact = seen->exact.colours;
    const enum free_pixels free = canvas->settings.free;
    if (seen->exact.count == 2 && rgba_is_free(exact[0], free) == rgba_is_free(exact[1], free))
        return refuse_one_side(seen, canvas, fault);
    if (seen->varied && !(seen->sides[0].used && seen->sides[1].used))
        return refuse_one_side(seen, canvas, fault);
    if (seen->drawn && !canvas->settings.cell_pixels && is_chequered(canvas->board))
        return refuse(text, NULL, fault,
                      "the cells are shaded like a chessboard, so every other one would be a hole; "
                      "paint the free cells white and the holes black, or give --cell-pixels if "
                      "that is meant" OR_IN_THE_INI_FILE);
    if (guessing && (seen->drawn ? seen->varied : seen->exact.count > 2))
        return refuse(
            text, NULL, fault,
            "the cells have more than two colours, so it is unclear which are free; paint "
            "the free ones white and the holes black, or give --free light or --free "
            "dark to divide them at half brightness" OR_IN_THE_INI_FILE);
    return STATUS_OK;
}
