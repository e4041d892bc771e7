/* A domino leads to another if its black cell touches the other's white cell. An alternating cycle
 * is a cycle of that graph, so the question is which strong components have a single domino.
 *
 * Kosaraju's algorithm answers it, at a domino per step. Faster steps come first and leave it less.
 * They take out whole components, which changes no other one, or show that a domino is on a cycle.
 */
#include "core/check/cycles.h"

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

struct pivot {
    struct check_flood *floods;
    const uint64_t *rest;
    struct word_place place;
    uint64_t cell;
};

/* Forwards if black cells roam, and backwards if white ones do. */
static void flood_from_pivot(void *argument, size_t colour)
{
    const struct pivot *const pivot = argument;
    struct check_flood *const flood = &pivot->floods[colour];
    check_flood_open(flood, pivot->rest);
    check_flood_seed(flood, pivot->place.row, pivot->place.word, pivot->cell);
    check_flood_run(flood, 1U << colour);
}

/* A domino's component is what it reaches both forwards and backwards. Returns its cells. */
static uint64_t drop_component(struct cycle_search search, struct pivot pivot,
                               const struct host *helpers)
{
    host_parallel_for(helpers, 2, flood_from_pivot, &pivot);
    struct check_flood *const floods = pivot.floods;
    const size_t stride = floods->board->stride;
    uint64_t cells = 0;
    for (size_t row = 0; row < floods->board->rows && pace_allows(&floods->pace, stride); row++) {
        for (size_t at = row * stride; at < (row + 1) * stride; at++) {
            const uint64_t outside = floods[BLACK].open[at] | floods[WHITE].open[at];
            cells += marks_count(search.rest[at] & ~outside);
            search.acyclic[at] &= ~search.rest[at] | outside;
            search.rest[at] &= outside;
        }
    }
    return cells;
}

/* The left or upper cell of a domino with a parallel one after it, so it lies on a cycle. */
static uint64_t in_pairs(const struct tiling *tiling, size_t at, size_t stride)
{
    return (tiling->right[at] & tiling->right[at + stride]) |
           (tiling->down[at] & tiling->down[at] >> 1);
}

/* Where the board is roomy, a component tends to be large. The search begins in the middle. */
void drop_large_cycles(struct cycle_search search, struct check_flood floods[2],
                       const struct host *helpers)
{
    const struct board *const board = floods->board;
    const uint64_t enough = CELLS_PER_WORD * board->stride * board->rows;
    const uint32_t tops = board->rows > 3 ? board->rows - 3 : 0;
    drop_dead_ends(floods, search.rest);
    for (uint32_t step = 0, misses = 0; step < tops && misses < MAX_MISSES; step += 4) {
        const uint32_t row = (step + tops / 2) % tops;
        for (uint32_t word = 0; word < board->stride && pace_allows(&floods->pace, 1); word++) {
            const uint64_t cells =
                squares_of_four(board, search.rest, row, word) &
                in_pairs(floods->tiling, row * board->stride + word, board->stride);
            const struct pivot pivot = {floods, search.rest, {row, word}, cells & -cells};
            if (cells && drop_component(search, pivot, helpers) < enough) {
                misses++;
                step += tops / (2 * MAX_MISSES);
                break;
            }
        }
    }
}

bool drop_other_cycles(struct cycle_search search, struct check_flood *flood, struct arena *arena)
{
    const struct board *const board = flood->board;
    const size_t words = board->rows * board->stride;
    uint64_t cells = 0;
    for (size_t at = 0; at < words; at++)
        cells += marks_count(search.rest[at]);
    if (cells == 0)
        return true;
    uint64_t *const doubtful = arena_alloc_zeroed(arena, words, sizeof *doubtful);
    if (!doubtful)
        return false;
    find_doubtful(flood, search.rest, doubtful);
    if (cells >= CROWDED * words && !board_joins_rows(board) && !board_joins_columns(board)) {
        drop_one_way_corridors(flood, search.rest, doubtful);
        drop_dead_ends(flood, search.rest);
    }
    for (size_t at = 0; at < words; at++)
        search.acyclic[at] &= ~search.rest[at];
    return add_lone_dominoes(flood, search.rest, cells / 2, doubtful, search.acyclic, arena);
}
