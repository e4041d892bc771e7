/* Between the bitmaps of boards and proofs, and the planes of blocks. */
#include "core/solve/kernel/links.h"
#include "core/solve/kernel/parts.h"

#include <string.h>

/* A plane as eight pairs of lanes. */
typedef uint32_t plane_pairs __attribute__((vector_size(32)));

/* The rows of a block as a bitmap has them. Row y is rows[y % 4][y / 4]. */
union rows {
    plane_pairs vectors[4];
    uint32_t rows[4][BLOCK_SIDE / 4];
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

static uint32_t rows_in_block(const struct board *board, uint32_t row)
{
    return MIN(board->rows - row * BLOCK_SIDE, BLOCK_SIDE);
}

/* Where a block's part of a row lies in a bitmap, in bytes. */
INLINE size_t row_offset(size_t stride, uint32_t row, uint32_t column)
{
    return row * stride * sizeof(uint64_t) + column * sizeof(uint32_t);
}

INLINE void load_rows(union rows *rows, const uint8_t *bitmap, size_t stride, uint32_t column,
                      uint32_t height)
{
#pragma GCC unroll 32
    for (uint32_t y = 0; y < BLOCK_SIDE; y++) {
        if (y == height)
            break;
        memcpy(&rows->rows[y % 4][y / 4], bitmap + row_offset(stride, y, column), sizeof(uint32_t));
    }
}

INLINE void store_rows(const union rows *rows, uint8_t *bitmap, size_t stride, uint32_t column,
                       uint32_t height, size_t size)
{
#pragma GCC unroll 32
    for (uint32_t y = 0; y < BLOCK_SIDE; y++) {
        if (y == height)
            break;
        const uint64_t bits = rows->rows[y % 4][y / 4];
        memcpy(bitmap + row_offset(stride, y, column), &bits, size);
    }
}

/* Reads cells of both colours from `height` rows of a bitmap, in a column of blocks. */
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
static void import_level(struct block *blocks, uint32_t count, const uint64_t *right, size_t stride,
                         uint32_t height)
{
    struct cells lefts[2] = {NO_CELLS, NO_CELLS};
    for (uint32_t column = 0; column < count; column++) {
        struct block *const block = &blocks[column];
        cover(block, beyond(lefts[BLACK], BLACK, SIDE_RIGHT), WHITE, LINK_OUTER);
        cover(block, beyond(lefts[WHITE], WHITE, SIDE_RIGHT), BLACK, LINK_OUTER);
        import_cells(lefts, right, stride, column, height);
        UNROLLED
        for (enum colour colour = BLACK; colour <= WHITE; colour++) {
            lay(block, half_of(lefts[colour], colour), colour, LINK_INNER);
            lay(block, half_of(lefts[colour], opposite(colour)), colour, LINK_OUTER);
        }
    }
}

static void import_upright(struct block *blocks, uint32_t count, const uint64_t *down,
                           size_t stride, uint32_t height)
{
    for (uint32_t column = 0; column < count; column++) {
        struct cells tops[2];
        import_cells(tops, down, stride, column, height);
        UNROLLED
        for (enum colour colour = BLACK; colour <= WHITE; colour++) {
            lay(&blocks[column], half_of(tops[colour], 0), colour, LINK_VERTICAL);
            lay(&blocks[column], half_of(tops[colour], 1), colour, LINK_VERTICAL | LINK_OUTER);
        }
    }
}

void KERNEL(import_row)(struct block *blocks, uint32_t count, uint32_t row,
                        const struct board *board, const struct tiling *tiling)
{
    const size_t stride = board->stride;
    const size_t start = (size_t)row * BLOCK_SIDE * stride;
    const uint32_t height = rows_in_block(board, row);

    /* One bitmap after the other: the rows of all three would not stay in the first-level cache. */
    for (uint32_t column = 0; column < count; column++) {
        import_cells(blocks[column].free, board->free + start, stride, column, height);
        uncover(&blocks[column]);
    }
    import_level(blocks, count, tiling->right + start, stride, height);
    import_upright(blocks, count, tiling->down + start, stride, height);

    for (uint32_t column = 0; row > 0 && column < count; column++) {
        const uint64_t *const above = tiling->down + start - stride;
        if (!above[column / 2])
            continue;
        struct cells bottoms[2];
        import_cells(bottoms, above, stride, column, 1);
        cover(&blocks[column], bottoms[BLACK], BLACK, LINK_VERTICAL | LINK_OUTER);
        cover(&blocks[column], bottoms[WHITE], WHITE, LINK_VERTICAL | LINK_OUTER);
    }
}

/* Writes cells of both colours to `height` rows of a bitmap. Two blocks share each word. The left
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
        const size_t start = (size_t)row * BLOCK_SIDE * board->stride;
        const uint32_t height = rows_in_block(board, row);
        for (uint32_t column = 0; column < band->columns; column++) {
            const struct block *const block = &band->mosaic->blocks[row * band->columns + column];
            struct cells lefts[2];
            struct cells tops[2];
            UNROLLED
            for (enum colour colour = BLACK; colour <= WHITE; colour++) {
                const struct routes mates = routes_of(block->covered[colour], &block->mate[colour]);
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
        const uint32_t height = rows_in_block(board, band->top + row);
        for (uint32_t column = 0; column < band->columns; column++) {
            struct cells members[2] = {NO_CELLS, NO_CELLS};
            members[colour] = band->mosaic->blocks[window_row(band, row) + column].free[colour];
            export_cells(members, cells + (size_t)row * BLOCK_SIDE * board->stride, board->stride,
                         column, height);
        }
    }
}
