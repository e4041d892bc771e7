/* Which dominoes lie on no alternating cycle, by the checker's own means. */
#ifndef CORE_CHECK_CYCLES_H
#define CORE_CHECK_CYCLES_H

#include "core/check/flood.h"

/* `dominoes` is a bitmap with both cells of some dominoes of the flood's tiling, and no alternating
 * cycle lies partly in it. Takes out those that lie on such a cycle. Leaves its scratch space in
 * the arena, and returns false when that is full. Ends early if the host cancels. */
bool drop_cycles(struct check_flood *flood, uint64_t *dominoes, struct arena *arena);

#endif
