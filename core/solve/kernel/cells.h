/* Sets of cells, and their neighbours.
 *
 * Colours and links are meant to be constants where these are called: everything is inlined, and
 * what is left is straight code on registers. */
#ifndef CORE_SOLVE_KERNEL_CELLS_H
#define CORE_SOLVE_KERNEL_CELLS_H

#include "core/solve/kernel/plane.h"

/* Within its block. */
struct cell {
    uint32_t row;
    uint32_t column;
};

#define NO_CELLS ((struct cells){{{0}, {0}}})

INLINE struct cells both(struct cells a, struct cells b)
{
    return (struct cells){{a.half[0] & b.half[0], a.half[1] & b.half[1]}};
}

INLINE struct cells either(struct cells a, struct cells b)
{
    return (struct cells){{a.half[0] | b.half[0], a.half[1] | b.half[1]}};
}

INLINE struct cells without(struct cells a, struct cells b)
{
    return (struct cells){{a.half[0] & ~b.half[0], a.half[1] & ~b.half[1]}};
}

INLINE struct cells half_of(struct cells cells, unsigned half)
{
    cells.half[1 - half] = (plane){0};
    return cells;
}

INLINE bool any(struct cells cells)
{
    return plane_any(cells.half[0] | cells.half[1]);
}

INLINE uint32_t count(struct cells cells)
{
    if (!any(cells))
        return 0;
    int total = 0;
    UNROLLED
    for (int word = 0; word < 4; word++)
        total += __builtin_popcountll(((plane_words)cells.half[0])[word]) +
                 __builtin_popcountll(((plane_words)cells.half[1])[word]);
    return (uint32_t)total;
}

/* The row and column in its block of one member of a set that is not empty. */
INLINE struct cell first_cell(struct cells cells, enum colour colour)
{
    const unsigned half = !plane_any(cells.half[0]);
    const plane_words words = (plane_words)(half ? cells.half[1] : cells.half[0]);
    const unsigned filled =
        (unsigned)((words[0] != 0) | (words[1] != 0) << 1 | (words[2] != 0) << 2);
    const unsigned word = (unsigned)__builtin_ctz(filled | 1U << 3);
    const unsigned bit = word * 64 + (unsigned)__builtin_ctzll(words[word]);
    return (struct cell){bit / 16 * 2 + half, bit % 16 * 2 + (half ^ colour)};
}

INLINE struct cells only_cell(struct cell cell)
{
    struct cells cells = NO_CELLS;
    cells.half[cell.row % 2][cell.row / 2] = (uint16_t)(1U << cell.column / 2);
    return cells;
}

/* The neighbours along `link` of cells of `colour`, as far as they are in the same block.
 * Half `colour` of a set holds its cells in even columns. */
INLINE struct cells across(struct cells cells, enum colour colour, enum link link)
{
    const plane even = cells.half[0];
    const plane odd = cells.half[1];
    if (link == LINK_INNER)
        return cells;
    if (link == LINK_VERTICAL)
        return (struct cells){{odd, even}};
    if (link & LINK_VERTICAL)
        return (struct cells){{plane_down(odd), plane_up(even)}};
    return colour == BLACK ? (struct cells){{even >> 1, odd << 1}}
                           : (struct cells){{even << 1, odd >> 1}};
}

/* Their neighbours in the next block on `side`. */
INLINE struct cells beyond(struct cells cells, enum colour colour, enum side side)
{
    struct cells next = NO_CELLS;
    if (side == SIDE_LEFT)
        next.half[colour] = cells.half[colour] << 15;
    else if (side == SIDE_RIGHT)
        next.half[opposite(colour)] = cells.half[opposite(colour)] >> 15;
    else if (side == SIDE_UP)
        next.half[1] = plane_wrap_up(cells.half[0]);
    else
        next.half[0] = plane_wrap_down(cells.half[1]);
    return next;
}

INLINE enum link link_to(enum side side)
{
    return side == SIDE_LEFT || side == SIDE_RIGHT ? LINK_OUTER : LINK_OUTER | LINK_VERTICAL;
}

#endif
