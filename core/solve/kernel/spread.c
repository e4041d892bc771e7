/* One visit of a search to one block: the solver's inner loop. */
#include "core/solve/kernel/window.h"

/* A large board is not in the cache, and a visit lasts about as long as a fetch from memory. */
INLINE void prefetch(const struct mosaic *mosaic, uint32_t index, enum colour far, bool seeking)
{
    const struct marks *const marks = &mosaic->marks[index];
    const struct block *const block = &mosaic->blocks[index];
    __builtin_prefetch(&marks->alive[far]);
    __builtin_prefetch(&marks->reached[BLACK]);
    __builtin_prefetch(&marks->reached[WHITE]);
    __builtin_prefetch(&block->covered[far]);
    __builtin_prefetch(&block->mate[far].outer);
    __builtin_prefetch(&block->mate[far].vertical);
    if (seeking) {
        __builtin_prefetch(&marks->parent.outer);
        __builtin_prefetch(&marks->parent.vertical);
    }
}

/* Hands the next block on `side` the neighbours of `nears` and the mates of `fars`.
 * Returns whether any was new to it. */
INLINE bool cross(struct marks *next, enum side side, enum colour near, struct cells nears,
                  struct cells fars, bool seeking)
{
    const enum colour far = opposite(near);
    const struct cells neighbours = beyond(nears, near, side);
    const struct cells mates = beyond(fars, far, side);
    const struct cells new_fars = without(both(neighbours, next->alive[far]), next->reached[far]);
    const struct cells new_nears = without(mates, next->reached[near]);
    if (!any(either(new_fars, new_nears)))
        return false;
    next->reached[far] = either(next->reached[far], new_fars);
    next->reached[near] = either(next->reached[near], new_nears);
    if (seeking)
        set_link(&next->parent, new_fars, link_to(side));
    return true;
}

/* The reached cells that a neighbour handed in are not told from older ones: all are the front. */
INLINE unsigned visit(const struct mosaic *mosaic, uint32_t index, enum colour near, bool seeking)
{
    const enum colour far = opposite(near);
    const struct block *const block = &mosaic->blocks[index];
    struct marks *const marks = &mosaic->marks[index];
    const struct cells covered = block->covered[far];
    const struct cells before = marks->reached[far];
    if (seeking && any(without(before, covered)))
        return SPREAD_HIT;

    const unsigned sides = mosaic->notes[index].sides;
    UNROLLED
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (sides >> side & 1)
            prefetch(mosaic, neighbour(mosaic, index, side), far, seeking);

    const struct routes mates = routes_of(covered, &block->mate[far]);
    struct cells front = either(marks->reached[near], follow(before, far, &mates));
    struct cells open = without(marks->alive[far], before);
    struct links parent = {both(marks->parent.outer, before), both(marks->parent.vertical, before)};
    bool hit = false;
    for (;;) {
        const struct cells gain = advance(front, near, &open, &parent);
        hit = seeking && any(without(gain, covered));
        if (hit || !any(gain))
            break;
        front = follow(gain, far, &mates);
    }
    const struct cells fars = without(marks->alive[far], open);
    marks->reached[far] = fars;
    if (seeking)
        marks->parent = parent;
    if (hit)
        return SPREAD_HIT;

    const struct cells nears = either(marks->reached[near], follow(fars, far, &mates));
    marks->reached[near] = nears;
    unsigned gained = 0;
    UNROLLED
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (sides >> side & 1 && cross(&mosaic->marks[neighbour(mosaic, index, side)], side, near,
                                       nears, both(fars, mates.by_link[link_to(side)]), seeking))
            gained |= 1U << side;
    return gained;
}

unsigned KERNEL(spread)(const struct mosaic *mosaic, uint32_t index, enum colour near)
{
    return near == BLACK ? visit(mosaic, index, BLACK, false) : visit(mosaic, index, WHITE, false);
}

unsigned KERNEL(seek)(const struct mosaic *mosaic, uint32_t index, enum colour near)
{
    return near == BLACK ? visit(mosaic, index, BLACK, true) : visit(mosaic, index, WHITE, true);
}
