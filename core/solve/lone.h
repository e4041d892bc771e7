/* The smallest obstacle there is: a free cell without a free neighbour. Most boards with random
 * holes have one in their first rows, and need no matching to be decided. */
#ifndef CORE_SOLVE_LONE_H
#define CORE_SOLVE_LONE_H

#include "core/model/board.h"

struct lone_cell {
    uint32_t row;
    uint32_t column;
};

/* Finds the first one in reading order, if there is any. */
bool find_lone_cell(const struct board *board, struct lone_cell *cell);

#endif
