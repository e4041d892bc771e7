/* The matching within single tiles. All augmenting paths of a tile are found and flipped side by
 * side in registers, which takes care of most uncovered cells at a fraction of a search's cost. */
#include "core/solve/kernel/links.h"
#include "core/solve/kernel/parts.h"

/* Grows a tree from each uncovered near cell, and flips the paths to all uncovered far cells in the
 * trees. Where paths merge, one goes on and the others end, which only moves an uncovered cell.
 * Each tree with a path thus gains a domino. Returns whether any did. */
INLINE bool augment(struct tile *tile, enum colour near)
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
    while (any(front) && any(both(open, targets)));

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

struct census KERNEL(settle)(const struct window *band, const struct board *board,
                             const struct tiling *tiling)
{
    struct census census = {{0, 0}};
    for (uint32_t row = 0; row < band->rows; row++) {
        struct tile *const tiles = &band->mosaic->tiles[window_row(band, row)];
        KERNEL(import_row)(tiles, band->columns, band->top + row, board, tiling);
        for (struct tile *tile = tiles; tile < tiles + band->columns; tile++) {
            /* Taking turns frees the paths that one colour's trees keep from each other. */
            while (augment(tile, BLACK) && augment(tile, WHITE))
                continue;
            census.uncovered[BLACK] += count(uncovered(tile, BLACK));
            census.uncovered[WHITE] += count(uncovered(tile, WHITE));
        }
    }
    return census;
}
