/* The number of tilings by the plain march, as the reference for tests and the benchmark: one prime
 * at a time, every form in full, and as many primes as Hadamard's bound asks. */
#ifndef TESTS_SUPPORT_PLAIN_COUNT_H
#define TESTS_SUPPORT_PLAIN_COUNT_H

#include "tests/support/sketch.h"

/* In decimal, as a string in the arena. The time grows with the square of the columns. */
const char *plain_count(const struct sketch *sketch, struct arena *arena);

#endif
