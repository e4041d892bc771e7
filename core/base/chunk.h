/* Sixteen bytes of text at a time, in the compiler's portable vectors. */
#ifndef CORE_BASE_CHUNK_H
#define CORE_BASE_CHUNK_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    CHUNK_SIZE = 16
};

typedef uint8_t chunk __attribute__((vector_size(CHUNK_SIZE)));

/* What comparing a chunk gives: all ones in each byte that matches. */
typedef int8_t chunk_matches __attribute__((vector_size(CHUNK_SIZE)));

/* Out of line, so that the loops that call chunk_load keep their vectors in registers. */
__attribute__((cold)) chunk chunk_load_last(const uint8_t *at, const uint8_t *end);

/* Bytes from `end` on are not touched, and read as zero. */
static inline chunk chunk_load(const uint8_t *at, const uint8_t *end)
{
    if (end - at < CHUNK_SIZE)
        return chunk_load_last(at, end);
    chunk whole;
    memcpy(&whole, at, sizeof whole);
    return whole;
}

/* Bit i is set if byte i matches. */
static inline uint32_t chunk_bits(chunk_matches matches)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)matches);
#else
    /* Each byte keeps its own bit, and the product adds them up. */
    const uint64_t own_bit = UINT64_C(0x8040201008040201);
    const uint64_t sum = UINT64_C(0x0101010101010101);
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    return (uint32_t)((le64toh(halves[0]) & own_bit) * sum >> 56 |
                      (le64toh(halves[1]) & own_bit) * sum >> 56 << 8);
#endif
}

static inline bool chunk_any(chunk_matches matches)
{
    return chunk_bits(matches) != 0;
}

static inline uint32_t chunk_count(chunk_matches matches)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    return (uint32_t)(((halves[0] & ones) + (halves[1] & ones)) * ones >> 56);
}

/* The bits of the first `count` bytes of a chunk, or of all if there are more. */
static inline uint32_t chunk_first(size_t count)
{
    return (UINT32_C(1) << (count < CHUNK_SIZE ? count : CHUNK_SIZE)) - 1;
}

/* Bit i is set if byte i is not zero, for the first `count` bytes and at most 64. */
static inline uint64_t chunk_nonzero_bits(const uint8_t *at, size_t count, const uint8_t *end)
{
    uint64_t bits = 0;
    for (size_t first = 0; first < count && first < 64; first += CHUNK_SIZE) {
        const uint32_t part = chunk_bits(chunk_load(at + first, end) != 0);
        bits |= (uint64_t)(part & chunk_first(count - first)) << first;
    }
    return bits;
}

/* The bits of bytes 0, 2, ..., 14, moved together. */
static inline uint32_t chunk_even_bits(uint32_t bits)
{
    bits &= 0x5555;
    bits = (bits | bits >> 1) & 0x3333;
    bits = (bits | bits >> 2) & 0x0f0f;
    return (bits | bits >> 4) & 0x00ff;
}

#endif
