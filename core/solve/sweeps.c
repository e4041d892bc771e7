#include "core/solve/sweeps.h"

/* On rows of fewer words, single words are quicker than vectors. */
enum {
    LEAST_VECTOR_STRIDE = 6
};

const struct sweeps *sweeps_for(enum isa isa, size_t words)
{
    if (words >= LEAST_VECTOR_STRIDE)
        return KERNEL_FOR(isa, sweeps);
    return &sweeps_baseline;
}
