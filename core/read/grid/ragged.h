/* Boards that are drawn with one mark on a blank ground, so that rows may end early: sheets, in
 * which an empty field is free, and shapes, in which a space is a hole. */
#ifndef CORE_READ_GRID_RAGGED_H
#define CORE_READ_GRID_RAGGED_H

#include "core/read/grid/state.h"

/* Learns the mark, and takes the count of boards if a size line follows one. */
void start_ragged(struct grid_state *grid, struct text *text);

/* Measures the board at the reader, and holds it against its size line, `size` and the limits. */
enum status find_ragged_block(const struct board_reader *reader, const struct grid_state *grid,
                              struct grid_block *block, struct fault *fault);

#endif
