/* Between the bitmaps of boards and proofs, and the planes of tiles. */
#include "core/solve/kernel/links.h"
#include "core/solve/kernel/parts.h"

#include <string.h>

/* A plane as eight pairs of lanes. */
typedef uint32_t plane_pairs __attribute__((vector_size(32)));

/* The rows of a tile as a bitmap has them. Row y is rows[y % 4][y / 4]. */
union rows {
    plane_pairs vectors[4];
    uint32_t rows[4][TILE_SIDE / 4];
};

/* Turns alternate rows of 32 columns into all rows of the left and right 16, or back. */
INLINE void exchange_lanes(plane_pairs *a, plane_pairs *b)
{
    const plane_pairs differ = (*a >> 16 ^ *b) & 0xffff;
    *a ^= differ << 16;
    *b ^= differ;
}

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
    return smaller(board->rows - row * TILE_SIDE, TILE_SIDE);
}

/* Where a tile's part of a row lies in a bitmap, in bytes. */
INLINE size_t row_offset(size_t stride, uint32_t row, uint32_t column)
{
    return row * stride * sizeof(uint64_t) + column * sizeof(uint32_t);
}

INLINE void load_rows(union rows *rows, const uint8_t *bitmap, size_t stride, uint32_t column,
                      uint32_t height)
{
#pragma GCC unroll 32
    for (uint32_t y = 0; y < TILE_SIDE; y++) {
        if (y == height)
            break;
        memcpy(&rows->rows[y % 4][y / 4], bitmap + row_offset(stride, y, column), sizeof(uint32_t));
    }
}

INLINE void store_rows(const union rows *rows, uint8_t *bitmap, size_t stride, uint32_t column,
                       uint32_t height, size_t size)
{
#pragma GCC unroll 32
    for (uint32_t y = 0; y < TILE_SIDE; y++) {
        if (y == height)
            break;
        const uint64_t bits = rows->rows[y % 4][y / 4];
        memcpy(bitmap + row_offset(stride, y, column), &bits, size);
    }
}

/* Reads cells of both colours from `height` rows of a bitmap, in a column of tiles. */
static void import_cells(struct cells cells[2], const uint64_t *bitmap, size_t stride,
                         uint32_t column, uint32_t height)
{
    union rows rows = {0};
    load_rows(&rows, (const uint8_t *)bitmap, stride, column, height);
    UNROLLED
    for (unsigned half = 0; half < 2; half++) {
        plane_pairs left = rows.vectors[half];
        plane_pairs right = rows.vectors[half + 2];
        exchange_lanes(&left, &right);
        plane even = (plane)left;
        plane odd = (plane)right;
        exchange_between(&even, &odd);
        cells[half].half[half] = unzip(even);
        cells[1 - half].half[half] = unzip(odd);
    }
}

/* From an even column or row the inner link leads forward, and else the outer one. */
static void import_level(struct tile *tiles, uint32_t count, const uint64_t *right, size_t stride,
                         uint32_t height)
{
    struct cells lefts[2] = {NO_CELLS, NO_CELLS};
    for (uint32_t column = 0; column < count; column++) {
        struct tile *const tile = &tiles[column];
        cover(tile, beyond(lefts[BLACK], BLACK, SIDE_RIGHT), WHITE, LINK_OUTER);
        cover(tile, beyond(lefts[WHITE], WHITE, SIDE_RIGHT), BLACK, LINK_OUTER);
        import_cells(lefts, right, stride, column, height);
        UNROLLED
        for (enum colour colour = BLACK; colour <= WHITE; colour++) {
            lay(tile, half_of(lefts[colour], colour), colour, LINK_INNER);
            lay(tile, half_of(lefts[colour], opposite(colour)), colour, LINK_OUTER);
        }
    }
}

static void import_upright(struct tile *tiles, uint32_t count, const uint64_t *down, size_t stride,
                           uint32_t height)
{
    for (uint32_t column = 0; column < count; column++) {
        struct cells tops[2];
        import_cells(tops, down, stride, column, height);
        UNROLLED
        for (enum colour colour = BLACK; colour <= WHITE; colour++) {
            lay(&tiles[column], half_of(tops[colour], 0), colour, LINK_VERTICAL);
            lay(&tiles[column], half_of(tops[colour], 1), colour, LINK_VERTICAL | LINK_OUTER);
        }
    }
}

void KERNEL(import_row)(struct tile *tiles, uint32_t count, uint32_t row, const struct board *board,
                        const struct tiling *tiling)
{
    const size_t stride = board->stride;
    const size_t start = (size_t)row * TILE_SIDE * stride;
    const uint32_t height = rows_in_tile(board, row);

    /* One bitmap after the other: the rows of all three would not stay in the first-level cache. */
    for (uint32_t column = 0; column < count; column++) {
        import_cells(tiles[column].free, board->free + start, stride, column, height);
        uncover(&tiles[column]);
    }
    import_level(tiles, count, tiling->right + start, stride, height);
    import_upright(tiles, count, tiling->down + start, stride, height);

    for (uint32_t column = 0; row > 0 && column < count; column++) {
        const uint64_t *const above = tiling->down + start - stride;
        if (!above[column / 2])
            continue;
        struct cells bottoms[2];
        import_cells(bottoms, above, stride, column, 1);
        cover(&tiles[column], bottoms[BLACK], BLACK, LINK_VERTICAL | LINK_OUTER);
        cover(&tiles[column], bottoms[WHITE], WHITE, LINK_VERTICAL | LINK_OUTER);
    }
}

/* Writes cells of both colours to `height` rows of a bitmap. Two tiles share each word. The left
 * one comes first and writes all of it, as there may be no right one. */
static void export_cells(const struct cells cells[2], uint64_t *bitmap, size_t stride,
                         uint32_t column, uint32_t height)
{
    union rows rows;
    UNROLLED
    for (unsigned half = 0; half < 2; half++) {
        plane left = zip(cells[half].half[half]);
        plane right = zip(cells[1 - half].half[half]);
        exchange_between(&left, &right);
        rows.vectors[half] = (plane_pairs)left;
        rows.vectors[half + 2] = (plane_pairs)right;
        exchange_lanes(&rows.vectors[half], &rows.vectors[half + 2]);
    }
    if (column % 2 == 0)
        store_rows(&rows, (uint8_t *)bitmap, stride, column, height, sizeof(uint64_t));
    else
        store_rows(&rows, (uint8_t *)bitmap, stride, column, height, sizeof(uint32_t));
}

void KERNEL(export_tiling)(const struct window *band, const struct board *board, uint64_t *right,
                           uint64_t *down)
{
    for (uint32_t row = band->top; row < band->top + band->rows; row++) {
        const size_t start = (size_t)row * TILE_SIDE * board->stride;
        const uint32_t height = rows_in_tile(board, row);
        for (uint32_t column = 0; column < band->columns; column++) {
            const struct tile *const tile = &band->mosaic->tiles[row * band->columns + column];
            struct cells lefts[2];
            struct cells tops[2];
            UNROLLED
            for (enum colour colour = BLACK; colour <= WHITE; colour++) {
                const struct routes mates = routes_of(tile->covered[colour], &tile->mate[colour]);
                lefts[colour] = either(half_of(mates.by_link[LINK_INNER], colour),
                                       half_of(mates.by_link[LINK_OUTER], opposite(colour)));
                tops[colour] = either(half_of(mates.by_link[LINK_VERTICAL], 0),
                                      half_of(mates.by_link[LINK_VERTICAL | LINK_OUTER], 1));
            }
            export_cells(lefts, right + start, board->stride, column, height);
            export_cells(tops, down + start, board->stride, column, height);
        }
    }
}

void KERNEL(export_obstacle)(const struct window *band, const struct board *board,
                             enum colour colour, uint64_t *cells)
{
    for (uint32_t row = 0; row < band->rows; row++) {
        const uint32_t height = rows_in_tile(board, band->top + row);
        for (uint32_t column = 0; column < band->columns; column++) {
            struct cells members[2] = {NO_CELLS, NO_CELLS};
            members[colour] = band->mosaic->tiles[window_row(band, row) + column].free[colour];
            export_cells(members, cells + (size_t)row * TILE_SIDE * board->stride, board->stride,
                         column, height);
        }
    }
}
