/* The prime of the count's check, and arithmetic modulo it. An element x is held as x * 2^64
 * (Montgomery's form), from 0 up to the prime, so that a product needs no division. */
#ifndef CORE_CHECK_COUNT_FIELD_H
#define CORE_CHECK_COUNT_FIELD_H

#include <stdint.h>

__extension__ typedef unsigned __int128 double_word;

struct prime_field {
    uint64_t prime;
    uint64_t inverse; /* of the prime, modulo 2^64 */
    uint64_t one;
};

/* Every prime between 2^61 and 2^62 is about equally likely. */
struct prime_field prime_field_pick(uint64_t seed);

uint64_t prime_field_element(struct prime_field field, uint64_t number);
uint64_t prime_field_power(struct prime_field field, uint64_t base, uint64_t exponent);

static inline uint64_t prime_field_subtract(struct prime_field field, uint64_t a, uint64_t b)
{
    return a - b + (field.prime & -((a - b) >> 63));
}

static inline uint64_t prime_field_add(struct prime_field field, uint64_t a, uint64_t b)
{
    return prime_field_subtract(field, a + b, field.prime);
}

static inline uint64_t prime_field_multiply(struct prime_field field, uint64_t a, uint64_t b)
{
    const double_word multiple = (double_word)(a * field.inverse * b) * field.prime;
    return prime_field_subtract(field, (uint64_t)((double_word)a * b >> 64),
                                (uint64_t)(multiple >> 64));
}

#endif
