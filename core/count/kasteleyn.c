#include "core/count/kasteleyn.h"

#include <sys/param.h>

bool kasteleyn_make(const struct board *board, struct arena *arena, struct kasteleyn *matrix)
{
    const bool transposed = board->columns > board->rows;
    const uint32_t rows = MAX(board->rows, board->columns);
    const uint32_t columns = MIN(board->rows, board->columns);
    const size_t stride = columns + 2 * KASTELEYN_MARGIN;
    int8_t *const cells = arena_alloc_zeroed(arena, rows + 2 * KASTELEYN_MARGIN, stride);
    if (!cells)
        return false;

    int8_t *const origin = cells + KASTELEYN_MARGIN * (stride + 1);
    uint32_t free_cells = 0;
    for (uint32_t row = 0; row < rows; row++) {
        int weight = 1;
        for (uint32_t column = 0; column < columns; column++) {
            const bool free = bitmap_get(board->free, board->stride, transposed ? column : row,
                                         transposed ? row : column);
            origin[row * stride + column] = (int8_t)(weight * free);
            weight = free ? -weight : weight;
            free_cells += free;
        }
    }
    *matrix = (struct kasteleyn){rows, columns, free_cells / 2, (ptrdiff_t)stride, origin};
    return true;
}
