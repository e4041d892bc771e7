/* What could stall the daemon or its stop: an unread log, a call that hangs, a limit at its start,
 * and a file that can never be finished. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/serving.h"

/* A loaded machine may be late in running the test itself. */
static void assert_stops_in_time(struct process daemon)
{
    uint64_t started = wait_begin();
    serve_stop(daemon);
    assert_in_range(wait_begin() - started, 0, 3000);
}

/* Returns the end to read from. */
static int serve_into_pipe(struct process *daemon)
{
    make_spool();
    assert_int_equal(mkfifo("log", 0600), 0);
    int reader = open("log", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    assert_true(fcntl(reader, F_SETPIPE_SZ, 4096) > 0);
    *daemon = process_start((struct launch){
        .program = "sh",
        .arguments = WORDS("-c", "exec \"$DOMINOD\" serve --durability none --settle 0ms 2>log"),
    });
    for (size_t number = 0; number < 1500; number++)
        drop_text(text("%s%zu", repeated("n", 200), number), board_text(1));
    return reader;
}

static void an_unread_log_stops_neither_the_work_nor_the_stop(void **state)
{
    (void)state;
    struct process daemon;
    int reader = serve_into_pipe(&daemon);
    await_empty_spool();
    wait_until(metric("dropped_log_lines_total") > 0);
    assert_stops_in_time(daemon);
    close(reader);
}

static const char *read_on(int reader, const char *so_far)
{
    char buffer[4096];
    ssize_t size = read(reader, buffer, sizeof buffer);
    return size > 0 ? text("%s%.*s", so_far, (int)size, buffer) : so_far;
}

static void the_log_tells_how_many_lines_it_dropped(void **state)
{
    (void)state;
    struct process daemon;
    int reader = serve_into_pipe(&daemon);
    wait_until(metric("latency_seconds_count") == 1500);
    const char *log = "";
    wait_until(strstr(log = read_on(reader, log), "nobody read the log\n"));

    const char *line = strrchr(log, 'Z');
    assert_int_equal(strtoul(line + 2, NULL, 10) + occurrences(log, ": YES, "), 1500);
    serve_stop(daemon);
    close(reader);
}

static void it_stops_whichever_call_hangs(void **state)
{
    (void)state;
    /* By the loop, at the start and later; by a worker; by a committer. */
    for (const char *const *call = WORDS("open */outbox/.", "rename *b0.verdict *~",
                                         "open */inbox/.", "write */outbox/", "sync */outbox");
         *call; call++) {
        make_spool();
        write_file("spool/outbox/b0.verdict", "earlier");
        drop_boards(0, 1);
        arm_faults();
        struct process daemon = serve_start((struct serving){
            .flags = WORDS("--settle", "0ms"), .calls = *call, .action = ACTION_HOLD});
        wait_until(faults_fired() > 0);
        assert_stops_in_time(daemon);

        serve_once();
        assert_boards_answered(1);
        remove_tree("spool");
    }
}

/* Under each limit it answers all, or says that it cannot start and claims nothing. Returns which.
 */
static bool starts_under(const char *limit)
{
    make_spool();
    drop_boards(0, 5);

    /* The limit on processes does not bind root. */
    const char *user = geteuid() == 0 ? "setpriv --reuid 54321 --regid 54321 --clear-groups" : "";
    struct ended ended = shell("cp \"$DOMINOD\" daemon; chmod -R a+rwX .; %s prlimit %s ./daemon "
                               "serve --once --settle 0ms --workers 2",
                               user, limit);
    if (ended.status == 0) {
        assert_boards_answered(5);
    } else {
        assert_int_equal(ended.status, 3);
        assert_contains(ended.err, "cannot start");
        assert_int_equal(count_entries("spool/inbox", "*"), 5);
    }
    remove_tree("spool");
    return ended.status == 0;
}

static void a_tight_limit_ends_it_before_any_file_is_claimed(void **state)
{
    (void)state;
    if (sanitized())
        skip(); /* the sanitizers need threads and addresses of their own */
    assert_false(starts_under("--nproc=1"));
    for (int threads = 2; threads <= 10; threads++)
        starts_under(text("--nproc=%d", threads));

    assert_false(starts_under("--as=30000000 --stack=8388608"));
    for (int megabytes = 40; megabytes <= 200; megabytes += 4)
        starts_under(text("--as=%d000000 --stack=8388608", megabytes));
}

static void a_verdict_that_cannot_fit_is_retried_in_a_small_share_of_the_time(void **state)
{
    (void)state;
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--workers", "2"), .calls = "read *.0.large", .action = ACTION_HOLD});
    assert_int_equal(shell("prlimit --pid %d --fsize=100000:", daemon.pid).status, 0);
    arm_faults();
    drop_text("large", "proof_cells = all\n1000 1000 0\n");
    wait_until(faults_fired() > 0);
    wait_until(has_logged(daemon, "\"large\": still at work after "));
    disarm_faults();

    /* The attempt took over 2 s, so the next is not due for 40 s. */
    wait_until(has_logged(daemon, "\"large\": cannot write its verdict: File too large"));
    arm_faults();
    wait_until(metric("failing_files") == 1 && metric("paused") == 1);
    assert_int_equal(faults_fired(), 0);

    disarm_faults();
    assert_int_equal(shell("prlimit --pid %d --fsize=unlimited:", daemon.pid).status, 0);
    assert_int_equal(kill(daemon.pid, SIGHUP), 0);
    assert_contains(verdict_of("large"), "YES");
    wait_until(metric("failing_files") == 0 && metric("paused") == 0);
    serve_stop(daemon);
}

static struct ended serve_once_without(const char *features)
{
    return process_wait(serve_start(
        (struct serving){.flags = WORDS("--once", "--settle", "0ms"), .without = features}));
}

static void a_name_that_the_outbox_cannot_hold_ends_in_failed(void **state)
{
    (void)state;
    const char *long_name = repeated("n", SHORT_NAME_MAX - 1);
    make_spool();
    drop_text("12:30.txt", board_text(1));
    drop_text(long_name, board_text(1));
    struct ended ended = serve_once_without(WITHOUT_COLONS " " WITHOUT_LONG_NAMES);

    assert_int_equal(ended.status, 0);
    assert_int_equal(occurrences(ended.err, "the outbox cannot hold a verdict of this name"), 2);
    assert_true(exists("spool/failed/12:30.txt") && exists(text("spool/failed/%s", long_name)));
    assert_int_equal(count_entries("spool/outbox", "*") + count_entries("spool/work", "*"), 0);
}

static void a_name_with_no_room_for_a_stamp_can_be_dropped_again(void **state)
{
    (void)state;
    const char *name = repeated("n", SHORT_NAME_MAX - strlen(".verdict"));
    make_spool();
    for (size_t number = 0; number < 2; number++) {
        drop_text(name, board_text(number));
        assert_int_equal(serve_once_without(WITHOUT_LONG_NAMES).status, 0);
        assert_string_equal(verdict_of(name), board_verdict(number));
    }
    assert_string_equal(shell("cat spool/outbox/~*.verdict.~*~").out, board_verdict(0));
    assert_string_equal(shell("cat spool/done/~*.~*~").out, board_text(0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_unread_log_stops_neither_the_work_nor_the_stop),
        scratch_test(the_log_tells_how_many_lines_it_dropped),
        scratch_test(it_stops_whichever_call_hangs),
        scratch_test(a_tight_limit_ends_it_before_any_file_is_claimed),
        scratch_test(a_verdict_that_cannot_fit_is_retried_in_a_small_share_of_the_time),
        scratch_test(a_name_that_the_outbox_cannot_hold_ends_in_failed),
        scratch_test(a_name_with_no_room_for_a_stamp_can_be_dropped_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
