/* The one table of a verdict's fields. The writers go down it, and `verify` reads by it, so a new
 * number is a row here and a case in field_of(). It is all in this header so that a writer's loop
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
    FIELD_BLACK,
    FIELD_WHITE,
    FIELD_READ,
    FIELD_WRAP,
    FIELD_DOMINOES,
    FIELD_REASON,
    FIELD_OBSTACLE_CELLS,
    FIELD_OBSTACLE_NEIGHBOURS,
    FIELD_OBSTACLE_ROW,
    FIELD_OBSTACLE_COLUMN,
    FIELD_UNIQUE,
    FIELD_FORCED,
    FIELD_LOOSE,
    FIELD_REGIONS,
    FIELD_TILINGS,
    FIELD_LOG_TILINGS,
    FIELD_PROOF,
    FIELD_TILING,
    FIELD_OBSTACLE,
    FIELD_STRUCTURE,
    FIELD_COUNT,
};

enum field_type {
    TYPE_TEXT,
    TYPE_NUMBER,
    TYPE_REAL,
    TYPE_BOOLEAN, /* "yes" or "no" in text */
    TYPE_REGIONS, /* in text only their number */
    TYPE_GRID,
};

struct field_form {
    const char *name;
    enum field_type type;
    bool json_only; /* text has it in the prose of the reason */
};

static const struct field_form field_forms[FIELD_COUNT] = {
    [FIELD_VERDICT] = {"verdict", .type = TYPE_TEXT},
    [FIELD_FILE] = {"file", .type = TYPE_TEXT},
    [FIELD_BOARD] = {"board", .type = TYPE_NUMBER},
    [FIELD_LINE] = {"line", .type = TYPE_NUMBER},
    [FIELD_ROWS] = {"rows", .type = TYPE_NUMBER},
    [FIELD_COLUMNS] = {"columns", .type = TYPE_NUMBER},
    [FIELD_CELLS] = {"cells", .type = TYPE_NUMBER},
    [FIELD_BLACK] = {"black", .type = TYPE_NUMBER, .json_only = true},
    [FIELD_WHITE] = {"white", .type = TYPE_NUMBER, .json_only = true},
    [FIELD_READ] = {"read", .type = TYPE_TEXT},
    [FIELD_WRAP] = {"wrap", .type = TYPE_TEXT},
    [FIELD_DOMINOES] = {"dominoes", .type = TYPE_NUMBER},
    [FIELD_REASON] = {"reason", .type = TYPE_TEXT},
    [FIELD_OBSTACLE_CELLS] = {"obstacle_cells", .type = TYPE_NUMBER, .json_only = true},
    [FIELD_OBSTACLE_NEIGHBOURS] = {"obstacle_neighbours", .type = TYPE_NUMBER, .json_only = true},
    [FIELD_OBSTACLE_ROW] = {"obstacle_row", .type = TYPE_NUMBER, .json_only = true},
    [FIELD_OBSTACLE_COLUMN] = {"obstacle_column", .type = TYPE_NUMBER, .json_only = true},
    [FIELD_UNIQUE] = {"unique", .type = TYPE_BOOLEAN},
    [FIELD_FORCED] = {"forced", .type = TYPE_NUMBER},
    [FIELD_LOOSE] = {"loose", .type = TYPE_NUMBER},
    [FIELD_REGIONS] = {"regions", .type = TYPE_REGIONS},
    [FIELD_TILINGS] = {"tilings", .type = TYPE_TEXT},
    [FIELD_LOG_TILINGS] = {"log_tilings", .type = TYPE_REAL},
    [FIELD_PROOF] = {"proof", .type = TYPE_TEXT},
    [FIELD_TILING] = {"tiling", .type = TYPE_GRID},
    [FIELD_OBSTACLE] = {"obstacle", .type = TYPE_GRID},
    [FIELD_STRUCTURE] = {"structure", .type = TYPE_GRID},
};

struct field_value {
    bool present;
    uint64_t number; /* for the types NUMBER, BOOLEAN and REGIONS; places count from 1 */
};

/* What a solution has for a field. It has none of those that speak of the file. */
__attribute__((always_inline)) static inline struct field_value
field_of(const struct solution *solution, enum field field)
{
    const struct proof *const proof = &solution->proof;
    const struct tally *const tally = &solution->tally;
    const bool has_structure = proof->structure.forced != NULL;
    const bool has_count = proof->count.digits != NULL;
    switch (field) {
    case FIELD_ROWS:
        return (struct field_value){true, solution->board.rows};
    case FIELD_COLUMNS:
        return (struct field_value){true, solution->board.columns};
    case FIELD_CELLS:
        return (struct field_value){true, tally_cells(tally)};
    case FIELD_BLACK:
        return (struct field_value){true, tally->cells[BLACK]};
    case FIELD_WHITE:
        return (struct field_value){true, tally->cells[WHITE]};
    case FIELD_READ:
        return (struct field_value){.present = true};
    case FIELD_WRAP:
        return (struct field_value){.present = solution->board.wrap != WRAP_NONE};
    case FIELD_DOMINOES:
    case FIELD_TILING:
        return (struct field_value){proof->tiling.right != NULL, tally->dominoes};
    case FIELD_REASON:
    case FIELD_OBSTACLE:
    case FIELD_OBSTACLE_CELLS:
        return (struct field_value){!proof->tileable, tally->obstacle_cells};
    case FIELD_OBSTACLE_NEIGHBOURS:
        return (struct field_value){!proof->tileable, tally->obstacle_neighbours};
    case FIELD_OBSTACLE_ROW:
        return (struct field_value){!proof->tileable, (uint64_t)tally->obstacle_row + 1};
    case FIELD_OBSTACLE_COLUMN:
        return (struct field_value){!proof->tileable, (uint64_t)tally->obstacle_column + 1};
    case FIELD_UNIQUE:
        return (struct field_value){has_structure, tally->unique};
    case FIELD_FORCED:
    case FIELD_STRUCTURE:
        return (struct field_value){has_structure, tally->forced};
    case FIELD_LOOSE:
        return (struct field_value){has_structure, tally->loose};
    case FIELD_REGIONS:
        return (struct field_value){has_structure, tally->region_count};
    case FIELD_TILINGS:
        return (struct field_value){.present = has_count};
    case FIELD_LOG_TILINGS:
        return (struct field_value){.present = has_count && proof->tileable};
    default:
        return (struct field_value){.present = false};
    }
}

/* The keys of a region's JSON object after "colour", which are all numbers. */
enum region_field {
    REGION_CELLS,
    REGION_UNCOVERED,
    REGION_ROW,
    REGION_COLUMN,
    REGION_FIELDS,
};

static const char *const region_field_names[REGION_FIELDS] = {"cells", "uncovered", "row",
                                                              "column"};
static const char *const colour_names[] = {[BLACK] = "black", [WHITE] = "white"};

static inline uint64_t region_number(const struct region *region, enum region_field field)
{
    const uint64_t numbers[REGION_FIELDS] = {
        region->cells, region->uncovered, (uint64_t)region->row + 1, (uint64_t)region->column + 1};
    return numbers[field];
}

#endif
