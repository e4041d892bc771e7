#include "core/solve/kernel/walk.h"

/* Where the window's share of the mosaic's queues starts. Windows side by side have one height. */
static uint32_t window_share(const struct window *window)
{
    return window->top * window->mosaic->columns + window->left * window->rows;
}

void KERNEL(open_window)(const struct window *window)
{
    const struct mosaic *const mosaic = window->mosaic;
    for (uint32_t row = 0; row < window->rows; row++) {
        for (uint32_t column = 0; column < window->columns; column++) {
            const uint32_t index = window_row(window, row) + column;
            for (enum colour colour = BLACK; colour <= WHITE; colour++) {
                mosaic->marks[index].alive[colour] = mosaic->tiles[index].free[colour];
                mosaic->marks[index].reached[colour] = NO_CELLS;
            }
            mosaic->notes[index] = (struct note){
                .sides = (uint8_t)((column > 0) << SIDE_LEFT | (row > 0) << SIDE_UP |
                                   (column + 1 < window->columns) << SIDE_RIGHT |
                                   (row + 1 < window->rows) << SIDE_DOWN),
            };
        }
    }
}

uint64_t KERNEL(flood)(const struct window *window, enum colour near)
{
    const struct mosaic *const mosaic = window->mosaic;
    struct note *const notes = mosaic->notes;
    uint32_t *const ring = mosaic->touched + window_share(window);
    const uint32_t size = window_size(window);
    uint32_t waiting = 0;
    FOR_EACH_TILE(index, window)
    {
        mosaic->marks[index].reached[near] = roots(mosaic, index, near);
        notes[index].queued = any(mosaic->marks[index].reached[near]);
        notes[index].distance = notes[index].queued ? 0 : UINT32_MAX;
        notes[index].depth = 0;
        if (notes[index].queued)
            ring[waiting++] = index;
    }

    uint64_t visits = 0;
    for (uint32_t head = 0; waiting > 0;) {
        if (++visits % VISITS_PER_POLL == 0 && host_cancelled(mosaic->host))
            break;
        const uint32_t index = ring[head];
        head = head + 1 == size ? 0 : head + 1;
        waiting--;
        notes[index].queued = false;
        for (unsigned sides = KERNEL(spread)(mosaic, index, near); sides; sides &= sides - 1) {
            const uint32_t next = neighbour(mosaic, index, (enum side)__builtin_ctz(sides));
            if (notes[next].queued)
                continue;
            notes[next].queued = true;
            notes[next].depth = notes[index].depth + 1;
            if (notes[next].distance == UINT32_MAX)
                notes[next].distance = notes[next].depth;
            const uint32_t tail = head + waiting++;
            ring[tail < size ? tail : tail - size] = next;
        }
    }
    return visits;
}

struct search KERNEL(search_in)(const struct window *window)
{
    return (struct search){
        .mosaic = window->mosaic,
        .heap = window->mosaic->queue + window_share(window),
        .touched = window->mosaic->touched + window_share(window),
    };
}

static void heap_push(struct search *search, uint64_t entry)
{
    uint32_t slot = search->heap_size++;
    for (; slot > 0 && search->heap[(slot - 1) / 2] > entry; slot = (slot - 1) / 2)
        search->heap[slot] = search->heap[(slot - 1) / 2];
    search->heap[slot] = entry;
}

static uint64_t heap_pop(struct search *search)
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

static void enqueue(struct search *search, uint32_t index, uint32_t depth, enum colour far)
{
    struct note *const note = &search->mosaic->notes[index];
    if (note->queued)
        return;
    note->queued = true;
    if (!note->touched) {
        note->touched = true;
        search->touched[search->touched_count++] = index;
    }
    note->depth = depth;
    uint64_t distance = note->distance & 0xffff;
    if (any(roots(search->mosaic, index, far)))
        distance = 0;
    else if (!distance)
        distance = 1;
    heap_push(search, (distance * 2 + depth * 1) << 32 | index);
}

enum outcome KERNEL(search)(struct search *search, uint32_t start, struct cells from,
                            enum colour near, uint64_t effort)
{
    const struct mosaic *const mosaic = search->mosaic;
    mosaic->marks[start].reached[near] = from;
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
