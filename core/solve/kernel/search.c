#include "core/solve/kernel/search.h"

struct search KERNEL(search_in)(const struct window *window)
{
    return (struct search){
        .mosaic = window->mosaic,
        .heap = window->mosaic->heap + window_share(window),
        .touched = window->mosaic->list + window_share(window),
    };
}

INLINE void heap_push(struct search *search, uint64_t entry)
{
    uint64_t *const heap = search->heap;
    uint32_t slot = search->heap_size++;
    for (; slot > 0 && heap[(slot - 1) / 2] > entry; slot = (slot - 1) / 2)
        heap[slot] = heap[(slot - 1) / 2];
    heap[slot] = entry;
}

INLINE uint64_t heap_pop(struct search *search)
{
    uint64_t *const heap = search->heap;
    const uint64_t least = heap[0];
    const uint32_t size = --search->heap_size;
    const uint64_t entry = heap[size];
    uint32_t slot = 0;
    for (uint32_t child = 1; child < size; slot = child, child = 2 * child + 1) {
        child += heap[child + 1] < heap[child];
        if (heap[child] >= entry)
            break;
        heap[slot] = heap[child];
    }
    heap[slot] = entry;
    return least;
}

INLINE void enqueue(struct search *search, uint32_t index, uint32_t depth, enum colour far)
{
    struct note *const note = &search->mosaic->notes[index];
    if (note->queued)
        return;
    if (!note->touched)
        search->touched[search->touched_count++] = index;
    note->queued = true;
    note->touched = true;
    note->depth = depth;
    /* Whatever its distance says, a block comes first exactly if it still has a root to hit. */
    const uint64_t rank =
        has_roots(search->mosaic, index, far) ? 0 : note->distance + !note->distance;
    heap_push(search, rank << 32 | index);
}

enum outcome KERNEL(search)(struct search *search, uint32_t start, const struct cells *from,
                            enum colour near, uint64_t effort)
{
    const struct mosaic *const mosaic = search->mosaic;
    mosaic->marks[start].reached[near] = *from;
    enqueue(search, start, 0, opposite(near));
    while (search->heap_size > 0) {
        if (effort-- == 0 ||
            (++search->visits % VISITS_PER_POLL == 0 && host_cancelled(mosaic->host)))
            return OUTCOME_GAVE_UP;
        const uint32_t index = (uint32_t)heap_pop(search);
        struct note *const note = &mosaic->notes[index];
        note->queued = false;
        unsigned sides = KERNEL(seek)(mosaic, index, near);
        if (sides == SPREAD_HIT) {
            search->hit = index;
            return OUTCOME_HIT;
        }
        for (; sides; sides &= sides - 1)
            enqueue(search, neighbour(mosaic, index, (enum side)__builtin_ctz(sides)),
                    note->depth + 1, opposite(near));
    }
    return OUTCOME_CLOSED;
}

void KERNEL(search_clear)(struct search *search)
{
    for (uint32_t entry = 0; entry < search->touched_count; entry++) {
        const uint32_t index = search->touched[entry];
        search->mosaic->marks[index].reached[BLACK] = NO_CELLS;
        search->mosaic->marks[index].reached[WHITE] = NO_CELLS;
        search->mosaic->notes[index].queued = false;
        search->mosaic->notes[index].touched = false;
    }
    search->heap_size = 0;
    search->touched_count = 0;
}
