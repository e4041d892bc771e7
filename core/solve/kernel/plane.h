/* The operations on planes that C's operators lack. No other file knows of instruction sets.
 *
 * The AVX-512 build uses the AVX2 ones: it gains from three-way logic and twice the registers, and
 * since its blocks have the same shape it makes the same choices. */
#ifndef CORE_SOLVE_KERNEL_PLANE_H
#define CORE_SOLVE_KERNEL_PLANE_H

#include "core/solve/mosaic.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 4")

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lane 0 must be the low end of a word");

/* A plane as four words of four lanes each. */
typedef uint64_t plane_words __attribute__((vector_size(32)));

#ifdef __AVX2__

INLINE bool plane_any(plane bits)
{
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
}

/* Each lane moves to the next one, or to the one before. */
INLINE plane plane_down(plane bits)
{
    const __m256i low_half_raised = _mm256_permute2x128_si256((__m256i)bits, (__m256i)bits, 0x08);
    return (plane)_mm256_alignr_epi8((__m256i)bits, low_half_raised, 14);
}

INLINE plane plane_up(plane bits)
{
    const __m256i high_half_lowered = _mm256_permute2x128_si256((__m256i)bits, (__m256i)bits, 0x81);
    return (plane)_mm256_alignr_epi8(high_half_lowered, (__m256i)bits, 2);
}

#else

INLINE bool plane_any(plane bits)
{
    const plane_words words = (plane_words)bits;
    return words[0] | words[1] | words[2] | words[3];
}

INLINE plane plane_down(plane bits)
{
    const plane_words words = (plane_words)bits;
    return (plane)(words << 16 | (plane_words){0, words[0], words[1], words[2]} >> 48);
}

INLINE plane plane_up(plane bits)
{
    const plane_words words = (plane_words)bits;
    return (plane)(words >> 16 | (plane_words){words[1], words[2], words[3], 0} << 48);
}

#endif

/* The last lane as the first, and the first as the last. */
INLINE plane plane_wrap_down(plane bits)
{
    return (plane)((plane_words){((plane_words)bits)[3]} >> 48);
}

INLINE plane plane_wrap_up(plane bits)
{
    return (plane)((plane_words){0, 0, 0, ((plane_words)bits)[0]} << 48);
}

#endif
