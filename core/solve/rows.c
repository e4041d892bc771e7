#include "core/solve/rows.h"

#define EVEN_COLUMNS UINT64_C(0x5555555555555555)

enum {
    ROWS_PER_POLL = 256
};

/* The first, third, fifth and so on of each run of bits. */
static uint64_t every_other(uint64_t bits)
{
    /* Adding a run's first bit carries through the run and clears it. */
    const uint64_t even_starts = bits & ~(bits << 1) & EVEN_COLUMNS;
    return bits & ((bits + even_starts) ^ EVEN_COLUMNS);
}

/* The cells of a word that no domino from the row above covers. */
static uint64_t open_cells(const struct board *board, const uint64_t *down, size_t word)
{
    return board->free[word] & ~(word < board->stride ? 0 : down[word - board->stride]);
}

bool lay_rows(const struct board *board, const struct host *host, uint64_t *right, uint64_t *down)
{
    const struct board copy = *board; /* which no store to a bitmap can change */
    uint64_t any_stuck = 0;
    for (size_t row = 0; row < copy.rows; row++) {
        if (row % ROWS_PER_POLL == ROWS_PER_POLL - 1 && host_cancelled(host))
            return false;
        const size_t end = (row + 1) * copy.stride;
        uint64_t open = open_cells(&copy, down, end - copy.stride);
        for (size_t word = end - copy.stride; word < end; word++) {
            const uint64_t next = word + 1 < end ? open_cells(&copy, down, word + 1) : 0;
            const uint64_t below = row + 1 < copy.rows ? copy.free[word + copy.stride] : 0;
            const uint64_t firsts = every_other(open);
            uint64_t pairs = firsts & (open >> 1 | next << 63);
            uint64_t singles = firsts & ~pairs;
            open = next & ~(pairs >> 63);

            /* A single above a hole gets a second chance, on the other side of the last pair. */
            const uint64_t moved = singles & ~below & pairs << 2;
            if (moved) {
                singles ^= moved | moved >> 2;
                pairs ^= moved >> 1 | moved >> 2;
            }
            right[word] = pairs;
            down[word] = singles & below;
            any_stuck |= singles & ~below;
        }
    }
    return !any_stuck;
}
