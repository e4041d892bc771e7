/* Obstacles. A search from uncovered cells that closes without a hit has reached near cells whose
 * neighbours are all mates of reached near cells, and the cells it started from are to spare. */
#include "core/solve/kernel/walk.h"

enum {
    CANDIDATES_PER_COLOUR = 8
};

struct candidate {
    uint32_t tile;
    struct cell cell;
    enum colour colour;
};

static void keep(const struct mosaic *mosaic, uint32_t index, enum colour colour)
{
    mosaic->tiles[index].free[colour] = mosaic->marks[index].reached[colour];
}

/* Leaves the search to be cleared. */
static struct find try_candidate(struct search *search, struct candidate candidate, uint64_t effort)
{
    const struct mosaic *const mosaic = search->mosaic;
    struct find find = {.colour = candidate.colour};
    if (KERNEL(search)(search, candidate.tile, only_cell(candidate.cell), candidate.colour,
                       effort) != OUTCOME_CLOSED)
        return find;
    uint32_t first = candidate.tile;
    uint32_t last = candidate.tile;
    for (uint32_t entry = 0; entry < search->touched_count; entry++) {
        const uint32_t index = search->touched[entry];
        find.cells += count(mosaic->marks[index].reached[candidate.colour]);
        first = index < first ? index : first;
        last = index > last ? index : last;
    }
    find.top = first / mosaic->columns;
    find.rows = last / mosaic->columns - find.top + 1;
    return find;
}

struct find KERNEL(find_small_obstacle)(const struct window *whole, uint64_t effort)
{
    const struct mosaic *const mosaic = whole->mosaic;
    KERNEL(open_window)(whole);
    struct search search = KERNEL(search_in)(whole);
    struct candidate best = {0};
    struct find smallest = {0};
    for (enum colour colour = BLACK; colour <= WHITE; colour++) {
        unsigned tried = 0;
        for (uint32_t index = 0; index < window_size(whole) && tried < CANDIDATES_PER_COLOUR;
             index++) {
            struct cells rest = roots(mosaic, index, colour);
            if (!any(rest))
                continue;
            tried++;
            const struct candidate candidate = {index, first_cell(rest, colour), colour};
            const struct find find = try_candidate(&search, candidate, effort);
            KERNEL(search_clear)(&search);
            if (find.cells && (!smallest.cells || find.cells < smallest.cells)) {
                smallest = find;
                best = candidate;
            }
        }
    }
    if (smallest.cells) {
        (void)try_candidate(&search, best, UINT64_MAX);
        for (uint32_t index = 0; index < window_size(whole); index++)
            keep(mosaic, index, best.colour);
    }
    return smallest;
}

struct find KERNEL(find_full_obstacle)(const struct window *whole, enum colour colour)
{
    KERNEL(open_window)(whole);
    (void)KERNEL(flood)(whole, colour);
    for (uint32_t index = 0; index < window_size(whole); index++)
        keep(whole->mosaic, index, colour);
    return (struct find){.colour = colour, .cells = 1, .rows = whole->rows};
}
