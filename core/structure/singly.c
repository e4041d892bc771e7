/* Tarjan's search for strong components, in the form that Pearce gave it: one number per domino,
 * and one array for both stacks. A domino is named by its white cell. */
#include <string.h>

#include "core/base/pace.h"
#include "core/structure/sorting.h"

struct spot {
    uint32_t row;
    uint32_t column;
};

struct tarjan {
    size_t stride;
    struct tiling tiling;
    struct spot last;
    struct spot seam; /* how far a step across an edge goes back: 0 where the edge is open */
    uint32_t per_row; /* numbers for white cells */

    uint64_t *unsorted;
    uint64_t *unseen;
    uint64_t *forced;

    /* By number. On the path, a domino's rank tells when it was first seen. After that it is the
     * least rank that it is known to reach. */
    uint32_t *ranks;
    uint32_t seen;

    /* The path grows from the start, and from the end the dominoes that wait for their root. */
    uint32_t *stacks;
    size_t capacity;
    size_t waiting;
};

enum {
    TO_RIGHT,
    TO_BELOW,
    TO_LEFT,
    TO_ABOVE,
    WAYS,
};

static inline uint32_t number_of(const struct tarjan *search, struct spot white)
{
    return white.row * search->per_row + white.column / 2;
}

static inline struct spot spot_of(const struct tarjan *search, uint32_t number)
{
    const uint32_t row = number / search->per_row;
    return (struct spot){row, number % search->per_row * 2 + (row + 1) % 2};
}

static inline bool holds(const struct tarjan *search, const uint64_t *bitmap, struct spot spot)
{
    return bitmap_get(bitmap, search->stride, spot.row, spot.column);
}

/* A step across an open edge stays where it is. */
static inline struct spot step(const struct tarjan *search, struct spot from, unsigned way)
{
    if (way == TO_RIGHT)
        from.column += from.column == search->last.column ? -search->seam.column : 1;
    else if (way == TO_BELOW)
        from.row += from.row == search->last.row ? -search->seam.row : 1;
    else if (way == TO_LEFT)
        from.column = from.column == 0 ? search->seam.column : from.column - 1;
    else
        from.row = from.row == 0 ? search->seam.row : from.row - 1;
    return from;
}

static inline struct spot black_half(const struct tarjan *search, struct spot white)
{
    const struct spot left = step(search, white, TO_LEFT);
    const struct spot halves[WAYS] = {step(search, white, TO_RIGHT), step(search, white, TO_BELOW),
                                      left, step(search, white, TO_ABOVE)};
    const unsigned right = holds(search, search->tiling.right, white);
    const unsigned down = holds(search, search->tiling.down, white);
    const unsigned back = holds(search, search->tiling.right, left) & ~right;
    return halves[TO_ABOVE - 3 * right - 2 * down - back];
}

/* Takes a domino off the path, once all that it leads to has been seen. */
static inline void finish(struct tarjan *search, struct spot white, struct spot black,
                          const struct spot next[WAYS])
{
    const uint32_t number = number_of(search, white);
    const uint32_t rank = search->ranks[number];
    uint32_t least = rank;
#pragma GCC unroll 4
    for (unsigned way = 0; way < WAYS; way++) {
        const uint32_t counts = -(uint32_t)holds(search, search->unsorted, next[way]);
        const uint32_t other =
            search->ranks[number ^ ((number ^ number_of(search, next[way])) & counts)];
        least = other < least ? other : least;
    }
    if (least < rank) {
        search->ranks[number] = least;
        search->stacks[--search->waiting] = number;
        return;
    }

    const size_t first = search->waiting;
    while (search->waiting < search->capacity &&
           search->ranks[search->stacks[search->waiting]] >= rank) {
        const struct spot member = spot_of(search, search->stacks[search->waiting++]);
        bitmap_clear(search->unsorted, search->stride, member.row, member.column);
    }
    bitmap_clear(search->unsorted, search->stride, white.row, white.column);
    if (search->waiting == first) {
        bitmap_set(search->forced, search->stride, white.row, white.column);
        bitmap_set(search->forced, search->stride, black.row, black.column);
    }
}

static inline void see(struct tarjan *search, struct spot white)
{
    bitmap_clear(search->unseen, search->stride, white.row, white.column);
    search->ranks[number_of(search, white)] = search->seen++;
}

static void search_from(struct tarjan *search, struct spot white, struct pace *pace)
{
    see(search, white);
    for (size_t depth = 0; pace_allows(pace, 1);) {
        const struct spot black = black_half(search, white);
        struct spot next[WAYS];
        unsigned unseen = 0;
#pragma GCC unroll 4
        for (unsigned way = 0; way < WAYS; way++) {
            next[way] = step(search, black, way);
            unseen |= (unsigned)holds(search, search->unseen, next[way]) << way;
        }
        if (unseen) {
            search->stacks[depth++] = number_of(search, white);
            white = next[__builtin_ctz(unseen)];
            see(search, white);
            continue;
        }
        finish(search, white, black, next);
        if (depth == 0)
            return;
        white = spot_of(search, search->stacks[--depth]);
    }
}

bool sort_singly(struct sorting *sorting)
{
    const struct board *const board = sorting->board;
    const size_t words = board->rows * board->stride;
    const struct spot last = {board->rows - 1, board->columns - 1};
    const uint32_t per_row = (board->columns + 1) / 2;
    struct tarjan search = {
        .stride = board->stride,
        .tiling = *sorting->tiling,
        .last = last,
        .seam = {board_joins_rows(board) ? last.row : 0,
                 board_joins_columns(board) ? last.column : 0},
        .per_row = per_row,
        .unsorted = sorting->unsorted,
        .forced = sorting->forced,
        .capacity = sorting->unsorted_count,
        .waiting = sorting->unsorted_count,
    };
    search.unseen = arena_alloc(sorting->arena, words, sizeof *search.unseen);
    search.ranks = arena_alloc(sorting->arena, (size_t)board->rows * per_row, sizeof(uint32_t));
    search.stacks = arena_alloc(sorting->arena, search.capacity, sizeof *search.stacks);
    if (!search.unseen || !search.ranks || !search.stacks)
        return false;
    memcpy(search.unseen, search.unsorted, words * sizeof *search.unseen);

    struct pace pace = {sorting->host, 0};
    for (size_t at = 0; at < words && pace_allows(&pace, 1); at++) {
        for (uint64_t cells; (cells = sorting->doubtful[at] & search.unseen[at]);) {
            const size_t column = at % board->stride * 64 + (size_t)__builtin_ctzll(cells);
            search_from(&search, (struct spot){(uint32_t)(at / board->stride), (uint32_t)column},
                        &pace);
        }
    }
    return true;
}
