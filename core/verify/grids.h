/* A verdict's grids: from their symbols to a proof, and back. */
#ifndef CORE_VERIFY_GRIDS_H
#define CORE_VERIFY_GRIDS_H

#include "core/verify/claims.h"

/* Takes the arrows and the "*" of the claimed grids as the bitmaps of `proof`, in the trial's
 * arena. Refuses a grid that is not the size of the board. */
enum status grids_to_proof(const struct trial *trial, struct proof *proof);

/* Accepts a claimed grid if each of its symbols is what the accepted proof looks like there. */
enum status grid_verify(const struct trial *trial, const struct proof *proof, enum field field);

#endif
