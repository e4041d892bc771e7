/* Which dominoes lie on no alternating cycle, by the checker's own means. */
#ifndef CORE_CHECK_CYCLES_H
#define CORE_CHECK_CYCLES_H

#include "core/check/flood.h"

/* Both bitmaps have the two cells of some dominoes of the floods' tiling. They start alike, with a
 * set that no alternating cycle lies partly in. */
struct cycle_search {
    uint64_t *acyclic; /* not known to lie on a cycle */
    uint64_t *rest;    /* those of them that are not known to lie on none either */
};

/* After these two steps, `acyclic` is exact. They end early if the host cancels, and the second
 * must then not be taken: `rest` may hold half dominoes. */

/* Runs the two floods side by side on `helpers`, which may be NULL. */
void drop_large_cycles(struct cycle_search search, struct check_flood floods[2],
                       const struct host *helpers);

/* Leaves its scratch space in the arena, and returns false when that is full. */
bool drop_other_cycles(struct cycle_search search, struct check_flood *flood, struct arena *arena);

#endif
