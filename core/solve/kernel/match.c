/* A maximum matching within a window. */
#include "core/solve/kernel/walk.h"

static void bury(const struct search *search)
{
    for (uint32_t entry = 0; entry < search->touched_count; entry++) {
        struct marks *const marks = &search->mosaic->marks[search->touched[entry]];
        for (enum colour colour = BLACK; colour <= WHITE; colour++)
            marks->alive[colour] = without(marks->alive[colour], marks->reached[colour]);
    }
}

static void learn(const struct search *search)
{
    struct note *const notes = search->mosaic->notes;
    const uint32_t total = notes[search->hit].depth;
    for (uint32_t entry = 0; entry < search->touched_count; entry++) {
        struct note *const note = &notes[search->touched[entry]];
        if (!note->queued && total > note->depth && note->distance < total - note->depth)
            note->distance = total - note->depth;
    }
}

static uint64_t survey(const struct window *window, enum colour far)
{
    const uint64_t visits = KERNEL(flood)(window, far);
    FOR_EACH_TILE(index, window)
    {
        struct marks *const marks = &window->mosaic->marks[index];
        for (enum colour colour = BLACK; colour <= WHITE; colour++) {
            marks->alive[colour] = marks->reached[colour];
            marks->reached[colour] = NO_CELLS;
        }
    }
    return visits;
}

/* Returns whether roots are left. */
static bool sweep(const struct window *window, enum colour near, uint64_t base, uint64_t allowance)
{
    const struct mosaic *const mosaic = window->mosaic;
    struct search search = KERNEL(search_in)(window);
    bool left = false;
    uint64_t wasted = 0;
    long hits = 0, fails = 0, closed = 0;
    FOR_EACH_TILE(index, window)
    {
        while (any(roots(mosaic, index, near))) {
            const uint64_t expected = base + 4 * mosaic->notes[index].distance;
            const uint64_t before = search.visits;
            uint64_t effort = expected + (wasted < allowance ? allowance - wasted : 0);
            if (allowance && !hits && !closed)
                effort = UINT64_MAX;
            const enum outcome outcome =
                KERNEL(search)(&search, index, roots(mosaic, index, near), near, effort);
            if (search.visits - before > expected)
                wasted += search.visits - before - expected;
            if (outcome == OUTCOME_HIT) {
                KERNEL(flip)(mosaic, search.hit, near);
                learn(&search);
                hits++;
            } else if (outcome == OUTCOME_CLOSED)
                bury(&search), closed++;
            KERNEL(search_clear)(&search);
            if (outcome == OUTCOME_GAVE_UP) {
                left = true;
                fails++;
                if (allowance && fails > hits / 4)
                    return true;
                break;
            }
        }
    }
    return left;
}

static struct census take_census(const struct window *window)
{
    struct census census = {{0, 0}};
    FOR_EACH_TILE(index, window)
    {
        const struct tile *const tile = &window->mosaic->tiles[index];
        for (enum colour colour = BLACK; colour <= WHITE; colour++)
            census.uncovered[colour] += count(without(tile->free[colour], tile->covered[colour]));
    }
    return census;
}

struct census KERNEL(match)(const struct window *window)
{
    KERNEL(open_window)(window);
    enum colour near = BLACK;
    bool left = sweep(window, near, 6, 0);
    while (left && !host_cancelled(window->mosaic->host)) {
        near = opposite(near);
        const uint64_t cost = survey(window, opposite(near));
        left = sweep(window, near, 8, 1 + cost * 8 / 8);
    }
    return take_census(window);
}
