/* A depth-first search lists the dominoes as it finishes them. Taken from the end of that list,
 * each domino then reaches, backwards, just its own component among those that are left. */
#include "core/check/components.h"

#include <string.h>

struct cell {
    uint32_t row;
    uint32_t column;
};

/* A domino is named by its black cell. It is on the search's path or finished, and never both, so
 * the path grows from the end of the list's own array. */
struct walk {
    struct board board;
    struct tiling tiling;
    uint64_t *unseen;
    struct cell *list;
    size_t count;
    size_t finished;
};

static inline bool has(const struct walk *walk, const uint64_t *bitmap, struct cell cell)
{
    return bitmap_get(bitmap, walk->board.stride, cell.row, cell.column);
}

/* To the right, below, to the left and above. At an open edge, the cell itself stands in. */
static inline void look_around(const struct board *board, struct cell cell, struct cell around[4])
{
    const uint32_t last_row = board->rows - 1;
    const uint32_t last_column = board->columns - 1;
    const uint32_t down_seam = board_joins_rows(board) ? last_row : 0;
    const uint32_t side_seam = board_joins_columns(board) ? last_column : 0;
    const uint32_t row = cell.row;
    const uint32_t column = cell.column;
    around[0] = (struct cell){row, column < last_column ? column + 1 : last_column - side_seam};
    around[1] = (struct cell){row < last_row ? row + 1 : last_row - down_seam, column};
    around[2] = (struct cell){row, column > 0 ? column - 1 : side_seam};
    around[3] = (struct cell){row > 0 ? row - 1 : down_seam, column};
}

static inline struct cell other_half(const struct walk *walk, struct cell cell)
{
    struct cell around[4];
    look_around(&walk->board, cell, around);
    return around[__builtin_ctz((unsigned)has(walk, walk->tiling.right, cell) |
                                (unsigned)has(walk, walk->tiling.down, cell) << 1 |
                                (unsigned)has(walk, walk->tiling.right, around[2]) << 2 | 1U << 3)];
}

/* Marks the domino on `cell` as seen, and returns the other half. */
static inline struct cell see(struct walk *walk, struct cell cell)
{
    const struct cell other = other_half(walk, cell);
    bitmap_clear(walk->unseen, walk->board.stride, cell.row, cell.column);
    bitmap_clear(walk->unseen, walk->board.stride, other.row, other.column);
    return other;
}

static void search_from(struct walk *walk, struct cell start, struct pace *pace)
{
    const struct cell other = see(walk, start);
    size_t top = walk->count - 1;
    walk->list[top] = (start.row + start.column) % 2 == BLACK ? start : other;
    while (top < walk->count && pace_allows(pace, 1)) {
        struct cell around[4];
        look_around(&walk->board, walk->list[top], around);
        unsigned ways = 0;
#pragma GCC unroll 4
        for (unsigned way = 0; way < 4; way++)
            ways |= (unsigned)has(walk, walk->unseen, around[way]) << way;
        if (ways)
            walk->list[--top] = see(walk, around[__builtin_ctz(ways)]);
        else
            walk->list[walk->finished++] = walk->list[top++];
    }
}

static void list_finished(struct walk *walk, const uint64_t *starts, struct pace *pace)
{
    const size_t stride = walk->board.stride;
    for (uint32_t row = 0; row < walk->board.rows; row++) {
        for (size_t word = 0, at = row * stride; word < stride; word++, at++) {
            while (pace_allows(pace, 1) && starts[at] & walk->unseen[at]) {
                const uint32_t column = marks_first_column(word, starts[at] & walk->unseen[at]);
                search_from(walk, (struct cell){row, column}, pace);
            }
        }
        if (!pace_allows(pace, 0))
            return;
    }
}

bool add_lone_dominoes(struct check_flood *flood, const uint64_t *dominoes, size_t count,
                       const uint64_t *starts, uint64_t *lone, struct arena *arena)
{
    if (count == 0)
        return true;
    const size_t stride = flood->board->stride;
    const size_t words = flood->board->rows * stride;
    struct walk walk = {*flood->board, *flood->tiling, flood->open, NULL, count, 0};
    walk.list = arena_alloc(arena, count, sizeof *walk.list);
    if (!walk.list)
        return false;
    memcpy(walk.unseen, dominoes, words * sizeof *dominoes);
    list_finished(&walk, starts, &flood->pace);

    for (size_t at = 0; at < words; at++)
        flood->open[at] = dominoes[at] & ~walk.unseen[at];
    while (walk.finished > 0 && pace_allows(&flood->pace, 1)) {
        const struct cell cell = walk.list[--walk.finished];
        if (!has(&walk, flood->open, cell))
            continue;
        check_flood_seed(flood, cell.row, cell.column / 64, UINT64_C(1) << cell.column % 64);
        check_flood_run(flood, ROAMING_WHITE);
        if (flood->entered[BLACK] == 1) {
            const struct cell other = other_half(&walk, cell);
            bitmap_set(lone, stride, cell.row, cell.column);
            bitmap_set(lone, stride, other.row, other.column);
        }
    }
    return true;
}
