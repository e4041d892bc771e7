/* The checker: a proof against its board. It knows nothing of the solver and trusts no bit of the
 * proof, so a verdict is right if this module is. */
#ifndef CORE_CHECK_H
#define CORE_CHECK_H

#include "core/board.h"
#include "core/host.h"
#include "core/proof.h"
#include "core/status.h"

/* The numbers of an accepted proof. */
struct tally {
    uint64_t cells[2]; /* free cells, by enum colour */
    uint64_t dominoes; /* 0 without a tiling */

    /* All zero without an obstacle. */
    uint64_t obstacle_cells;
    uint64_t obstacle_neighbours;
    uint32_t obstacle_row; /* of its first cell in reading order */
    uint32_t obstacle_column;
};

static inline uint64_t tally_cells(const struct tally *tally)
{
    return tally->cells[BLACK] + tally->cells[WHITE];
}

/* Accepts exactly the three kinds of proof in proof.h. Allocates nothing.
 * Fails with STATUS_BAD_PROOF and the first flaw in `fault`, or with STATUS_CANCELLED. */
enum status check_proof(const struct board *board, const struct proof *proof,
                        const struct host *host, struct tally *tally, struct fault *fault);

#endif
