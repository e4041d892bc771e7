#include "core/check/count_field.h"

#include <stdbool.h>
#include <stddef.h>

uint64_t prime_field_element(struct prime_field field, uint64_t number)
{
    return (uint64_t)((double_word)number * field.one % field.prime);
}

uint64_t prime_field_power(struct prime_field field, uint64_t base, uint64_t exponent)
{
    uint64_t result = field.one;
    for (; exponent != 0; exponent >>= 1, base = prime_field_multiply(field, base, base))
        result = prime_field_multiply(field, result, exponent & 1 ? base : field.one);
    return result;
}

static struct prime_field field_of_odd(uint64_t modulus)
{
    /* An odd number is its own inverse in three bits, and each of Newton's steps doubles them. */
    uint64_t inverse = modulus;
    for (int bits = 3; bits < 64; bits *= 2)
        inverse *= 2 - modulus * inverse;
    return (struct prime_field){modulus, inverse, -modulus % modulus};
}

static bool passes_miller_rabin(struct prime_field field, uint64_t base)
{
    const uint64_t minus_one = field.prime - field.one;
    int twos = __builtin_ctzll(field.prime - 1);
    uint64_t value =
        prime_field_power(field, prime_field_element(field, base), field.prime >> twos);
    if (value == field.one)
        return true;
    while (value != minus_one && --twos > 0)
        value = prime_field_multiply(field, value, value);
    return value == minus_one;
}

/* No composite number below 2^64 passes for all of Sinclair's seven bases. */
static bool is_prime(uint64_t odd)
{
    static const uint32_t bases[] = {2, 325, 9375, 28178, 450775, 9780504, 1795265022};
    if (odd % 3 == 0 || odd % 5 == 0 || odd % 7 == 0 || odd % 11 == 0 || odd % 13 == 0)
        return false;
    const struct prime_field field = field_of_odd(odd);
    for (size_t index = 0; index < sizeof bases / sizeof *bases; index++)
        if (!passes_miller_rabin(field, bases[index]))
            return false;
    return true;
}

struct prime_field prime_field_pick(uint64_t seed)
{
    /* Knuth's linear congruential generator, whose period is all of 2^64. */
    for (;;) {
        seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        const uint64_t candidate = UINT64_C(1) << 61 | seed >> 3 | 1;
        if (is_prime(candidate))
            return field_of_odd(candidate);
    }
}
