/* Kosaraju's algorithm on the graph of cycles.c. */
#ifndef CORE_CHECK_COMPONENTS_H
#define CORE_CHECK_COMPONENTS_H

#include "core/check/flood.h"

/* `among` has both cells of at most `count` dominoes. Of those that can be reached from a cell of
 * `starts`, finds the ones that are a strong component alone, and adds their cells to `lone`.
 * Returns false when the arena is full. Ends early if the host cancels. */
bool add_lone_dominoes(struct check_flood *flood, const uint64_t *among, size_t count,
                       const uint64_t *starts, uint64_t *lone, struct arena *arena);

#endif
