/* The format that draws a board, a row per line. */
#ifndef CORE_READ_GRID_H
#define CORE_READ_GRID_H

#include "core/read/read.h"

/* The reader stands behind `titles`. */
enum status grid_start(struct board_reader *reader, const struct alphabet *alphabet,
                       struct bytes titles, struct fault *fault);

enum status grid_next(struct board_reader *reader, struct arena *arena, struct board *board,
                      struct fault *fault);

#endif
