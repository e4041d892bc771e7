/* What all of the kernel's vector code starts from. */
#ifndef CORE_SOLVE_KERNEL_PLANE_H
#define CORE_SOLVE_KERNEL_PLANE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* gcc's sanitizers would take minutes over so much inlined code. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLLED _Pragma("GCC unroll 4")

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lane 0 must be the low end of a word");

/* A bit for each of a block's squares of 2 x 2 cells: bit j of lane i is row i and column j. */
typedef uint16_t plane __attribute__((vector_size(32), aligned(32)));

#endif
