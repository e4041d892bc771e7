#ifndef TESTS_SUPPORT_MIXED_H
#define TESTS_SUPPORT_MIXED_H

#include "tests/support/families.h"

/* A board for property tests: dilute or porous, with few holes or many, and with some walls. */
static inline struct sketch draw_mixed(struct arena *arena, uint32_t rows, uint32_t columns,
                                       struct random *random)
{
    const uint32_t percent = random_below(random, random_below(random, 2) ? 45 : 8);
    struct sketch sketch = random_below(random, 2)
                               ? draw_dilute(arena, rows, columns, percent, random)
                               : draw_porous(arena, rows, columns, percent, 40, random);
    for (uint32_t walls = random_below(random, 4); walls > 0; walls--) {
        const uint32_t thickness = random_between(random, 1, 2);
        struct area wall = {random_below(random, rows), random_below(random, columns), thickness,
                            thickness};
        *(random_below(random, 2) ? &wall.rows : &wall.columns) = random_between(random, 1, 150);
        sketch_fill(&sketch, wall, false);
    }
    return sketch;
}

#endif
