/* Memory, time and output stay within their limits, and a stop interrupts any job. */
#include <string.h>
#include <unistd.h>

#include "tests/support/serving.h"

#define MEGABYTE 1e6

static const char *large_board(size_t side)
{
    return text("%zu %zu 2\n1 1\n%zu %zu\n", side, side, side, side - 1);
}

static size_t memory_once_idle(struct process daemon)
{
    await_empty_spool();
    wait_until(sanitized() || (double)process_memory(daemon, "VmRSS") < 12 * MEGABYTE);
    return process_memory(daemon, "VmRSS");
}

static void huge_boards_share_the_memory_and_give_it_back(void **state)
{
    (void)state;
    size_t side = scaled(sanitized() ? 2048 : 8192, 32768);
    size_t memory = side * side + (8 << 20); /* enough for one of them, but not for two */
    struct process daemon =
        serve("--workers", "4", "--memory", text("%zu", memory), "--output", "judge");
    for (size_t number = 0; number < 6; number++)
        drop_text(text("huge%zu", number), large_board(side));
    drop_boards(0, 20);
    for (size_t number = 0; number < 6; number++)
        assert_string_equal(verdict_of(text("huge%zu", number)), "YES\n");

    size_t idle = memory_once_idle(daemon);
    size_t peak = process_memory(daemon, "VmHWM");
    print_figure("6 boards of %zu squared, 4 workers, memory = %.0f MB: peak %.0f MB, then %.1f MB",
                 side, (double)memory / MEGABYTE, (double)peak / MEGABYTE, (double)idle / MEGABYTE);
    assert_true(sanitized() || (double)peak < (double)memory + 12 * MEGABYTE);
    serve_stop(daemon);
    assert_int_equal(count_entries("spool/done", "*"), 26);
}

/* A tiny board in a file of that many bytes, all of which its job holds in memory. */
static const char *padded_board(size_t size)
{
    return text("2 2 0\n%s\n", repeated(" ", size - 7));
}

/* Returns when the job of "first" holds its memory, and cannot end before disarm_faults(). */
static struct process serve_with_first_held(const char *memory, const char *content)
{
    arm_faults();
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--workers", "2", "--memory", memory, "--output", "judge"),
        .calls = "write */outbox/",
        .action = ACTION_HOLD,
        .nth = 1,
    });
    drop_text("first", content);
    wait_until(faults_fired() > 0);
    return daemon;
}

static void a_file_waits_for_memory_and_others_overtake_it(void **state)
{
    (void)state;
    struct process daemon = serve_with_first_held("32M", padded_board(24 << 20));
    drop_text("second", padded_board(24 << 20));
    wait_until(!exists("spool/inbox/second"));
    drop_text("tiny", "2 2 0\n");
    assert_string_equal(verdict_of("tiny"), "YES\n");
    assert_false(exists("spool/outbox/second.verdict"));

    disarm_faults();
    assert_string_equal(verdict_of("second"), "YES\n");
    assert_true(sanitized() || (double)process_memory(daemon, "VmHWM") < (32 + 12) * MEGABYTE);
    serve_stop(daemon);
}

static void a_hopeless_file_is_refused_while_a_long_job_runs(void **state)
{
    (void)state;
    struct process daemon = serve_with_first_held("32M", "2 2 0\n");
    for (size_t side = 8200; side <= 12200; side += 1000) { /* each runs out at another step */
        const char *name = text("side%zu", side);
        write_file(name, text("%zu %zu 0\n", side, side));
        if (dominod("solve", "--memory=32M", "--output=judge", name).status == 0)
            continue;
        drop_text(name, read_file(name, NULL));
        assert_contains(verdict_of(name), "memory = 32M");
    }
    assert_true(exists("spool/outbox/side12200.verdict"));
    disarm_faults();
    serve_stop(daemon);
}

static void it_serves_with_384_workers_and_750_gigabytes(void **state)
{
    (void)state;
    if (sanitized())
        skip();
    struct process daemon = serve("--workers", "384", "--memory", "750G");
    drop_boards(0, 20);
    await_empty_spool();
    serve_stop(daemon);
    assert_boards_answered(20);
}

static void only_a_board_that_does_not_fit_alone_fails(void **state)
{
    (void)state;
    struct process daemon = serve("--workers", "2", "--memory", "16M");
    drop_text("huge", large_board(32768));
    drop_boards(0, 20);
    assert_contains(verdict_of("huge"), "memory = 16M");
    await_empty_spool();
    serve_stop(daemon);
    assert_int_equal(unlink("spool/failed/huge"), 0);
    assert_boards_answered(20);
}

static void endless_output_stops_at_max_output(void **state)
{
    (void)state;
    struct process daemon = serve("--max-output", scaled(0, 1) ? "2G" : "2M");
    drop_text("endless", text("proof_cells = all\n%s", repeated("1024 1024 0\n", 50000)));
    assert_contains(verdict_of("endless"), "ERROR\nreason: the output is larger than max_output");
    print_figure("after max_output: %.1f MB", (double)memory_once_idle(daemon) / MEGABYTE);
    serve_stop(daemon);
    assert_int_equal(count_entries("spool/outbox", "*"), 1);
}

enum phase {
    READING,
    SOLVING,
    WRITING,
    PHASES,
};

/* Returns when the file "long" is in that phase, which would last for many seconds. */
static struct process serve_long_job(enum phase phase, const char *time_limit)
{
    static const char *const slow_calls[PHASES] = {"read */work/", "read */work/",
                                                   "write */outbox/"};
    arm_faults();
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--workers", "2", "--time-limit", time_limit),
        .calls = slow_calls[phase],
        .action = ACTION_SLOW,
    });
    if (phase == READING)
        assert_int_equal(shell("truncate -s 400M long && mv long spool/inbox").status, 0);
    else if (phase == SOLVING)
        drop_text("long", endless_boards());
    else
        drop_text("long", "proof_cells = all\n4096 2048 0\n");
    wait_until(faults_fired() > 0 || exists("spool/failed/long"));
    return daemon;
}

/* The limit grows until the job gets as far as the phase. A slow call takes 100 ms, and each of two
 * workers may have one under way at the limit. */
static void the_time_limit_interrupts_reading_solving_and_writing(void **state)
{
    (void)state;
    for (enum phase phase = READING; phase < PHASES; phase++) {
        for (size_t limit_ms = 300, calls = 0; calls == 0; limit_ms *= 2) {
            struct process daemon = serve_long_job(phase, text("%zums", limit_ms));
            assert_contains(verdict_of("long"),
                            "ERROR\nreason: the file takes longer than time_limit");
            calls = faults_fired() - (phase == WRITING); /* the ERROR is written too */
            assert_in_range(calls, 0, 2 * (limit_ms / 100 + 2));
            memory_once_idle(daemon);
            serve_stop(daemon);
            assert_int_equal(count_entries("spool/outbox", "*"), 1);
            remove_tree("spool");
        }
    }
}

static void sigterm_interrupts_them_and_leaves_the_file_in_work(void **state)
{
    (void)state;
    for (enum phase phase = READING; phase < PHASES; phase++) {
        struct process daemon = serve_long_job(phase, "1h");
        uint64_t started = wait_begin();
        const char *log = serve_stop(daemon).err;
        print_figure("stopped in %d ms", (int)(wait_begin() - started));

        assert_null(strstr(log, "without waiting"));
        assert_int_equal(count_entries("spool/work", "*.0.long"), 1);
        assert_int_equal(count_entries("spool/outbox", "*"), 0);
        remove_tree("spool");
    }
}

static void sigterm_lets_a_short_job_finish(void **state)
{
    (void)state;
    arm_faults();
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--durability", "none"), .calls = "read */work/", .action = ACTION_SLOW});
    drop_boards(0, 1);
    wait_until(faults_fired() > 0);
    serve_stop(daemon);
    assert_boards_answered(1);
}

static void sigterm_does_not_wait_for_a_disk_that_hangs(void **state)
{
    (void)state;
    arm_faults();
    struct process daemon = serve_with((struct serving){.calls = "sync ", .action = ACTION_HOLD});
    drop_boards(0, 1);
    wait_until(faults_fired() > 0);
    assert_contains(serve_stop(daemon).err, "without waiting");
    serve_once();
    assert_boards_answered(1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(huge_boards_share_the_memory_and_give_it_back),
        scratch_test(a_file_waits_for_memory_and_others_overtake_it),
        scratch_test(a_hopeless_file_is_refused_while_a_long_job_runs),
        scratch_test(it_serves_with_384_workers_and_750_gigabytes),
        scratch_test(only_a_board_that_does_not_fit_alone_fails),
        scratch_test(endless_output_stops_at_max_output),
        scratch_test(the_time_limit_interrupts_reading_solving_and_writing),
        scratch_test(sigterm_interrupts_them_and_leaves_the_file_in_work),
        scratch_test(sigterm_lets_a_short_job_finish),
        scratch_test(sigterm_does_not_wait_for_a_disk_that_hangs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
