#include "core/solve/kernel/steer.h"

#include "core/solve/kernel/window.h"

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

/* A block that was visited early on the way to a late hit is far from any root, as in Adaptive A*.
 * The way was not the shortest, so only three quarters of it count. */
void KERNEL(learn_distances)(const struct search *search)
{
    struct note *const notes = search->mosaic->notes;
    const uint32_t length = notes[search->hit].depth;
    for (uint32_t entry = 0; entry < search->touched_count; entry++) {
        struct note *const note = &notes[search->touched[entry]];
        const uint32_t rest = (uint32_t)((uint64_t)(length - MIN(note->depth, length)) * 3 / 4);
        struct guide *const guide = &search->mosaic->guides[search->touched[entry]];
        if (!note->queued && guide->distance < rest)
            guide->distance = rest;
    }
}

void KERNEL(list_targets)(const struct window *window, enum colour far, struct targets *targets)
{
    const uint32_t most = MIN(MOST_TARGETS, window_size(window) / BLOCKS_PER_FEW_ROOTS);
    targets->count = 0;
    FOR_EACH_BLOCK (index, window) {
        if (!has_roots(window->mosaic, index, far))
            continue;
        if (targets->count == most) {
            targets->count = 0;
            return;
        }
        targets->blocks[targets->count++] = index;
    }
}

uint32_t KERNEL(take_aim)(struct search *search, const struct targets *targets)
{
    const uint32_t start = search->origin.block;
    uint32_t nearest = NO_AIM;
    uint32_t least = NOWHERE;
    for (uint32_t entry = 0; entry < targets->count; entry++) {
        const uint32_t target = targets->blocks[entry];
        const uint32_t steps = steps_between(search->window, start, target);
        if (steps < least && has_roots(search->mosaic, target, opposite(search->origin.colour))) {
            least = steps;
            nearest = target;
        }
    }
    const uint32_t distance = search->mosaic->guides[start].distance;
    search->aim = least > distance ? nearest : NO_AIM;
    return search->aim == NO_AIM ? distance : least;
}
