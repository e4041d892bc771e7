#include "tests/bench/trial.h"

#include "core/check/check.h"
#include "tests/bench/measure.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const size_t ARENA_SIZE = (size_t)16 << 30;

struct bench bench_open(void)
{
    struct bench bench = {.first_seed = bench_begin()};
    require(arena_open(&bench.boards, ARENA_SIZE, NULL) &&
                arena_open(&bench.work, ARENA_SIZE, NULL),
            "arena_open");
    return bench;
}

/* A kept board is its two sides and its bitmap. One that was cut short is drawn again. */
static bool load_board(const char *path, struct arena *arena, struct board *board)
{
    FILE *const file = fopen(path, "rbe");
    if (!file)
        return false;
    uint32_t sides[2];
    bool whole = fread(sides, sizeof sides, 1, file) == 1;
    if (whole) {
        const struct sketch sketch = sketch_blocked(arena, sides[0], sides[1]);
        *board = sketch.board;
        whole = fread(sketch.cells, board->stride * sizeof(uint64_t), sides[0], file) == sides[0];
    }
    return fclose(file) == 0 && whole;
}

static void keep_board(const char *path, const struct board *board)
{
    const uint32_t sides[2] = {board->rows, board->columns};
    FILE *const file = fopen(path, "wbe");
    require(file && fwrite(sides, sizeof sides, 1, file) == 1 &&
                fwrite(board->free, board->stride * sizeof(uint64_t), sides[0], file) == sides[0] &&
                fclose(file) == 0,
            path);
}

struct board bench_board(struct bench *bench, const char *family, uint32_t side, uint64_t nth)
{
    const char *const folder = getenv("BOARDS");
    require(folder, "BOARDS must name a folder");
    require(family_named(family), family);
    const uint64_t seed = bench->first_seed + nth;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s-%u-%llu", folder, family, side,
                   (unsigned long long)seed);
    arena_reset(&bench->boards);
    struct board board;
    if (!load_board(path, &bench->boards, &board)) {
        board = family_board(family_named(family), &bench->boards, side, seed);
        keep_board(path, &board);
    }
    return board;
}

const struct board *bench_small_boards(struct bench *bench, size_t count)
{
    arena_reset(&bench->boards);
    struct board *const boards = must_alloc(&bench->boards, count, sizeof *boards);
    struct random random = {bench->first_seed};
    for (size_t index = 0; index < count; index++)
        boards[index] = small_board(&bench->boards, &random);
    return boards;
}

struct trial run_trial(struct bench *bench, const struct board *board, enum isa isa,
                       const struct host *host)
{
    const struct solve_options options = {.goal = GOAL_MAXIMUM, .isa = isa};
    struct proof proof;
    arena_reset(&bench->work);
    struct trial trial = {.thread_ms = -thread_ms()};
    trial.ms = -now_ms();
    const enum status status = solve_board(board, &options, host, &bench->work, &proof);
    trial.ms += now_ms();
    trial.thread_ms += thread_ms();
    require(status == STATUS_OK, "solve_board");

    struct tally tally;
    struct fault fault;
    require(check_proof(board, &proof, NULL, &tally, &fault) == STATUS_OK, fault.reason);
    trial.dominoes = tally.dominoes;
    return trial;
}
