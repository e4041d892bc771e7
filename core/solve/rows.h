/* The first matching, which is laid row by row, straight on the bitmaps.
 *
 * Each run of open cells is paired from its left end, and a cell that is left over takes the cell
 * in the next row. An odd cell thus travels along and across the rows at no cost until it meets
 * another or gets stuck, so a board with few holes comes out nearly tiled, whatever its outline.
 * What gets stuck depends on the direction, so both are tried. */
#ifndef CORE_SOLVE_ROWS_H
#define CORE_SOLVE_ROWS_H

#include "core/base/host.h"
#include "core/model/board.h"

/* Writes a tiling to the bitmaps `right` and `down`, and returns whether it covers every free cell.
 * Stops early if the host cancels. */
bool lay_rows(const struct board *board, const struct host *host, uint64_t *right, uint64_t *down);

#endif
