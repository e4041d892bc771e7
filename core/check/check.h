/* The checker: a proof against its board. It knows nothing of the solver and trusts no bit of the
 * proof, so a verdict is right if this module is. */
#ifndef CORE_CHECK_CHECK_H
#define CORE_CHECK_CHECK_H

#include "core/base/arena.h"
#include "core/base/host.h"
#include "core/base/status.h"
#include "core/model/solution.h"

/* Accepts exactly the three kinds of proof in proof.h. Allocates nothing.
 * Fails with STATUS_BAD_PROOF and the first flaw in `fault`, or with STATUS_CANCELLED. */
enum status check_proof(const struct board *board, const struct proof *proof,
                        const struct host *host, struct tally *tally, struct fault *fault);

/* Accepts exactly the true structure. check_proof must have accepted `proof` and filled `tally`, to
 * which this adds the structure's numbers. Of what it allocates, only the regions stay.
 * Fails like check_proof, or with STATUS_NO_MEMORY. A flaw among the loose cells comes first. */
enum status check_structure(const struct board *board, const struct proof *proof,
                            const struct host *host, struct arena *arena, struct tally *tally,
                            struct fault *fault);

#endif
