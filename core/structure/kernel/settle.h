/* Applies a rule to a set of cells, block by block, until nothing changes. Each step within a block
 * changes a cell, and so does each visit that queues others: the time is linear on any shape. */
#ifndef CORE_STRUCTURE_KERNEL_SETTLE_H
#define CORE_STRUCTURE_KERNEL_SETTLE_H

#include <string.h>

#include "core/structure/kernel/sheet.h"

#define follow_paths KERNEL(structure_follow_paths)
#define peel KERNEL(structure_peel)
#define erode KERNEL(structure_erode)
#define join_squares KERNEL(structure_join_squares)

/* The blocks in which the rule may apply. The functions below leave it empty. After a cancellation
 * they do nothing. */
struct agenda {
    uint32_t *ring; /* count + 1 slots */
    bool *listed;   /* by block; always true for the one beyond the edge */
    uint32_t head;
    uint32_t tail;
};

static inline void agenda_add(struct agenda *agenda, const struct sheet *sheet, uint32_t block,
                              bool wanted)
{
    const bool is_new = wanted & !agenda->listed[block];
    agenda->listed[block] |= wanted;
    agenda->ring[agenda->tail] = block;
    agenda->tail += is_new;
    agenda->tail = agenda->tail > sheet->count ? 0 : agenda->tail;
}

/* Returns the agenda. */
static inline struct agenda *agenda_of_all(struct agenda *agenda, const struct sheet *sheet)
{
    for (uint32_t index = 0; index < sheet->count; index++)
        agenda->ring[index] = index;
    memset(agenda->listed, true, sheet->count);
    agenda->head = 0;
    agenda->tail = sheet->count;
    return agenda;
}

/* Extends `reached` along alternating paths: from a cell of `colour` to its neighbours in
 * `allowed`, and from those to the other halves of their dominoes. */
void follow_paths(const struct sheet *sheet, struct agenda *agenda, enum colour colour,
                  const struct patch *allowed, struct patch *reached);

/* Takes out of `dominoes` each one with a cell that touches no other. It lies on no cycle. */
void peel(const struct sheet *sheet, struct agenda *agenda, struct patch *dominoes);

/* Takes out of `cells` all that can be reached from outside it without entering `kept`. */
void erode(const struct sheet *sheet, struct agenda *agenda, const struct patch *kept,
           struct patch *cells);

/* Extends `squares`: the top left cells of squares of four that lie in one strong component. A
 * square does if two opposite sides each do, as dominoes or as sides of such squares. `tiling` is
 * the cells whose other half is to the right, and those where it is below. */
void join_squares(const struct sheet *sheet, struct agenda *agenda, struct patch *const tiling[2],
                  const struct patch *within, struct patch *squares);

#endif
