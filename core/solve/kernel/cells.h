/* Operations on sets of cells. This is the only file that knows of instruction sets.
 *
 * Colours and links are meant to be constants where these are called: everything is inlined, and
 * what is left is straight code on registers. */
#ifndef CORE_SOLVE_KERNEL_CELLS_H
#define CORE_SOLVE_KERNEL_CELLS_H

#include "core/solve/mosaic.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 4")

/* A plane as four words of four lanes each. */
typedef uint64_t plane_words __attribute__((vector_size(32)));

#ifdef __AVX2__

INLINE bool plane_any(plane bits)
{
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
}

INLINE plane plane_down(plane bits)
{
    const __m256i low_half_raised = _mm256_permute2x128_si256((__m256i)bits, (__m256i)bits, 0x08);
    return (plane)_mm256_alignr_epi8((__m256i)bits, low_half_raised, 14);
}

INLINE plane plane_up(plane bits)
{
    const __m256i high_half_lowered = _mm256_permute2x128_si256((__m256i)bits, (__m256i)bits, 0x81);
    return (plane)_mm256_alignr_epi8(high_half_lowered, (__m256i)bits, 2);
}

#else

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lane 0 must be the low end of a word");

INLINE bool plane_any(plane bits)
{
    const plane_words words = (plane_words)bits;
    return words[0] | words[1] | words[2] | words[3];
}

INLINE plane plane_down(plane bits)
{
    const plane_words words = (plane_words)bits;
    return (plane)(words << 16 | (plane_words){0, words[0], words[1], words[2]} >> 48);
}

INLINE plane plane_up(plane bits)
{
    const plane_words words = (plane_words)bits;
    return (plane)(words >> 16 | (plane_words){words[1], words[2], words[3], 0} << 48);
}

#endif

/* The last lane as the first, and the first as the last. */
INLINE plane plane_wrap_down(plane bits)
{
    return (plane)((plane_words){((plane_words)bits)[3]} >> 48);
}

INLINE plane plane_wrap_up(plane bits)
{
    return (plane)((plane_words){0, 0, 0, ((plane_words)bits)[0]} << 48);
}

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

INLINE bool any(struct cells cells)
{
    return plane_any(cells.half[0] | cells.half[1]);
}

INLINE uint32_t count(struct cells cells)
{
    int total = 0;
    UNROLLED
    for (int word = 0; word < 4; word++)
        total += __builtin_popcountll(((plane_words)cells.half[0])[word]) +
                 __builtin_popcountll(((plane_words)cells.half[1])[word]);
    return (uint32_t)total;
}

/* The row and column in its tile of one member of a set that is not empty. */
INLINE struct cell first_cell(struct cells cells, enum colour colour)
{
    const unsigned half = !plane_any(cells.half[0]);
    const plane_words words = (plane_words)(half ? cells.half[1] : cells.half[0]);
    const unsigned word = (unsigned)__builtin_ctz((words[0] != 0) | (words[1] != 0) << 1 |
                                                  (words[2] != 0) << 2 | 1 << 3);
    const unsigned bit = word * 64 + (unsigned)__builtin_ctzll(words[word]);
    return (struct cell){bit / 16 * 2 + half, bit % 16 * 2 + (half ^ colour)};
}

INLINE struct cells only_cell(struct cell cell)
{
    struct cells cells = NO_CELLS;
    cells.half[cell.row % 2][cell.row / 2] = (uint16_t)(1U << cell.column / 2);
    return cells;
}

/* The neighbours along `link` of cells of `colour`, as far as they are in the same tile.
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

/* Their neighbours in the next tile on `side`. */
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

/* Those of `cells` whose link is `link`. */
INLINE struct cells with_link(struct cells cells, const struct links *links, enum link link)
{
    cells = link & LINK_OUTER ? both(cells, links->outer) : without(cells, links->outer);
    return link & LINK_VERTICAL ? both(cells, links->vertical) : without(cells, links->vertical);
}

INLINE void set_link(struct links *links, struct cells cells, enum link link)
{
    links->outer = link & LINK_OUTER ? either(links->outer, cells) : without(links->outer, cells);
    links->vertical =
        link & LINK_VERTICAL ? either(links->vertical, cells) : without(links->vertical, cells);
}

/* Links sorted for following them many times. */
struct routes {
    struct cells by_link[LINK_COUNT];
};

INLINE struct routes routes_of(struct cells cells, const struct links *links)
{
    struct routes routes;
    UNROLLED
    for (enum link link = 0; link < LINK_COUNT; link++)
        routes.by_link[link] = with_link(cells, links, link);
    return routes;
}

/* Where the routes lead from `cells`, as far as that is in the same tile. */
INLINE struct cells follow(struct cells cells, enum colour colour, const struct routes *routes)
{
    struct cells ends = NO_CELLS;
    UNROLLED
    for (enum link link = 0; link < LINK_COUNT; link++)
        ends = either(ends, across(both(cells, routes->by_link[link]), colour, link));
    return ends;
}

/* One step of a search: takes the neighbours of `front` out of `open` and returns them. Each gets
 * a link back to the front in `parent`, where its bits must be zero. */
INLINE struct cells advance(struct cells front, enum colour near, struct cells *open,
                            struct links *parent)
{
    const struct cells inner = either(front, across(front, near, LINK_VERTICAL));
    const struct cells sideways = across(front, near, LINK_OUTER);
    const struct cells upright = across(front, near, LINK_OUTER | LINK_VERTICAL);
    const struct cells gain = both(either(either(inner, sideways), upright), *open);
    const struct cells horizontal = either(front, without(sideways, inner));
    parent->outer = either(parent->outer, without(gain, inner));
    parent->vertical = either(parent->vertical, without(gain, horizontal));
    *open = without(*open, gain);
    return gain;
}

#endif
