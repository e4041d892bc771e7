/* The solver's form of a board: blocks of 32 x 32 cells, kept as bit planes.
 *
 * A block is 16 x 16 squares of 2 x 2 cells. A plane has one bit for each square, so four planes
 * make a block: one for each corner of the squares, which is to say for each colour and row parity.
 * Every cell has two "inner" neighbours in its own square, at the same bit of another plane, and
 * two "outer" ones, a bit or a lane away. One operation on planes thus moves 256 cells at once. */
#ifndef CORE_SOLVE_MOSAIC_H
#define CORE_SOLVE_MOSAIC_H

#include "core/base/host.h"
#include "core/model/board.h"

#include <stdatomic.h>
#include <sys/param.h>

enum {
    BLOCK_SIDE = 32
};

/* Bit j of lane i is the square in row i and column j. */
typedef uint16_t plane __attribute__((vector_size(32), aligned(32)));

/* A set of cells of one colour in one block, in even and in odd rows: one cache line. */
struct cells {
    plane half[2];
};

/* The way from a cell to a neighbour. The way back is the same link. */
enum link {
    LINK_INNER = 0,
    LINK_OUTER = 1,
    LINK_VERTICAL = 2,
    LINK_COUNT = 4,
};

/* A link for each cell of one colour, bit by bit. */
struct links {
    struct cells outer;
    struct cells vertical;
};

/* The board and the matching. Arrays go by colour. */
struct block {
    struct cells free[2];
    struct cells covered[2];
    struct links mate[2]; /* has a meaning for covered cells only */
};

/* The state of searches. A search starts from uncovered cells of the "near" colour, steps to any
 * neighbour, which has the "far" colour, and goes on from that neighbour's mate. */
struct marks {
    struct cells alive[2];   /* may still lie on an augmenting path within the window */
    struct cells reached[2]; /* empty between searches */
    struct links parent;     /* for reached far cells: where the search came from */
};

enum side {
    SIDE_LEFT,
    SIDE_RIGHT,
    SIDE_UP,
    SIDE_DOWN,
    SIDE_COUNT,
};

/* What searches know of a block as a whole. */
struct note {
    uint32_t distance; /* in blocks, to an uncovered cell of the far colour: a guide, not a fact */
    uint32_t depth;    /* in blocks, from where the current search or flood began */
    uint8_t sides;     /* a bit for each side that has a neighbour in the window */
    uint8_t colours;   /* a bit for each colour that may have living uncovered cells here */
    bool queued;
    bool touched; /* has reached cells */
};

/* Each array has one entry per block, row by row. */
struct mosaic {
    uint32_t rows; /* in blocks */
    uint32_t columns;
    struct block *blocks;
    struct marks *marks;
    struct note *notes;
    uint64_t *heap;
    uint32_t *list;
    atomic_uint_least64_t *uncovered; /* cells of both colours, on the whole board */
    const struct host *host;
};

/* A rectangle of blocks that is worked on as if it were the whole board. A domino that crosses its
 * edge stays where it is. Threads may work on windows that do not overlap. */
struct window {
    const struct mosaic *mosaic;
    uint32_t top;
    uint32_t left;
    uint32_t rows;
    uint32_t columns;
};

static inline uint32_t divide_up(uint32_t size, uint32_t step)
{
    return (size + step - 1) / step;
}

static inline enum colour opposite(enum colour colour)
{
    return colour == BLACK ? WHITE : BLACK;
}

static inline struct window whole_window(const struct mosaic *mosaic)
{
    return (struct window){mosaic, 0, 0, mosaic->rows, mosaic->columns};
}

static inline uint32_t window_size(const struct window *window)
{
    return window->rows * window->columns;
}

/* The index of the first block in a row of the window. */
static inline uint32_t window_row(const struct window *window, uint32_t row)
{
    return (window->top + row) * window->mosaic->columns + window->left;
}

#define FOR_EACH_BLOCK(index, window)                                                              \
    for (uint32_t index##_row = 0; index##_row < (window)->rows; index##_row++)                    \
        for (uint32_t index = window_row(window, index##_row),                                     \
                      index##_end = (index) + (window)->columns;                                   \
             (index) < index##_end; (index)++)

#endif
