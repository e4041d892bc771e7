/* A proof as rows of symbols, one for each cell. */
#ifndef CORE_WRITE_GRID_H
#define CORE_WRITE_GRID_H

#include "core/base/sink.h"
#include "core/model/fields.h"

enum symbol {
    SYMBOL_HOLE = '#',
    SYMBOL_FREE = '.',
    SYMBOL_RIGHT = '>',
    SYMBOL_LEFT = '<',
    SYMBOL_DOWN = 'v',
    SYMBOL_UP = '^',
    SYMBOL_OBSTACLE = '*', /* and a structure's loose cell */
    SYMBOL_NEIGHBOUR = 'o',
};

/* One of the fields of TYPE_GRID that an accepted `proof` has. */
struct grid {
    enum field field;
    const struct board *board;
    const struct proof *proof;
};

/* Spells the cells of one word of a row, and returns how many there are. It may overwrite all of
 * `out`. */
size_t grid_spell(const struct grid *grid, size_t row, size_t word, char out[static 64]);

/* All rows, with `separator`, of at most 4 bytes, between them. */
void grid_write(const struct grid *grid, const char *separator, struct sink *sink);

#endif
