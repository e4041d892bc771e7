/* A maximum matching within a window, one augmenting path at a time.
 *
 * A round searches from each root of one colour until it has none: a hit covers a root, and a
 * search that closes kills its roots. When a round ends so, the matching is maximum (Berge). But
 * flipped paths use up roots and fill routes, so distances go stale and searches stray. A round
 * therefore has a credit of visits, and when that is spent a flood finds the true distances. */
#include "core/solve/kernel/search.h"
#include "core/solve/kernel/window.h"

/* In visits to blocks. They were tuned on the benchmark, which is flat around them. */
enum {
    CREDIT_PER_FLOOD_VISIT = 4, /* a round's credit at its start */
    CREDIT_PER_SEARCH = 8,      /* and what it earns, for searches that do not stray */
    CREDIT_PER_DISTANCE = 4,
    BLOCKS_PER_ESTIMATE_VISIT = 4, /* estimate again after one visit for so many blocks */
};

/* A prime above any number of blocks, so that its multiples run through them all. */
#define SCATTER UINT64_C(2654435761)

struct round {
    const struct window *window;
    enum colour near;
    struct search search;
    uint64_t credit;    /* the visit at which it gives up */
    uint64_t estimated; /* the visit at which distances were last estimated */
    uint64_t paths;     /* flipped and not yet counted in the mosaic */
};

/* All that a closed search has reached lies on no augmenting path, now or later. */
static void bury(const struct search *search)
{
    for (uint32_t entry = 0; entry < search->touched_count; entry++) {
        const uint32_t index = search->touched[entry];
        const struct block *const block = &search->mosaic->blocks[index];
        const enum colour near = search->origin.colour;
        struct cells reached[2];
        search_reached(search, index, &reached[near], &reached[opposite(near)]);
        set_alive(search->mosaic, index, without(block->of[BLACK].alive, reached[BLACK]),
                  without(block->of[WHITE].alive, reached[WHITE]));
    }
}

/* A block that was visited early on the way to a late hit is far from any root, as in Adaptive A*.
 * The way was not the shortest, so only three quarters of it count. */
static void learn_distances(const struct search *search)
{
    struct note *const notes = search->mosaic->notes;
    const uint32_t length = notes[search->hit].depth;
    for (uint32_t entry = 0; entry < search->touched_count; entry++) {
        struct note *const note = &notes[search->touched[entry]];
        const uint32_t rest = (uint32_t)((uint64_t)(length - MIN(note->depth, length)) * 3 / 4);
        struct guide *const guide = &search->mosaic->guides[search->touched[entry]];
        if (!note->queued && guide->distance < rest)
            guide->distance = rest;
    }
}

static void count_paths(struct round *round)
{
    const struct mosaic *const mosaic = round->window->mosaic;
    const uint64_t covered = 2 * round->paths;
    host_report(mosaic->host, STAGE_MATCH, atomic_fetch_sub(mosaic->uncovered, covered) - covered);
    round->paths = 0;
}

static enum outcome search_from(struct round *round, uint32_t index)
{
    const struct mosaic *const mosaic = round->window->mosaic;
    struct search *const search = &round->search;
    if ((search->visits - round->estimated) * BLOCKS_PER_ESTIMATE_VISIT >
        window_size(round->window)) {
        KERNEL(estimate_distances)(round->window, opposite(round->near));
        round->estimated = search->visits;
        count_paths(round);
    }

    /* The first search is never cut short, so every round gets somewhere. */
    round->credit +=
        CREDIT_PER_SEARCH + CREDIT_PER_DISTANCE * (uint64_t)mosaic->guides[index].distance;
    const uint64_t effort = search->visits == 0              ? EFFORT_UNLIMITED
                            : search->visits < round->credit ? round->credit - search->visits
                                                             : 0;
    search->origin =
        (struct origin){roots(&mosaic->blocks[index], round->near), index, round->near};
    const enum outcome outcome = KERNEL(search)(search, effort);
    if (outcome == OUTCOME_HIT) {
        if (!KERNEL(flip)(search))
            return OUTCOME_GAVE_UP;
        learn_distances(search);
        round->paths++;
    } else if (outcome == OUTCOME_CLOSED) {
        bury(search);
    }
    search_clear(search);
    return outcome;
}

/* Returns whether it left no root of `near`. Blocks take turns in a scattered order: row by row,
 * each root would take the partner of the next, and the last ones would have far to go. */
static bool play_round(const struct window *window, enum colour near, uint64_t flood_visits)
{
    struct round round = {
        .window = window,
        .near = near,
        .search = search_in(window),
        .credit = CREDIT_PER_FLOOD_VISIT * flood_visits,
    };
    const uint32_t size = window_size(window);
    bool finished = true;
    for (uint32_t turn = 0; turn < size && finished; turn++) {
        const uint32_t place = (uint32_t)(turn * SCATTER % size);
        const uint32_t index =
            window_row(window, place / window->columns) + place % window->columns;
        while (finished && has_roots(window->mosaic, index, near))
            finished = search_from(&round, index) != OUTCOME_GAVE_UP;
    }
    count_paths(&round);
    return finished;
}

void KERNEL(match)(const struct window *window)
{
    const struct census census = KERNEL(open_window)(window);
    enum colour near = census.uncovered[BLACK] <= census.uncovered[WHITE] ? BLACK : WHITE;
    if (census.uncovered[near] == 0 || host_cancelled(window->mosaic->host))
        return;

    /* Estimates are enough for most boards, so the first round goes without a flood. After it the
     * colours take turns, so that floods bury what either of them cannot reach. */
    KERNEL(estimate_distances)(window, opposite(near));
    uint64_t flood_visits = window_size(window);
    while (!play_round(window, near, flood_visits) && !host_cancelled(window->mosaic->host)) {
        flood_visits = KERNEL(flood)(window, near);
        if (host_cancelled(window->mosaic->host))
            return;
        near = opposite(near);
    }
}
