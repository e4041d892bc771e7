/* The obstacle of a board with a single row, on which the row stage is already maximum: it leaves
 * the last cell of each run of odd length, and no more can be covered. */
#ifndef CORE_SOLVE_ONE_ROW_H
#define CORE_SOLVE_ONE_ROW_H

#include "core/solve/solve.h"

/* Given such a tiling that leaves a cell, on a board without a seam, adds the obstacle to `cells`.
 * It is every other cell of the first odd run, and for GOAL_MAXIMUM of all that end in its colour.
 */
void mark_odd_runs(const struct board *board, enum goal goal, const uint64_t *right,
                   uint64_t *cells);

#endif
