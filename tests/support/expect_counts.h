/* The counter and its check, for tests. What goes wrong fails the running test. */
#ifndef TESTS_SUPPORT_EXPECT_COUNTS_H
#define TESTS_SUPPORT_EXPECT_COUNTS_H

#include <gmp.h>

#include "core/count/count.h"

/* Counts are strings here, and the board to be counted must have a tiling. */
const char *counted(struct arena *arena, const struct board *board, enum isa isa);
enum status count_checked(struct arena *arena, const struct board *board, const char *digits,
                          uint64_t seed);

/* Every instruction set gives these digits, and the check accepts them. */
void assert_count(struct arena *arena, const struct board *board, const char *digits);

const char *in_decimal(struct arena *arena, const mpz_t number);

#endif
