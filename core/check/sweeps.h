/* Rules that settle a domino by the cells near it, applied to whole words. Each is sound however
 * often it is applied, and none needs to be complete.
 *
 * `rest` is a bitmap with both cells of the dominoes that are not settled yet. All functions end
 * early if the host cancels. */
#ifndef CORE_CHECK_SWEEPS_H
#define CORE_CHECK_SWEEPS_H

#include "core/check/flood.h"

/* Takes dominoes out of `rest` that lie on no cycle, as one of their cells touches no other domino.
 * The other halves of cells that were taken out before go too. */
void drop_dead_ends(struct check_flood *flood, uint64_t *rest);

/* Writes to the empty `doubtful` the left or upper cell of each domino in `rest`, unless a cycle is
 * seen to pass through it. No doubtful domino has a parallel one beside it. */
void find_doubtful(struct check_flood *flood, const uint64_t *rest, uint64_t *doubtful);

/* Takes doubtful cells out of `rest` whose dominoes lie on no cycle, as they are in a corridor that
 * can be passed in one direction only. The board's edges must be open. */
void drop_one_way_corridors(struct check_flood *flood, uint64_t *rest, const uint64_t *doubtful);

#endif
