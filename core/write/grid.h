/* A proof as rows of symbols, one for each cell. */
#ifndef CORE_WRITE_GRID_H
#define CORE_WRITE_GRID_H

#include "core/board.h"
#include "core/proof.h"
#include "core/sink.h"

enum symbol {
    SYMBOL_HOLE = '#',
    SYMBOL_FREE = '.',
    SYMBOL_RIGHT = '>',
    SYMBOL_LEFT = '<',
    SYMBOL_DOWN = 'v',
    SYMBOL_UP = '^',
    SYMBOL_OBSTACLE = '*',
    SYMBOL_NEIGHBOUR = 'o',
};

enum grid_kind {
    GRID_TILING,
    GRID_OBSTACLE,
    GRID_KINDS,
};

/* The checker has accepted `proof`, and it has the part that `kind` names. */
struct grid {
    enum grid_kind kind;
    const struct board *board;
    const struct proof *proof;
};

/* Spells the cells of one word of a row, and returns how many there are. It may overwrite all of
 * `out`. */
size_t grid_spell(const struct grid *grid, size_t row, size_t word, char out[static 64]);

/* All rows, with `separator`, of at most 4 bytes, between them. */
void grid_write(const struct grid *grid, const char *separator, struct sink *sink);

#endif
