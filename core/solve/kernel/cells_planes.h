/* cells.h for AVX2 and the baseline: a set is a plane of even rows and a plane of odd ones. */
#ifndef CORE_SOLVE_KERNEL_CELLS_PLANES_H
#define CORE_SOLVE_KERNEL_CELLS_PLANES_H

#include "core/solve/kernel/cells.h"

struct cells {
    plane half[2];
};

#define NO_CELLS ((struct cells){{{0}, {0}}})
#define RIM_OF_EVEN_ROWS UINT32_C(0xffff)
#define RIM_BITS_PER_SQUARE 1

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

INLINE struct cells computed(struct cells cells)
{
    plane even = cells.half[0];
    plane odd = cells.half[1];
#ifdef __AVX2__
    __asm__("" : "+x"(even), "+x"(odd));
#endif
    return (struct cells){{even, odd}};
}

INLINE struct cells half_of(struct cells cells, unsigned half)
{
    cells.half[1 - half] = (plane){0};
    return cells;
}

INLINE struct cells of_planes(plane even, plane odd)
{
    return (struct cells){{even, odd}};
}

INLINE plane to_plane(struct cells cells, unsigned half)
{
    return cells.half[half];
}

INLINE plane first_bit(plane bits)
{
    const uint32_t filled = plane_column(bits | -bits, 15);
    return bits & -bits & plane_lanes((uint16_t)(filled & -filled));
}

INLINE struct cells first_of(struct cells cells)
{
    return plane_any(cells.half[0]) ? of_planes(first_bit(cells.half[0]), (plane){0})
                                    : of_planes((plane){0}, first_bit(cells.half[1]));
}

INLINE struct cells across(struct cells cells, enum colour colour, enum link link)
{
    const plane even = cells.half[0];
    const plane odd = cells.half[1];
    if (link == LINK_INNER)
        return cells;
    if (link == LINK_VERTICAL)
        return (struct cells){{odd, even}};
    if (link == LINK_OUTER_VERTICAL)
        return of_planes(plane_down(odd), plane_up(even));
    return colour == BLACK ? of_planes(even >> 1, odd << 1) : of_planes(even << 1, odd >> 1);
}

INLINE rim to_side_rim(struct cells cells, enum colour colour, struct extent extent)
{
    return plane_column(cells.half[0], colour == BLACK ? 0 : extent.column) |
           plane_column(cells.half[1], colour == BLACK ? extent.column : 0) << 16;
}

INLINE rim to_end_rim(struct cells cells, enum colour colour, struct extent extent)
{
    const plane odd = cells.half[1];
    const rim top = cells.half[0][0];
    const rim bottom = odd[extent.row];
    return colour == BLACK ? top << 32 | bottom << 48 : bottom << 32 | top << 48;
}

INLINE struct cells of_side_rim(rim bits, enum colour colour, struct extent extent)
{
    const uint16_t last = (uint16_t)(1U << extent.column);
    return of_planes(plane_lanes((uint16_t)bits) & (uint16_t)(colour == BLACK ? 1 : last),
                     plane_lanes((uint16_t)(bits >> 16)) & (uint16_t)(colour == BLACK ? last : 1));
}

INLINE struct cells of_end_rim(rim bits, enum colour colour, struct extent extent)
{
    const uint16_t top = (uint16_t)(bits >> (colour == BLACK ? 32 : 48));
    const uint16_t bottom = (uint16_t)(bits >> (colour == BLACK ? 48 : 32));
    return of_planes(plane_lanes(1) & top, plane_lanes((uint16_t)(1U << extent.row)) & bottom);
}

#endif
