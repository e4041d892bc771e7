/* Links from cells to their mates and parents, and the two halves of a step along a path. */
#ifndef CORE_SOLVE_KERNEL_LINKS_H
#define CORE_SOLVE_KERNEL_LINKS_H

#include "core/solve/kernel/cells.h"

/* Those of `cells` whose link is `link`. */
INLINE struct cells with_link(struct cells cells, const struct links *links, enum link link)
{
    cells = link & LINK_OUTER ? both(cells, links->outer) : without(cells, links->outer);
    return link & LINK_VERTICAL ? both(cells, links->vertical) : without(cells, links->vertical);
}

INLINE void set_link(struct links *links, struct cells cells, enum link link)
{
    links->outer = link & LINK_OUTER ? either(links->outer, cells) : without(links->outer, cells);
    links->vertical =
        link & LINK_VERTICAL ? either(links->vertical, cells) : without(links->vertical, cells);
}

INLINE struct cells uncovered(const struct block *block, enum colour colour)
{
    return without(block->free[colour], block->covered[colour]);
}

INLINE void uncover(struct block *block)
{
    block->covered[BLACK] = block->covered[WHITE] = NO_CELLS;
    block->mate[BLACK] = block->mate[WHITE] = (struct links){NO_CELLS, NO_CELLS};
}

/* Gives the cells a mate along `link`. */
INLINE void cover(struct block *block, struct cells cells, enum colour colour, enum link link)
{
    block->covered[colour] = either(block->covered[colour], cells);
    set_link(&block->mate[colour], cells, link);
}

/* The same for both ends of the dominoes, as far as they are in the block. */
INLINE void lay(struct block *block, struct cells cells, enum colour colour, enum link link)
{
    cover(block, cells, colour, link);
    cover(block, across(cells, colour, link), opposite(colour), link);
}

/* Links sorted for following them many times. */
struct routes {
    struct cells by_link[LINK_COUNT];
};

INLINE struct routes routes_of(struct cells cells, const struct links *links)
{
    struct routes routes;
    UNROLLED
    for (enum link link = 0; link < LINK_COUNT; link++)
        routes.by_link[link] = with_link(cells, links, link);
    return routes;
}

/* Where the routes lead from `cells`, as far as that is in the same block. */
INLINE struct cells follow(struct cells cells, enum colour colour, const struct routes *routes)
{
    struct cells ends = NO_CELLS;
    UNROLLED
    for (enum link link = 0; link < LINK_COUNT; link++)
        ends = either(ends, across(both(cells, routes->by_link[link]), colour, link));
    return ends;
}

/* One step of a search: takes the neighbours of `front` out of `open` and returns them. Each gets
 * a link back to the front in `parent`, where its bits must be zero: an inner one if it can, and a
 * horizontal one before a vertical one. */
INLINE struct cells advance(struct cells front, enum colour near, struct cells *open,
                            struct links *parent)
{
    const struct cells inner = either(front, across(front, near, LINK_VERTICAL));
    const struct cells sideways = across(front, near, LINK_OUTER);
    const struct cells upright = across(front, near, LINK_OUTER | LINK_VERTICAL);
    const struct cells gain = both(either(either(inner, sideways), upright), *open);
    const struct cells horizontal = either(front, without(sideways, inner));
    parent->outer = either(parent->outer, without(gain, inner));
    parent->vertical = either(parent->vertical, without(gain, horizontal));
    *open = without(*open, gain);
    return gain;
}

#endif
