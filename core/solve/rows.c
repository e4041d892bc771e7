#include "core/solve/rows.h"

#include <string.h>

#define EVEN_COLUMNS UINT64_C(0x5555555555555555)

enum {
    ROWS_PER_POLL = 256
};

/* One row of each bitmap. "Behind" and "ahead" go by the order in which rows are laid. */
struct row {
    const uint64_t *free;
    const uint64_t *taken; /* by dominoes from the row behind; NULL in the first row */
    const uint64_t *ahead; /* the free cells there; NULL in the last row */
    uint64_t *right;
    uint64_t *reaching; /* cells whose dominoes reach into the row ahead, if there is one */
};

/* The first, third, fifth and so on of each run of bits. */
static uint64_t every_other(uint64_t bits)
{
    /* Adding a run's first bit carries through the run and clears it. */
    const uint64_t even_starts = bits & ~(bits << 1) & EVEN_COLUMNS;
    return bits & ((bits + even_starts) ^ EVEN_COLUMNS);
}

static uint64_t word_of(const uint64_t *row, size_t word)
{
    return row ? row[word] : 0;
}

/* Returns whether it covered every cell. */
static inline bool lay_row(struct row row, size_t stride)
{
    uint64_t stuck = 0;
    uint64_t open = row.free[0] & ~word_of(row.taken, 0);
    for (size_t word = 0; word < stride; word++) {
        const uint64_t next =
            word + 1 < stride ? row.free[word + 1] & ~word_of(row.taken, word + 1) : 0;
        const uint64_t ahead = word_of(row.ahead, word);
        const uint64_t firsts = every_other(open);
        const uint64_t followed = open >> 1 | next << 63;
        uint64_t pairs = firsts & followed;
        uint64_t singles = firsts & ~followed;
        open = next & ~(pairs >> 63);

        /* A single that faces a hole gets a second chance, on the other side of the last pair. */
        const uint64_t moved = singles & ~ahead & pairs << 2;
        if (__builtin_expect(moved != 0, 0)) {
            singles ^= moved | moved >> 2;
            pairs ^= moved >> 1 | moved >> 2;
        }
        row.right[word] = pairs;
        if (row.ahead)
            row.reaching[word] = singles & ahead;
        stuck |= singles & ~ahead;
    }
    return !stuck;
}

static bool is_cancelled(const struct host *host, size_t row)
{
    return row % ROWS_PER_POLL == ROWS_PER_POLL - 1 && host_cancelled(host);
}

/* Gives up at the first cell that gets stuck. */
static bool lay_upward(const struct board *board, const struct host *host, uint64_t *right,
                       uint64_t *down)
{
    const size_t stride = board->stride;
    for (size_t row = board->rows; row-- > 0;) {
        const size_t start = row * stride;
        struct row words = {.free = board->free + start, .taken = down + start};
        words.right = right + start;
        if (row > 0) {
            words.ahead = words.free - stride;
            words.reaching = down + start - stride;
        }
        if (!lay_row(words, stride) || is_cancelled(host, row))
            return false;
    }
    return true;
}

static bool lay_downward(const struct board *board, const struct host *host, uint64_t *right,
                         uint64_t *down)
{
    const size_t stride = board->stride;
    bool covered = true;
    for (size_t row = 0; row < board->rows; row++) {
        const size_t start = row * stride;
        struct row words = {
            .free = board->free + start,
            .taken = row > 0 ? down + start - stride : NULL,
            .ahead = row + 1 < board->rows ? board->free + start + stride : NULL,
        };
        words.right = right + start;
        words.reaching = down + start;
        covered &= lay_row(words, stride);
        if (is_cancelled(host, row))
            return false;
    }
    return covered;
}

bool lay_rows(const struct board *board, const struct host *host, uint64_t *right, uint64_t *down)
{
    memset(down + (board->rows - 1) * board->stride, 0, board->stride * sizeof *down);
    return lay_upward(board, host, right, down) || lay_downward(board, host, right, down);
}
