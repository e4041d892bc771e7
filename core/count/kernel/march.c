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
    FIRST_WIDEST = 16,
    POLL_ADVANCES = 16,
};

struct unknown {
    lanes *slots; /* zero outside `first` to `last` */
    uint32_t first;
    uint32_t last;
    uint32_t number;
    uint32_t next_row;   /* whose steps it has yet to take */
    uint32_t constraint; /* the next that it meets */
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

    /* The band. */
    uint32_t end_row;
    uint32_t first_constraint;
    struct unknown *waiting;
    size_t waiting_count;
    struct unknown *leaving;
    size_t leaving_count;
    struct pivot *pivots;
    uint32_t pivots_missing;
    lanes *entry_values;
    uint16_t *entry_slots;
    uint32_t entry_count;
    size_t advances;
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
    march->waiting = arena_alloc(arena, unknowns, sizeof(struct unknown));
    march->leaving = arena_alloc(arena, unknowns, sizeof(struct unknown));
    march->pivots = arena_alloc(arena, plan->most_constraints, sizeof(struct pivot));
    march->entry_values = arena_alloc(arena, entries, sizeof(lanes));
    march->entry_slots = arena_alloc(arena, entries, sizeof(uint16_t));
    const bool whole = march->closed_by && march->slots && march->spare && march->waiting &&
                       march->leaving && march->pivots && march->entry_values && march->entry_slots;
    return whole ? march : NULL;
}

static struct unknown open_unknown(struct march *march, uint32_t number, uint32_t row)
{
    if (march->spare_count == 0) {
        const size_t slot_count = march->plan->width + 2;
        march->spare[march->spare_count++] = memset(march->unused, 0, slot_count * sizeof(lanes));
        march->unused += slot_count;
    }
    const uint32_t slot = march->plan->unknown_slots[number];
    const struct unknown unknown = {march->spare[--march->spare_count],     slot, slot, number, row,
                                    march->plan->rows[row].first_constraint};
    unknown.slots[slot] = lanes_of(1);
    return unknown;
}

/* Makes the unknown the pivot of its next constraint. */
static void close_unknown(struct march *march, struct unknown unknown, struct pivot *pivot)
{
    const struct moduli moduli = march->moduli;
    lanes *const own = &unknown.slots[march->plan->constraint_slots[unknown.constraint]];
    const lanes scale = -lanes_invert(*own, moduli);
    march->determinant = lanes_multiply(march->determinant, *own, moduli);
    *own = lanes_of(0);

    const struct march_step *const next_steps = march_steps(march->plan, unknown.next_row);
    uint32_t end = march->entry_count;
    *pivot = (struct pivot){.found = true, .begin = end, .first = UINT32_MAX};
    for (uint32_t slot = unknown.first; slot <= unknown.last; slot++) {
        /* A white cell of this row is of no more use if it has a hole below. */
        const bool spent = (slot + unknown.next_row) % 2 && next_steps[(slot - 1) / 2].above == 0;
        if (!spent && lanes_any(unknown.slots[slot])) {
            march->entry_values[end] = lanes_multiply(unknown.slots[slot], scale, moduli);
            march->entry_slots[end++] = (uint16_t)slot;
            pivot->first = MIN(pivot->first, slot);
            pivot->last = slot;
        }
        unknown.slots[slot] = lanes_of(0);
    }
    pivot->end = march->entry_count = end;
    march->pivots_missing--;
    march->closed_by[unknown.constraint] = unknown.number;
    march->spare[march->spare_count++] = unknown.slots;
}

static inline void take_steps(const struct march *march, struct unknown *unknown)
{
    const uint32_t row = unknown->next_row++;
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

static inline uint32_t span(const struct unknown *unknown)
{
    return unknown->last - unknown->first;
}

/* Walls and zeros may have kept it from spreading. */
static inline void trim(struct unknown *unknown)
{
    while (unknown->first < unknown->last && !lanes_any(unknown->slots[unknown->first]))
        unknown->first++;
    while (unknown->first < unknown->last && !lanes_any(unknown->slots[unknown->last]))
        unknown->last--;
}

/* Takes the unknown on until it is closed or leaves the band. If it would be closed with a span
 * past `widest`, it goes back to wait instead. */
static void advance(struct march *march, struct unknown unknown, uint32_t widest)
{
    const struct march_plan *const plan = march->plan;
    struct pivot *pivot = march->pivots + (unknown.constraint - march->first_constraint);
    for (;; take_steps(march, &unknown)) {
        const uint32_t row_end = plan->rows[unknown.next_row].first_constraint;
        for (; unknown.constraint < row_end; unknown.constraint++, pivot++) {
            const uint32_t slot = plan->constraint_slots[unknown.constraint];
            if (slot < unknown.first || slot > unknown.last || !lanes_any(unknown.slots[slot]))
                continue;
            if (pivot->found) {
                add_pivot(march, &unknown, slot, pivot);
                continue;
            }
            trim(&unknown);
            if (span(&unknown) > widest)
                march->waiting[march->waiting_count++] = unknown;
            else
                close_unknown(march, unknown, pivot);
            return;
        }
        if (unknown.next_row == march->end_row)
            break;
    }
    trim(&unknown);
    march->leaving[march->leaving_count++] = unknown;
}

/* The band's own unknowns, newest first, and then those that left the band before. */
static void enter_band(struct march *march)
{
    const struct march_row *const rows = march->plan->rows;
    const uint32_t top = march->end_row;
    march->end_row = rows[top].band_end;
    march->first_constraint = rows[top].first_constraint;
    march->pivots_missing = rows[march->end_row].first_constraint - march->first_constraint;
    march->entry_count = 0;
    memset(march->pivots, 0, march->pivots_missing * sizeof *march->pivots);

    march->waiting_count = 0;
    for (uint32_t row = march->end_row; row-- > top;)
        for (uint32_t number = rows[row + 1].first_unknown; number-- > rows[row].first_unknown;)
            march->waiting[march->waiting_count++] = open_unknown(march, number, row);
    for (size_t index = 0; index < march->leaving_count; index++)
        march->waiting[march->waiting_count++] = march->leaving[index];
    march->leaving_count = 0;
}

/* Returns false if the host has cancelled, or a constraint has no pivot. */
static bool march_band(struct march *march, const struct host *host)
{
    enter_band(march);
    for (uint32_t widest = FIRST_WIDEST; march->waiting_count > 0; widest *= 2) {
        /* The list is rebuilt in place. */
        const size_t count = march->waiting_count;
        march->waiting_count = 0;
        for (size_t index = 0; index < count; index++) {
            const struct unknown unknown = march->waiting[index];
            if (span(&unknown) > widest)
                march->waiting[march->waiting_count++] = unknown;
            else if (++march->advances % POLL_ADVANCES == 0 && host_cancelled(host))
                return false;
            else
                advance(march, unknown, widest);
        }
    }
    return march->pivots_missing == 0;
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
    march->spare_count = march->leaving_count = march->advances = march->end_row = 0;
    while (march->end_row < plan->row_count)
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
