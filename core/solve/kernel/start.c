/* The first matching: each tile on its own, with all its short augmenting paths found and flipped
 * at once by operations on planes. Most of a board's dominoes never move again. */
#include "core/solve/kernel/cells.h"
#include "core/solve/kernel/parts.h"

/* Lays dominoes along `link` on the black cells `blacks` and their neighbours. */
INLINE void lay(struct tile *tile, struct cells cells, enum colour colour, enum link link)
{
    const enum colour other = opposite(colour);
    const struct cells mates = across(cells, colour, link);
    tile->covered[colour] = either(tile->covered[colour], cells);
    tile->covered[other] = either(tile->covered[other], mates);
    set_link(&tile->mate[colour], cells, link);
    set_link(&tile->mate[other], mates, link);
}

INLINE struct cells uncovered(const struct tile *tile, enum colour colour)
{
    return without(tile->free[colour], tile->covered[colour]);
}

INLINE void lay_all_that_fit(struct tile *tile, enum link link)
{
    lay(tile, both(uncovered(tile, BLACK), across(uncovered(tile, WHITE), WHITE, link)), BLACK,
        link);
}

/* Grows a tree from each uncovered near cell for at most `reach` steps, and flips the paths to all
 * uncovered far cells in them. Where paths merge, one goes on and the others end, which only moves
 * an uncovered cell. Each tree with a path thus gains a domino. Returns whether any did. */
INLINE bool augment(struct tile *tile, enum colour near, unsigned reach)
{
    const enum colour far = opposite(near);
    const struct cells targets = uncovered(tile, far);
    struct cells front = uncovered(tile, near);
    if (!any(front) || !any(targets))
        return false;

    const struct routes far_mates = routes_of(tile->covered[far], &tile->mate[far]);
    struct cells open = tile->free[far];
    struct links parent = {NO_CELLS, NO_CELLS};
    do
        front = follow(advance(front, near, &open, &parent), far, &far_mates);
    while (--reach > 0 && any(front) && any(both(open, targets)));

    struct cells back = without(targets, open);
    if (!any(back))
        return false;
    const struct routes parents = routes_of(tile->free[far], &parent);
    const struct routes near_mates = routes_of(tile->covered[near], &tile->mate[near]);
    struct cells on_paths = NO_CELLS;
    do {
        on_paths = either(on_paths, back);
        back = follow(follow(back, far, &parents), near, &near_mates);
    } while (any(back));

    tile->covered[far] = without(tile->covered[far], on_paths);
    struct cells taken = NO_CELLS;
    UNROLLED
    for (enum link link = 0; link < LINK_COUNT; link++) {
        const struct cells wanted = across(both(on_paths, parents.by_link[link]), far, link);
        lay(tile, without(wanted, taken), near, link);
        taken = either(taken, wanted);
    }
    return true;
}

static void match_tile(struct tile *tile, unsigned reach)
{
    for (enum colour colour = BLACK; colour <= WHITE; colour++) {
        tile->covered[colour] = NO_CELLS;
        tile->mate[colour] = (struct links){NO_CELLS, NO_CELLS};
    }
    lay_all_that_fit(tile, LINK_INNER);
    lay_all_that_fit(tile, LINK_VERTICAL);
    lay_all_that_fit(tile, LINK_OUTER);
    lay_all_that_fit(tile, LINK_OUTER | LINK_VERTICAL);
    while (augment(tile, BLACK, reach) && augment(tile, WHITE, reach))
        continue;
}

struct census KERNEL(start)(const struct window *window, const struct board *board)
{
    const struct mosaic *const mosaic = window->mosaic;
    const bool alone = mosaic->rows == 1 && mosaic->columns == 1;
    struct census census = {{0, 0}};
    for (uint32_t row = window->top; row < window->top + window->rows; row++) {
        for (uint32_t column = window->left; column < window->left + window->columns; column++) {
            struct tile *const tile = &mosaic->tiles[row * mosaic->columns + column];
            KERNEL(import_tile)(tile, board, row, column);
            match_tile(tile, alone ? TILE_SIDE * TILE_SIDE : 8);
            census.uncovered[BLACK] += count(uncovered(tile, BLACK));
            census.uncovered[WHITE] += count(uncovered(tile, WHITE));
        }
    }
    return census;
}
