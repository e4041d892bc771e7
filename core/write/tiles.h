/* A part of a board, drawn cell by cell. */
#ifndef CORE_WRITE_TILES_H
#define CORE_WRITE_TILES_H

#include "core/board.h"
#include "core/proof.h"
#include "core/write/canvas.h"

/* Some rows and columns of a board. */
struct window {
    uint32_t top;
    uint32_t left;
    uint32_t rows;
    uint32_t columns;
};

enum badge {
    BADGE_OBSTACLE,
    BADGE_NEIGHBOUR,
    BADGE_UNCOVERED,
};

/* `box` lies on whole pixels and has a square of them for each cell of `window`. */
void tiles_draw(struct canvas *canvas, const struct board *board, const struct proof *proof,
                struct window window, struct box box);

/* What marks a cell, which a legend shows too. */
void tiles_draw_badge(struct canvas *canvas, enum badge badge, struct box cell);

#endif
