/* Which parts of a proof a picture shows, at any scale. With a structure, that is the structure
 * alone. An empty proof stands for a blank board. */
#ifndef CORE_WRITE_PICTURE_SHOWN_H
#define CORE_WRITE_PICTURE_SHOWN_H

#include "core/model/marks.h"

static inline bool is_blank(const struct proof *proof)
{
    return !proof->tiling.right && !proof->obstacle.cells;
}

/* Whether cells without a domino are coloured as on a chessboard, or left white. */
static inline bool shows_floor(const struct proof *proof)
{
    return proof->structure.forced || (proof->obstacle.cells && !proof->tiling.right);
}

static inline bool shows_uncovered(const struct proof *proof)
{
    return proof->tiling.right && proof->obstacle.cells && !proof->structure.forced;
}

static inline struct halves shown_halves(const struct board *board, const struct proof *proof,
                                         size_t row, size_t word)
{
    if (!proof->tiling.right)
        return (struct halves){0};
    const struct halves half = marks_halves(board, &proof->tiling, row, word);
    return proof->structure.forced
               ? halves_within(half, marks_forced(board, &proof->structure, row, word))
               : half;
}

/* The cells that a verdict spells "*" and "o". */
struct highlights {
    uint64_t stars;
    uint64_t rings;
};

static inline struct highlights shown_highlights(const struct board *board,
                                                 const struct proof *proof, size_t row, size_t word)
{
    if (proof->structure.loose)
        return (struct highlights){marks_loose(board, &proof->structure, row, word),
                                   marks_loose_neighbours(board, &proof->structure, row, word)};
    if (proof->obstacle.cells)
        return (struct highlights){marks_obstacle(board, &proof->obstacle, row, word),
                                   marks_neighbours(board, &proof->obstacle, row, word)};
    return (struct highlights){0};
}

#endif
