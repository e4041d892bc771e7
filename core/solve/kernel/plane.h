/* A plane is 256 bits in 16 lanes. These are the operations on it that C's operators lack. */
#ifndef CORE_SOLVE_KERNEL_PLANE_H
#define CORE_SOLVE_KERNEL_PLANE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 4")

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lane 0 must be the low end of a word");

typedef uint16_t plane __attribute__((vector_size(32), aligned(32)));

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

/* One bit of each lane. */
INLINE uint32_t plane_column(plane bits, unsigned column)
{
    const __m256i signs = (__m256i)(bits << (15 - column));
    return _pext_u32((uint32_t)_mm256_movemask_epi8(signs), 0xaaaaaaaa);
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

INLINE uint32_t plane_column(plane bits, unsigned column)
{
    const plane_words words = (plane_words)bits >> column & 0x0001000100010001;
    const uint64_t spread = words[0] | words[1] << 4 | words[2] << 8 | words[3] << 12;
    return (spread | spread >> 15 | spread >> 30 | spread >> 45) & 0xffff;
}

#endif

/* All bits of the lanes that have a bit in `lanes`. */
INLINE plane plane_lanes(uint16_t lanes)
{
    const plane bits = {0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                        0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
#ifdef __AVX2__
    return (plane)((bits & lanes) == bits);
#else
    /* gcc would compare vectors this wide one lane at a time. */
    return -(-(bits & lanes) >> 15);
#endif
}

#endif
