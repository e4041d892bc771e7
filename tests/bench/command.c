/* `dominod solve` as users run it: its time beside the solver's, its threads and its memory.
 * It works in the current folder on the program $DOMINOD. Arguments name the parts to run. */
#include "tests/bench/measure.h"
#include "tests/support/board_files.h"
#include "tests/support/families.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RUNS = 9,
    SMALL_BOARDS = 100000,
    MANY_FILES = 10000,
    BOARDS_PER_FILE = 10,
    NAME_SIZE = 24,
};

static const size_t ARENA_SIZE = (size_t)16 << 30;

static struct rusage wait_for(pid_t child, const char *what)
{
    int status;
    struct rusage usage = {0};
    require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0, what);
    return usage;
}

/* What to write: a board of a family, or without one `files` files of `count` small boards each. */
struct input {
    const struct family *family;
    uint32_t side;
    size_t count;
    size_t files;
    enum file_style style;
};

static void file_name(char name[NAME_SIZE], size_t number)
{
    (void)snprintf(name, NAME_SIZE, "%zu", number);
}

static void write_boards(struct input input, uint64_t seed)
{
    struct arena arena;
    require(arena_open(&arena, ARENA_SIZE, NULL), "arena_open");
    struct random random = {seed};
    struct board *const boards = must_alloc(&arena, input.count, sizeof *boards);
    for (size_t number = 0; number < input.files; number++) {
        for (size_t index = 0; index < input.count; index++)
            boards[index] = input.family ? family_board(input.family, &arena, input.side, seed)
                                         : small_board(&arena, &random);
        const struct board_file bytes = board_file_write(input.style, boards, input.count);
        char name[NAME_SIZE];
        file_name(name, number);
        FILE *const file = fopen(name, "wbe");
        require(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0,
                "writing a board file");
        free(bytes.data);
    }
}

/* In a child, because a program inherits the peak memory of the process that starts it. */
static void prepare(struct input input, uint64_t seed)
{
    const pid_t child = fork();
    if (child == 0) {
        write_boards(input, seed);
        _exit(0);
    }
    (void)wait_for(child, "making boards");
}

static struct input one_board(const char *family, uint32_t side, enum file_style style)
{
    return (struct input){family_named(family), side, 1, 1, style};
}

struct cost {
    double wall_ms;
    double peak_bytes;
    double read_ms; /* this and the rest are from --timings */
    double solve_ms;
    double other_ms; /* reading, checking and writing */
};

static double timing(const char *errors, const char *key)
{
    const char *const found = strstr(errors, key);
    return found ? strtod(found + strlen(key), NULL) : 0;
}

/* Runs a command, given as words between spaces, on the first `files` files. */
static struct cost run_into(const char *output, const char *command, size_t files)
{
    static char names[MANY_FILES][NAME_SIZE];
    static char *words[MANY_FILES + 16];
    char *const line = strdup(command);
    size_t count = 0;
    for (char *rest = line; rest;)
        words[count++] = strsep(&rest, " ");
    for (size_t number = 0; number < files; number++) {
        file_name(names[number], number);
        words[count++] = names[number];
    }
    words[count] = NULL;
    const char *const program = strcmp(words[0], "dominod") == 0 ? getenv("DOMINOD") : words[0];
    require(program, "DOMINOD must name the program");

    const int out = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const int err = open("err", O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const double start = now_ms();
    const pid_t child = fork();
    if (child == 0) {
        if (dup2(out, STDOUT_FILENO) >= 0 && dup2(err, STDERR_FILENO) >= 0)
            execvp(program, words);
        _exit(127);
    }
    const struct rusage usage = wait_for(child, command);
    struct cost cost = {.wall_ms = now_ms() - start, .peak_bytes = (double)usage.ru_maxrss * 1024};
    char errors[512] = {0};
    require(pread(err, errors, sizeof errors - 1, 0) >= 0 && close(out) == 0 && close(err) == 0,
            "pread");
    cost.read_ms = timing(errors, "read_ms=");
    cost.solve_ms = timing(errors, "solve_ms=");
    cost.other_ms = cost.read_ms + timing(errors, "check_ms=") + timing(errors, "write_ms=");
    free(line);
    return cost;
}

static struct cost run_once(const char *command, size_t files)
{
    return run_into("out", command, files);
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

static void compare_with_wc(const char *name, struct input input, double cells, uint64_t seed)
{
    printf("  %-12s%6.0u", name, input.side);
    static const enum file_style styles[] = {FILE_POJ, FILE_GRID, FILE_RAW_PBM};
    for (size_t style = 0; style < sizeof styles / sizeof *styles; style++) {
        input.style = styles[style];
        prepare(input, seed);
        const char *const command =
            input.style == FILE_RAW_PBM
                ? "dominod solve --workers 1 --goal maximum --timings --free light --cell-pixels 1"
                : "dominod solve --workers 1 --goal maximum --timings";
        double ours[RUNS];
        double words[RUNS];
        for (size_t run = 0; run < RUNS; run++) {
            ours[run] = run_once(command, 1).other_ms;
            words[run] = run_once("wc -w", 1).wall_ms;
        }
        const double taken = median(ours, RUNS);
        const double allowed = 3 * median(words, RUNS) + cells / 1e6;
        printf("%9.2f /%8.2f %-6s", taken, allowed, judged(taken <= allowed));
    }
    printf("\n");
}

static void measure_overhead(uint64_t seed)
{
    printf("\nReading, checking and writing / 3 x wc -w + 1 ns per cell, in ms\n");
    printf("%20s%19s%26s%26s\n", "L", "poj", "grid", "PBM");
    for (uint32_t side = 1024; side <= 4096; side *= 4)
        for (const struct family *family = large_families; family->name; family++)
            compare_with_wc(family->name, one_board(family->name, side, FILE_POJ),
                            (double)side * side, seed);
    /* Their sides are 20 on average. */
    compare_with_wc("small", (struct input){.count = SMALL_BOARDS, .files = 1},
                    SMALL_BOARDS * 400.0, seed);
}

static void measure_decide(uint64_t seed)
{
    printf("\n%-30s%10s%10s\n", "goal = decide, L = 2048", "read ms", "solve ms");
    for (size_t row = 0; row < 4; row++) {
        const char *const family = row / 2 ? "dilute30" : "dilute15";
        const enum file_style style = row % 2 ? FILE_RAW_PBM : FILE_POJ;
        prepare(one_board(family, 2048, style), seed);
        double reads[RUNS];
        double solves[RUNS];
        for (size_t run = 0; run < RUNS; run++) {
            const struct cost cost =
                run_once(style == FILE_POJ ? "dominod solve --timings"
                                           : "dominod solve --timings --free light",
                         1);
            reads[run] = cost.read_ms;
            solves[run] = cost.solve_ms;
        }
        printf("  %-14s%-14s%10.2f%10.2f  %s\n", family, board_file_style_name(style),
               median(reads, RUNS), median(solves, RUNS),
               judged(median(solves, RUNS) <= median(reads, RUNS)));
    }
}

static void compare_workers(const char *name, struct input input, double target, uint64_t seed)
{
    prepare(input, seed);
    const char *const alone = "dominod solve --goal maximum --workers 1";
    double ones[RUNS];
    double twos[RUNS];
    double pairs[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        ones[run] = run_into("first", alone, input.files).wall_ms;
        twos[run] =
            run_into("second", "dominod solve --goal maximum --workers 2", input.files).wall_ms;
        (void)run_once("cmp first second", 0);
        pairs[run] = run_twice_at_once(alone, input.files);
    }
    const double one = median(ones, RUNS);
    const double two = median(twos, RUNS);
    printf("  %-32s%9.1f%9.1f%9.2f%9.2f%9.2f  target %.1f: %s\n", name, one, two, one / two,
           quantile(ones, RUNS, 0) / quantile(twos, RUNS, 0), 2 * one / median(pairs, RUNS), target,
           judged(one >= target * two));
}

static void measure_workers(uint64_t seed)
{
    printf("\n%-34s%9s%9s%9s%9s%9s\n", "Workers, whole process", "1, ms", "2, ms", "times",
           "at best", "machine");
    compare_workers(
        "10,000 files of 10 small boards",
        (struct input){.count = BOARDS_PER_FILE, .files = MANY_FILES, .style = FILE_POJ}, 1.8,
        seed);
    compare_workers("100,000 small boards, poj",
                    (struct input){.count = SMALL_BOARDS, .files = 1, .style = FILE_POJ}, 1.8,
                    seed);
    compare_workers("100,000 small boards, grid",
                    (struct input){.count = SMALL_BOARDS, .files = 1, .style = FILE_GRID}, 1.8,
                    seed);
    compare_workers("dilute5, L = 8192", one_board("dilute5", 8192, FILE_RAW_PBM), 1.6, seed);
    compare_workers("porous10, L = 8192", one_board("porous10", 8192, FILE_RAW_PBM), 1.6, seed);
}

static void measure_peak(const char *family, uint32_t side, uint64_t seed)
{
    prepare(one_board(family, side, FILE_RAW_PBM), seed);
    struct stat file;
    require(stat("0", &file) == 0, "stat");
    const struct cost cost =
        run_once("dominod solve --goal maximum --free light --cell-pixels 1", 1);
    const double per_cell = (cost.peak_bytes - (double)file.st_size) / side / side;
    printf("  %-12s%6u%10.0f%10.1f%12.3f  %s\n", family, side, cost.wall_ms, cost.peak_bytes / 1e6,
           per_cell, judged(per_cell <= 1.25));
}

static void measure_memory(uint64_t seed)
{
    printf("\n%-14s%6s%10s%10s%12s  target 1.25\n", "Peak memory", "L", "ms", "MB", "per cell");
    measure_peak("dilute5", 4096, seed);
    measure_peak("porous10", 4096, seed);
    measure_peak("dilute15", 8192, seed);
    measure_peak("dilute15", 32768, seed);
}

int main(int argc, char **argv)
{
    const uint64_t seed = bench_begin();
    require(setenv("LC_ALL", "C", 1) == 0, "setenv");
    if (part_wanted(argc, argv, "overhead"))
        measure_overhead(seed);
    if (part_wanted(argc, argv, "decide"))
        measure_decide(seed);
    if (part_wanted(argc, argv, "workers"))
        measure_workers(seed);
    if (part_wanted(argc, argv, "memory"))
        measure_memory(seed);
    return 0;
}
