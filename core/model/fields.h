/* The one table of a verdict's fields. The writers go down it, and `verify` reads by it, so a new
 * field is a row here and a case in field_of(). It is all in this header so that a writer's loop
 * over the rows compiles to straight code. */
#ifndef CORE_MODEL_FIELDS_H
#define CORE_MODEL_FIELDS_H

#include "core/model/solution.h"

/* In the order in which they are written. */
enum field {
    FIELD_VERDICT,
    FIELD_FILE,
    FIELD_BOARD,
    FIELD_LINE,
    FIELD_ROWS,
    FIELD_COLUMNS,
    FIELD_CELLS,
    FIELD_READ,
    FIELD_DOMINOES,
    FIELD_REASON,
    FIELD_PROOF,
    FIELD_TILING,
    FIELD_OBSTACLE,
    FIELD_COUNT,
};

enum field_type {
    TYPE_TEXT,
    TYPE_NUMBER,
    TYPE_GRID,
};

struct field_form {
    const char *name;
    enum field_type type;
};

static const struct field_form field_forms[FIELD_COUNT] = {
    [FIELD_VERDICT] = {"verdict", TYPE_TEXT},     [FIELD_FILE] = {"file", TYPE_TEXT},
    [FIELD_BOARD] = {"board", TYPE_NUMBER},       [FIELD_LINE] = {"line", TYPE_NUMBER},
    [FIELD_ROWS] = {"rows", TYPE_NUMBER},         [FIELD_COLUMNS] = {"columns", TYPE_NUMBER},
    [FIELD_CELLS] = {"cells", TYPE_NUMBER},       [FIELD_READ] = {"read", TYPE_TEXT},
    [FIELD_DOMINOES] = {"dominoes", TYPE_NUMBER}, [FIELD_REASON] = {"reason", TYPE_TEXT},
    [FIELD_PROOF] = {"proof", TYPE_TEXT},         [FIELD_TILING] = {"tiling", TYPE_GRID},
    [FIELD_OBSTACLE] = {"obstacle", TYPE_GRID},
};

struct field_value {
    bool present;
    uint64_t number; /* of TYPE_NUMBER */
};

/* What a solution has for a field. It has none of those that speak of the file. */
static inline struct field_value field_of(const struct solution *solution, enum field field)
{
    const struct proof *const proof = &solution->proof;
    switch (field) {
    case FIELD_ROWS:
        return (struct field_value){true, solution->board.rows};
    case FIELD_COLUMNS:
        return (struct field_value){true, solution->board.columns};
    case FIELD_CELLS:
        return (struct field_value){true, tally_cells(&solution->tally)};
    case FIELD_READ:
        return (struct field_value){.present = true};
    case FIELD_DOMINOES:
    case FIELD_TILING:
        return (struct field_value){proof->tiling.right != NULL, solution->tally.dominoes};
    case FIELD_REASON:
    case FIELD_OBSTACLE:
        return (struct field_value){.present = !proof->tileable};
    default:
        return (struct field_value){.present = false};
    }
}

#endif
