/* Keeping the distances that steer searches up to date, between floods. */
#ifndef CORE_SOLVE_KERNEL_STEER_H
#define CORE_SOLVE_KERNEL_STEER_H

#include "core/solve/kernel/search.h"

enum {
    BLOCKS_PER_FEW_ROOTS = 64, /* roots are few if there are more blocks than this to each */
    MOST_TARGETS = 256,
};

/* The blocks that have roots of the far colour, or none unless they are few. */
struct targets {
    uint32_t blocks[MOST_TARGETS];
    uint32_t count;
};

/* Raises each block's distance to the number of rows and columns between it and the nearest block
 * with a root of `far`. This sees no walls, but costs a small part of a flood. */
void KERNEL(estimate_distances)(const struct window *window, enum colour far);

/* Raises the distances where a search has been that ended with a hit. */
void KERNEL(learn_distances)(const struct search *search);

void KERNEL(list_targets)(const struct window *window, enum colour far, struct targets *targets);

/* Distances still lead to far roots that have been covered since. Where those are few, a search
 * would wander widely before it met another, so this aims it at the nearest. Returns the best guess
 * of the distance from the search's origin. */
uint32_t KERNEL(take_aim)(struct search *search, const struct targets *targets);

#endif
