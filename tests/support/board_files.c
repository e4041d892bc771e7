#include "tests/support/board_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/png_files.h"

static void require(bool condition)
{
    if (!condition)
        abort();
}

static bool is_free(const struct board *board, uint32_t row, uint32_t column)
{
    return bitmap_get(board->free, board->stride, row, column);
}

static uint64_t count_holes(const struct board *board)
{
    uint64_t holes = (uint64_t)board->rows * board->columns;
    for (size_t word = 0; word < board->rows * board->stride; word++)
        holes -= (uint64_t)__builtin_popcountll(board->free[word]);
    return holes;
}

static void write_holes(FILE *out, const struct board *board, enum hole_order order)
{
    (void)fprintf(out, "%" PRIu64 "\n", count_holes(board));
    const bool row_first = order == ORDER_ROW_COLUMN;
    for (uint32_t row = 0; row < board->rows; row++)
        for (uint32_t column = 0; column < board->columns; column++)
            if (!is_free(board, row, column))
                (void)fprintf(out, "%u %u\n", (row_first ? row : column) + 1,
                              (row_first ? column : row) + 1);
}

/* `symbols` is the hole, the free cell and the separator, if there is one. */
static void write_rows(FILE *out, const struct board *board, const char *symbols)
{
    for (uint32_t row = 0; row < board->rows; row++) {
        for (uint32_t column = 0; column < board->columns; column++) {
            if (column > 0 && symbols[2])
                (void)putc_unlocked(symbols[2], out);
            (void)putc_unlocked(symbols[is_free(board, row, column)], out);
        }
        (void)putc_unlocked('\n', out);
    }
}

/* A set bit for each hole, the first cell in the highest bit. */
static void pack_holes(const struct board *board, uint32_t row, uint8_t *packed)
{
    memset(packed, 0, (board->columns + 7) / 8);
    for (uint32_t column = 0; column < board->columns; column++)
        packed[column / 8] |= (uint8_t)(!is_free(board, row, column) << (7 - column % 8));
}

static void write_raw_rows(FILE *out, const struct board *board)
{
    const size_t size = (board->columns + 7) / 8;
    uint8_t *const packed = malloc(size);
    require(packed);
    for (uint32_t row = 0; row < board->rows; row++) {
        pack_holes(board, row, packed);
        (void)fwrite(packed, 1, size, out);
    }
    free(packed);
}

static void paint_bits(const void *subject, uint32_t row, uint8_t *samples)
{
    const struct board *const board = subject;
    for (uint32_t column = 0; column < board->columns; column++)
        samples[column] = is_free(board, row, column);
}

static void paint_colours(const void *subject, uint32_t row, uint8_t *samples)
{
    static const uint8_t colours[2][3] = {{20, 30, 120}, {250, 240, 200}};
    const struct board *const board = subject;
    for (uint32_t column = 0; column < board->columns; column++)
        memcpy(samples + 3 * (size_t)column, colours[is_free(board, row, column)], 3);
}

static void write_png(FILE *out, const struct board *board, bool colour)
{
    const struct board_file png = png_file_from(&(struct png_recipe){
        .width = board->columns,
        .height = board->rows,
        .type = colour ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
        .depth = colour ? 8 : 1,
        .interlaced = colour,
        .paint = colour ? paint_colours : paint_bits,
        .subject = board,
    });
    (void)fwrite(png.data, 1, png.size, out);
    free(png.data);
}

static void write_board(FILE *out, enum file_style style, const struct board *board)
{
    switch (style) {
    case FILE_POJ:
        (void)fprintf(out, "%u %u ", board->rows, board->columns);
        write_holes(out, board, ORDER_COLUMN_ROW);
        break;
    case FILE_ZOJ:
        (void)fprintf(out, "%u %u\n", board->rows, board->columns);
        write_holes(out, board, ORDER_ROW_COLUMN);
        break;
    case FILE_SQUARE:
        require(board->rows == board->columns);
        (void)fprintf(out, "%u ", board->rows);
        write_holes(out, board, ORDER_ROW_COLUMN);
        break;
    case FILE_GRID:
        (void)fprintf(out, "%u %u\n", board->rows, board->columns);
        write_rows(out, board, "#.");
        break;
    case FILE_BARE_GRID:
    case FILE_CSV:
        write_rows(out, board, style == FILE_CSV ? "01," : "x.");
        (void)fputc('\n', out);
        break;
    case FILE_PLAIN_PBM:
        (void)fprintf(out, "P1\n%u %u\n", board->columns, board->rows);
        write_rows(out, board, "10");
        break;
    case FILE_RAW_PBM:
        (void)fprintf(out, "P4\n%u %u\n", board->columns, board->rows);
        write_raw_rows(out, board);
        break;
    default:
        write_png(out, board, style == FILE_COLOUR_PNG);
    }
}

struct board_file board_file_write(enum file_style style, const struct board *boards, size_t count)
{
    char *data = NULL;
    size_t size = 0;
    FILE *const out = open_memstream(&data, &size);
    require(out);
    for (size_t i = 0; i < count; i++)
        write_board(out, style, &boards[i]);
    if (style == FILE_ZOJ)
        (void)fputs("0 0\n", out);
    require(!ferror(out));
    require(fclose(out) == 0);
    return (struct board_file){(uint8_t *)data, size};
}

struct board_options board_file_options(enum file_style style)
{
    switch (style) {
    case FILE_ZOJ:
        return (struct board_options){.format = FORMAT_ZOJ};
    case FILE_SQUARE:
        return (struct board_options){.format = FORMAT_SQUARE};
    case FILE_CSV:
        return (struct board_options){.free = "1"};
    case FILE_GRID:
    case FILE_BARE_GRID:
        return (struct board_options){.free = "."};
    case FILE_POJ:
        return (struct board_options){.format = FORMAT_AUTO};
    default:
        return (struct board_options){.free = "light", .cell_pixels = 1};
    }
}

const char *board_file_style_name(enum file_style style)
{
    static const char *const names[FILE_STYLES] = {
        "poj", "zoj", "square", "grid", "bare grid", "csv", "P1", "P4", "png", "colour png",
    };
    return names[style];
}
