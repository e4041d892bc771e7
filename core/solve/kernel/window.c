#include "core/solve/kernel/window.h"

struct opening {
    const struct window *window;
    atomic_uint_least64_t roots[2];
};

/* A bit for each side of a block that is on the edge of the window. */
INLINE unsigned edges(const struct window *window, uint32_t row, uint32_t column)
{
    return (unsigned)((column == window->left) << SIDE_LEFT | (row == window->top) << SIDE_UP |
                      (column + 1 == window->left + window->columns) << SIDE_RIGHT |
                      (row + 1 == window->top + window->rows) << SIDE_DOWN);
}

INLINE unsigned joined_sides(const struct window *window)
{
    return (window_joins_columns(window) ? 1U << SIDE_LEFT | 1U << SIDE_RIGHT : 0) |
           (window_joins_rows(window) ? 1U << SIDE_UP | 1U << SIDE_DOWN : 0);
}

static void open_tile(const struct window *tile, void *argument)
{
    struct opening *const opening = argument;
    const struct mosaic *const mosaic = tile->mosaic;
    const struct window window = *opening->window;
    const unsigned joined = joined_sides(&window);
    const unsigned joined_in_tile = joined_sides(tile);
    struct census census = {{0, 0}};
    for (uint32_t row = tile->top; row < tile->top + tile->rows; row++) {
        for (uint32_t column = tile->left; column < tile->left + tile->columns; column++) {
            const uint32_t index = row * mosaic->columns + column;
            const unsigned outside = edges(&window, row, column);
            const unsigned sides = ~(outside & ~joined) % (1U << SIDE_COUNT);
            mosaic->notes[index] = (struct note){
                .sides = (uint8_t)sides,
                .fences = (uint8_t)(sides & edges(tile, row, column) & ~joined_in_tile),
                .seams = (uint8_t)(outside & joined),
            };
            mosaic->guides[index].distance = 0;
            set_alive(mosaic, index, mosaic->usable[2 * index + BLACK],
                      mosaic->usable[2 * index + WHITE]);
            census.uncovered[BLACK] += count(roots(&mosaic->blocks[index], BLACK));
            census.uncovered[WHITE] += count(roots(&mosaic->blocks[index], WHITE));
        }
    }
    opening->roots[BLACK] += census.uncovered[BLACK];
    opening->roots[WHITE] += census.uncovered[WHITE];
}

struct census KERNEL(open_window)(const struct window *window)
{
    struct opening opening = {.window = window};
    for_each_tile(window, open_tile, &opening);
    return (struct census){{opening.roots[BLACK], opening.roots[WHITE]}};
}

INLINE uint32_t at_most_one_more(uint32_t steps, uint32_t beside)
{
    return MIN(steps, beside + 1);
}

/* A distance transform: along each row and back, then down all columns and up. Where the window
 * wraps, each sweep goes round twice. The heap is empty between searches, and holds the steps. */
void KERNEL(estimate_distances)(const struct window *window, enum colour far)
{
    const struct mosaic *const mosaic = window->mosaic;
    const uint32_t rows = window->rows;
    const uint32_t columns = window->columns;
    uint32_t *const steps = (uint32_t *)(mosaic->heap + window_share(window));
    for (uint32_t row = 0; row < rows; row++) {
        const struct guide *const guides = &mosaic->guides[window_row(window, row)];
        uint32_t *const line = steps + row * columns;
        uint32_t last = NOWHERE;
        for (unsigned lap = 0; lap <= window_joins_columns(window); lap++)
            for (uint32_t column = 0; column < columns; column++)
                line[column] = last = (last + 1) & ((guides[column].colours >> far & 1) - 1);
        last = NOWHERE;
        for (unsigned lap = 0; lap <= window_joins_columns(window); lap++)
            for (uint32_t column = columns; column-- > 0;)
                line[column] = last = at_most_one_more(line[column], last);
    }
    const uint32_t sweep = window_joins_rows(window) ? 2 * rows : rows;
    for (uint32_t row = 1; row < sweep; row++) {
        uint32_t *const line = steps + row % rows * columns;
        const uint32_t *const above = steps + (row - 1) % rows * columns;
        for (uint32_t column = 0; column < columns; column++)
            line[column] = at_most_one_more(line[column], above[column]);
    }
    for (uint32_t row = sweep; row-- > 0;) {
        struct guide *const guides = &mosaic->guides[window_row(window, row % rows)];
        uint32_t *const line = steps + row % rows * columns;
        const uint32_t *const below = steps + MIN(row + 1, sweep - 1) % rows * columns;
        for (uint32_t column = 0; column < columns; column++) {
            line[column] = at_most_one_more(line[column], below[column]);
            if (row < rows)
                guides[column].distance = MAX(guides[column].distance, line[column]);
        }
    }
}

static void keep_alive(const struct window *tile, void *argument)
{
    struct opening *const opening = argument;
    const struct mosaic *const mosaic = tile->mosaic;
    UNROLLED
    for (enum colour colour = BLACK; colour <= WHITE; colour++) {
        uint64_t total = 0;
        FOR_EACH_BLOCK (index, tile) {
            mosaic->usable[2 * index + colour] = mosaic->blocks[index].of[colour].alive;
            total += count(roots(&mosaic->blocks[index], colour));
        }
        opening->roots[colour] += total;
    }
}

struct census KERNEL(prune)(const struct mosaic *mosaic, enum colour colour)
{
    const struct window whole = whole_window(mosaic);
    struct opening opening = {.window = &whole};
    (void)KERNEL(open_window)(&whole);
    if (!host_cancelled(mosaic->host))
        (void)KERNEL(flood)(&whole, colour);
    for_each_tile(&whole, keep_alive, &opening);
    return (struct census){{opening.roots[BLACK], opening.roots[WHITE]}};
}
