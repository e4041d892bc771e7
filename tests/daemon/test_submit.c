/* `dominod submit`. */
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/serving.h"

/* The verdicts at the paths that `submit` printed. */
static const char *verdicts_at(const char *paths)
{
    return run((struct launch){
                   .program = "xargs", .arguments = WORDS("-d", "\n", "cat"), .input = paths})
        .out;
}

static void drops_of_one_name_do_not_collide(void **state)
{
    (void)state;
    make_folder("other");
    write_file("b.txt", board_text(0));
    write_file("other/b.txt", board_text(1));
    const char *first = dominod("submit", "b.txt", "other/b.txt").out;
    const char *second = dominod("submit", "b.txt").out;
    assert_int_equal(count_entries("spool/inbox", "b.*.txt"), 3);
    assert_int_equal(count_entries("spool/inbox", "*"), 3);

    serve_once();
    assert_string_equal(verdicts_at(text("%s%s", first, second)),
                        text("%s%s%s", board_verdict(0), board_verdict(1), board_verdict(0)));
    assert_string_equal(read_file("b.txt", NULL), board_text(0));
}

static void awkward_names_are_answered_where_it_says(void **state)
{
    (void)state;
    const char *paths = "";
    const char *verdicts = "";
    const char *const *names = WORDS(".hidden", "a.tmp", ".a~", "line\nbreak", repeated("n", 255),
                                     text("a.%s", repeated("x", 253)));
    for (size_t index = 0; names[index]; index++) {
        write_file(names[index], board_text(index));
        paths = text("%s%s", paths, dominod("submit", names[index]).out);
        verdicts = text("%s%s", verdicts, board_verdict(index));
    }
    serve_once();
    assert_string_equal(verdicts_at(paths), verdicts);
}

static void a_private_file_is_dropped_readable(void **state)
{
    (void)state;
    assert_string_equal(shell("umask 077; echo 1 2 0 >b; \"$DOMINOD\" submit b >/dev/null; "
                              "stat -c %%a spool/inbox/*")
                            .out,
                        "644\n");
}

static void wait_prints_the_verdicts_in_order(void **state)
{
    (void)state;
    write_file("ini", "[boards:*.judge]\noutput = judge\n");
    struct process daemon = serve("--config", "ini", "--settle", "1h");
    write_file("a", board_text(0));
    write_file("b", board_text(1));
    write_file("c.judge", board_text(1));

    struct ended ended = dominod("submit", "--wait", "b", "a");
    assert_int_equal(ended.status, 0);
    assert_string_equal(ended.out,
                        text("==> b <==\n%s\n==> a <==\n%s", board_verdict(1), board_verdict(0)));
    assert_string_equal(dominod("submit", "--wait", "c.judge").out, "YES\n");

    ended = run((struct launch){.arguments = WORDS("submit", "--wait", "-"), .input = "2 2 1\n"});
    assert_int_equal(ended.status, 0);
    assert_memory_equal(ended.out, "ERROR\n", 6);
    serve_stop(daemon);
}

static void wait_fails_without_a_daemon_and_drops_nothing(void **state)
{
    (void)state;
    write_file("b", board_text(0));
    for (int round = 0; round < 2; round++) {
        struct ended ended = dominod("submit", "--wait", "b");
        assert_int_equal(ended.status, 3);
        assert_contains(ended.err, "no daemon");
        assert_int_equal(count_entries("spool/inbox", "*"), 0);
        serve_once();
    }
}

static void wait_outlasts_a_restart_but_not_a_stop(void **state)
{
    (void)state;
    write_file("b", board_text(0));
    for (size_t round = 0; round < scaled(1, 2); round++) {
        struct process daemon = serve("--ignore", "b.*");
        struct process waiter =
            process_start((struct launch){.arguments = WORDS("submit", "--wait", "b")});
        wait_until(count_entries("spool/inbox", "b.*") == 1);
        process_stop(daemon, SIGKILL);
        if (round == 0)
            serve_once();
        struct ended ended = process_wait(waiter);
        assert_int_equal(ended.status, round == 0 ? 0 : 3);
        assert_string_equal(ended.out, round == 0 ? board_verdict(0) : "");
    }
}

static void a_file_that_cannot_be_copied_is_named_and_leaves_nothing(void **state)
{
    (void)state;
    make_folder("folder");
    write_file("b", board_text(0));
    struct ended ended =
        dominod("submit", "--max-file", "1M", "missing", "folder", "/dev/zero", "b");
    assert_int_equal(ended.status, 1);
    assert_contains(ended.err, "\"missing\": No such file");
    assert_contains(ended.err, "\"folder\": Is a directory");
    assert_contains(ended.err, "max_file");
    assert_int_equal(occurrences(ended.out, "\n"), 1);
    assert_int_equal(count_entries("spool/inbox", "*"), 1);
}

static void an_interrupted_copy_leaves_nothing(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("fifo", 0600), 0);
    struct process submit = process_start((struct launch){
        .program = "sh", .arguments = WORDS("-c", "exec \"$DOMINOD\" submit - <>fifo")});
    wait_until(count_entries("spool/inbox", ".*") == 1);
    assert_int_equal(process_stop(submit, SIGTERM).status, 128 + SIGTERM);
    assert_int_equal(count_entries("spool/inbox", "*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(drops_of_one_name_do_not_collide),
        scratch_test(awkward_names_are_answered_where_it_says),
        scratch_test(a_private_file_is_dropped_readable),
        scratch_test(wait_prints_the_verdicts_in_order),
        scratch_test(wait_fails_without_a_daemon_and_drops_nothing),
        scratch_test(wait_outlasts_a_restart_but_not_a_stop),
        scratch_test(a_file_that_cannot_be_copied_is_named_and_leaves_nothing),
        scratch_test(an_interrupted_copy_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
