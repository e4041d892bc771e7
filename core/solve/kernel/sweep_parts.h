/* The entries of struct sweeps, which has their contracts. */
#ifndef CORE_SOLVE_KERNEL_SWEEP_PARTS_H
#define CORE_SOLVE_KERNEL_SWEEP_PARTS_H

#include "core/solve/kernel/parts.h"
#include "core/solve/sweeps.h"

bool KERNEL(find_lone_cell)(const struct board *board, struct lone_cell *cell);
bool KERNEL(lay_rows)(const struct board *board, const struct host *host, uint64_t *right,
                      uint64_t *down);

#endif
