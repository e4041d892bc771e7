/* The limits and the memory rule, through `solve`. */
#include <string.h>

#include "tests/support/process.h"

enum {
    MEBIBYTE = 1 << 20
};

static void assert_refused(struct ended ended, const char *reason)
{
    assert_contains(ended.err, reason);
    assert_int_equal(ended.status, 1);
}

static void absurd_sizes_are_refused_without_memory(void **state)
{
    (void)state;
    write_file("sides", "2000000000 2000000000 0\n");
    write_file("holes", "4 4 1000000000000000000\n1 1\n");
    write_file("cells", "40 40 0\n");
    const struct ended ended =
        dominod("solve", "--memory=1M", "--max-cells=1599", "sides", "holes", "cells");
    assert_refused(ended, "sides:1: ");
    assert_contains(ended.err, "\nholes:");
    assert_contains(ended.err, "max_cells");
    assert_null(strstr(ended.err, "memory"));
    assert_int_equal(dominod("solve", "--memory=1M", "--max-cells=1600", "cells").status, 0);
}

static void max_file_holds_to_the_byte_and_for_endless_input(void **state)
{
    (void)state;
    write_file("board", "2 2 0\n");
    assert_int_equal(shell("cat board | $DOMINOD solve --max-file=6 board -").status, 0);
    assert_int_equal(occurrences(shell("cat board | $DOMINOD solve --max-file=5 board -").err,
                                 "larger than max_file = 5 allows"),
                     2);
    assert_refused(shell("yes | $DOMINOD solve --max-file=3M"), "max_file = 3M");
    assert_refused(shell("truncate -s 3G huge && $DOMINOD solve --memory=1M huge"),
                   "max_file = 2G");
}

static void max_output_holds_to_the_byte_and_stops_endless_output(void **state)
{
    (void)state;
    write_file("boards", repeated("2 2 0\n", 2000));
    assert_int_equal(dominod("solve", "--output=judge", "--max-output=8000", "boards").status, 0);
    assert_refused(dominod("solve", "--output=judge", "--max-output=7999", "boards"), "max_output");

    write_file("endless", repeated("1000 1000 0\n", 100000));
    const struct ended ended = dominod("solve", "--max-output=3M", "--workers=3", "endless");
    assert_refused(ended, "endless: the output is larger than max_output = 3M allows\n");
    assert_in_range(strlen(ended.out), 2 * MEBIBYTE, 3 * MEBIBYTE);
}

static void time_limit_interrupts_one_file_and_the_next_is_answered(void **state)
{
    (void)state;
    write_file("long", repeated("4000 4000 0\n", 100000));
    write_file("short", "2 2 0\n");
    const struct ended ended =
        dominod("solve", "--time-limit=500ms", "--output=judge", "--workers=1", "long", "short");
    assert_refused(ended, "long: the file takes longer than time_limit = 500ms allows\n");
    assert_string_equal(ended.out, "ERROR\nYES\n");

    assert_refused(shell("truncate -s 2G huge && $DOMINOD solve --time-limit=1ms --memory=3G huge"),
                   "time_limit");
}

static void waiting_for_a_pipe_is_not_counted(void **state)
{
    (void)state;
    const struct ended ended = shell("{ sleep 0.6; echo 600 600 0; } | $DOMINOD solve "
                                     "--time-limit=500ms | { sleep 1.2; wc -l; }");
    assert_string_equal(ended.err, "");
    assert_string_equal(ended.out, "607\n");
}

/* One of these boards fits in the memory that the tests below allow, and two do not. */
#define LARGE_BOARD "2500 2500 0\n"
#define ROOM_FOR_ONE "--memory=10M"

static void boards_that_fit_only_alone_are_all_answered_in_order(void **state)
{
    (void)state;
    const char *const small = repeated("8 8 0\n", 2000);
    write_file("one", LARGE_BOARD);
    write_file("mixed", text("%s" LARGE_BOARD LARGE_BOARD LARGE_BOARD "%s", small, small));
    static const char *const commands[] = {"$DOMINOD solve one mixed one one mixed one",
                                           "$DOMINOD solve mixed", "cat mixed | $DOMINOD solve"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const struct ended ended = shell("%s --workers=6 " ROOM_FOR_ONE, commands[i]);
        assert_string_equal(ended.err, "");
        assert_true(strcmp(ended.out, shell("%s --workers=1", commands[i]).out) == 0);
    }
}

static void only_a_file_that_cannot_fit_alone_is_refused(void **state)
{
    (void)state;
    write_file("one", LARGE_BOARD);
    write_file("huge", "8000 8000 0\n");
    const struct ended ended =
        dominod("solve", ROOM_FOR_ONE, "--workers=3", "--output=judge", "one", "huge", "one");
    assert_string_equal(ended.err, "huge: the file needs more room than memory = 10M allows\n");
    assert_string_equal(ended.out, "YES\nERROR\nYES\n");
}

static void a_hopeless_file_is_refused_without_waiting_for_the_others(void **state)
{
    (void)state;
    write_file("long", repeated("1000 1000 0\n", 500000));
    write_file("delay", repeated("1000 1000 0\n", 20));
    write_file("huge", "30000 30000 0\n");
    const struct process solve = process_start(
        (struct launch){.arguments = WORDS("solve", "--memory=32M", "--workers=2", "--output=judge",
                                           "--outbox=out", "long", "delay", "huge")});
    wait_until(exists("out/huge.verdict"));
    assert_false(exists("out/long.verdict"));
    assert_true(process_running(solve));
}

struct memory_use {
    size_t peak;
    size_t afterwards;
};

/* A FIFO as the last file keeps the process there to be measured. */
static struct memory_use memory_use(const char *arguments, size_t answers)
{
    assert_int_equal(shell("rm -f last out && mkfifo last && : > out").status, 0);
    const char *const command = text("exec $DOMINOD solve --output=judge %s last > out", arguments);
    const struct process solve =
        process_start((struct launch){.program = "sh", .arguments = WORDS("-c", command)});
    wait_until(occurrences(read_file("out", NULL), "YES\n") == answers);
    const struct memory_use use = {process_memory(solve, "VmHWM"), process_memory(solve, "VmRSS")};
    write_file("last", "2 2 0\n");
    assert_int_equal(process_wait(solve).status, 0);
    return use;
}

static void resident_memory_keeps_to_the_budget_and_comes_back(void **state)
{
    (void)state;
    if (sanitized())
        skip();
    write_file("small", "2 2 0\n");
    write_file("b", "4096 4096 0\n");
    const size_t idle = memory_use("small", 1).peak;
    const struct memory_use crowd = memory_use("--workers=4 --memory=40M b b b b b b b b", 8);
    assert_in_range(crowd.peak, idle + 2 * MEBIBYTE, idle + 41 * MEBIBYTE);
    assert_in_range(crowd.afterwards, 1, idle + 2 * MEBIBYTE);
    assert_in_range(memory_use("b", 1).peak - idle, 1, 4096 * 4096 / 4 * 5);
}

static void a_limit_on_addresses_is_respected(void **state)
{
    (void)state;
    if (sanitized())
        skip();
    write_file("one", LARGE_BOARD);
    assert_string_equal(
        shell("ulimit -v 1000000 && $DOMINOD solve --output=judge --workers=4 one").out, "YES\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(absurd_sizes_are_refused_without_memory),
        scratch_test(max_file_holds_to_the_byte_and_for_endless_input),
        scratch_test(max_output_holds_to_the_byte_and_stops_endless_output),
        scratch_test(time_limit_interrupts_one_file_and_the_next_is_answered),
        scratch_test(waiting_for_a_pipe_is_not_counted),
        scratch_test(boards_that_fit_only_alone_are_all_answered_in_order),
        scratch_test(only_a_file_that_cannot_fit_alone_is_refused),
        scratch_test(a_hopeless_file_is_refused_without_waiting_for_the_others),
        scratch_test(resident_memory_keeps_to_the_budget_and_comes_back),
        scratch_test(a_limit_on_addresses_is_respected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
