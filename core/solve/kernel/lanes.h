/* Neighbouring words of a bitmap's row, as many as a vector register holds.
 *
 * C's operators work on each word apart. The functions here are those that treat the words as one
 * long row of cells. The baseline has one word, which makes it the quickest on short rows. */
#ifndef CORE_SOLVE_KERNEL_LANES_H
#define CORE_SOLVE_KERNEL_LANES_H

#include "core/solve/kernel/plane.h"

#if defined(__AVX512F__)

#define LANE_COUNT 8
typedef uint64_t lanes __attribute__((vector_size(64)));

/* These two touch only the first `count` words. The others are read as zero. */
INLINE lanes lanes_load(const uint64_t *words, unsigned count)
{
    return (lanes)_mm512_maskz_loadu_epi64((__mmask8)((1U << count) - 1), words);
}

INLINE void lanes_store(uint64_t *words, unsigned count, lanes value)
{
    _mm512_mask_storeu_epi64(words, (__mmask8)((1U << count) - 1), (__m512i)value);
}

/* For each word the one after it, or the one before. */
INLINE lanes words_after(lanes here, lanes next)
{
    return (lanes)_mm512_alignr_epi64((__m512i)next, (__m512i)here, 1);
}

INLINE lanes words_before(lanes here, lanes previous)
{
    return (lanes)_mm512_alignr_epi64((__m512i)here, (__m512i)previous, 7);
}

/* A bit for each word of `a` that is less than its word of `b`, or equal to it. */
INLINE unsigned words_less(lanes a, lanes b)
{
    return _mm512_cmplt_epu64_mask((__m512i)a, (__m512i)b);
}

INLINE unsigned words_equal(lanes a, lanes b)
{
    return _mm512_cmpeq_epu64_mask((__m512i)a, (__m512i)b);
}

/* Adds one to each word that has a bit in `which`. */
INLINE lanes words_increment(lanes words, unsigned which)
{
    return (lanes)_mm512_mask_sub_epi64((__m512i)words, (__mmask8)which, (__m512i)words,
                                        _mm512_set1_epi64(-1));
}

#elif defined(__AVX2__)

#define LANE_COUNT 4
typedef uint64_t lanes __attribute__((vector_size(32)));

INLINE __m256i first_words(unsigned count)
{
    return (__m256i)((lanes){0, 1, 2, 3} < count);
}

INLINE lanes lanes_load(const uint64_t *words, unsigned count)
{
    return (lanes)(count == 4 ? _mm256_loadu_si256((const void *)words)
                              : _mm256_maskload_epi64((const void *)words, first_words(count)));
}

/* A masked store is slow on AMD's processors. */
INLINE void lanes_store(uint64_t *words, unsigned count, lanes value)
{
    if (count == 4)
        _mm256_storeu_si256((void *)words, (__m256i)value);
    for (unsigned word = 0; word < count % 4; word++)
        words[word] = value[word];
}

INLINE lanes words_after(lanes here, lanes next)
{
    const __m256i middle = _mm256_permute2x128_si256((__m256i)here, (__m256i)next, 0x21);
    return (lanes)_mm256_alignr_epi8(middle, (__m256i)here, 8);
}

INLINE lanes words_before(lanes here, lanes previous)
{
    const __m256i middle = _mm256_permute2x128_si256((__m256i)previous, (__m256i)here, 0x21);
    return (lanes)_mm256_alignr_epi8((__m256i)here, middle, 8);
}

INLINE unsigned words_less(lanes a, lanes b)
{
    return (unsigned)_mm256_movemask_pd((__m256d)(a < b));
}

INLINE unsigned words_equal(lanes a, lanes b)
{
    return (unsigned)_mm256_movemask_pd((__m256d)(a == b));
}

INLINE lanes words_increment(lanes words, unsigned which)
{
    return words + (((lanes){0} + which) >> (lanes){0, 1, 2, 3} & 1);
}

#else

#define LANE_COUNT 1
typedef uint64_t lanes;

INLINE lanes lanes_load(const uint64_t *words, unsigned count)
{
    return count ? *words : 0;
}

INLINE void lanes_store(uint64_t *words, unsigned count, lanes value)
{
    if (count)
        *words = value;
}

INLINE lanes words_after(lanes here, lanes next)
{
    (void)here;
    return next;
}

INLINE lanes words_before(lanes here, lanes previous)
{
    (void)here;
    return previous;
}

INLINE unsigned words_less(lanes a, lanes b)
{
    return a < b;
}

INLINE unsigned words_equal(lanes a, lanes b)
{
    return a == b;
}

INLINE lanes words_increment(lanes words, unsigned which)
{
    return words + (which & 1);
}

#endif

#define NO_LANES ((lanes){0})

/* From `word` on in a row of `stride` words. Past its end, or without a row, all is empty. */
INLINE lanes row_load(const uint64_t *row, size_t word, size_t stride)
{
    if (row && word + LANE_COUNT <= stride)
        return lanes_load(row + word, LANE_COUNT);
    return row && word < stride ? lanes_load(row + word, (unsigned)(stride - word)) : NO_LANES;
}

INLINE void row_store(uint64_t *row, size_t word, size_t stride, lanes cells)
{
    if (word + LANE_COUNT <= stride)
        lanes_store(row + word, LANE_COUNT, cells);
    else
        lanes_store(row + word, (unsigned)(stride - word), cells);
}

INLINE bool lanes_any(lanes cells)
{
    return words_less(NO_LANES, cells);
}

/* The cells that have a member `distance` columns to their right, or to their left. */
INLINE lanes left_of(lanes here, lanes next, unsigned distance)
{
    return here >> distance | words_after(here, next) << (64 - distance);
}

INLINE lanes right_of(lanes here, lanes previous, unsigned distance)
{
    return here << distance | words_before(here, previous) >> (64 - distance);
}

/* The sum of two long numbers. `carry` comes in from the words before, and goes out to the next. */
INLINE lanes lanes_add(lanes a, lanes b, unsigned *carry)
{
    const lanes sum = a + b;
    /* A word of all ones hands a carry on, as a bit of one does: so add again, a bit for a word. */
    const unsigned full = words_equal(sum, ~NO_LANES);
    const unsigned carries = ((words_less(sum, a) << 1 | *carry) + full) ^ full;
    *carry = carries >> LANE_COUNT;
    return words_increment(sum, carries);
}

#endif
