#include "core/count/primes.h"

#include <stdbool.h>

static const uint64_t FIRST = UINT64_C(16777196) << 25 | 1;
static const uint64_t SPACING = UINT64_C(3) << 25;

/* Every prime is above FLOOR, and that is above 2 to the power LEAST_BITS. */
static const uint64_t FLOOR = UINT64_C(15) << (COUNT_PRIME_BITS - 4);
static const double LEAST_BITS = COUNT_PRIME_BITS - 0.1;

static uint64_t multiply(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)(__extension__(unsigned __int128) a * b % modulus);
}

static uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus)
{
    uint64_t result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            result = multiply(result, base, modulus);
        base = multiply(base, base, modulus);
    }
    return result;
}

/* The divisions only save time. */
static bool is_prime(uint64_t number)
{
    return number % 5 && number % 7 && number % 11 && number % 13 && number % 17 && number % 19 &&
           power(3, number / 2, number) == number - 1;
}

uint64_t count_prime_after(uint64_t prime)
{
    if (prime == 0)
        return FIRST;
    for (uint64_t number = prime - SPACING; number > FLOOR; number -= SPACING)
        if (is_prime(number))
            return number;
    return 0;
}

size_t count_primes_needed(uint32_t bits)
{
    return (size_t)(bits / LEAST_BITS) + 1;
}

uint64_t count_prime_divide(uint64_t numerator, uint64_t denominator, uint64_t prime)
{
    if (denominator == 1)
        return numerator % prime;
    return multiply(numerator, power(denominator, prime - 2, prime), prime);
}
