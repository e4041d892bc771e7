/* Eight cells are spelled at once, as the bytes of a word. Every cell starts as a hole, and each
 * set of cells adds its symbol's distance from that. The sets are disjoint and no symbol comes
 * before the hole in ASCII, so no byte carries into the next. */
#include "core/write/grid.h"

#include "core/marks.h"

enum {
    SEPARATOR_SIZE = 4
};

#define BITS_1(n)                                                                                  \
    {                                                                                              \
        (n) & 1, (n) >> 1 & 1, (n) >> 2 & 1, (n) >> 3 & 1, (n) >> 4 & 1, (n) >> 5 & 1,             \
            (n) >> 6 & 1, (n) >> 7                                                                 \
    }
#define BITS_4(n) BITS_1(n), BITS_1((n) + 1), BITS_1((n) + 2), BITS_1((n) + 3)
#define BITS_16(n) BITS_4(n), BITS_4((n) + 4), BITS_4((n) + 8), BITS_4((n) + 12)
#define BITS_64(n) BITS_16(n), BITS_16((n) + 16), BITS_16((n) + 32), BITS_16((n) + 48)

static const uint8_t bits_as_bytes[256][8] = {BITS_64(0), BITS_64(64), BITS_64(128), BITS_64(192)};

static const uint64_t eight_holes = UINT64_C(0x0101010101010101) * SYMBOL_HOLE;

static inline uint64_t raise_to(enum symbol symbol, uint64_t cells, size_t first)
{
    uint64_t bytes;
    memcpy(&bytes, bits_as_bytes[cells >> first & 0xff], sizeof bytes);
    return bytes * (symbol - SYMBOL_HOLE);
}

static inline void spell_tiling(struct halves half, uint64_t free, size_t count, char *out)
{
    uint64_t bare = free & ~marks_covered(half);
    for (size_t at = 0; at < count; at += 8) {
        uint64_t symbols = eight_holes + raise_to(SYMBOL_FREE, bare, at) +
                           raise_to(SYMBOL_RIGHT, half.right, at) +
                           raise_to(SYMBOL_LEFT, half.left, at) +
                           raise_to(SYMBOL_DOWN, half.down, at) + raise_to(SYMBOL_UP, half.up, at);
        memcpy(out + at, &symbols, sizeof symbols);
    }
}

static inline void spell_obstacle(uint64_t members, uint64_t neighbours, uint64_t free,
                                  size_t count, char *out)
{
    uint64_t others = free & ~members & ~neighbours;
    for (size_t at = 0; at < count; at += 8) {
        uint64_t symbols = eight_holes + raise_to(SYMBOL_FREE, others, at) +
                           raise_to(SYMBOL_OBSTACLE, members, at) +
                           raise_to(SYMBOL_NEIGHBOUR, neighbours, at);
        memcpy(out + at, &symbols, sizeof symbols);
    }
}

__attribute__((always_inline)) static inline size_t spell(enum grid_kind kind,
                                                          const struct board *board,
                                                          const struct proof *proof, size_t row,
                                                          size_t word, char *out)
{
    size_t count = word + 1 < board->stride ? 64 : board->columns - word * 64;
    uint64_t free = marks_free(board, row, word);
    if (kind == GRID_TILING)
        spell_tiling(marks_halves(board, &proof->tiling, row, word), free, count, out);
    else
        spell_obstacle(marks_obstacle(board, &proof->obstacle, row, word),
                       marks_neighbours(board, &proof->obstacle, row, word), free, count, out);
    return count;
}

size_t grid_spell(const struct grid *grid, size_t row, size_t word, char out[static 64])
{
    return spell(grid->kind, grid->board, grid->proof, row, word, out);
}

void grid_write(const struct grid *grid, const char *separator, struct sink *sink)
{
    /* Copies, which the compiler need not load again after each store of characters. */
    const enum grid_kind kind = grid->kind;
    const struct board board = *grid->board;
    const struct proof proof = *grid->proof;
    char gap[SEPARATOR_SIZE] = {0};
    size_t gap_size = 0;
    for (; separator[gap_size]; gap_size++)
        gap[gap_size] = separator[gap_size];

    sink_expect(sink, (uint64_t)board.rows * board.columns);
    for (size_t row = 0; row < board.rows && sink->status == STATUS_OK; row++) {
        for (size_t word = 0; word < board.stride; word++) {
            char *out = sink_reserve(sink, 64 + SEPARATOR_SIZE);
            out += spell(kind, &board, &proof, row, word, out);
            if (word + 1 == board.stride && row + 1 < board.rows) {
                memcpy(out, gap, sizeof gap);
                out += gap_size;
            }
            sink_commit(sink, out);
        }
    }
}
