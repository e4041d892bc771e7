/* The solver alone, on one thread: against the peers, by instruction set, and as boards grow.
 * Arguments name the parts to run. Every proof is checked, and every count compared. */
#include "core/check/check.h"
#include "core/solve/solve.h"
#include "tests/bench/measure.h"
#include "tests/bench/peers.h"
#include "tests/support/families.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SEEDS = 3,
    RUNS = 5,
    SMALL_BOARDS = 100000,
};

static const size_t ARENA_SIZE = (size_t)16 << 30;

struct bench {
    struct arena boards;
    struct arena work;
    uint64_t first_seed;
};

struct timing {
    double ms;
    uint64_t dominoes;
};

/* The median of some runs. Each starts on a reset arena, and so pays for its pages as a job does.
 */
static struct timing time_solver(struct bench *bench, const struct board *boards, size_t count,
                                 enum isa isa)
{
    const struct solve_options options = {.goal = GOAL_MAXIMUM, .isa = isa};
    struct timing timing = {0};
    double times[RUNS] = {0};
    for (size_t run = 0; run < RUNS; run++) {
        arena_reset(&bench->work);
        timing.dominoes = 0;
        for (const struct board *board = boards; board < boards + count; board++) {
            struct proof proof;
            struct tally tally;
            struct fault fault;
            times[run] -= now_ms();
            const enum status status = solve_board(board, &options, NULL, &bench->work, &proof);
            times[run] += now_ms();
            require(status == STATUS_OK, "solve_board");
            require(check_proof(board, &proof, NULL, &tally, &fault) == STATUS_OK, fault.reason);
            timing.dominoes += tally.dominoes;
            arena_rewind(&bench->work, 0);
        }
    }
    timing.ms = median(times, RUNS);
    return timing;
}

/* One line of a table: the solver and the faster peer on the same boards. */
struct race {
    double ms[ISA_COUNT];
    struct peer_result peer;
    double lead;
};

static struct race run_race(struct bench *bench, const struct board *boards, size_t count)
{
    struct race race = {.peer = race_peers(boards, count, &bench->boards)};
    for (enum isa isa = 0; isa <= isa_best(); isa++) {
        const struct timing timing = time_solver(bench, boards, count, isa);
        require(!race.peer.name || timing.dominoes == race.peer.dominoes, "the peer disagrees");
        race.ms[isa] = timing.ms;
    }
    race.lead = race.peer.ms / race.ms[isa_best()];
    return race;
}

static void print_heading(const char *title)
{
    printf("\n%-22s", title);
    for (enum isa isa = 0; isa <= isa_best(); isa++)
        printf("%8s ms", isa_name(isa));
    printf("%19s%9s%9s\n", "peer ms", "lead", "least");
}

static void print_race(const char *name, const struct race *race, double least_lead)
{
    printf("  %-20s", name);
    for (enum isa isa = 0; isa <= isa_best(); isa++)
        printf("%11.2f", race->ms[isa]);
    printf("%9s%10.1f%9.1f%9.1f\n", race->peer.name ? race->peer.name : "over", race->peer.ms,
           race->lead, least_lead);
}

static int by_lead(const void *left, const void *right)
{
    const double a = ((const struct race *)left)->lead;
    const double b = ((const struct race *)right)->lead;
    return (a > b) - (a < b);
}

struct summary {
    double mean_lead; /* geometric */
    double least_lead;
    double most_behind_avx512; /* of AVX2 */
};

/* A family's line is that of the seed with the median lead. */
static struct summary race_families(struct bench *bench, const struct family *families,
                                    uint32_t side)
{
    struct summary summary = {.least_lead = INFINITY};
    double log_sum = 0;
    size_t count = 0;
    for (; families[count].name; count++) {
        struct race races[SEEDS];
        for (size_t seed = 0; seed < SEEDS; seed++) {
            arena_reset(&bench->boards);
            const struct board board =
                family_board(&families[count], &bench->boards, side, bench->first_seed + seed);
            races[seed] = run_race(bench, &board, 1);
        }
        qsort(races, SEEDS, sizeof *races, by_lead);
        const struct race *const race = &races[SEEDS / 2];
        print_race(families[count].name, race, races[0].lead);
        log_sum += log(race->lead);
        summary.least_lead = fmin(summary.least_lead, race->lead);
        if (isa_best() == ISA_AVX512)
            summary.most_behind_avx512 =
                fmax(summary.most_behind_avx512, race->ms[ISA_AVX2] / race->ms[ISA_AVX512]);
    }
    summary.mean_lead = exp(log_sum / (double)count);
    return summary;
}

static void race_large(struct bench *bench, uint32_t side, const char *title)
{
    print_heading(title);
    const struct summary summary = race_families(bench, large_families, side);
    printf("  geometric mean %.1f, target 45: %s\n", summary.mean_lead,
           judged(summary.mean_lead >= 45));
    printf("  least lead %.1f, target 3: %s\n", summary.least_lead,
           judged(summary.least_lead >= 3));
    if (isa_best() == ISA_AVX512)
        printf("  AVX2 takes at most %.2f times as long as AVX-512, target 1.5: %s\n",
               summary.most_behind_avx512, judged(summary.most_behind_avx512 <= 1.5));
    else
        printf("  AVX2 against AVX-512: not measured, as this CPU lacks AVX-512\n");
}

static void race_hostile(struct bench *bench)
{
    print_heading("Hostile, L = 1024");
    const struct summary summary = race_families(bench, hostile_families, 1024);
    printf("  least lead %.1f, target 1: %s\n", summary.least_lead,
           judged(summary.least_lead >= 1));
}

static void race_small(struct bench *bench)
{
    arena_reset(&bench->boards);
    struct board *const boards = must_alloc(&bench->boards, SMALL_BOARDS, sizeof *boards);
    struct random random = {bench->first_seed};
    for (size_t index = 0; index < SMALL_BOARDS; index++)
        boards[index] = small_board(&bench->boards, &random);
    print_heading("100,000 boards");
    const struct race race = run_race(bench, boards, SMALL_BOARDS);
    print_race("small", &race, race.lead);
    printf("  target 4: %s\n", judged(race.lead >= 4));
}

int main(int argc, char **argv)
{
    struct bench bench = {.first_seed = bench_begin()};
    require(arena_open(&bench.boards, ARENA_SIZE, NULL) &&
                arena_open(&bench.work, ARENA_SIZE, NULL),
            "arena_open");
    if (part_wanted(argc, argv, "1024"))
        race_large(&bench, 1024, "L = 1024");
    if (part_wanted(argc, argv, "2048"))
        race_large(&bench, 2048, "L = 2048");
    if (part_wanted(argc, argv, "small"))
        race_small(&bench);
    if (part_wanted(argc, argv, "hostile"))
        race_hostile(&bench);
    return 0;
}
