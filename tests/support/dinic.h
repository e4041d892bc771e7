/* The textbook answer, to test the solver against: a flow network and Dinic's algorithm. */
#ifndef TESTS_SUPPORT_DINIC_H
#define TESTS_SUPPORT_DINIC_H

#include "core/base/arena.h"
#include "core/model/board.h"

/* The most dominoes that fit, across joined edges too. The arena is scratch space, and is left as
 * it was. */
uint64_t dinic_dominoes(const struct board *board, struct arena *arena);

#endif
