/* More files than the kernel's event queue holds, or the daemon's own. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "daemon/clock.h"
#include "daemon/serve/queue.h"
#include "tests/support/serving.h"

#define MEGABYTE 1e6

static void suspend(struct process daemon)
{
    assert_int_equal(kill(daemon.pid, SIGSTOP), 0);
    assert_int_equal(waitpid(daemon.pid, NULL, WUNTRACED), daemon.pid);
}

/* Two names take turns, because the kernel merges an event with an equal one before it. */
static void overflow_events(void)
{
    static const char *const paths[] = {"spool/inbox/.0", "spool/inbox/.1"};
    long room = strtol(read_file("/proc/sys/fs/inotify/max_queued_events", NULL), NULL, 10);
    write_file(paths[0], "");
    write_file(paths[1], "");
    for (long event = 0; event < room; event++)
        assert_int_equal(chmod(paths[event % 2], 0644), 0);
    assert_int_equal(unlink(paths[0]) | unlink(paths[1]), 0);
}

static void a_burst_that_overflows_the_events_strands_nothing(void **state)
{
    (void)state;
    size_t count = scaled(QUEUE_LIMIT + 500, 200000);
    struct process daemon = serve("--rescan", "1h", "--durability", "none", "--workers", "2");
    drop_boards(0, 1);
    await_empty_spool();

    suspend(daemon);
    drop_boards(1, count / 2);
    overflow_events();
    drop_boards(1 + count / 2, count / 2 - 1);
    uint64_t started = wait_begin();
    assert_int_equal(kill(daemon.pid, SIGCONT), 0);
    await_empty_spool();

    size_t peak = process_memory(daemon, "VmHWM");
    print_figure("%zu files after an overflow: %.1f s, peak memory %.1f MB", count,
                 (double)(wait_begin() - started) / 1000, (double)peak / MEGABYTE);
    assert_contains(serve_stop(daemon).err, "too many events");
    assert_true(sanitized() || (double)peak < 12 * MEGABYTE);
    assert_boards_answered(count);
    assert_int_equal(count_entries("spool/outbox", "*"), count);
}

static void memory_and_descriptors_do_not_follow_the_uptime(void **state)
{
    (void)state;
    size_t count = scaled(400, 20000);
    size_t rounds = scaled(4, 10);
    struct process daemon = serve("--durability", "none", "--workers", "2", "--rescan", "1h");
    const char *descriptors = text("/proc/%d/fd", daemon.pid);
    size_t first_memory = 0;
    size_t first_descriptors = count_entries(descriptors, "*");

    /* Suspended, the daemon fills its queues alike in every round. */
    for (size_t round = 0; round < rounds; round++) {
        suspend(daemon);
        drop_boards(round * count, count);
        assert_int_equal(kill(daemon.pid, SIGHUP) | kill(daemon.pid, SIGCONT), 0);
        await_empty_spool();
        if (round == 0)
            first_memory = process_memory(daemon, "RssAnon");
    }

    size_t last_memory = process_memory(daemon, "RssAnon");
    print_figure("own memory after %zu files %.1f MB, after %zu files %.1f MB", count,
                 (double)first_memory / MEGABYTE, count * rounds, (double)last_memory / MEGABYTE);
    assert_true(sanitized() || last_memory < first_memory + 500000);
    wait_until(count_entries(descriptors, "*") <= first_descriptors);
    serve_stop(daemon);
}

static void files_that_are_not_ready_do_not_starve_the_others(void **state)
{
    (void)state;
    struct process daemon = serve("--settle", "1h", "--rescan", "1h");
    await_round();
    write_file("unsettled", board_text(0));

    /* The rounds keep the events from overflowing, which would lose the word of a rename. */
    for (size_t number = 0; number < QUEUE_LIMIT + 500; number++) {
        assert_int_equal(link("unsettled", text("spool/inbox/%zu", number)), 0);
        if (number % 1000 == 0)
            await_round();
    }

    /* The scan that the crowd calls for may find some of these before their events are read. */
    for (size_t number = 0; number < 40; number++) {
        drop_boards(number, 1);
        assert_string_equal(verdict_of(text("b%zu", number)), board_verdict(number));
    }
    serve_stop(daemon);
}

/* A rename changes the ctime that all links share. At one `settle` for each, this would not end. */
static void links_to_one_file_do_not_keep_each_other_waiting(void **state)
{
    (void)state;
    make_spool();
    write_file("board", board_text(0));
    for (size_t number = 0; number < 1000; number++)
        assert_int_equal(link("board", text("spool/inbox/%zu", number)), 0);
    assert_int_equal(dominod("serve", "--once", "--workers", "1", "--durability", "none").status,
                     0);
    assert_int_equal(count_entries("spool/done", "*"), 1000);
}

static void a_backlog_keeps_within_a_low_limit_on_descriptors(void **state)
{
    (void)state;
    make_spool();
    drop_boards(0, 200);
    struct ended ended = shell("ulimit -n 64; \"$DOMINOD\" serve --once --settle 0ms --workers 2");
    assert_null(strstr(ended.err, "paused"));
    assert_boards_answered(200);
}

/* The processor time from one heartbeat to a later one, as a share of the time between them. */
static double idle_share(struct process daemon)
{
    double beat = metric("heartbeat_timestamp_seconds");
    wait_until(metric("heartbeat_timestamp_seconds") != beat);
    uint64_t started = monotonic_ns();
    uint64_t before = cpu_ns(daemon);
    for (size_t count = 0; count < scaled(1, 6); count++) {
        beat = metric("heartbeat_timestamp_seconds");
        wait_until(metric("heartbeat_timestamp_seconds") != beat);
    }
    return (double)(cpu_ns(daemon) - before) / (double)(monotonic_ns() - started);
}

static void an_idle_daemon_uses_no_measurable_cpu(void **state)
{
    (void)state;
    struct process daemon = serve(NULL);
    drop_boards(0, 10);
    wait_until(metric("latency_seconds_count") == 10);
    double share = idle_share(daemon);
    print_figure("idle: %.3f%% of one core", 100 * share);
    assert_true(share < (sanitized() ? 0.05 : 0.005));
    serve_stop(daemon);
}

/* What a scan costs depends on the machine, so the test counts calls, and the soak the time. */
static void folders_that_have_their_verdicts_are_only_listed(void **state)
{
    (void)state;
    size_t count = scaled(300, 20000);
    make_spool();
    for (size_t number = 0; number < count; number++)
        make_folder(text("spool/inbox/folder%zu", number));
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--settle", "0ms", "--durability", "none"),
        .calls = "open */inbox/folder",
        .action = EIO,
    });
    wait_until(metric("latency_seconds_count") == (double)count);
    arm_faults();
    assert_int_equal(kill(daemon.pid, SIGHUP), 0); /* it asks for a scan */
    wait_until(has_logged(daemon, "reloaded"));
    await_round();
    assert_int_equal(faults_fired(), 0);
    if (scaled(false, true)) {
        double share = idle_share(daemon);
        print_figure("idle with %zu folders in the inbox: %.2f%% of one core", count, 100 * share);
        assert_true(sanitized() || share < 0.01);
    }
    serve_stop(daemon);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_burst_that_overflows_the_events_strands_nothing),
        scratch_test(memory_and_descriptors_do_not_follow_the_uptime),
        scratch_test(files_that_are_not_ready_do_not_starve_the_others),
        scratch_test(links_to_one_file_do_not_keep_each_other_waiting),
        scratch_test(a_backlog_keeps_within_a_low_limit_on_descriptors),
        scratch_test(an_idle_daemon_uses_no_measurable_cpu),
        scratch_test(folders_that_have_their_verdicts_are_only_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
