/* Between the bitmaps of boards and proofs, and the planes of tiles. */
#include "core/solve/kernel/cells.h"
#include "core/solve/kernel/parts.h"

/* The rows of a tile as a bitmap has them: [row parity][left or right 16 columns]. */
union rows {
    plane planes[2][2];
    uint16_t lanes[2][2][TILE_SIDE / 2];
};

/* Exchanges the bits of `mask` with those `distance` above them. */
INLINE plane exchange(plane bits, uint16_t mask, int distance)
{
    const plane differ = (bits ^ bits >> distance) & mask;
    return bits ^ differ ^ differ << distance;
}

/* Exchanges the odd bits of `low` with the even bits of `high`. */
INLINE void exchange_between(plane *low, plane *high)
{
    const plane differ = (*low >> 1 ^ *high) & 0x5555;
    *low ^= differ << 1;
    *high ^= differ;
}

/* Moves the even bits of each lane to its low byte and the odd bits to its high byte. */
INLINE plane unzip(plane bits)
{
    return exchange(exchange(exchange(bits, 0x2222, 1), 0x0c0c, 2), 0x00f0, 4);
}

INLINE plane zip(plane bits)
{
    return exchange(exchange(exchange(bits, 0x00f0, 4), 0x0c0c, 2), 0x2222, 1);
}

static uint32_t rows_in_tile(const struct board *board, uint32_t row)
{
    const uint32_t rest = board->rows - row * TILE_SIDE;
    return rest < TILE_SIDE ? rest : TILE_SIDE;
}

void KERNEL(import_tile)(struct tile *tile, const struct board *board, uint32_t row,
                         uint32_t column)
{
    const uint64_t *const words =
        board->free + (size_t)row * TILE_SIDE * board->stride + column / 2;
    const uint32_t height = rows_in_tile(board, row);
    union rows rows = {0};
    for (uint32_t y = 0; y < height; y++) {
        const uint64_t bits = words[y * board->stride] >> column % 2 * TILE_SIDE;
        rows.lanes[y % 2][0][y / 2] = (uint16_t)bits;
        rows.lanes[y % 2][1][y / 2] = (uint16_t)(bits >> 16);
    }
    UNROLLED
    for (unsigned half = 0; half < 2; half++) {
        plane even = rows.planes[half][0];
        plane odd = rows.planes[half][1];
        exchange_between(&even, &odd);
        tile->free[half].half[half] = unzip(even);
        tile->free[1 - half].half[half] = unzip(odd);
    }
}

/* Writes cells of both colours to `height` rows of a bitmap. Two tiles share each word, and the
 * left one comes first. */
INLINE void export_tile(const struct cells cells[2], uint64_t *bitmap, size_t stride,
                        uint32_t column, uint32_t height)
{
    union rows rows;
    UNROLLED
    for (unsigned half = 0; half < 2; half++) {
        plane left = zip(cells[half].half[half]);
        plane right = zip(cells[1 - half].half[half]);
        exchange_between(&left, &right);
        rows.planes[half][0] = left;
        rows.planes[half][1] = right;
    }
    uint64_t *word = bitmap + column / 2;
    for (uint32_t y = 0; y < height; y++, word += stride) {
        const uint64_t bits = rows.lanes[y % 2][0][y / 2] | (uint64_t)rows.lanes[y % 2][1][y / 2]
                                                                << 16;
        *word = column % 2 ? *word | bits << TILE_SIDE : bits;
    }
}

void KERNEL(export_tiling)(const struct window *window, const struct board *board, uint64_t *right,
                           uint64_t *down)
{
    for (uint32_t row = window->top; row < window->top + window->rows; row++) {
        const size_t start = (size_t)row * TILE_SIDE * board->stride;
        const uint32_t height = rows_in_tile(board, row);
        for (uint32_t column = 0; column < window->columns; column++) {
            const struct tile *const tile = &window->mosaic->tiles[row * window->columns + column];
            struct cells lefts[2];
            struct cells tops[2];
            UNROLLED
            for (enum colour colour = BLACK; colour <= WHITE; colour++) {
                /* From an even row or column the inner link leads forward, else the outer. */
                const struct routes mates = routes_of(tile->covered[colour], &tile->mate[colour]);
                lefts[colour].half[colour] = mates.by_link[LINK_INNER].half[colour];
                lefts[colour].half[1 - colour] = mates.by_link[LINK_OUTER].half[1 - colour];
                tops[colour].half[0] = mates.by_link[LINK_VERTICAL].half[0];
                tops[colour].half[1] = mates.by_link[LINK_VERTICAL | LINK_OUTER].half[1];
            }
            export_tile(lefts, right + start, board->stride, column, height);
            export_tile(tops, down + start, board->stride, column, height);
        }
    }
}

void KERNEL(export_obstacle)(const struct window *window, const struct board *board,
                             enum colour colour, uint64_t *cells)
{
    for (uint32_t row = 0; row < window->rows; row++) {
        const uint32_t height = rows_in_tile(board, window->top + row);
        for (uint32_t column = 0; column < window->columns; column++) {
            struct cells members[2] = {NO_CELLS, NO_CELLS};
            members[colour] = window->mosaic->tiles[window_row(window, row) + column].free[colour];
            export_tile(members, cells + (size_t)row * TILE_SIDE * board->stride, board->stride,
                        column, height);
        }
    }
}
