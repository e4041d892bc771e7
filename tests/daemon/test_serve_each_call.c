/* The protocol, step by step: the order of its system calls, and a kill or a fault at each. */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "tests/support/serving.h"

static const char pictured[] = "picture = png\noutput = judge\n1 2 0\n1 3 0\n";
static const char bad[] = "2 2 1\n3 3\n";

static const char *long_name(void)
{
    return repeated("n", 240);
}

/* Between them, these take every step there is: one has pictures and a predecessor, one a name that
 * needs a folder in work/, and one fails. */
static void set_scene(void)
{
    if (exists("spool"))
        remove_tree("spool");
    make_spool();
    write_file("spool/done/again", "earlier input");
    write_file("spool/outbox/again.verdict", "earlier verdict");
    write_file("spool/outbox/again.verdict.1.svg", "earlier picture");
    drop_text("again", pictured);
    drop_text(long_name(), board_text(1));
    drop_text("bad", bad);
    arm_faults();
}

static struct ended play_scene(int action, size_t nth)
{
    set_scene();
    return process_wait(serve_start((struct serving){
        .flags = WORDS("--once", "--settle", "0ms", "--workers", "1"),
        .calls = "/spool/",
        .action = action,
        .nth = nth,
    }));
}

static bool holds(const char *path, const char *content)
{
    return exists(path) && strcmp(read_file(path, NULL), content) == 0;
}

static size_t count_holding(const char *pattern, const char *content)
{
    size_t count = 0;
    for (const char *const *path = paths_matching(pattern); *path; path++)
        count += holds(*path, content);
    return count;
}

static void assert_in_one_place(const char *name, const char *content, const char *folder,
                                const char *verdict)
{
    bool waiting = exists(text("spool/inbox/%s", name));
    size_t claims =
        count_paths(text("spool/work/*.%s", name)) + count_paths(text("spool/work/*/%s", name));
    bool retired = holds(text("spool/%s/%s", folder, name), content);
    assert_int_equal(waiting + claims + retired, 1);

    /* From its claim on, a verdict under its name is its own, and whole. */
    const char *path = text("spool/outbox/%s.verdict", name);
    if (retired || (claims > 0 && exists(path)))
        assert_string_equal(read_file(path, NULL), verdict);
}

static void assert_nothing_lost(void)
{
    static char error[512];
    if (!error[0]) {
        const char *reason = run((struct launch){.arguments = WORDS("solve"), .input = bad}).err;
        stpcpy(error, text("ERROR\nline: 2\nreason: %s", strchr(reason, ' ') + 1));
    }
    assert_in_one_place("again", pictured, "done", "YES\nNO\n");
    assert_in_one_place(long_name(), board_text(1), "done", board_verdict(1));
    assert_in_one_place("bad", bad, "failed", error);

    if (holds("spool/outbox/again.verdict", "YES\nNO\n"))
        assert_int_equal(count_paths("spool/outbox/again.verdict.[12].png"), 2);
    assert_int_equal(count_holding("spool/done/again*", "earlier input"), 1);
    assert_int_equal(count_holding("spool/outbox/again*", "earlier verdict"), 1);
    assert_int_equal(count_holding("spool/outbox/again*", "earlier picture"), 1);
}

static void assert_all_answered(void)
{
    assert_nothing_lost();
    assert_int_equal(count_paths("spool/inbox/*") + count_paths("spool/work/*"), 0);
    assert_int_equal(count_paths("spool/*/.dominod*") + count_paths("spool/.dominod*"), 0);
    assert_false(exists("spool/outbox/again.verdict.1.svg"));
}

static void a_kill_before_any_call_loses_nothing(void **state)
{
    (void)state;
    size_t nth = 1;
    for (; play_scene(ACTION_KILL, nth).status == 128 + SIGKILL; nth++) {
        assert_nothing_lost();
        serve_once();
        assert_all_answered();
    }
    assert_int_equal(faults_fired(), 0);
    assert_true(nth > 40);
    print_figure("killed before each of %zu calls", nth - 1);
}

/* Whether there was such a call. */
static bool survives_fault(int error, size_t nth)
{
    struct ended ended = play_scene(error, nth);
    if (!strstr(ended.err, "is serving")) {
        assert_int_equal(ended.status, 3);
        assert_contains(ended.err, strerror(error));
        assert_nothing_lost();
        return true;
    }
    assert_int_equal(ended.status, 0);
    assert_all_answered();
    assert_int_equal(occurrences(ended.err, "paused"), occurrences(ended.err, "resumed"));
    assert_in_range(occurrences(ended.err, "paused"), 0, 1);
    return faults_fired() > 0;
}

static void a_fault_of_any_call_loses_nothing_and_the_daemon_resumes(void **state)
{
    (void)state;
    static const int errors[] = {ENOSPC, EIO, EMFILE};
    size_t faults = 0;
    for (size_t shift = 0; shift < scaled(1, 3); shift++)
        for (size_t nth = 1; survives_fault(errors[(nth + shift) % 3], nth); nth++)
            faults++;
    assert_true(faults > 40);
    print_figure("%zu runs, each with ENOSPC, EIO or EMFILE at another call", faults);
}

/* The calls that change the disk, with the parts of paths that vary taken out. */
static const char *trace_of(const char *durability)
{
    make_spool();
    write_file("spool/outbox/b.verdict", "earlier");
    drop_text("b", "picture = png\n1 2 0\n");
    struct ended ended = process_wait(serve_start((struct serving){
        .flags = WORDS("--once", "--settle", "0ms", "--durability", durability), .traced = true}));
    assert_int_equal(ended.status, 0);
    return shell("grep -E '^(sync|rename|unlink) ' trace | grep -v -e trial -e "
                 "'b.verdict.*verdict.~.*png' |"
                 "sed -E 's| /[^ ]*/spool/| |g; s|dominod-[-0-9a-f]*-||; s|[0-9]{16}|SEQUENCE|;"
                 "s|~.*~|~STAMP~|'")
        .out;
}

static void a_verdict_is_on_disk_before_its_input_is_retired(void **state)
{
    (void)state;
    assert_string_equal(trace_of("full"), "rename outbox/b.verdict outbox/b.verdict.~STAMP~\n"
                                          "rename inbox/b work/SEQUENCE.0.b\n"
                                          "sync outbox/.1.tmp\n"
                                          "sync outbox/.0.tmp\n"
                                          "rename outbox/.1.tmp outbox/b.verdict.1.png\n"
                                          "rename outbox/.0.tmp outbox/b.verdict\n"
                                          "sync outbox\n"
                                          "rename work/SEQUENCE.0.b done/b\n");
}

static void without_durability_nothing_is_synced(void **state)
{
    (void)state;
    const char *trace = trace_of("none");
    assert_contains(trace, "outbox/b.verdict\nrename work/SEQUENCE.0.b done/b\n");
    assert_null(strstr(trace, "sync"));
}

static void a_backlog_shares_the_syncs_of_the_outbox(void **state)
{
    (void)state;
    make_spool();
    drop_boards(0, 200);
    arm_faults();
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--once", "--settle", "0ms", "--workers", "2"),
        .calls = "sync ",
        .action = ACTION_HOLD,
        .traced = true,
    });
    wait_until(count_entries("spool/outbox", ".*") == 200);
    assert_int_equal(count_paths("spool/outbox/*") + count_paths("spool/done/*"), 0);
    disarm_faults();

    assert_int_equal(process_wait(daemon).status, 0);
    assert_boards_answered(200);
    const char *trace = read_file("trace", NULL);
    size_t folder_syncs = occurrences(trace, "/outbox\n");
    assert_in_range(folder_syncs, 1, 12);
    assert_int_equal(occurrences(trace, "sync /"), 200 + folder_syncs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_verdict_is_on_disk_before_its_input_is_retired),
        scratch_test(without_durability_nothing_is_synced),
        scratch_test(a_backlog_shares_the_syncs_of_the_outbox),
        scratch_test(a_kill_before_any_call_loses_nothing),
        scratch_test(a_fault_of_any_call_loses_nothing_and_the_daemon_resumes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
