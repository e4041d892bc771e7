/* The marks of a sheet or a shape, from text to bits. ragged.h finds where its rows lie. */
#ifndef CORE_READ_GRID_MARKS_H
#define CORE_READ_GRID_MARKS_H

#include "core/read/grid/state.h"

static inline bool is_sheet(const struct grid_state *grid)
{
    return grid->alphabet.kind == ALPHABET_BLANK;
}

/* Leading spaces are cells of a shape, so its lines are not trimmed. */
struct row_cells ragged_cells(const struct grid_state *grid, struct bytes line);

/* Gives the next cell that is not blank, and adds those before it to `column`. */
bool next_mark(struct row_cells *cells, struct bytes *mark, uint64_t *column);

/* Writes the whole bitmap. Refuses a second kind of mark, and one that lies beyond the board. */
enum status read_marks(struct grid_state *grid, const struct grid_block *block,
                       const struct board *board, uint64_t *bitmap, struct fault *fault);

#endif
