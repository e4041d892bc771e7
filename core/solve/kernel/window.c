#include "core/solve/kernel/window.h"

/* Further than any block, with room to add to it. */
#define NOWHERE (UINT32_MAX / 2)

struct census KERNEL(open_window)(const struct window *window)
{
    const struct mosaic *const mosaic = window->mosaic;
    struct census census = {{0, 0}};
    for (uint32_t row = 0; row < window->rows; row++) {
        for (uint32_t column = 0; column < window->columns; column++) {
            const uint32_t index = window_row(window, row) + column;
            struct note note = {
                .sides = (uint8_t)((column > 0) << SIDE_LEFT | (row > 0) << SIDE_UP |
                                   (column + 1 < window->columns) << SIDE_RIGHT |
                                   (row + 1 < window->rows) << SIDE_DOWN),
            };
            UNROLLED
            for (enum colour colour = BLACK; colour <= WHITE; colour++) {
                const uint32_t cells = count(uncovered(&mosaic->blocks[index], colour));
                census.uncovered[colour] += cells;
                note.colours |= (uint8_t)((cells > 0) << colour);
                mosaic->marks[index].alive[colour] = mosaic->blocks[index].free[colour];
                mosaic->marks[index].reached[colour] = NO_CELLS;
            }
            mosaic->notes[index] = note;
        }
    }
    return census;
}

uint64_t KERNEL(flood)(const struct window *window, enum colour near)
{
    const struct mosaic *const mosaic = window->mosaic;
    struct note *const notes = mosaic->notes;
    uint32_t *const ring = mosaic->list + window_share(window);
    const uint32_t size = window_size(window);
    uint32_t waiting = 0;
    FOR_EACH_BLOCK (index, window) {
        notes[index].queued = has_roots(mosaic, index, near);
        notes[index].distance = notes[index].queued ? 0 : NOWHERE;
        notes[index].depth = 0;
        if (notes[index].queued) {
            mosaic->marks[index].reached[near] = roots(mosaic, index, near);
            ring[waiting++] = index;
        }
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
            if (notes[next].distance == NOWHERE)
                notes[next].distance = notes[next].depth;
            const uint32_t tail = head + waiting++;
            ring[tail < size ? tail : tail - size] = next;
        }
    }
    return visits;
}

/* The usual two passes of a distance transform, with the notes' depths as scratch space. */
void KERNEL(estimate_distances)(const struct window *window, enum colour far)
{
    const struct mosaic *const mosaic = window->mosaic;
    struct note *const notes = mosaic->notes;
    for (uint32_t row = 0; row < window->rows; row++) {
        const uint32_t first = window_row(window, row);
        uint32_t steps = NOWHERE;
        for (uint32_t index = first; index < first + window->columns; index++) {
            const uint32_t above = row > 0 ? notes[index - mosaic->columns].depth : NOWHERE;
            steps = has_roots(mosaic, index, far) ? 0 : MIN(steps, above) + 1;
            notes[index].depth = steps;
        }
    }
    for (uint32_t row = window->rows; row-- > 0;) {
        const uint32_t first = window_row(window, row);
        uint32_t steps = NOWHERE;
        for (uint32_t index = first + window->columns; index-- > first;) {
            const uint32_t below =
                row + 1 < window->rows ? notes[index + mosaic->columns].depth : NOWHERE;
            steps = MIN(steps + 1, MIN(below + 1, notes[index].depth));
            notes[index].depth = steps;
            notes[index].distance = steps > notes[index].distance ? steps : notes[index].distance;
        }
    }
}
