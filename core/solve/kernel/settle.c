/* The matching within single blocks. All augmenting paths of a block are found and flipped side by
 * side in registers, which takes care of most uncovered cells at a fraction of a search's cost. */
#include "core/solve/kernel/links.h"
#include "core/solve/kernel/parts.h"

/* Grows a tree from each uncovered near cell, and flips the paths to all uncovered far cells in the
 * trees. Where paths merge, one goes on and the others end, which only moves an uncovered cell.
 * Each tree with a path thus gains a domino. Returns whether any did. */
INLINE bool augment(struct block *block, enum colour near)
{
    const enum colour far = opposite(near);
    const struct cells targets = uncovered(block, far);
    struct cells front = uncovered(block, near);
    if (!any(front) || !any(targets))
        return false;

    const struct routes far_mates = routes_of(block->covered[far], &block->mate[far]);
    struct cells open = block->free[far];
    struct links parent = {NO_CELLS, NO_CELLS};
    do
        front = follow(advance(front, near, &open, &parent), far, &far_mates);
    while (any(front) && any(both(open, targets)));

    struct cells back = without(targets, open);
    if (!any(back))
        return false;
    const struct routes parents = routes_of(block->free[far], &parent);
    const struct routes near_mates = routes_of(block->covered[near], &block->mate[near]);
    struct cells on_paths = NO_CELLS;
    do {
        on_paths = either(on_paths, back);
        back = follow(follow(back, far, &parents), near, &near_mates);
    } while (any(back));

    block->covered[far] = without(block->covered[far], on_paths);
    struct cells taken = NO_CELLS;
    UNROLLED
    for (enum link link = 0; link < LINK_COUNT; link++) {
        const struct cells wanted = across(both(on_paths, parents.by_link[link]), far, link);
        lay(block, without(wanted, taken), near, link);
        taken = either(taken, wanted);
    }
    return true;
}

struct census KERNEL(settle)(const struct window *band, const struct board *board,
                             const struct tiling *tiling)
{
    struct census census = {{0, 0}};
    for (uint32_t row = 0; row < band->rows; row++) {
        struct block *const blocks = &band->mosaic->blocks[window_row(band, row)];
        KERNEL(import_row)(blocks, band->columns, band->top + row, board, tiling);
        for (struct block *block = blocks; block < blocks + band->columns; block++) {
            /* Taking turns frees the paths that one colour's trees keep from each other. */
            while (augment(block, BLACK) && augment(block, WHITE))
                continue;
            census.uncovered[BLACK] += count(uncovered(block, BLACK));
            census.uncovered[WHITE] += count(uncovered(block, WHITE));
        }
    }
    return census;
}
