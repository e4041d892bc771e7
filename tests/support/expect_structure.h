/* Assertions that the tests of structures share. What does not hold fails the running test. */
#ifndef TESTS_SUPPORT_EXPECT_STRUCTURE_H
#define TESTS_SUPPORT_EXPECT_STRUCTURE_H

#include "tests/support/results.h"

size_t board_bitmap_bytes(const struct board *board);

/* From a grid of "." and "#", with "/" between rows. */
struct board board_drawn(struct arena *arena, const char *drawing, enum wrap wrap);

void assert_same_regions(const struct tally *found, const struct tally *expected);

/* With each instruction set from `first_isa` up, the finder gets `expected` from the tiling of
 * `result`. The checker accepts it, and its tally, which is returned, has the plain reference's
 * numbers. */
struct tally assert_structure(struct arena *arena, struct solution result,
                              struct structure expected, enum isa first_isa);

/* A board with its structure and tally, on which finder, checker and reference agree. */
struct solution result_analysed(struct arena *arena, struct board board);

#endif
