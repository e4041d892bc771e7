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
    struct pace pace = {sheet->host, 0};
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
    struct pace pace = {sheet->host, 0};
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
