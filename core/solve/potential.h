/* The potentials in a grid of resistors, some of them missing, into whose nodes currents are
 * fed. Conjugate gradients find them roughly, with a multigrid cycle as the preconditioner. */
#ifndef CORE_SOLVE_POTENTIAL_H
#define CORE_SOLVE_POTENTIAL_H

#include "core/base/host.h"

enum {
    NETWORK_LEAST_SIDE = 16,
    NETWORK_BYTES_PER_NODE = 128, /* enough for any grid of that side or more */
};

/* Each array has an entry for each node, at row * stride + column, and starts as zero. */
struct network {
    uint32_t rows;
    uint32_t columns;
    size_t stride;
    float *right; /* the conductance to the next node */
    float *down;
    float *current; /* what is fed in; used up by the solution */
    float *potential;
    float *spare; /* the rest of the memory */
};

struct network network_in(void *memory, uint32_t rows, uint32_t columns);

/* Current that has no way to go leaks away. Ends early if the host cancels. */
void find_potentials(const struct network *network, const struct host *host);

#endif
