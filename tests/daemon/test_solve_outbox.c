/* solve --outbox */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/process.h"

static void each_file_gets_the_verdict_that_the_daemon_would_write(void **state)
{
    (void)state;
    make_folder("in");
    write_file("in/good", "2 2 0\n3 3 0\n");
    write_file("in/bad", text("%s2 2 1\n3 3\n", repeated("2 2 0\n", 2000)));
    write_file("in/json", "output = json\n2 2 0\n");
    const struct ended ended =
        dominod("solve", "--outbox", "new/out", "in/bad", "in/good", "in/missing", "in/json");
    assert_int_equal(ended.status, 1);
    assert_string_equal(ended.out, "");
    assert_contains(ended.err, "in/bad:2002: ");
    assert_string_equal(read_file("new/out/good.verdict", NULL), dominod("solve", "in/good").out);
    assert_memory_equal(read_file("new/out/bad.verdict", NULL), "ERROR\nline: 2002\n", 17);
    assert_contains(read_file("new/out/json.verdict", NULL), "\"json\"");
    assert_int_equal(count_entries("new/out", "*"), 3);
}

static void only_the_flag_sends_verdicts_to_an_outbox(void **state)
{
    (void)state;
    write_file("a.ini", "[spool]\noutbox = out\n[boards]\noutput = judge\n");
    write_file("board", "2 2 0\n");
    assert_string_equal(dominod("solve", "--config", "a.ini", "board").out, "YES\n");
    assert_int_equal(count_entries(".", "*"), 2);
}

static void inputs_without_a_name_of_their_own_are_refused_at_once(void **state)
{
    (void)state;
    make_folder("other");
    write_file("a", "2 2 0\n");
    write_file("b", "2 2 0\n");
    write_file("other/a", "3 3 0\n");
    const struct ended twins = dominod("solve", "--outbox", "out", "a", "b", "other/a");
    assert_int_equal(twins.status, 2);
    assert_contains(twins.err, "\"other/a\"");
    assert_int_equal(dominod("solve", "--outbox", "out").status, 2);
    assert_int_equal(dominod("solve", "--outbox", "", "a").status, 2);
    assert_false(exists("out"));
    assert_int_equal(dominod("solve", "--outbox", "b/out", "a").status, 3);
}

static void folders_among_the_operands_do_not_hold_up_the_files(void **state)
{
    (void)state;
    make_folder("one");
    make_folder("two");
    write_file("board", "2 2 0\n");
    assert_int_equal(dominod("solve", "--outbox", "out", "one/", "two/", "board").status, 1);
    assert_true(exists("out/board.verdict"));
}

static void the_first_hundred_boards_are_drawn_alike_by_any_number_of_workers(void **state)
{
    (void)state;
    write_file("boards", repeated("2 2 0\n3 3 0\n1 8000 0\n", 35));
    assert_int_equal(shell("for w in 1 4; do $DOMINOD solve --picture svg --durability none "
                           "--workers $w --outbox out$w boards; done; diff -r out1 out4")
                         .status,
                     0);
    assert_int_equal(count_entries("out4", "boards.verdict.*.svg"), 100);
    assert_true(exists("out4/boards.verdict.1.svg") && exists("out4/boards.verdict.100.svg"));

    const struct ended over = dominod("solve", "--picture=svg", "--proof-cells=0",
                                      "--max-output=20K", "--outbox=out", "boards");
    assert_int_equal(over.status, 1);
    assert_contains(read_file("out/boards.verdict", NULL), "max_output");
    assert_int_equal(count_entries("out", "*"), 1);
}

static void a_second_run_sets_the_first_verdict_and_pictures_aside(void **state)
{
    (void)state;
    write_file("board", "picture = png\n2 2 0\n2 2 0\n");
    assert_int_equal(dominod("solve", "--output=judge", "--outbox=out", "board").status, 0);
    write_file("board", "picture = png\n3 3 0\n");
    assert_int_equal(dominod("solve", "--output=judge", "--outbox=out", "board").status, 0);
    assert_string_equal(read_file("out/board.verdict", NULL), "NO\n");
    assert_int_equal(count_entries("out", "board.verdict.[0-9].png"), 1);
    assert_string_equal(shell("cat out/board.verdict.~*~").out, "YES\nYES\n");
}

static void a_picture_of_an_earlier_board_never_stays_beside_a_new_verdict(void **state)
{
    (void)state;
    write_file("board", "2 2 0\n");
    assert_int_equal(dominod("solve", "--picture=png", "--outbox=out", "board").status, 0);
    assert_int_equal(shell("rm out/board.verdict && echo 3 3 0 >board").status, 0);
    assert_int_equal(dominod("solve", "--outbox=out", "board").status, 0);
    assert_false(exists("out/board.verdict.1.png"));
    assert_int_equal(count_entries("out", "board.verdict.~*~.1.png"), 1);
}

/* tests/mounts/exfat.sh has the other case. */
static void names_that_differ_in_case_are_two_where_the_outbox_tells_them_apart(void **state)
{
    (void)state;
    write_file("a.txt", "2 2 0\n");
    write_file("A.txt", "3 3 0\n");
    assert_int_equal(dominod("solve", "--outbox=out", "a.txt", "A.txt").status, 0);
    assert_int_equal(count_entries("out", "*"), 2);
}

static void a_job_that_runs_again_alone_starts_its_verdict_afresh(void **state)
{
    (void)state;
    write_file("mixed", text("%s%s", repeated("8 8 0\n", 2000), repeated("2500 2500 0\n", 4)));
    assert_int_equal(
        dominod("solve", "--workers=4", "--memory=10M", "--outbox=out", "mixed").status, 0);
    assert_true(strcmp(read_file("out/mixed.verdict", NULL), dominod("solve", "mixed").out) == 0);
}

static void a_signal_leaves_finished_verdicts_and_no_draft(void **state)
{
    (void)state;
    write_file("short", "2 2 0\n");
    write_file("long", repeated("4000 4000 0\n", 100000));
    const struct process solve = process_start((struct launch){
        .arguments = WORDS("solve", "--workers=1", "--outbox=out", "short", "long")});
    wait_until(exists("out/short.verdict") && count_entries("out", ".*") > 0);
    assert_int_equal(process_stop(solve, SIGTERM).status, 128 + SIGTERM);
    assert_int_equal(count_entries("out", "*"), 1);
}

static void a_signal_ends_the_wait_for_a_pipe(void **state)
{
    (void)state;
    assert_int_equal(shell("mkfifo silent stalled").status, 0);
    const int writer = open("stalled", O_RDWR | O_CLOEXEC);
    assert_int_equal(write(writer, "2 2", 3), 3);
    for (const char *const *pipe = WORDS("silent", "stalled"); *pipe; pipe++) {
        const char *const out = text("out-%s", *pipe);
        const struct process solve =
            process_start((struct launch){.arguments = WORDS("solve", "--outbox", out, *pipe)});
        wait_until(exists(out) && process_sleeps(solve));
        assert_int_equal(process_stop(solve, SIGTERM).status, 128 + SIGTERM);
        assert_int_equal(count_entries(out, "*"), 0);
    }
    close(writer);
}

static void a_verdict_that_cannot_be_written_is_status_3_and_leaves_nothing(void **state)
{
    (void)state;
    write_file("board", "500 500 0\n");
    const struct ended ended = shell("ulimit -f 100 && $DOMINOD solve --outbox out board");
    assert_string_equal(ended.err,
                        "board: cannot write its verdict to the outbox: File too large\n");
    assert_int_equal(ended.status, 3);
    assert_int_equal(count_entries("out", "*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_file_gets_the_verdict_that_the_daemon_would_write),
        scratch_test(only_the_flag_sends_verdicts_to_an_outbox),
        scratch_test(inputs_without_a_name_of_their_own_are_refused_at_once),
        scratch_test(folders_among_the_operands_do_not_hold_up_the_files),
        scratch_test(the_first_hundred_boards_are_drawn_alike_by_any_number_of_workers),
        scratch_test(a_second_run_sets_the_first_verdict_and_pictures_aside),
        scratch_test(a_picture_of_an_earlier_board_never_stays_beside_a_new_verdict),
        scratch_test(names_that_differ_in_case_are_two_where_the_outbox_tells_them_apart),
        scratch_test(a_job_that_runs_again_alone_starts_its_verdict_afresh),
        scratch_test(a_signal_leaves_finished_verdicts_and_no_draft),
        scratch_test(a_signal_ends_the_wait_for_a_pipe),
        scratch_test(a_verdict_that_cannot_be_written_is_status_3_and_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
