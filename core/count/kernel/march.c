/* Gaussian elimination of the plan's unknowns against its constraints, a band at a time.
 *
 * An unknown has its coefficient in every slot, and goes through a whole band on its own, which
 * keeps it in the first-level cache. The first one to be nonzero at a constraint becomes that
 * constraint's pivot and is closed; those that come later add a multiple of the pivot. The newest
 * go first, because an unknown spreads by only one column per row: most pivots then have a few
 * entries, however wide the board is. */
#include "core/count/march.h"

#include <string.h>
#include <sys/param.h>

#include "core/count/kernel/lanes.h"

enum {
    POLL_UNKNOWNS = 16
};

struct unknown {
    lanes *slots; /* zero outside `first` to `last` */
    uint32_t first;
    uint32_t last;
    uint32_t number;
};

/* The nonzero slots of a closed unknown, scaled to make -1 of its constraint's, which is left out.
 */
struct pivot {
    bool found;
    uint32_t begin; /* in the march's entries */
    uint32_t end;
    uint32_t first; /* as in the unknown */
    uint32_t last;
};

struct march {
    struct moduli moduli;
    lanes determinant;
    const struct march_plan *plan;
    uint32_t *closed_by; /* for each constraint, the number of its pivot's unknown */

    /* Rows of slots: those that closed unknowns have left, all zero, and those never used. */
    lanes *slots;
    lanes *unused;
    lanes **spare;
    size_t spare_count;

    /* The band. Both lists of unknowns have the newest first. */
    uint32_t top;
    uint32_t end;
    struct unknown *entering;
    struct unknown *leaving;
    size_t leaving_count;
    struct pivot *pivots;
    uint32_t pivot_count;
    lanes *entry_values;
    uint16_t *entry_slots;
    uint32_t entry_count;
    size_t unknowns_marched;
};

static struct march *prepare(const struct march_plan *plan, struct arena *arena)
{
    const size_t unknowns = plan->most_unknowns;
    const size_t entries = (size_t)plan->most_constraints * plan->width;
    const size_t constraints = plan->rows[plan->row_count].first_constraint;
    struct march *const march = arena_alloc(arena, 1, sizeof *march);
    if (!march)
        return NULL;
    march->plan = plan;
    march->closed_by = arena_alloc(arena, constraints, sizeof(uint32_t));
    march->slots = arena_alloc(arena, unknowns * (plan->width + 2), sizeof(lanes));
    march->spare = arena_alloc(arena, unknowns, sizeof(lanes *));
    march->entering = arena_alloc(arena, unknowns, sizeof(struct unknown));
    march->leaving = arena_alloc(arena, unknowns, sizeof(struct unknown));
    march->pivots = arena_alloc(arena, plan->most_constraints, sizeof(struct pivot));
    march->entry_values = arena_alloc(arena, entries, sizeof(lanes));
    march->entry_slots = arena_alloc(arena, entries, sizeof(uint16_t));
    const bool whole = march->closed_by && march->slots && march->spare && march->entering &&
                       march->leaving && march->pivots && march->entry_values && march->entry_slots;
    return whole ? march : NULL;
}

static struct unknown open_unknown(struct march *march, uint32_t number)
{
    if (march->spare_count == 0) {
        const size_t slot_count = march->plan->width + 2;
        march->spare[march->spare_count++] = memset(march->unused, 0, slot_count * sizeof(lanes));
        march->unused += slot_count;
    }
    const uint32_t slot = march->plan->unknown_slots[number];
    const struct unknown unknown = {march->spare[--march->spare_count], slot, slot, number};
    unknown.slots[slot] = lanes_of(1);
    return unknown;
}

/* Makes the unknown the pivot of a constraint of that row. */
static void close_unknown(struct march *march, struct unknown unknown, uint32_t row,
                          uint32_t constraint, struct pivot *pivot)
{
    const struct moduli moduli = march->moduli;
    lanes *const own = &unknown.slots[march->plan->constraint_slots[constraint]];
    const lanes scale = -lanes_invert(*own, moduli);
    march->determinant = lanes_multiply(march->determinant, *own, moduli);
    *own = lanes_of(0);

    const struct march_step *const next_steps = march_steps(march->plan, row + 1);
    uint32_t end = march->entry_count;
    *pivot = (struct pivot){.found = true, .begin = end, .first = UINT32_MAX};
    for (uint32_t slot = unknown.first; slot <= unknown.last; slot++) {
        /* A white cell of this row is of no more use if it has a hole below. */
        const bool spent = (slot + row) % 2 == 0 && next_steps[(slot - 1) / 2].above == 0;
        if (!spent && lanes_any(unknown.slots[slot])) {
            march->entry_values[end] = lanes_multiply(unknown.slots[slot], scale, moduli);
            march->entry_slots[end++] = (uint16_t)slot;
            pivot->first = MIN(pivot->first, slot);
            pivot->last = slot;
        }
        unknown.slots[slot] = lanes_of(0);
    }
    pivot->end = march->entry_count = end;
    march->pivot_count++;
    march->closed_by[constraint] = unknown.number;
    march->spare[march->spare_count++] = unknown.slots;
}

static inline void take_steps(const struct march *march, struct unknown *unknown, uint32_t row)
{
    const struct moduli moduli = march->moduli;
    unknown->first = MAX(unknown->first - 1, 1);
    unknown->last = MIN(unknown->last + 1, march->plan->width);
    const uint32_t first_black = unknown->first + (unknown->first + row + 1) % 2;
    const struct march_step *step = march_steps(march->plan, row) + (first_black - 1) / 2;
    lanes *const slots = unknown->slots;
    lanes left = slots[first_black - 1];
    for (size_t slot = first_black; slot <= unknown->last; slot += 2, step++) {
        const lanes right = slots[slot + 1];
        const lanes sum =
            lanes_fuse(left + right, lanes_of(step->beside), slots[slot] * step->above);
        slots[slot] = lanes_reduce(sum, moduli);
        left = right;
    }
}

static inline void add_pivot(const struct march *march, struct unknown *unknown, uint32_t slot,
                             const struct pivot *pivot)
{
    const struct moduli moduli = march->moduli;
    const lanes *const values = march->entry_values;
    const uint16_t *const targets = march->entry_slots;
    lanes *const slots = unknown->slots;
    const lanes times = slots[slot];
    slots[slot] = lanes_of(0);
    for (size_t entry = pivot->begin, end = pivot->end; entry < end; entry++) {
        lanes *const target = &slots[targets[entry]];
        *target = lanes_multiply_add(times, values[entry], *target, moduli);
    }
    unknown->first = MIN(unknown->first, pivot->first);
    unknown->last = MAX(unknown->last, pivot->last);
}

/* Takes the unknown from `row` until it is closed or leaves the band. Returns false if the host has
 * cancelled. */
static bool march_unknown(struct march *march, const struct host *host, struct unknown unknown,
                          uint32_t row)
{
    if (++march->unknowns_marched % POLL_UNKNOWNS == 0 && host_cancelled(host))
        return false;
    const struct march_plan *const plan = march->plan;
    uint32_t constraint = plan->rows[row].first_constraint;
    struct pivot *pivot = march->pivots + (constraint - plan->rows[march->top].first_constraint);
    for (; row < march->end; row++) {
        take_steps(march, &unknown, row);
        for (; constraint < plan->rows[row + 1].first_constraint; constraint++, pivot++) {
            const uint32_t slot = plan->constraint_slots[constraint];
            if (!lanes_any(unknown.slots[slot]))
                continue;
            if (!pivot->found) {
                close_unknown(march, unknown, row, constraint, pivot);
                return true;
            }
            add_pivot(march, &unknown, slot, pivot);
        }
    }
    /* Walls may have kept it from spreading. */
    while (unknown.first < unknown.last && !lanes_any(unknown.slots[unknown.first]))
        unknown.first++;
    while (unknown.first < unknown.last && !lanes_any(unknown.slots[unknown.last]))
        unknown.last--;
    march->leaving[march->leaving_count++] = unknown;
    return true;
}

/* Returns false if the host has cancelled, or a constraint has no pivot. */
static bool march_band(struct march *march, const struct host *host)
{
    const struct march_row *const rows = march->plan->rows;
    struct unknown *const entering = march->leaving;
    const size_t entering_count = march->leaving_count;
    march->leaving = march->entering;
    march->entering = entering;
    march->leaving_count = march->pivot_count = march->entry_count = 0;
    march->top = march->end;
    march->end = rows[march->top].band_end;
    const uint32_t constraints =
        rows[march->end].first_constraint - rows[march->top].first_constraint;
    memset(march->pivots, 0, constraints * sizeof *march->pivots);

    for (uint32_t row = march->end; row-- > march->top;)
        for (uint32_t number = rows[row + 1].first_unknown; number-- > rows[row].first_unknown;)
            if (!march_unknown(march, host, open_unknown(march, number), row))
                return false;
    for (size_t index = 0; index < entering_count; index++)
        if (!march_unknown(march, host, entering[index], march->top))
            return false;
    return march->pivot_count == constraints;
}

/* Sorts a permutation, and returns its sign. */
static int sort_for_sign(uint32_t *permutation, uint32_t size)
{
    int sign = 1;
    for (uint32_t place = 0; place < size; place++) {
        for (; permutation[place] != place; sign = -sign) {
            const uint32_t home = permutation[place];
            permutation[place] = permutation[home];
            permutation[home] = home;
        }
    }
    return sign;
}

static lanes find_determinant(struct march *march, const struct host *host)
{
    const struct march_plan *const plan = march->plan;
    march->determinant = lanes_of(1);
    march->unused = march->slots;
    march->spare_count = march->leaving_count = march->unknowns_marched = march->end = 0;
    while (march->end < plan->row_count)
        if (!march_band(march, host))
            return lanes_of(0);
    if (march->leaving_count > 0)
        return lanes_of(0);
    const uint32_t constraints = plan->rows[plan->row_count].first_constraint;
    return march->determinant * (double)sort_for_sign(march->closed_by, constraints);
}

static void run(struct march *march, const struct host *host, struct count_residue *residues,
                size_t residue_count)
{
    for (size_t lane = 0; lane < LANES; lane++)
        march->moduli.primes[lane] = (double)residues[MIN(lane, residue_count - 1)].prime;
    march->moduli.reciprocals = 1 / march->moduli.primes;
    const lanes values = find_determinant(march, host);
    for (size_t lane = 0; lane < residue_count; lane++)
        residues[lane].value =
            (uint64_t)(values[lane] + (values[lane] < 0 ? march->moduli.primes[lane] : 0));
}

#define TABLE_NAMED(isa) march_##isa
#define TABLE(isa) TABLE_NAMED(isa)

const struct march_kernel TABLE(KERNEL_ISA) = {.lanes = LANES, .prepare = prepare, .run = run};
