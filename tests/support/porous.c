/* Boards with a hidden tiling: holes are cut out of a random tiling, two at a time. */
#include "tests/support/families.h"

#include <stddef.h>

enum {
    SHUFFLE_SWEEPS = 12
};

/* Opposite sides differ in their lowest bit. */
enum mate {
    MATE_NONE = 0,
    MATE_LEFT = 2,
    MATE_RIGHT,
    MATE_UP,
    MATE_DOWN,
};

/* A tiling with a margin of holes, so that no step needs a bounds check. */
struct floor {
    uint8_t *mates;
    uint32_t rows;
    uint32_t columns;
    ptrdiff_t offsets[MATE_DOWN + 1];
};

static uint8_t *floor_cell(const struct floor *floor, size_t row, size_t column)
{
    return floor->mates + (row + 1) * (floor->columns + 2) + column + 1;
}

static void lay(const struct floor *floor, uint8_t *cell, enum mate mate)
{
    *cell = (uint8_t)mate;
    cell[floor->offsets[mate]] = (uint8_t)(mate ^ 1);
}

static void lay_in_order(const struct floor *floor)
{
    for (uint32_t row = 0; row < floor->rows; row++)
        for (uint32_t column = 0; column + 1 < floor->columns; column += 2)
            lay(floor, floor_cell(floor, row, column), MATE_RIGHT);
    for (uint32_t row = 0; floor->columns % 2 && row + 1 < floor->rows; row += 2)
        lay(floor, floor_cell(floor, row, floor->columns - 1), MATE_DOWN);
}

/* Turns each pair of dominoes that lie side by side with probability one half. */
static void shuffle(const struct floor *floor, struct random *random)
{
    for (uint32_t row = 0; row < floor->rows; row++) {
        for (uint32_t column = 0; column < floor->columns; column++) {
            uint8_t *const cell = floor_cell(floor, row, column);
            const enum mate along = *cell;
            const enum mate beside = along == MATE_RIGHT ? MATE_DOWN : MATE_RIGHT;
            if (along % 2 && cell[floor->offsets[beside]] == along && random_below(random, 2)) {
                lay(floor, cell, beside);
                lay(floor, cell + floor->offsets[along], beside);
            }
        }
    }
}

static void remove_domino(const struct floor *floor, uint32_t steps, struct random *random)
{
    uint8_t *cell;
    do {
        const uint32_t row = random_below(random, floor->rows);
        cell = floor_cell(floor, row, random_below(random, floor->columns));
    } while (*cell == MATE_NONE);
    cell[floor->offsets[*cell]] = MATE_NONE;
    *cell = MATE_NONE;

    for (uint32_t step = 0; step < steps; step++) {
        const enum mate side = MATE_LEFT + random_below(random, 4);
        const uint8_t *const neighbour = cell + floor->offsets[side];
        if (*neighbour == MATE_NONE)
            continue;
        uint8_t *const freed = cell + floor->offsets[side] + floor->offsets[*neighbour];
        lay(floor, cell, side);
        cell = freed;
        *cell = MATE_NONE;
    }
}

struct sketch draw_porous(struct arena *arena, uint32_t rows, uint32_t columns, uint32_t percent,
                          uint32_t steps, struct random *random)
{
    struct sketch sketch = sketch_blocked(arena, rows, columns);
    const size_t mark = arena_mark(arena);
    const ptrdiff_t width = (ptrdiff_t)columns + 2;
    const struct floor floor = {
        .mates = must_alloc(arena, (size_t)rows + 2, (size_t)width),
        .rows = rows,
        .columns = columns,
        .offsets = {[MATE_LEFT] = -1, [MATE_RIGHT] = 1, [MATE_UP] = -width, [MATE_DOWN] = width},
    };
    lay_in_order(&floor);
    for (unsigned sweep = 0; sweep < SHUFFLE_SWEEPS; sweep++)
        shuffle(&floor, random);
    for (uint64_t left = (uint64_t)rows * columns * percent / 200; left > 0; left--)
        remove_domino(&floor, steps, random);

    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            sketch_put(&sketch, row, column, *floor_cell(&floor, row, column) != MATE_NONE);
    arena_rewind(arena, mark);
    return sketch;
}
