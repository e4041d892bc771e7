/* The two steps of find_structure, and what the first leaves to the second.
 *
 * A domino leads to another if its black cell touches the other's white cell. Outside the regions
 * of loose cells, a domino is forced if it lies on no cycle of that graph. */
#ifndef CORE_STRUCTURE_SORTING_H
#define CORE_STRUCTURE_SORTING_H

#include "core/base/arena.h"
#include "core/base/host.h"
#include "core/model/board.h"
#include "core/model/proof.h"

struct sorting {
    const struct board *board;
    const struct tiling *tiling;
    const struct host *host;
    struct arena *arena;

    uint64_t *loose;
    uint64_t *forced; /* as far as is known */

    /* If the count is 0, the first step has found all, and has not written these bitmaps. */
    size_t unsorted_count;
    uint64_t *unsorted; /* the white cells of whole strong components that are still to be found */
    uint64_t *doubtful; /* the left or upper cells of those dominoes that may be on no cycle */
};

/* Each step leaves its scratch space in the arena, and returns false when that is full. It ends
 * early if the host cancels. */

/* Finds the loose cells, and sorts the dominoes that can be sorted many at a time. */
bool sort_in_bulk_baseline(struct sorting *sorting);
bool sort_in_bulk_avx2(struct sorting *sorting);
bool sort_in_bulk_avx512(struct sorting *sorting);

/* Adds the doubtful dominoes that are forced to `forced`. */
bool sort_singly(struct sorting *sorting);

#endif
