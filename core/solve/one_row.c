#include "core/solve/one_row.h"

static uint64_t uncovered(const struct board *board, const uint64_t *right, size_t word)
{
    return board->free[word] &
           ~(right[word] | right[word] << 1 | (word ? right[word - 1] >> 63 : 0));
}

/* The cells of each run from a seed to the run's left end. */
static uint64_t spread_left(uint64_t seeds, uint64_t runs)
{
#pragma GCC unroll 6
    for (unsigned distance = 1; distance < 64; distance *= 2) {
        seeds |= runs & seeds >> distance;
        runs &= runs >> distance;
    }
    return seeds;
}

void mark_odd_runs(const struct board *board, enum goal goal, const uint64_t *right,
                   uint64_t *cells)
{
    size_t first_word = 0;
    while (!uncovered(board, right, first_word))
        first_word++;
    const int first_bit = __builtin_ctzll(uncovered(board, right, first_word));
    const uint64_t colour = UINT64_C(0x5555555555555555) << first_bit % 2;

    uint64_t reached = 0;
    for (size_t word = goal == GOAL_MAXIMUM ? board->stride : first_word + 1; word-- > 0;) {
        const uint64_t wanted = goal == GOAL_MAXIMUM ? colour : UINT64_C(1) << first_bit;
        const uint64_t seeds = (uncovered(board, right, word) & wanted) | reached << 63;
        reached = spread_left(seeds & board->free[word], board->free[word]);
        cells[word] = reached & colour;
    }
}
