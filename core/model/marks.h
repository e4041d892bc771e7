/* What a proof says about the cells of a board, 64 at a time. The checker, the writers and verify
 * all read proofs through this, so what users see is what was checked. The solver does not. */
#ifndef CORE_MODEL_MARKS_H
#define CORE_MODEL_MARKS_H

#include "core/model/board.h"
#include "core/model/proof.h"

/* Cells by the direction in which the other half of their domino lies. */
struct halves {
    uint64_t right;
    uint64_t left;
    uint64_t down;
    uint64_t up;
};

static inline uint64_t marks_free(const struct board *board, size_t row, size_t word)
{
    return board->free[row * board->stride + word];
}

/* The cells of one colour in any word of `row`. */
static inline uint64_t marks_colour(enum colour colour, size_t row)
{
    return UINT64_C(0x5555555555555555) << ((row + colour) & 1);
}

/* There must be a tiling. */
static inline struct halves marks_halves(const struct board *board, const struct tiling *tiling,
                                         size_t row, size_t word)
{
    size_t at = row * board->stride + word;
    return (struct halves){
        .right = tiling->right[at],
        .left = tiling->right[at] << 1 | (word > 0 ? tiling->right[at - 1] >> 63 : 0),
        .down = tiling->down[at],
        .up = row > 0 ? tiling->down[at - board->stride] : 0,
    };
}

static inline uint64_t marks_covered(struct halves halves)
{
    return halves.right | halves.left | halves.down | halves.up;
}

static inline uint64_t marks_uncovered(const struct board *board, const struct tiling *tiling,
                                       size_t row, size_t word)
{
    return marks_free(board, row, word) & ~marks_covered(marks_halves(board, tiling, row, word));
}

/* There must be an obstacle. Any row and word may be asked for, also one that wrapped below 0. */
static inline uint64_t marks_obstacle(const struct board *board, const struct obstacle *obstacle,
                                      size_t row, size_t word)
{
    size_t band_row = row - obstacle->top;
    bool stored = band_row < obstacle->rows && word < board->stride;
    return stored ? obstacle->cells[band_row * board->stride + word] : 0;
}

/* The free cells that touch the obstacle. */
static inline uint64_t marks_neighbours(const struct board *board, const struct obstacle *obstacle,
                                        size_t row, size_t word)
{
    uint64_t here = marks_obstacle(board, obstacle, row, word);
    uint64_t touched = here << 1 | marks_obstacle(board, obstacle, row, word - 1) >> 63 |
                       here >> 1 | marks_obstacle(board, obstacle, row, word + 1) << 63 |
                       marks_obstacle(board, obstacle, row - 1, word) |
                       marks_obstacle(board, obstacle, row + 1, word);
    return touched & marks_free(board, row, word);
}

/* Spelled out because the builtin is a library call on plain x86-64. Where the processor is known
 * to have an instruction for it, compilers recognise this form. */
static inline uint64_t marks_count(uint64_t cells)
{
    cells -= cells >> 1 & UINT64_C(0x5555555555555555);
    cells = (cells & UINT64_C(0x3333333333333333)) + (cells >> 2 & UINT64_C(0x3333333333333333));
    cells = (cells + (cells >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return cells * UINT64_C(0x0101010101010101) >> 56;
}

/* The column of the leftmost of `cells`, which is not 0. */
static inline uint32_t marks_first_column(size_t word, uint64_t cells)
{
    return (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(cells);
}

#endif
