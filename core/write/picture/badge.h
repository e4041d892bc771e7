/* What marks a cell, on the board and in the legend. */
#ifndef CORE_WRITE_PICTURE_BADGE_H
#define CORE_WRITE_PICTURE_BADGE_H

#include "core/write/picture/canvas.h"

enum {
    SMALLEST_DETAILED_CELL = 14 * PIXEL /* in a smaller one, fine lines are mere noise */
};

enum badge {
    BADGE_OBSTACLE,
    BADGE_NEIGHBOUR,
    BADGE_UNCOVERED,
    BADGE_HOLE,
    BADGE_FORCED,

    /* A region has one hue, which tells the colour of its loose cells. Both by enum colour. */
    BADGE_LOOSE,
    BADGE_BESIDE_LOOSE = BADGE_LOOSE + 2,
    BADGES = BADGE_BESIDE_LOOSE + 2,
};

void badge_draw(struct canvas *canvas, enum badge badge, struct box cell);

#endif
