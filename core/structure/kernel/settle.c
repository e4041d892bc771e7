#include "core/structure/kernel/settle.h"

#include "core/base/pace.h"

enum {
    STEPS_PER_VISIT = 16 /* roughly, for the pace */
};

static inline bool take(struct agenda *agenda, const struct sheet *sheet, struct pace *pace,
                        uint32_t *block)
{
    if (agenda->head == agenda->tail || !pace_allows(pace, STEPS_PER_VISIT))
        return false;
    *block = agenda->ring[agenda->head];
    agenda->listed[*block] = false;
    agenda->head = agenda->head == sheet->count ? 0 : agenda->head + 1;
    return true;
}

/* Stores a block's cells, and lists the blocks that are next to a change. */
static inline __attribute__((always_inline)) void update(const struct sheet *sheet,
                                                         struct agenda *agenda, uint32_t index,
                                                         struct patch *set, struct patch cells)
{
    const struct sheet_block *const block = &sheet->blocks[index];
    const lanes changed =
        (set[index].of[BLACK] ^ cells.of[BLACK]) | (set[index].of[WHITE] ^ cells.of[WHITE]);
    if (!lanes_any(changed))
        return;
    set[index] = cells;
    agenda_add(agenda, sheet, block->above, changed[0] != 0);
    agenda_add(agenda, sheet, block->left, lanes_any(changed & 1));
    agenda_add(agenda, sheet, block->right, lanes_any(changed >> block->last_bit));
    agenda_add(agenda, sheet, block->below,
               lanes_any(changed & only_lane(block->last_lane, UINT64_MAX)));
}

void follow_paths(const struct sheet *sheet, struct agenda *agenda, enum colour colour,
                  const struct patch *allowed, struct patch *reached)
{
    const enum colour other = !colour;
    struct agenda list = *agenda;
    struct pace pace = pace_polling_first(sheet->host);
    for (uint32_t index; take(&list, sheet, &pace, &index);) {
        const struct sheet_block *const block = &sheet->blocks[index];
        const struct sides mates = block->mates[colour];
        const lanes open = allowed[index].of[other];
        lanes ends =
            reached[index].of[colour] | on_same_side(sides_beyond(block, colour, reached), mates);
        lanes middles =
            reached[index].of[other] | (on_any_side(sides_beyond(block, other, reached)) & open);
        lanes before;
        do {
            before = ends;
            middles |= on_any_side(sides_within(other, ends)) & open;
            ends |= on_same_side(sides_within(colour, middles), mates);
        } while (lanes_any(ends ^ before));
        update(sheet, &list, index, reached,
               colour == BLACK ? (struct patch){{ends, middles}} : (struct patch){{middles, ends}});
    }
    *agenda = list;
}

/* The cells of `colour` that have their other half among `others`, and one more neighbour. */
static inline lanes supported(const struct sheet_block *block, enum colour colour, lanes others,
                              struct sides beyond)
{
    const struct sides near = sides_joined(sides_within(colour, others), beyond);
    return on_same_side(near, block->mates[colour]) & on_other_side(near, block->mates[colour]);
}

void peel(const struct sheet *sheet, struct agenda *agenda, struct patch *dominoes)
{
    struct agenda list = *agenda;
    struct pace pace = pace_polling_first(sheet->host);
    for (uint32_t index; take(&list, sheet, &pace, &index);) {
        const struct sheet_block *const block = &sheet->blocks[index];
        const struct sides beyond_black = sides_beyond(block, BLACK, dominoes);
        const struct sides beyond_white = sides_beyond(block, WHITE, dominoes);
        struct patch cells = dominoes[index];
        lanes before;
        do {
            before = cells.of[WHITE];
            cells.of[BLACK] &= supported(block, BLACK, cells.of[WHITE], beyond_black);
            cells.of[WHITE] &= supported(block, WHITE, cells.of[BLACK], beyond_white);
        } while (lanes_any(cells.of[WHITE] ^ before));
        update(sheet, &list, index, dominoes, cells);
    }
    *agenda = list;
}

static inline lanes enclosed(enum colour colour, lanes others, struct sides beyond)
{
    const struct sides near = sides_joined(sides_within(colour, others), beyond);
    return near.left & near.right & near.inner & near.outer;
}

void erode(const struct sheet *sheet, struct agenda *agenda, const struct patch *kept,
           struct patch *cells)
{
    struct agenda list = *agenda;
    struct pace pace = pace_polling_first(sheet->host);
    for (uint32_t index; take(&list, sheet, &pace, &index);) {
        const struct sides beyond_black = sides_beyond(&sheet->blocks[index], BLACK, cells);
        const struct sides beyond_white = sides_beyond(&sheet->blocks[index], WHITE, cells);
        struct patch left = cells[index];
        lanes before;
        do {
            before = left.of[WHITE];
            left.of[BLACK] &= kept[index].of[BLACK] | enclosed(BLACK, left.of[WHITE], beyond_black);
            left.of[WHITE] &= kept[index].of[WHITE] | enclosed(WHITE, left.of[BLACK], beyond_white);
        } while (lanes_any(left.of[WHITE] ^ before));
        update(sheet, &list, index, cells, left);
    }
    *agenda = list;
}

/* Squares by the sides that are dominoes, or that touch one of `squares` in another block. */
static inline __attribute__((always_inline)) struct sides
known_sides(const struct sheet *sheet, uint32_t index, enum colour colour,
            struct patch *const tiling[2], const struct patch *squares)
{
    const lanes top = tiling[0][index].of[colour];
    const lanes bottom = side_below(sides_of(sheet, index, colour, tiling[0]), colour);
    const uint64_t upper = upper_row(colour);
    return sides_joined(sides_beyond(&sheet->blocks[index], colour, squares),
                        (struct sides){.left = tiling[1][index].of[colour],
                                       .right = sides_of(sheet, index, colour, tiling[1]).right,
                                       .inner = (bottom & upper) | (top & ~upper),
                                       .outer = (top & upper) | (bottom & ~upper)});
}

static inline lanes joined(enum colour colour, lanes others, struct sides known)
{
    const struct sides near = sides_joined(sides_within(colour, others), known);
    return (near.left & near.right) | (near.inner & near.outer);
}

void join_squares(const struct sheet *sheet, struct agenda *agenda, struct patch *const tiling[2],
                  const struct patch *within, struct patch *squares)
{
    struct agenda list = *agenda;
    struct pace pace = pace_polling_first(sheet->host);
    for (uint32_t index; take(&list, sheet, &pace, &index);) {
        if (!lanes_any(within[index].of[BLACK] | within[index].of[WHITE]))
            continue;
        const struct sides known_black = known_sides(sheet, index, BLACK, tiling, squares);
        const struct sides known_white = known_sides(sheet, index, WHITE, tiling, squares);
        struct patch cells = squares[index];
        lanes before;
        do {
            before = cells.of[WHITE];
            cells.of[BLACK] |=
                within[index].of[BLACK] & joined(BLACK, cells.of[WHITE], known_black);
            cells.of[WHITE] |=
                within[index].of[WHITE] & joined(WHITE, cells.of[BLACK], known_white);
        } while (lanes_any(cells.of[WHITE] ^ before));
        update(sheet, &list, index, squares, cells);
    }
    *agenda = list;
}
