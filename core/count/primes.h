/* The counter's primes: those just below 2^49 of the form k * 2^25 + 1 that leave 2 when divided by
 * 3. For that form one power proves a prime (Proth's theorem). */
#ifndef CORE_COUNT_PRIMES_H
#define CORE_COUNT_PRIMES_H

#include <stddef.h>
#include <stdint.h>

enum {
    COUNT_PRIME_BITS = 49
};

/* The first prime after 0, and the next smaller one after any other. Returns 0 after the last of
 * about 31,000, which is more than ten times what the largest board needs. */
uint64_t count_prime_after(uint64_t prime);

/* So many of them have a product above 2 to the power `bits`. */
size_t count_primes_needed(uint32_t bits);

/* numerator / denominator modulo the prime, which does not divide the denominator. */
uint64_t count_prime_divide(uint64_t numerator, uint64_t denominator, uint64_t prime);

#endif
