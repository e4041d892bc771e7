/* `dominod solve` as users run it: its time beside the solver's, its threads and its memory.
 * It works in the current folder on the program $DOMINOD. Arguments name the parts to run. */
#include "tests/bench/launch.h"
#include "tests/bench/measure.h"
#include "tests/bench/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RUNS = 5,
    SIDE = 2048,
    BOARDS_PER_FILE = 10,
};

/* What to write: a board of a family, or without one the small boards, shared among `files`. */
struct input {
    const char *family;
    uint32_t side;
    size_t files;
    enum file_style style;
};

static void write_boards(struct bench *bench, struct input input)
{
    if (input.family) {
        const struct board board = bench_board(bench, input.family, input.side, 0);
        write_board_file(0, input.style, &board, 1);
        return;
    }
    const struct board *const boards = bench_small_boards(bench);
    const size_t count = SMALL_BOARDS / input.files;
    for (size_t number = 0; number < input.files; number++)
        write_board_file(number, input.style, boards + number * count, count);
}

/* In a child, because a program inherits the peak memory of the process that starts it. */
static void prepare(struct bench *bench, struct input input)
{
    const pid_t child = fork();
    if (child == 0) {
        write_boards(bench, input);
        _exit(0);
    }
    (void)wait_for(child, "making boards");
}

/* How much more two processes get done than one shows what the machine's second core is worth. */
static double run_twice_at_once(const char *command, size_t files)
{
    require(truncate("first", 0) == 0 && truncate("second", 0) == 0, "truncate");
    const double start = now_ms();
    const pid_t child = fork();
    (void)run_into(child == 0 ? "first" : "second", command, files);
    if (child == 0)
        _exit(0);
    (void)wait_for(child, command);
    return now_ms() - start;
}

static void compare_with_wc(struct bench *bench, struct input input, double cells)
{
    printf("  %-18s", input.family ? input.family : "small");
    static const enum file_style styles[] = {FILE_POJ, FILE_GRID, FILE_RAW_PBM};
    for (size_t style = 0; style < sizeof styles / sizeof *styles; style++) {
        input.style = styles[style];
        prepare(bench, input);
        const char *const command =
            input.style == FILE_RAW_PBM
                ? "$DOMINOD solve --workers 1 --goal maximum --timings" PBM_FLAGS
                : "$DOMINOD solve --workers 1 --goal maximum --timings";
        double ours[RUNS];
        double words[RUNS];
        for (size_t run = 0; run < RUNS; run++) {
            ours[run] = run_into("out", command, 1).other_ms;
            words[run] = run_into("out", "wc -w", 1).wall_ms;
        }
        const double taken = median(ours, RUNS);
        const double allowed = 3 * median(words, RUNS) + cells / 1e6;
        printf("%9.2f /%8.2f %-6s", taken, allowed, judged(taken <= allowed));
    }
    printf("\n");
}

static void measure_overhead(struct bench *bench)
{
    printf("\nReading, checking and writing / 3 x wc -w + 1 ns per cell, in ms\n");
    printf("%-20s%19s%26s%26s\n", "L = 2048", "poj", "grid", "PBM");
    for (const struct family *family = large_families; family->name; family++)
        compare_with_wc(bench, (struct input){.family = family->name, .side = SIDE},
                        (double)SIDE * SIDE);
    /* Their sides are 20 on average. */
    compare_with_wc(bench, (struct input){.files = 1}, SMALL_BOARDS * 400.0);
}

static void measure_decide(struct bench *bench)
{
    printf("\n%-30s%10s%10s\n", "goal = decide, L = 2048, PBM", "read ms", "solve ms");
    static const char *const families[] = {"dilute15", "dilute30", NULL};
    for (const char *const *family = families; *family; family++) {
        prepare(bench, (struct input){*family, SIDE, 1, FILE_RAW_PBM});
        double reads[RUNS];
        double solves[RUNS];
        for (size_t run = 0; run < RUNS; run++) {
            const struct cost cost = run_into("out", "$DOMINOD solve --timings" PBM_FLAGS, 1);
            reads[run] = cost.read_ms;
            solves[run] = cost.solve_ms;
        }
        printf("  %-28s%10.2f%10.2f  %s\n", *family, median(reads, RUNS), median(solves, RUNS),
               judged(median(solves, RUNS) <= median(reads, RUNS)));
    }
}

static void compare_workers(struct bench *bench, const char *name, struct input input,
                            double target)
{
    prepare(bench, input);
    const char *const alone = "$DOMINOD solve --goal maximum --workers 1";
    double ones[RUNS];
    double twos[RUNS];
    double pairs[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        ones[run] = run_into("first", alone, input.files).wall_ms;
        twos[run] =
            run_into("second", "$DOMINOD solve --goal maximum --workers 2", input.files).wall_ms;
        (void)run_into("out", "cmp first second", 0);
        pairs[run] = run_twice_at_once(alone, input.files);
    }
    const double one = median(ones, RUNS);
    const double two = median(twos, RUNS);
    printf("  %-32s%9.1f%9.1f%9.2f%9.2f%9.2f  target %.1f: %s\n", name, one, two, one / two,
           quantile(ones, RUNS, 0) / quantile(twos, RUNS, 0), 2 * one / median(pairs, RUNS), target,
           judged(one >= target * two));
}

static void measure_workers(struct bench *bench)
{
    printf("\n%-34s%9s%9s%9s%9s%9s\n", "Workers, whole process", "1, ms", "2, ms", "times",
           "at best", "machine");
    compare_workers(bench, "10,000 files of 10 small boards",
                    (struct input){.files = SMALL_BOARDS / BOARDS_PER_FILE, .style = FILE_POJ},
                    1.8);
    compare_workers(bench, "100,000 small boards, poj",
                    (struct input){.files = 1, .style = FILE_POJ}, 1.8);
    compare_workers(bench, "100,000 small boards, grid",
                    (struct input){.files = 1, .style = FILE_GRID}, 1.8);
    compare_workers(bench, "dilute5, L = 8192", (struct input){"dilute5", 8192, 1, FILE_RAW_PBM},
                    1.6);
}

static void measure_peak(struct bench *bench, const char *family, uint32_t side)
{
    prepare(bench, (struct input){family, side, 1, FILE_RAW_PBM});
    struct stat file;
    require(stat("0", &file) == 0, "stat");
    const struct cost cost = run_into("out", "$DOMINOD solve --goal maximum" PBM_FLAGS, 1);
    const double per_cell = (cost.peak_bytes - (double)file.st_size) / side / side;
    printf("  %-12s%6u%10.0f%10.1f%12.3f  %s\n", family, side, cost.wall_ms, cost.peak_bytes / 1e6,
           per_cell, judged(per_cell <= 1.25));
}

static void measure_memory(struct bench *bench)
{
    printf("\n%-14s%6s%10s%10s%12s  target 1.25\n", "Peak memory", "L", "ms", "MB", "per cell");
    measure_peak(bench, "dilute5", 4096);
    measure_peak(bench, "dilute15", 8192);
    measure_peak(bench, "dilute15", 32768);
}

int main(int argc, char **argv)
{
    struct bench bench = bench_open();
    require(setenv("LC_ALL", "C", 1) == 0, "setenv");
    if (part_wanted(argc, argv, "overhead"))
        measure_overhead(&bench);
    if (part_wanted(argc, argv, "decide"))
        measure_decide(&bench);
    if (part_wanted(argc, argv, "workers"))
        measure_workers(&bench);
    if (part_wanted(argc, argv, "memory"))
        measure_memory(&bench);
    return 0;
}
