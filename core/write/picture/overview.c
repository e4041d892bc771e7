/* A pixel is the mean colour of its block, in which every cell counts. The exception is a block
 * with any cell of the obstacle, which takes so much of that colour that it cannot be missed. */
#include "core/write/picture/overview.h"

#include <string.h>

#include "core/model/marks.h"
#include "core/write/picture/palette.h"

/* What a cell looks like. The first kinds are the orientations. */
enum look {
    LOOK_BARE = ORIENTATIONS,
    LOOK_OBSTACLE,
    LOOK_NEIGHBOUR,
    LOOK_HOLE,
    LOOKS,
};

struct census {
    uint32_t cells[LOOKS];
};

struct survey {
    const struct board *board;
    const struct proof *proof;
    const struct host *host;
    struct block_size block;
    struct image image;
    struct rgb colours[LOOKS];
};

static void sort_by_look(const struct board *board, const struct proof *proof, size_t row,
                         size_t word, uint64_t looks[LOOKS])
{
    uint64_t free = marks_free(board, row, word);
    bool has_obstacle = proof->obstacle.cells;
    looks[LOOK_HOLE] = ~free;
    looks[LOOK_OBSTACLE] = has_obstacle ? marks_obstacle(board, &proof->obstacle, row, word) : 0;
    looks[LOOK_NEIGHBOUR] = has_obstacle ? marks_neighbours(board, &proof->obstacle, row, word) : 0;

    uint64_t rest = free & ~looks[LOOK_OBSTACLE] & ~looks[LOOK_NEIGHBOUR];
    uint64_t black = rest & marks_colour(BLACK, row);
    uint64_t white = rest & marks_colour(WHITE, row);
    struct halves half =
        proof->tiling.right ? marks_halves(board, &proof->tiling, row, word) : (struct halves){0};
    looks[FACING_RIGHT] = (black & half.right) | (white & half.left);
    looks[FACING_LEFT] = (black & half.left) | (white & half.right);
    looks[FACING_DOWN] = (black & half.down) | (white & half.up);
    looks[FACING_UP] = (black & half.up) | (white & half.down);
    looks[LOOK_BARE] = rest & ~marks_covered(half);
}

static void count_row(const struct survey *survey, size_t row, struct census *blocks)
{
    const struct board *board = survey->board;
    size_t block_end = survey->block.columns;
    uint64_t looks[LOOKS] = {0};
    for (size_t column = 0; column < board->columns;) {
        if (column % 64 == 0)
            sort_by_look(board, survey->proof, row, column / 64, looks);
        size_t end = (column | 63) + 1;
        end = end < block_end ? end : block_end;
        end = end < board->columns ? end : board->columns;
        uint64_t piece = UINT64_MAX >> (64 - (end - column)) << column % 64;
        for (size_t look = 0; look < LOOKS; look++)
            blocks->cells[look] += (uint32_t)marks_count(looks[look] & piece);
        column = end;
        if (column == block_end) {
            block_end += survey->block.columns;
            blocks++;
        }
    }
}

static struct rgb block_colour(const struct survey *survey, const struct census *block)
{
    uint32_t cells = 0;
    uint32_t red = 0;
    uint32_t green = 0;
    uint32_t blue = 0;
    for (size_t look = 0; look < LOOKS; look++) {
        cells += block->cells[look];
        red += block->cells[look] * survey->colours[look].red;
        green += block->cells[look] * survey->colours[look].green;
        blue += block->cells[look] * survey->colours[look].blue;
    }
    cells += cells == 0;
    struct rgb mean = {(uint8_t)(red / cells), (uint8_t)(green / cells), (uint8_t)(blue / cells)};
    return block->cells[LOOK_OBSTACLE] > 0 ? rgb_mix(mean, OBSTACLE_COLOUR, 2, 3) : mean;
}

static void paint_row(void *argument, size_t y)
{
    const struct survey *survey = argument;
    struct census blocks[OVERVIEW_MAX_SIDE];
    memset(blocks, 0, survey->image.width * sizeof *blocks);
    size_t end = (y + 1) * survey->block.rows;
    for (size_t row = y * survey->block.rows; row < end && row < survey->board->rows; row++) {
        if (host_cancelled(survey->host))
            return;
        count_row(survey, row, blocks);
    }
    for (size_t x = 0; x < survey->image.width; x++)
        survey->image.pixels[y * survey->image.width + x] = block_colour(survey, &blocks[x]);
}

enum status overview_paint(const struct board *board, const struct proof *proof,
                           struct block_size block, const struct host *host, struct arena *arena,
                           struct image *image)
{
    image->width = (board->columns + block.columns - 1) / block.columns;
    image->height = (board->rows + block.rows - 1) / block.rows;
    image->pixels = arena_alloc(arena, (size_t)image->width * image->height, sizeof *image->pixels);
    if (!image->pixels)
        return STATUS_NO_MEMORY;

    struct survey survey = {
        .board = board, .proof = proof, .host = host, .block = block, .image = *image};
    for (enum orientation orientation = 0; orientation < ORIENTATIONS; orientation++)
        survey.colours[orientation] = domino_colour(proof, orientation);
    survey.colours[LOOK_BARE] =
        proof->tiling.right ? PAPER : rgb_mix(FLOOR_COLOURS[BLACK], FLOOR_COLOURS[WHITE], 1, 2);
    survey.colours[LOOK_OBSTACLE] = OBSTACLE_COLOUR;
    /* Their own colour would blend with the obstacle's to mud. */
    survey.colours[LOOK_NEIGHBOUR] = rgb_mix(OBSTACLE_COLOUR, PAPER, 1, 2);
    survey.colours[LOOK_HOLE] = HOLE_COLOUR;
    host_parallel_for(host, image->height, paint_row, &survey);
    return host_cancelled(host) ? STATUS_CANCELLED : STATUS_OK;
}
