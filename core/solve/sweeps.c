#include "core/solve/sweeps.h"

/* On rows of fewer words, single words are quicker than vectors. */
enum {
    LEAST_VECTOR_STRIDE = 6
};

const struct sweeps *sweeps_for(enum isa isa, size_t words)
{
#ifdef __x86_64__
    if (isa != ISA_BASELINE && words >= LEAST_VECTOR_STRIDE)
        return isa == ISA_AVX512 ? &sweeps_avx512 : &sweeps_avx2;
#endif
    (void)isa;
    (void)words;
    return &sweeps_baseline;
}
