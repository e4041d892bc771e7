/* References that go a cell at a time, for open and wrapped boards. They are slow and short, and
 * use none of the product's logic. What they return lives in the arena. */
#ifndef TESTS_SUPPORT_PLAIN_H
#define TESTS_SUPPORT_PLAIN_H

#include "core/base/arena.h"
#include "core/model/solution.h"

/* Writes the free neighbours of a cell and returns their number. Cells are numbered in reading
 * order. */
size_t plain_neighbours(const struct board *board, uint32_t cell, uint32_t neighbours[4]);

/* A maximum tiling, with an obstacle unless it is full. */
struct proof plain_proof(const struct board *board, struct arena *arena);

/* Loose cells by a search from each uncovered one. A domino is forced if the board has room for
 * fewer when that one is forbidden. */
struct structure plain_structure(const struct board *board, struct arena *arena);

/* The numbers of a structure, in the fields of a tally that belong to it, but for `unique`. */
struct tally plain_tally(const struct board *board, const struct structure *structure,
                         struct arena *arena);

#endif
