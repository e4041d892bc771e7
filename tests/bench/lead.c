/* The lead over the packaged peers that a user sees: $DOMINOD in a new process, on one thread.
 * It works in the current folder. Arguments name the sides to run. */
#include "tests/bench/launch.h"
#include "tests/bench/measure.h"
#include "tests/bench/peers.h"
#include "tests/bench/trial.h"

#include <stdio.h>

enum {
    RUNS = 7
};

/* The medians of the two times that a lead is given for. */
static struct cost time_command(const struct board *board)
{
    write_board_file(0, FILE_RAW_PBM, board, 1);
    double solves[RUNS];
    double walls[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        const struct cost cost =
            run_into("out", "$DOMINOD solve --workers 1 --goal maximum --timings" PBM_FLAGS, 1);
        solves[run] = cost.solve_ms;
        walls[run] = cost.wall_ms;
    }
    return (struct cost){.solve_ms = median(solves, RUNS), .wall_ms = median(walls, RUNS)};
}

static void race_families(struct bench *bench, uint32_t side)
{
    printf("\nL = %-10u%19s%10s%9s%12s%9s\n", side, "peer ms", "solve ms", "lead", "process ms",
           "lead");
    struct ratios solving = {0};
    struct ratios whole = {0};
    for (const struct family *family = large_families; family->name; family++) {
        if (!family_wanted(family->name))
            continue;
        const struct board board = bench_board(bench, family->name, side, 0);
        const struct cost cost = time_command(&board);
        const struct peer_result peer = race_peers(&board, 1, &bench->boards);
        require_agreement(peer, run_trial(bench, &board, isa_best(), NULL).dominoes);
        arena_release(&bench->work); /* or the next fork would take longer */
        printf("  %-12s%9s%10.1f%10.2f%9.1f%12.2f%9.1f\n", family->name, peer.name, peer.ms,
               cost.solve_ms, peer.ms / cost.solve_ms, cost.wall_ms, peer.ms / cost.wall_ms);
        ratios_add(&solving, peer.ms / cost.solve_ms);
        ratios_add(&whole, peer.ms / cost.wall_ms);
    }
    printf("  solve: geometric mean %.1f, target 45: %s; least %.1f, target 3: %s\n",
           ratios_mean(&solving), judged(ratios_mean(&solving) >= 45), solving.least,
           judged(solving.least >= 3));
    printf("  whole process, with reading, checking and writing: geometric mean %.1f, least %.1f\n",
           ratios_mean(&whole), whole.least);
}

int main(int argc, char **argv)
{
    struct bench bench = bench_open();
    if (part_wanted(argc, argv, "1024"))
        race_families(&bench, 1024);
    if (part_wanted(argc, argv, "2048"))
        race_families(&bench, 2048);
    return 0;
}
