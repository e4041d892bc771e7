/* Flipping one augmenting path, cell by cell, through as many blocks as it crosses. */
#include "core/solve/kernel/window.h"

#include <string.h>

enum {
    STEPS_PER_POLL = 1 << 16
};

/* A cell of the board. */
struct place {
    uint32_t block;
    unsigned row;
    unsigned column;
};

INLINE size_t lane_offset(struct place place)
{
    return place.row % 2 * sizeof(plane) + place.row / 2 * sizeof(uint16_t);
}

INLINE unsigned get_bit(const struct cells *cells, struct place place)
{
    uint16_t lane;
    memcpy(&lane, (const uint8_t *)cells + lane_offset(place), sizeof lane);
    return (unsigned)lane >> place.column / 2 & 1;
}

INLINE void put_bit(struct cells *cells, struct place place, unsigned bit)
{
    uint16_t lane;
    memcpy(&lane, (const uint8_t *)cells + lane_offset(place), sizeof lane);
    lane = (uint16_t)((lane & ~(1U << place.column / 2)) | bit << place.column / 2);
    memcpy((uint8_t *)cells + lane_offset(place), &lane, sizeof lane);
}

INLINE enum link get_link(const struct links *links, struct place place)
{
    return get_bit(&links->outer, place) * LINK_OUTER +
           get_bit(&links->vertical, place) * LINK_VERTICAL;
}

INLINE void put_link(struct links *links, struct place place, enum link link)
{
    put_bit(&links->outer, place, link / LINK_OUTER % 2);
    put_bit(&links->vertical, place, link / LINK_VERTICAL);
}

INLINE struct place step(const struct mosaic *mosaic, struct place place, enum link link)
{
    /* Inner links join 2k and 2k + 1, outer ones 2k - 1 and 2k. Links are too random to branch on.
     */
    const unsigned outer = link / LINK_OUTER % 2;
    const unsigned vertical = link / LINK_VERTICAL;
    place.row = ((place.row + outer) ^ vertical) - outer;
    place.column = ((place.column + outer) ^ (1 - vertical)) - outer;
    if ((place.row | place.column) >= BLOCK_SIDE) {
        const enum side side = vertical ? (place.row == BLOCK_SIDE ? SIDE_DOWN : SIDE_UP)
                                        : (place.column == BLOCK_SIDE ? SIDE_RIGHT : SIDE_LEFT);
        place = (struct place){neighbour(mosaic, place.block, side), place.row % BLOCK_SIDE,
                               place.column % BLOCK_SIDE};
    }
    return place;
}

void KERNEL(flip)(const struct mosaic *mosaic, uint32_t index, enum colour near)
{
    const enum colour far = opposite(near);
    struct block *const blocks = mosaic->blocks;
    const struct marks *const marks = mosaic->marks;
    const struct cell end =
        first_cell(without(marks[index].reached[far], blocks[index].covered[far]), far);
    struct place place = {index, end.row, end.column};
    put_bit(&blocks[index].covered[far], place, 1);
    for (uint32_t steps = 1;; steps++) {
        if (steps % STEPS_PER_POLL == 0 && host_cancelled(mosaic->host)) {
            put_bit(&blocks[place.block].covered[far], place, 0); /* so that it stays a matching */
            return;
        }
        const enum link link = get_link(&marks[place.block].parent, place);
        put_link(&blocks[place.block].mate[far], place, link);
        place = step(mosaic, place, link);
        struct block *const block = &blocks[place.block];
        const enum link old_link = get_link(&block->mate[near], place);
        put_link(&block->mate[near], place, link);
        if (!get_bit(&block->covered[near], place))
            break;
        place = step(mosaic, place, old_link);
    }
    put_bit(&blocks[place.block].covered[near], place, 1);
}
