/* The kernel's work on a whole mosaic, shared out among the host's threads.
 *
 * How a mosaic is cut up depends on its size alone, and no piece reads what another writes, so the
 * result is the same for any number of threads. */
#ifndef CORE_SOLVE_PASSES_H
#define CORE_SOLVE_PASSES_H

#include "core/solve/kernel.h"

/* Fills the blocks, with a matching that is maximum within each. */
struct census pass_settle(const struct kernel *kernel, const struct mosaic *mosaic,
                          const struct board *board, const struct tiling *tiling);

/* Makes the matching maximum within each square window of `side` blocks. The first row and
 * column of windows are `shift` blocks short. */
void pass_match(const struct kernel *kernel, const struct mosaic *mosaic, uint32_t side,
                uint32_t shift);

void pass_export(const struct kernel *kernel, const struct mosaic *mosaic,
                 const struct board *board, uint64_t *right, uint64_t *down);

#endif
