/* A domino leads to another if its black cell touches the other's white cell. An alternating cycle
 * is a cycle of that graph, so the question is which strong components have a single domino.
 *
 * Kosaraju's algorithm answers it, at a domino per step. Faster steps come first and leave it less.
 * They take out whole components, which changes no other one, or show that a domino is on a cycle.
 */
#include "core/check/cycles.h"

#include <string.h>

#include "core/check/components.h"
#include "core/check/sweeps.h"

enum {
    CELLS_PER_WORD = 4, /* a component with fewer, over the whole board, was not worth floods */
    MAX_MISSES = 3,     /* such components */
    CROWDED = 16,       /* cells per word that are left, from which it pays to look for corridors */
};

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

    uint64_t *const doubtful = scratch;
    const uint64_t cells = find_doubtful(flood, rest, doubtful);
    const bool open_edges = !board_joins_rows(flood->board) && !board_joins_columns(flood->board);
    if (open_edges && cells >= CROWDED * words) {
        drop_one_way_corridors(flood, rest, doubtful);
        drop_dead_ends(flood, rest);
    }
    for (size_t at = 0; at < words; at++)
        dominoes[at] &= ~rest[at];
    return add_lone_dominoes(flood, rest, cells / 2, doubtful, dominoes, arena);
}
