/* The checker: a proof against its board. It knows nothing of the solver and trusts no bit of the
 * proof, so a verdict is right if this module is. */
#ifndef CORE_CHECK_CHECK_H
#define CORE_CHECK_CHECK_H

#include "core/base/host.h"
#include "core/base/status.h"
#include "core/model/solution.h"

/* Accepts exactly the three kinds of proof in proof.h. Allocates nothing.
 * Fails with STATUS_BAD_PROOF and the first flaw in `fault`, or with STATUS_CANCELLED. */
enum status check_proof(const struct board *board, const struct proof *proof,
                        const struct host *host, struct tally *tally, struct fault *fault);

#endif
