/* What a proof says about the cells of a board, 64 at a time. The checker, the writers and verify
 * all read proofs through this, so what users see is what was checked. The solver does not.
 * Halves and neighbours reach across the edges that the board joins. */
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

/* The halves that lie on `cells`. */
static inline struct halves halves_within(struct halves halves, uint64_t cells)
{
    return (struct halves){halves.right & cells, halves.left & cells, halves.down & cells,
                           halves.up & cells};
}

static inline uint64_t marks_free(const struct board *board, size_t row, size_t word)
{
    return board->free[row * board->stride + word];
}

/* The cells of one colour in any word of `row`. */
static inline uint64_t marks_colour(enum colour colour, size_t row)
{
    return UINT64_C(0x5555555555555555) << ((row + colour) & 1);
}

/* The row above and the row below. At an edge that does not wrap they are not below board->rows. */
static inline size_t marks_row_above(const struct board *board, size_t row)
{
    return row == 0 && board_joins_rows(board) ? board->rows - 1 : row - 1;
}

static inline size_t marks_row_below(const struct board *board, size_t row)
{
    return row + 1 == board->rows && board_joins_rows(board) ? 0 : row + 1;
}

/* The last column's bit in the last word of a row. */
static inline unsigned marks_last_bit(const struct board *board)
{
    return (board->columns - 1) % 64;
}

/* One word of the row `cells` after each cell has moved a column to the right. Unless the board
 * wraps, a cell of the last column moves into the unused bits, if there are any. */
static inline uint64_t marks_moved_right(const struct board *board, const uint64_t *cells,
                                         size_t word)
{
    uint64_t moved = cells[word] << 1 | (word > 0 ? cells[word - 1] >> 63 : 0);
    if (board_joins_columns(board) && word == 0)
        moved |= cells[board->stride - 1] >> marks_last_bit(board) & 1;
    if (board_joins_columns(board) && word + 1 == board->stride)
        moved &= UINT64_MAX >> (63 - marks_last_bit(board));
    return moved;
}

static inline uint64_t marks_moved_left(const struct board *board, const uint64_t *cells,
                                        size_t word)
{
    if (word + 1 < board->stride)
        return cells[word] >> 1 | cells[word + 1] << 63;
    return cells[word] >> 1 |
           (board_joins_columns(board) ? (cells[0] & 1) << marks_last_bit(board) : 0);
}

/* There must be a tiling. */
static inline struct halves marks_halves(const struct board *board, const struct tiling *tiling,
                                         size_t row, size_t word)
{
    const size_t start = row * board->stride;
    const size_t above = marks_row_above(board, row);
    return (struct halves){
        .right = tiling->right[start + word],
        .left = marks_moved_right(board, tiling->right + start, word),
        .down = tiling->down[start + word],
        .up = above < board->rows ? tiling->down[above * board->stride + word] : 0,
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
    uint64_t touched = marks_obstacle(board, obstacle, marks_row_above(board, row), word) |
                       marks_obstacle(board, obstacle, marks_row_below(board, row), word);
    if (row - obstacle->top < obstacle->rows) {
        const uint64_t *const cells = obstacle->cells + (row - obstacle->top) * board->stride;
        touched |= marks_moved_right(board, cells, word) | marks_moved_left(board, cells, word);
    }
    return touched & marks_free(board, row, word);
}

/* The next three need a structure. */

static inline uint64_t marks_forced(const struct board *board, const struct structure *structure,
                                    size_t row, size_t word)
{
    return structure->forced[row * board->stride + word];
}

static inline uint64_t marks_loose(const struct board *board, const struct structure *structure,
                                   size_t row, size_t word)
{
    return structure->loose[row * board->stride + word];
}

/* The free cells that touch a loose cell. In a true structure none of them is loose or forced, and
 * each belongs to a region of the colour that it does not have. */
static inline uint64_t marks_loose_neighbours(const struct board *board,
                                              const struct structure *structure, size_t row,
                                              size_t word)
{
    return marks_neighbours(board, &(struct obstacle){structure->loose, 0, board->rows}, row, word);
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
