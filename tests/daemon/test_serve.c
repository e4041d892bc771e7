/* The daemon's start and end, and a file's ordinary way through it. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/board_files.h"
#include "tests/support/families.h"
#include "tests/support/serving.h"

static void a_thousand_files_get_the_right_verdicts(void **state)
{
    (void)state;
    struct process daemon = serve("--rescan", "1h");
    drop_boards(0, 1000);
    await_empty_spool();
    const char *log = serve_stop(daemon).err;

    assert_boards_answered(1000);
    assert_int_equal(count_entries("spool/outbox", "*"), 1000);
    assert_int_equal(occurrences(log, " cells, "), 1000);
}

static void a_board_of_4096_squared_gets_a_proof_that_verifies(void **state)
{
    (void)state;
    struct arena arena;
    assert_true(arena_open(&arena, 1 << 30, NULL));
    struct board board = family_board(family_named("sparse"), &arena, 4096, 1);
    struct board_file file = board_file_write(FILE_POJ, &board, 1);
    arena_close(&arena);

    struct process daemon = serve("--proof-cells", "all");
    write_bytes("spool/inbox/large", file.data, file.size);
    free(file.data);
    assert_memory_equal(verdict_of("large"), "YES\nrows: 4096\ncolumns: 4096\n", 29);
    serve_stop(daemon);
    assert_int_equal(dominod("verify", "spool/done/large", "spool/outbox/large.verdict").status, 0);
}

static void a_bad_file_gets_an_error_and_is_kept_and_the_daemon_goes_on(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const char *content;
        const char *words;
    } files[] = {
        {"outside", "4 3 2\n2 1\n9 9\n", "ERROR\nline: 3\nreason: "},
        {"second-is-bad", "2 2 0\n2 2 1\n", "ERROR\nline: "},
        {"sides", "2000000000 2000000000 0\n", "ERROR\nline: 1\nreason: "},
        {"holes", "4 4 1000000000000000000\n", "ERROR\nline: 1\nreason: "},
    };
    struct process daemon = serve("--inputs", "delete", "--max-file", "1K");
    for (size_t index = 0; index < sizeof files / sizeof *files; index++) {
        drop_text(files[index].name, files[index].content);
        assert_memory_equal(verdict_of(files[index].name), files[index].words,
                            strlen(files[index].words));
    }
    drop_text("long", repeated("2 2 0\n", 200));
    assert_contains(verdict_of("long"), "max_file");
    drop_boards(1, 1);
    assert_string_equal(verdict_of("b1"), board_verdict(1));
    serve_stop(daemon);

    assert_int_equal(count_entries("spool/failed", "*"), 5);
    assert_string_equal(read_file("spool/failed/outside", NULL), files[0].content);
    assert_int_equal(count_paths("spool/done/*") + count_paths("spool/work/*"), 0);
}

static void once_answers_the_inbox_and_exits(void **state)
{
    (void)state;
    make_spool();
    drop_boards(0, 1500);
    assert_int_equal(dominod("serve", "--once", "--durability", "none").status, 0);
    assert_boards_answered(1500);
    assert_true(metric("latency_seconds_count") == 1500 && metric("backlog_files") == 0);
}

static void ignored_names_are_left_alone(void **state)
{
    (void)state;
    make_spool();
    for (const char *const *name =
             WORDS(".a", "a~", "a.tmp", "a.part", "a.filepart", "a.crdownload", ".dominod-1");
         *name; name++)
        drop_text(*name, board_text(1));
    serve_once();
    assert_int_equal(count_entries("spool/inbox", "*"), 7);

    assert_int_equal(dominod("serve", "--once", "--settle", "0ms", "--ignore", "*~").status, 0);
    assert_int_equal(count_entries("spool/done", "*"), 5);
    assert_true(exists("spool/inbox/a~") && exists("spool/inbox/.dominod-1"));
}

static void assert_mode(const char *path, mode_t mode)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 01777, mode);
}

static void the_group_may_drop_and_read_and_nobody_else(void **state)
{
    (void)state;
    mode_t before = umask(077);
    struct process daemon = serve("--spool", "deep/spool");
    umask(before);
    write_file("deep/spool/inbox/b", board_text(1));
    wait_until(exists("deep/spool/done/b"));
    serve_stop(daemon);

    for (const char *const *folder = WORDS("work", "outbox", "done", "failed"); *folder; folder++)
        assert_mode(text("deep/spool/%s", *folder), 0750);
    assert_mode("deep/spool/inbox", 01770);
    assert_mode("deep/spool/outbox/b.verdict", 0640);
    assert_mode("deep/spool/lock", 0640);
    assert_mode("deep/spool", 0755);
    assert_mode("deep/spool/metrics.prom", 0644);
}

static void assert_refused(struct ended ended, int status, const char *words)
{
    assert_contains(ended.err, words);
    assert_int_equal(ended.status, status);
}

static void a_second_daemon_is_refused(void **state)
{
    (void)state;
    struct process daemon = serve(NULL);
    assert_refused(dominod("serve", "--once"), 3, "another daemon");
    process_stop(daemon, SIGKILL);
    serve_once();
}

static void bad_settings_end_it_with_status_2(void **state)
{
    (void)state;
    assert_refused(dominod("serve", "--workers", "many"), 2, "workers");
    assert_refused(dominod("serve", "--outbox", "spool/inbox"), 2, "inbox and outbox");
    assert_refused(dominod("serve", "--inbox", "spool/done"), 2, "must not be the same");
}

static void a_spool_that_cannot_be_made_ends_it_with_status_3(void **state)
{
    (void)state;
    write_file("spool", "");
    assert_refused(dominod("serve"), 3, "Not a directory");
}

static void only_the_outbox_may_be_on_another_file_system(void **state)
{
    (void)state;
    const char *elsewhere = folder_elsewhere();
    if (!elsewhere)
        skip();
    make_spool();
    drop_boards(1, 1);
    struct ended inbox = dominod("serve", "--once", "--inbox", elsewhere);
    struct ended outbox = dominod("serve", "--once", "--outbox", elsewhere, "--settle", "0ms");
    const char *verdicts = shell("cat '%s'/*", elsewhere).out;
    remove_tree(elsewhere);

    assert_refused(inbox, 2, "same file system");
    assert_int_equal(outbox.status, 0);
    assert_string_equal(verdicts, board_verdict(1));
}

static void a_second_sigterm_does_not_kill_it(void **state)
{
    (void)state;
    struct process daemon = serve(NULL);
    wait_until(kill(daemon.pid, SIGTERM) == 0 && kill(daemon.pid, SIGINT) == 0 &&
               !process_running(daemon));
    assert_int_equal(process_wait(daemon).status, 0);
}

static void it_outlives_the_reader_of_its_log(void **state)
{
    (void)state;
    make_spool();
    drop_boards(0, 3);
    const char *line = "{ \"$DOMINOD\" serve --once 2>&1; echo $? >status; } | true; cat status";
    assert_string_equal(shell("%s", line).out, "0\n");
    assert_boards_answered(3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_thousand_files_get_the_right_verdicts),
        scratch_test(a_board_of_4096_squared_gets_a_proof_that_verifies),
        scratch_test(a_bad_file_gets_an_error_and_is_kept_and_the_daemon_goes_on),
        scratch_test(once_answers_the_inbox_and_exits),
        scratch_test(ignored_names_are_left_alone),
        scratch_test(the_group_may_drop_and_read_and_nobody_else),
        scratch_test(a_second_daemon_is_refused),
        scratch_test(bad_settings_end_it_with_status_2),
        scratch_test(a_spool_that_cannot_be_made_ends_it_with_status_3),
        scratch_test(only_the_outbox_may_be_on_another_file_system),
        scratch_test(a_second_sigterm_does_not_kill_it),
        scratch_test(it_outlives_the_reader_of_its_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
