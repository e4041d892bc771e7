/* A domino leads to another if its black cell touches the other's white cell. An alternating cycle
 * is a cycle of that graph, so the question is which strong components have a single domino.
 *
 * Kosaraju's algorithm answers it, at a domino per step. Two faster steps come first and leave it
 * less. Each takes out whole components, which changes no other one. */
#include "core/check/cycles.h"

#include <string.h>

#include "core/check/components.h"

enum {
    WORDS_PER_CHANGE = 8, /* a sweep that changes fewer words is the last */
    CELLS_PER_WORD = 4,   /* a component with fewer, over the whole board, was not worth floods */
    MAX_MISSES = 3,       /* such components */
};

/* Cells by the direction in which they have a neighbour in `bitmap`. */
static inline struct halves beside(const struct board *board, const uint64_t *bitmap, size_t row,
                                   size_t word)
{
    const size_t above = marks_row_above(board, row);
    const size_t below = marks_row_below(board, row);
    return (struct halves){
        .right = marks_moved_left(board, bitmap + row * board->stride, word),
        .left = marks_moved_right(board, bitmap + row * board->stride, word),
        .down = below < board->rows ? bitmap[below * board->stride + word] : 0,
        .up = above < board->rows ? bitmap[above * board->stride + word] : 0,
    };
}

/* A cell on a cycle has two neighbours on it, one being its other half. This takes the cells that
 * lack either out of `rest`, or only those without their other half. Returns the words changed. */
static size_t sweep(struct check_flood *flood, uint64_t *rest, bool upward, bool only_halves)
{
    const struct board board = *flood->board;
    const struct tiling tiling = *flood->tiling;
    size_t changed = 0;
    for (size_t step = 0; step < board.rows && pace_allows(&flood->pace, board.stride); step++) {
        const size_t row = upward ? board.rows - 1 - step : step;
        for (size_t word = 0; word < board.stride; word++) {
            const uint64_t cells = rest[row * board.stride + word];
            if (!cells)
                continue;
            const struct halves half = marks_halves(&board, &tiling, row, word);
            const struct halves near = beside(&board, rest, row, word);
            const uint64_t onward = (near.right & ~half.right) | (near.left & ~half.left) |
                                    (near.down & ~half.down) | (near.up & ~half.up);
            const uint64_t whole = (near.right & half.right) | (near.left & half.left) |
                                   (near.down & half.down) | (near.up & half.up);
            uint64_t lost = cells & ~(only_halves ? whole : whole & onward);
            lost |= (lost & half.right) << 1 | (lost & half.left) >> 1;
            rest[row * board.stride + word] = cells & ~lost;
            changed += lost != 0;
        }
    }
    return changed;
}

static void drop_dead_ends(struct check_flood *flood, uint64_t *rest)
{
    const size_t words = flood->board->rows * flood->board->stride;
    size_t sweeps = 0;
    size_t changed;
    do
        changed = sweep(flood, rest, sweeps++ % 2, false);
    while (changed > words / WORDS_PER_CHANGE);
    if (changed > 0)
        sweep(flood, rest, false, true);
}

/* The top left cells of the squares of 4 x 4 that lie in one word's columns and in `rest`. */
static uint64_t squares_of_four(const struct board *board, const uint64_t *rest, size_t row,
                                size_t word)
{
    uint64_t cells = UINT64_MAX;
    for (size_t step = 0; step < 4; step++)
        cells &= rest[(row + step) * board->stride + word];
    cells &= cells >> 1;
    return cells & cells >> 2;
}

/* Takes the component of `cell` out of `rest` and `dominoes`, unless it is a single domino. It is
 * what the cell reaches both forwards and backwards. Returns its number of cells. */
static uint64_t drop_component(struct check_flood *flood, struct word_place place, uint64_t cell,
                               uint64_t *rest, uint64_t *dominoes, uint64_t *ahead)
{
    const size_t words = flood->board->rows * flood->board->stride;
    memcpy(flood->open, rest, words * sizeof *rest);
    check_flood_seed(flood, place.row, place.word, cell);
    check_flood_run(flood, ROAMING_BLACK);

    for (size_t at = 0; at < words; at++)
        flood->open[at] = ahead[at] = rest[at] & ~flood->open[at];
    check_flood_seed(flood, place.row, place.word, cell);
    check_flood_run(flood, ROAMING_WHITE);

    for (size_t at = 0; at < words && flood->entered[BLACK] > 1; at++) {
        rest[at] &= flood->open[at] | ~ahead[at];
        dominoes[at] &= flood->open[at] | ~ahead[at];
    }
    return flood->entered[BLACK] + flood->entered[WHITE];
}

/* Where the board is roomy, a component tends to be large. The search begins in the middle. */
static void drop_large_components(struct check_flood *flood, uint64_t *rest, uint64_t *dominoes,
                                  uint64_t *scratch)
{
    const struct board *const board = flood->board;
    const uint32_t tops = board->rows > 3 ? board->rows - 3 : 0;
    size_t misses = 0;
    for (uint32_t step = 0; step < tops && misses < MAX_MISSES; step += 4) {
        const uint32_t row = (step + tops / 2) % tops;
        for (uint32_t word = 0; word < board->stride && pace_allows(&flood->pace, 1); word++) {
            const uint64_t corners = squares_of_four(board, rest, row, word);
            if (corners &&
                drop_component(flood, (struct word_place){row, word}, corners & -corners, rest,
                               dominoes, scratch) < CELLS_PER_WORD * board->stride * board->rows) {
                misses++;
                step += tops / (2 * MAX_MISSES);
                break;
            }
        }
    }
}

/* Writes to `starts` one cell of each domino in `rest` that has no parallel one beside it, for two
 * such dominoes are a cycle. Returns the number of dominoes in `rest`. */
static size_t find_starts(struct check_flood *flood, const uint64_t *rest, uint64_t *starts)
{
    const struct board board = *flood->board;
    const struct tiling tiling = *flood->tiling;
    size_t cells = 0;
    for (size_t row = 0; row < board.rows && pace_allows(&flood->pace, board.stride); row++) {
        for (size_t word = 0, at = row * board.stride; word < board.stride; word++, at++) {
            starts[at] = 0;
            if (!rest[at])
                continue;
            const struct halves flat = beside(&board, tiling.right, row, word);
            const struct halves upright = beside(&board, tiling.down, row, word);
            starts[at] = rest[at] & ((tiling.right[at] & ~(flat.up | flat.down)) |
                                     (tiling.down[at] & ~(upright.left | upright.right)));
            cells += marks_count(rest[at]);
        }
    }
    return cells / 2;
}

bool drop_cycles(struct check_flood *flood, uint64_t *dominoes, struct arena *arena)
{
    const size_t words = flood->board->rows * flood->board->stride;
    uint64_t *const rest = arena_alloc(arena, words, sizeof *rest); /* not yet settled */
    uint64_t *const scratch = arena_alloc(arena, words, sizeof *scratch);
    if (!rest || !scratch)
        return false;
    memcpy(rest, dominoes, words * sizeof *rest);
    drop_dead_ends(flood, rest);
    drop_large_components(flood, rest, dominoes, scratch);

    const size_t count = find_starts(flood, rest, scratch);
    for (size_t at = 0; at < words; at++)
        dominoes[at] &= ~rest[at];
    return add_lone_dominoes(flood, rest, count, scratch, dominoes, arena);
}
