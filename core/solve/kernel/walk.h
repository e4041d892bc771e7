/* The order in which searches visit tiles. */
#ifndef CORE_SOLVE_KERNEL_WALK_H
#define CORE_SOLVE_KERNEL_WALK_H

#include "core/solve/kernel/cells.h"
#include "core/solve/kernel/parts.h"

enum {
    VISITS_PER_POLL = 1024
};

INLINE uint32_t neighbour(const struct mosaic *mosaic, uint32_t index, enum side side)
{
    const uint32_t step = side == SIDE_LEFT || side == SIDE_RIGHT ? 1 : mosaic->columns;
    return side == SIDE_LEFT || side == SIDE_UP ? index - step : index + step;
}

/* The cells that a search of `colour` may start from. */
INLINE struct cells roots(const struct mosaic *mosaic, uint32_t index, enum colour colour)
{
    return without(mosaic->marks[index].alive[colour], mosaic->tiles[index].covered[colour]);
}

enum outcome {
    OUTCOME_HIT,     /* there is an augmenting path to the tile `hit` */
    OUTCOME_CLOSED,  /* all that can be reached is reached */
    OUTCOME_GAVE_UP, /* out of effort, or cancelled */
};

struct search {
    const struct mosaic *mosaic;
    uint64_t *heap; /* this and `touched` are the window's share of the mosaic's arrays */
    uint32_t *touched;
    uint32_t heap_size;
    uint32_t touched_count;
    uint32_t hit;
    uint64_t visits; /* of all searches so far */
};

struct search KERNEL(search_in)(const struct window *window);
enum outcome KERNEL(search)(struct search *search, uint32_t start, struct cells from,
                            enum colour near, uint64_t effort);
void KERNEL(search_clear)(struct search *search);

#endif
