#include "core/check/sweeps.h"

#include <string.h>

enum {
    MAX_SWEEPS = 12,
    WORDS_PER_CHANGE = 8, /* a sweep that changes fewer words is the last */
};

struct sweep {
    struct board board;
    struct tiling tiling;
    const uint64_t *within; /* the words of this bitmap that are 0 are skipped */
    uint64_t *cells;        /* what the rule rewrites */
    const uint64_t *other;
};

static struct sweep sweep_over(const struct check_flood *flood, const uint64_t *within,
                               uint64_t *cells, const uint64_t *other)
{
    return (struct sweep){*flood->board, *flood->tiling, within, cells, other};
}

/* Returns the new value of a word of sweep->cells. */
typedef uint64_t sweep_rule(const struct sweep *sweep, size_t row, size_t word);

#define INLINED static inline __attribute__((always_inline))

/* Returns the number of words changed. */
INLINED size_t apply(struct check_flood *flood, struct sweep sweep, sweep_rule *rule, bool upward)
{
    const size_t rows = sweep.board.rows;
    const size_t stride = sweep.board.stride;
    size_t changed = 0;
    for (size_t step = 0; step < rows && pace_allows(&flood->pace, stride); step++) {
        const size_t row = upward ? rows - 1 - step : step;
        for (size_t word = 0, at = row * stride; word < stride; word++, at++) {
            if (!sweep.within[at])
                continue;
            const uint64_t cells = rule(&sweep, row, word);
            changed += cells != sweep.cells[at];
            sweep.cells[at] = cells;
        }
    }
    return changed;
}

/* Returns whether the rule might still apply. */
INLINED bool repeat(struct check_flood *flood, struct sweep sweep, sweep_rule *rule)
{
    const size_t few = sweep.board.rows * sweep.board.stride / WORDS_PER_CHANGE;
    size_t changed = SIZE_MAX;
    for (size_t count = 0; count < MAX_SWEEPS && changed > few; count++)
        changed = apply(flood, sweep, rule, count % 2);
    return changed > 0;
}

/* Cells by the direction in which they have a neighbour in `bitmap`. */
INLINED struct halves beside(const struct board *board, const uint64_t *bitmap, size_t row,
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

INLINED uint64_t keep_whole(const struct sweep *sweep, size_t row, size_t word)
{
    const struct halves half = marks_halves(&sweep->board, &sweep->tiling, row, word);
    const struct halves near = beside(&sweep->board, sweep->cells, row, word);
    return sweep->cells[row * sweep->board.stride + word] &
           ((near.right & half.right) | (near.left & half.left) | (near.down & half.down) |
            (near.up & half.up));
}

/* A cell on a cycle has two neighbours on it, one being its other half. */
INLINED uint64_t keep_passable(const struct sweep *sweep, size_t row, size_t word)
{
    const struct halves half = marks_halves(&sweep->board, &sweep->tiling, row, word);
    const struct halves near = beside(&sweep->board, sweep->cells, row, word);
    const uint64_t stuck = ~((near.right & ~half.right) | (near.left & ~half.left) |
                             (near.down & ~half.down) | (near.up & ~half.up));
    return keep_whole(sweep, row, word) &
           ~(stuck | (stuck & half.right) << 1 | (stuck & half.left) >> 1);
}

void drop_dead_ends(struct check_flood *flood, uint64_t *rest)
{
    const struct sweep sweep = sweep_over(flood, rest, rest, NULL);
    if (repeat(flood, sweep, keep_passable))
        apply(flood, sweep, keep_whole, false);
}

/* A square of four cells, named by its top left one, is "closed" if all four are known to be in one
 * component. They are if that holds for each of two opposite sides, since the other two sides lead
 * in opposite directions. It holds for a side that is a domino or part of a closed square. */
INLINED uint64_t close_squares(const struct sweep *sweep, size_t row, size_t word)
{
    const size_t at = row * sweep->board.stride + word;
    const struct halves closed = beside(&sweep->board, sweep->cells, row, word);
    const uint64_t bottom = beside(&sweep->board, sweep->tiling.right, row, word).down;
    const uint64_t right = beside(&sweep->board, sweep->tiling.down, row, word).right;
    return ((sweep->tiling.right[at] | closed.up) & (bottom | closed.down)) |
           ((sweep->tiling.down[at] | closed.left) & (right | closed.right));
}

INLINED uint64_t beside_no_closed_square(const struct sweep *sweep, size_t row, size_t word)
{
    const size_t at = row * sweep->board.stride + word;
    const struct halves closed = beside(&sweep->board, sweep->other, row, word);
    return sweep->within[at] & ~sweep->other[at] &
           ((sweep->tiling.right[at] & ~closed.up) | (sweep->tiling.down[at] & ~closed.left));
}

void find_doubtful(struct check_flood *flood, const uint64_t *rest, uint64_t *doubtful)
{
    const size_t words = flood->board->rows * flood->board->stride;
    uint64_t *const closed = memset(flood->open, 0, words * sizeof *closed);
    repeat(flood, sweep_over(flood, rest, closed, NULL), close_squares);
    apply(flood, sweep_over(flood, rest, doubtful, closed), beside_no_closed_square, false);
}

/* Leaves in flood->open all but the "walls": cells outside `rest` that hang together with the edge
 * of the board. */
static void find_walls(struct check_flood *flood, const uint64_t *rest)
{
    const struct board board = *flood->board;
    const uint64_t last = UINT64_C(1) << marks_last_bit(&board);
    for (size_t row = 0; row < board.rows && pace_allows(&flood->pace, board.stride); row++) {
        const uint64_t outer_row = row == 0 || row + 1 == board.rows ? UINT64_MAX : 0;
        for (size_t word = 0, at = row * board.stride; word < board.stride; word++, at++) {
            const bool ends_row = word + 1 == board.stride;
            flood->open[at] = ~rest[at] & (ends_row ? 2 * last - 1 : UINT64_MAX);
            check_flood_seed(flood, row, word,
                             flood->open[at] & (outer_row | (word == 0) | (ends_row ? last : 0)));
        }
    }
    check_flood_run(flood, ROAMING_BOTH);
    for (size_t at = 0; at < board.rows * board.stride; at++)
        flood->open[at] |= rest[at];
}

/* Take a line from wall to wall through a doubtful domino and the two cells alongside it. These are
 * no domino, so the line is crossed twice in one direction. It closes into a loop through the
 * walls, and what enters that loop cannot leave it. */
INLINED uint64_t keep_two_way(const struct sweep *sweep, size_t row, size_t word)
{
    const struct board *const board = &sweep->board;
    const size_t at = row * board->stride + word;
    const uint64_t *const inside = sweep->other;
    const struct halves near = beside(board, inside, row, word);
    const struct halves far = {
        .right = inside[at] >> 2 | (word + 1 < board->stride ? inside[at + 1] << 62 : 0),
        .left = inside[at] << 2 | (word > 0 ? inside[at - 1] >> 62 : 0),
        .down = row + 2 < board->rows ? inside[at + 2 * board->stride] : 0,
        .up = row >= 2 ? inside[at - 2 * board->stride] : 0,
    };
    const uint64_t low = ~(near.up | (near.down & far.down)) | ~(near.down | far.up);
    const uint64_t narrow = ~(near.left | (near.right & far.right)) | ~(near.right | far.left);
    return sweep->cells[at] & ~(sweep->within[at] & ((sweep->tiling.right[at] & low) |
                                                     (sweep->tiling.down[at] & narrow)));
}

void drop_one_way_corridors(struct check_flood *flood, uint64_t *rest, const uint64_t *doubtful)
{
    find_walls(flood, rest);
    apply(flood, sweep_over(flood, doubtful, rest, flood->open), keep_two_way, false);
}
