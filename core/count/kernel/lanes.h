/* Arithmetic modulo a different prime in each lane of a vector. No other file of the counter knows
 * of instruction sets.
 *
 * A residue is a whole number in a double, between -0.6 and 0.6 times its prime, so zero has one
 * form. Only quotients are estimated: with primes below 2^49, every other step is exact. */
#ifndef CORE_COUNT_KERNEL_LANES_H
#define CORE_COUNT_KERNEL_LANES_H

#include <stdbool.h>
#include <stdint.h>

#include "core/count/primes.h"

#ifdef __FAST_MATH__
#error "-ffast-math would optimise the rounding of quotients away"
#endif

#if defined(__AVX512F__)
#include <immintrin.h>
#define LANES 8
#define FUSED_MULTIPLY_ADD _mm512_fmadd_pd
#elif defined(__FMA__)
#include <immintrin.h>
#define LANES 4
#define FUSED_MULTIPLY_ADD _mm256_fmadd_pd
#else
#define LANES 2
#endif

typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t lane_words __attribute__((vector_size(sizeof(lanes))));

struct moduli {
    lanes primes;
    lanes reciprocals;
};

static inline lanes lanes_of(double value)
{
    return value - (lanes){0};
}

static inline bool lanes_any(lanes values)
{
#if LANES == 8
    return _mm512_cmpneq_pd_mask(values, lanes_of(0));
#elif LANES == 4
    return _mm256_movemask_pd((lanes)(values != 0));
#else
    return values[0] != 0 || values[1] != 0;
#endif
}

/* a * b + c, which may be rounded once or twice. */
static inline lanes lanes_fuse(lanes a, lanes b, lanes c)
{
#ifdef FUSED_MULTIPLY_ADD
    return FUSED_MULTIPLY_ADD(a, b, c);
#else
    return a * b + c;
#endif
}

/* A sum of this size has no bits left for a fraction, so it rounds to a whole number. */
static inline lanes lanes_quotient(lanes values, struct moduli moduli)
{
    const lanes rounder = lanes_of(0x1.8p52);
    return lanes_fuse(values, moduli.reciprocals, rounder) - rounder;
}

/* The residue of a sum of a few residues. */
static inline lanes lanes_reduce(lanes sum, struct moduli moduli)
{
    return lanes_fuse(lanes_quotient(sum, moduli), -moduli.primes, sum);
}

/* The residue of a * b + c. */
static inline lanes lanes_multiply_add(lanes a, lanes b, lanes c, struct moduli moduli)
{
    const lanes rounded = a * b;
    const lanes quotient = lanes_quotient(rounded + c, moduli);
#ifdef FUSED_MULTIPLY_ADD
    const lanes lost = lanes_fuse(a, b, -rounded);
    return lanes_fuse(quotient, -moduli.primes, rounded) + (lost + c);
#else
    /* The difference is small, so the low words of the two products are enough. */
    lanes difference = {0};
    for (int lane = 0; lane < LANES; lane++)
        difference[lane] =
            (double)(int64_t)((uint64_t)(int64_t)a[lane] * (uint64_t)(int64_t)b[lane] -
                              (uint64_t)(int64_t)quotient[lane] *
                                  (uint64_t)(int64_t)moduli.primes[lane]);
    return difference + c;
#endif
}

static inline lanes lanes_multiply(lanes a, lanes b, struct moduli moduli)
{
    /* Adding -0 changes no number, so the compiler leaves it out. */
    return lanes_multiply_add(a, b, lanes_of(-0.0), moduli);
}

/* By Fermat's little theorem. A lane that is zero stays so. */
static inline lanes lanes_invert(lanes values, struct moduli moduli)
{
    /* Common: the pivot of an unknown that was opened just before. */
    if (!lanes_any(values * values - 1))
        return values;
    lane_words exponents = __builtin_convertvector(moduli.primes - 2, lane_words);
    lanes result = lanes_of(1);
    for (int bit = 0; bit < COUNT_PRIME_BITS; bit++, exponents >>= 1) {
        const lane_words set = -(exponents & 1);
        const lanes factor = (lanes)(((lane_words)values & set) | ((lane_words)lanes_of(1) & ~set));
        result = lanes_multiply(result, factor, moduli);
        values = lanes_multiply(values, values, moduli);
    }
    return result;
}

#endif
