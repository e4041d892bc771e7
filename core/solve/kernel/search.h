/* The search for one augmenting path. Of the blocks that it has reached, it always visits the one
 * whose distance is least, so with good distances it costs little more than the path is long. Bad
 * ones cost time and nothing else: given the effort, it visits all that can be reached. */
#ifndef CORE_SOLVE_KERNEL_SEARCH_H
#define CORE_SOLVE_KERNEL_SEARCH_H

#include "core/solve/kernel/window.h"

#define EFFORT_UNLIMITED UINT64_MAX

enum outcome {
    OUTCOME_HIT,     /* there is an augmenting path to the block `hit` */
    OUTCOME_CLOSED,  /* all that can be reached is reached, and there is none */
    OUTCOME_GAVE_UP, /* out of effort, or cancelled */
};

/* Serves one search after another, with a search_clear() after each. */
struct search {
    const struct mosaic *mosaic;
    uint64_t *heap;    /* a block's distance above its index, least first */
    uint32_t *touched; /* the blocks that have reached cells */
    uint32_t heap_size;
    uint32_t touched_count;
    uint32_t hit;
    uint64_t visits; /* of all searches so far */
};

struct search KERNEL(search_in)(const struct window *window);

/* Starts at the roots `from` in the block `start`, and makes at most `effort` visits to blocks. */
enum outcome KERNEL(search)(struct search *search, uint32_t start, const struct cells *from,
                            enum colour near, uint64_t effort);

void KERNEL(search_clear)(struct search *search);

#endif
