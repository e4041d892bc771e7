/* What the benchmarks of the solver share: boards that are drawn once, and a checked solve. */
#ifndef TESTS_BENCH_TRIAL_H
#define TESTS_BENCH_TRIAL_H

#include "core/solve/solve.h"
#include "tests/support/families.h"

struct bench {
    struct arena boards;
    struct arena work;
    uint64_t first_seed;
};

/* Calls bench_begin(). */
struct bench bench_open(void);

/* The nth board of a family, which takes the place of all else in `bench->boards`. Drawing can take
 * far longer than solving, so boards are kept in the folder $BOARDS for all benchmarks. */
struct board bench_board(struct bench *bench, const char *family, uint32_t side, uint64_t nth);

enum {
    SMALL_BOARDS = 100000
};

/* Likewise, that many boards of the family "small". */
const struct board *bench_small_boards(struct bench *bench);

struct trial {
    double ms;
    double thread_ms; /* processor time of the calling thread */
    uint64_t dominoes;
};

/* Solves a board with goal = maximum on an empty arena, so it pays for its pages as a new process
 * does. The proof is checked after the clocks have stopped. */
struct trial run_trial(struct bench *bench, const struct board *board, enum isa isa,
                       const struct host *host);

#endif
