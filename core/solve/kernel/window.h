/* Passes over all blocks of a window, which prepare it for searches and guide them. */
#ifndef CORE_SOLVE_KERNEL_WINDOW_H
#define CORE_SOLVE_KERNEL_WINDOW_H

#include "core/solve/kernel/links.h"
#include "core/solve/kernel/parts.h"

enum {
    VISITS_PER_POLL = 1024
};

/* Brings all free cells of the window to life and closes its edges. Comes before all else. */
struct census KERNEL(open_window)(const struct window *window);

/* Reaches all that can be reached from the roots of `near`, and gives each block its distance from
 * them. Returns how often it visited a block. */
uint64_t KERNEL(flood)(const struct window *window, enum colour near);

/* Raises each block's distance to the number of rows and columns between it and the nearest block
 * with a root of `far`. This sees no walls, but costs a thirtieth of a flood. */
void KERNEL(estimate_distances)(const struct window *window, enum colour far);

/* Where the window's share of the mosaic's heap and list starts. Windows side by side have the same
 * height, so their shares do not overlap. */
INLINE uint32_t window_share(const struct window *window)
{
    return window->top * window->mosaic->columns + window->left * window->rows;
}

INLINE uint32_t neighbour(const struct mosaic *mosaic, uint32_t index, enum side side)
{
    const uint32_t step = side == SIDE_LEFT || side == SIDE_RIGHT ? 1 : mosaic->columns;
    return side == SIDE_LEFT || side == SIDE_UP ? index - step : index + step;
}

/* Roots are the living uncovered cells: the ends of all augmenting paths. */
INLINE struct cells roots(const struct mosaic *mosaic, uint32_t index, enum colour colour)
{
    return without(mosaic->marks[index].alive[colour], mosaic->blocks[index].covered[colour]);
}

/* A block never gains a root, so once it has none its note can say so without a look at planes. */
INLINE bool has_roots(const struct mosaic *mosaic, uint32_t index, enum colour colour)
{
    uint8_t *const colours = &mosaic->notes[index].colours;
    if (*colours >> colour & 1 && !any(roots(mosaic, index, colour)))
        *colours ^= (uint8_t)(1 << colour);
    return *colours >> colour & 1;
}

#endif
