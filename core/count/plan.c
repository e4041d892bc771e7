#include "core/count/plan.h"

#include <sys/param.h>

/* A band ends with the row in which it reaches either. A wide board's has more constraints, since
 * its unknowns must be fetched from further away for each band. */
enum {
    BAND_CELLS = 8192,
    BAND_CONSTRAINTS = 64,
};

static void cut_into_bands(struct march_plan *plan, struct march_row *rows)
{
    uint32_t top = 0;
    for (uint32_t end = 1; end <= plan->row_count; end++) {
        const uint32_t constraints = rows[end].first_constraint - rows[top].first_constraint;
        if (end < plan->row_count && constraints < MAX(BAND_CONSTRAINTS, plan->width / 2) &&
            (end - top) * plan->width < BAND_CELLS)
            continue;
        /* Each earlier constraint has closed one unknown, or the march has ended. */
        const uint32_t closed = MIN(rows[top].first_constraint, rows[end].first_unknown);
        plan->most_unknowns = MAX(plan->most_unknowns, rows[end].first_unknown - closed);
        plan->most_constraints = MAX(plan->most_constraints, constraints);
        rows[top].band_end = end;
        top = end;
    }
}

bool march_plan_make(const struct kasteleyn *matrix, struct arena *arena, struct march_plan *plan)
{
    const size_t row_steps = (matrix->columns + 1) / 2;
    const size_t places = (matrix->rows + 1) * row_steps;
    struct march_row *const rows = arena_alloc(arena, matrix->rows + 1, sizeof *rows);
    struct march_step *const steps = arena_alloc_zeroed(arena, places, sizeof *steps);
    uint32_t *const unknown_slots = arena_alloc(arena, places, sizeof *unknown_slots);
    uint32_t *const constraint_slots = arena_alloc(arena, places, sizeof *constraint_slots);
    if (!rows || !steps || !unknown_slots || !constraint_slots)
        return false;

    struct march_row next = {0};
    for (uint32_t row = 0; row < matrix->rows; row++) {
        rows[row] = next;
        const int8_t *const cells = kasteleyn_cell(matrix, row, 0);
        const int8_t *const above = cells - matrix->stride;
        const int8_t *const below = cells + matrix->stride;
        for (uint32_t black = row % 2; black < matrix->columns; black += 2) {
            steps[row * row_steps + black / 2] =
                (struct march_step){-cells[black], -cells[black] * above[black]};
            if (cells[black] && !below[black])
                constraint_slots[next.first_constraint++] = black + 1;
        }
        for (uint32_t white = 1 - row % 2; white < matrix->columns; white += 2)
            if (cells[white] && !above[white])
                unknown_slots[next.first_unknown++] = white + 1;
    }
    rows[matrix->rows] = next;

    *plan = (struct march_plan){.row_count = matrix->rows,
                                .width = matrix->columns,
                                .rows = rows,
                                .steps = steps,
                                .unknown_slots = unknown_slots,
                                .constraint_slots = constraint_slots};
    cut_into_bands(plan, rows);
    return true;
}
