/* What the steps share that sort many dominoes at a time. bulk.c has their order. */
#ifndef CORE_STRUCTURE_KERNEL_BULK_H
#define CORE_STRUCTURE_KERNEL_BULK_H

#include <stdatomic.h>

#include "core/structure/kernel/settle.h"

#define for_each_block KERNEL(structure_for_each_block)
#define follow_both_colours KERNEL(structure_follow_both_colours)
#define drop_large_components KERNEL(structure_drop_large_components)
#define find_doubtful KERNEL(structure_find_doubtful)

struct bulk {
    struct sorting *sorting;
    struct sheet sheet;
    const struct host *helpers; /* NULL for a small board */
    struct patch *unsorted;     /* at first, all free cells */
    struct patch *forced;       /* those too, until they are known not to be */
    struct patch *squares;      /* as in join_squares; at first, two parallel dominoes each */
    struct patch *doubtful;     /* as in struct sorting, but some may have been sorted since */
    struct patch *reached[2];   /* by paths that end on this colour; scratch for other steps */
    struct agenda agendas[2];
};

/* Takes a step in each block, on any threads, and returns the sum of what the steps return. After a
 * cancellation no step is taken. */
typedef uint64_t block_step(const struct bulk *bulk, uint32_t index);
uint64_t for_each_block(const struct bulk *bulk, block_step *step);

/* Extends both sets of `reached` through the unsorted cells, from the blocks on the agendas. */
void follow_both_colours(struct bulk *bulk);

/* Sorts the strong components that it can guess to be large. `reached` must be empty. */
void drop_large_components(struct bulk *bulk);

/* Fills `doubtful`. On the way, it sorts the dominoes that one-way corridors force. */
void find_doubtful(struct bulk *bulk);

#endif
