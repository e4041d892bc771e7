/* Faults of the system that last, and folders that are pulled from under the daemon. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/serving.h"

static void assert_resumes(struct process daemon, size_t boards, const char *cause)
{
    await_empty_spool();
    wait_until(has_logged(daemon, "resumed"));
    const char *log = serve_stop(daemon).err;
    assert_boards_answered(boards);
    assert_int_equal(count_entries("spool/outbox", "*.verdict"), boards);
    assert_contains(log, cause);
    assert_int_equal(occurrences(log, "paused"), 1);
}

static void a_full_disk_pauses_the_daemon_and_is_reported_once(void **state)
{
    (void)state;
    struct process daemon =
        serve_with((struct serving){.calls = "write */outbox/", .action = ENOSPC});
    arm_faults();
    drop_boards(0, 50);
    wait_until(metric("paused") == 1 && metric("backlog_files") == 50 && faults_fired() > 3);
    assert_int_equal(count_paths("spool/outbox/*") + count_paths("spool/failed/*"), 0);
    disarm_faults();
    assert_resumes(daemon, 50, "No space left on device");
}

static void a_verdict_is_not_repeated_while_its_input_cannot_be_retired(void **state)
{
    (void)state;
    struct process daemon = serve_with((struct serving){.calls = "rename */done/", .action = EIO});
    arm_faults();
    drop_boards(0, 1);
    wait_until(faults_fired() > 2);
    disarm_faults();
    assert_resumes(daemon, 1, "Input/output error");
    assert_int_equal(count_entries("spool/outbox", "*"), 1);
}

static void pause_at_outbox_with_mode(mode_t mode)
{
    obey_file_modes();
    struct process daemon = serve(NULL);
    write_file("spool/outbox/b0.verdict", "earlier");
    assert_int_equal(chmod("spool/outbox", mode), 0);
    drop_boards(0, 20);
    wait_until(has_logged(daemon, "paused"));
    bool unclaimed = exists("spool/inbox/b0");
    assert_int_equal(chmod("spool/outbox", 0750), 0);

    assert_true(unclaimed);
    assert_resumes(daemon, 20, "Permission denied");
    assert_string_equal(shell("cat spool/outbox/*~").out, "earlier");
}

static void a_read_only_outbox_pauses_the_daemon(void **state)
{
    (void)state;
    pause_at_outbox_with_mode(0550);
}

static void no_file_is_claimed_while_its_earlier_verdict_cannot_be_seen(void **state)
{
    (void)state;
    pause_at_outbox_with_mode(0);
}

static void a_lack_of_descriptors_pauses_the_daemon(void **state)
{
    (void)state;
    if (sanitized())
        skip(); /* the sanitizers need descriptors of their own */
    struct process daemon = serve(NULL);
    struct rlimit usual;
    assert_int_equal(prlimit(daemon.pid, RLIMIT_NOFILE, NULL, &usual), 0);
    struct rlimit none = {3, usual.rlim_max};
    assert_int_equal(prlimit(daemon.pid, RLIMIT_NOFILE, &none, NULL), 0);
    drop_boards(0, 20);
    wait_until(has_logged(daemon, "paused"));
    assert_int_equal(prlimit(daemon.pid, RLIMIT_NOFILE, &usual, NULL), 0);
    assert_resumes(daemon, 20, "Too many open files");
}

static void one_file_that_cannot_be_read_does_not_hold_up_the_others(void **state)
{
    (void)state;
    struct process daemon = serve_with((struct serving){.calls = "read *.0.b0", .action = EIO});
    arm_faults();
    drop_boards(0, 1);
    wait_until(has_logged(daemon, "paused: \"b0\": cannot read it"));
    drop_boards(1, 99);
    wait_until(count_entries("spool/done", "*") == 99);
    disarm_faults();
    assert_resumes(daemon, 100, "Input/output error");
}

static void a_file_that_may_not_be_moved_is_reported_once_and_pauses_nothing(void **state)
{
    (void)state;
    struct process daemon =
        serve_with((struct serving){.calls = "rename */inbox/b0 ", .action = EPERM});
    arm_faults();
    drop_boards(0, 20);
    wait_until(count_entries("spool/done", "*") == 19 && faults_fired() > 2);
    disarm_faults();
    await_empty_spool();

    const char *log = serve_stop(daemon).err;
    assert_int_equal(occurrences(log, "\"b0\": cannot claim it"), 1);
    assert_null(strstr(log, "paused"));
    assert_boards_answered(20);
}

static void once_gives_up_on_a_lasting_fault_and_keeps_the_files(void **state)
{
    (void)state;
    make_spool();
    drop_boards(0, 5);
    arm_faults();
    struct ended ended = process_wait(serve_start((struct serving){
        .flags = WORDS("--once", "--settle", "0ms"), .calls = "create ", .action = EROFS}));
    assert_int_equal(ended.status, 3);
    assert_contains(ended.err, "Read-only file system");
    serve_once();
    assert_boards_answered(5);
}

static void each_folder_may_be_deleted_or_replaced(void **state)
{
    (void)state;
    static const char *const acts[] = {"rm -r $F", "mv $F $OLD", "mv $F $OLD; mkdir -p $F"};
    struct process daemon = serve("--rescan", "20ms");
    size_t number = 0;
    for (const char *const *folder = WORDS("/inbox", "/work", "/outbox", "/done", "/failed", "");
         *folder; folder++) {
        for (size_t act = 0; act < sizeof acts / sizeof *acts; act++, number++) {
            /* rm fails if the daemon puts something back before it has finished. */
            shell("F=spool%s OLD=old%zu; %s", *folder, number, acts[act]);
            wait_until(exists("spool/inbox") && exists("spool/failed"));
            drop_boards(number, 1);
            drop_text(text("bad%zu", number), "?");
            assert_string_equal(verdict_of(text("b%zu", number)), board_verdict(number));
            wait_until(exists(text("spool/done/b%zu", number)));
            wait_until(exists(text("spool/failed/bad%zu", number)));
        }
    }
    assert_int_equal(dominod("serve", "--once").status, 3);
    assert_contains(serve_stop(daemon).err, "was deleted or replaced");
}

static void events_come_from_the_new_inbox(void **state)
{
    (void)state;
    struct process daemon = serve("--rescan", "1h");
    drop_boards(0, 1);
    await_empty_spool();
    assert_int_equal(rename("spool/inbox", "old"), 0);
    write_file("old/b9", board_text(9));
    wait_until(has_logged(daemon, "was deleted or replaced"));

    drop_boards(1, 1);
    await_empty_spool();
    serve_stop(daemon);
    assert_boards_answered(2);
    assert_true(exists("old/b9"));
}

/* Runs `act` while a worker is about to read b1. */
static void pull_folder_under_a_job(const char *act)
{
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--rescan", "20ms"), .calls = "read *.0.b1", .action = ACTION_HOLD});
    arm_faults();
    drop_boards(1, 1);
    wait_until(faults_fired() > 0);
    assert_int_equal(shell("%s", act).status, 0);
    wait_until(has_logged(daemon, "was deleted or replaced"));
    disarm_faults();

    assert_string_equal(verdict_of("b1"), board_verdict(1));
    await_empty_spool();
    assert_null(strstr(serve_stop(daemon).err, "paused"));
}

static void a_job_outlives_its_folders(void **state)
{
    (void)state;
    for (const char *const *act = WORDS("rm -r spool/outbox", "mv spool/outbox old",
                                        "rm -r spool/done", "mv spool/work old", "mv spool old");
         *act; act++) {
        pull_folder_under_a_job(*act);
        assert_string_equal(read_file("spool/done/b1", NULL), board_text(1));
        assert_string_equal(
            shell("find . -name '*b1*' -o -name '*.tmp' | sort; rm -rf spool old").out,
            "./spool/done/b1\n./spool/outbox/b1.verdict\n");
    }
}

static void a_long_job_does_not_delay_a_new_inbox(void **state)
{
    (void)state;
    arm_faults();
    struct process daemon =
        serve_with((struct serving){.flags = WORDS("--rescan", "20ms", "--workers", "2"),
                                    .calls = "read *.0.b0",
                                    .action = ACTION_HOLD});
    drop_boards(0, 1);
    wait_until(faults_fired() > 0);
    assert_int_equal(rmdir("spool/inbox"), 0);
    wait_until(exists("spool/inbox"));
    await_round();
    disarm_faults();
    await_empty_spool();
    serve_stop(daemon);
    assert_boards_answered(1);
}

static void an_input_that_is_deleted_from_work_still_gets_its_verdict(void **state)
{
    (void)state;
    pull_folder_under_a_job("rm -r spool/work");
}

static void a_folder_that_cannot_be_put_back_pauses_the_daemon(void **state)
{
    (void)state;
    struct process daemon = serve("--rescan", "1h");
    drop_boards(0, 1);
    await_empty_spool();
    assert_int_equal(rename("spool/outbox", "old"), 0);
    write_file("spool/outbox", "");
    drop_boards(1, 9);
    wait_until(has_logged(daemon, "paused"));
    assert_int_equal(renameat2(AT_FDCWD, "old", AT_FDCWD, "spool/outbox", RENAME_EXCHANGE), 0);
    assert_resumes(daemon, 10, "Not a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_full_disk_pauses_the_daemon_and_is_reported_once),
        scratch_test(a_verdict_is_not_repeated_while_its_input_cannot_be_retired),
        scratch_test(a_lack_of_descriptors_pauses_the_daemon),
        scratch_test(one_file_that_cannot_be_read_does_not_hold_up_the_others),
        scratch_test(a_file_that_may_not_be_moved_is_reported_once_and_pauses_nothing),
        scratch_test(once_gives_up_on_a_lasting_fault_and_keeps_the_files),
        scratch_test(each_folder_may_be_deleted_or_replaced),
        scratch_test(events_come_from_the_new_inbox),
        scratch_test(a_job_outlives_its_folders),
        scratch_test(a_long_job_does_not_delay_a_new_inbox),
        scratch_test(an_input_that_is_deleted_from_work_still_gets_its_verdict),
        scratch_test(a_folder_that_cannot_be_put_back_pauses_the_daemon),
        scratch_test(a_read_only_outbox_pauses_the_daemon),
        scratch_test(no_file_is_claimed_while_its_earlier_verdict_cannot_be_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
