/* The daemon dies at any moment, by a kill or by a file, and starts again. */
#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/serve/crash.h"
#include "tests/support/leftovers.h"
#include "tests/support/random.h"
#include "tests/support/serving.h"

static void tally_boards(const char *folder, unsigned char *places)
{
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strchr(entry->d_name, 'b'))
            places[strtoul(strchr(entry->d_name, 'b') + 1, NULL, 10)]++;
    closedir(listing);
}

/* The verdicts of boards before `first` have been seen to be right. Returns the next such bound. */
static size_t assert_each_in_one_place(size_t first, size_t count)
{
    unsigned char *places = free_later(calloc(count, 1));
    for (const char *const *folder = WORDS("inbox", "work", "done", "failed"); *folder; folder++)
        tally_boards(text("spool/%s", *folder), places);
    for (size_t number = 0; number < count; number++)
        assert_int_equal(places[number], 1);

    for (size_t number = first; number < count; number++) {
        const char *verdict = text("spool/outbox/b%zu.verdict", number);
        bool done = exists(text("spool/done/b%zu", number));
        if (done || exists(verdict))
            assert_string_equal(read_file(verdict, NULL), board_verdict(number));
        first += done && first == number;
    }
    return first;
}

static void random_kills_under_load_lose_nothing(void **state)
{
    (void)state;
    size_t kills = scaled(12, 200);
    struct random random = {3};
    size_t dropped = 0;
    size_t checked = 0;
    size_t interrupted = 0;
    make_spool();
    for (size_t kill = 0; kill < kills; kill++) {
        size_t more = 300 - count_entries("spool/inbox", "*");
        drop_boards(dropped, more);
        dropped += more;

        struct process daemon = serve_start((struct serving){
            .flags = WORDS("--settle", "0ms", "--durability", kill % 2 ? "none" : "full")});
        wait_until(count_entries("spool/inbox", "*") < 300);
        usleep(random_below(&random, 3000));
        assert_int_equal(process_stop(daemon, SIGKILL).status, 128 + SIGKILL);

        interrupted += count_entries("spool/work", "*") > 0;
        checked = assert_each_in_one_place(checked, dropped);
    }

    serve_once();
    assert_boards_answered(dropped);
    print_figure("%zu kills, %zu of them with files in work/; %zu files, %zu solved twice", kills,
                 interrupted, dropped, count_entries("spool/outbox", "*~"));
}

static void set_aside_after_crashes(const char *poison, int action)
{
    make_spool();
    drop_boards(0, 50);
    drop_text(poison, board_text(1));
    drop_boards(50, 50);
    arm_faults();

    size_t crashes = 0;
    struct serving serving = {
        .flags = WORDS("--once", "--settle", "0ms", "--workers", "4"),
        .calls = "read */work/*poison",
        .action = action,
    };
    for (; process_wait(serve_start(serving)).status != 0; crashes++)
        assert_true(crashes < CRASH_LIMIT);

    assert_int_equal(crashes, CRASH_LIMIT);
    assert_contains(verdict_of(poison), "ERROR\nreason: this file crashed the daemon");
    assert_int_equal(unlink(text("spool/failed/%s", poison)), 0);
    assert_boards_answered(100);
}

static void a_file_that_crashes_the_daemon_is_set_aside(void **state)
{
    (void)state;
    set_aside_after_crashes("poison", ACTION_CRASH);
}

static void a_long_name_does_not_save_it(void **state)
{
    (void)state;
    set_aside_after_crashes(repeated("poison", 40), ACTION_CRASH);
}

static void an_overflow_of_the_stack_is_a_crash_too(void **state)
{
    (void)state;
    if (sanitized())
        skip(); /* it would be reported as a finding */
    set_aside_after_crashes("poison", ACTION_OVERFLOW);
}

static void a_bystander_of_the_crash_is_not_condemned(void **state)
{
    (void)state;
    struct serving serving = {
        .flags = WORDS("--workers", "2"),
        .calls = "read */work/*poison",
        .action = ACTION_CRASH,
        .traced = true,
    };
    arm_faults();
    struct process daemon = serve_with(serving);
    drop_text("bystander", endless_boards());
    wait_until(strstr(read_file("trace", NULL), "read /"));
    drop_text("poison", board_text(1));
    assert_true(process_wait(daemon).status > 128);

    serving.flags = WORDS("--once", "--workers", "2", "--time-limit", "100ms");
    wait_until(process_wait(serve_start(serving)).status == 0);
    assert_contains(verdict_of("poison"), "crashed the daemon");
    assert_contains(verdict_of("bystander"), "time_limit");
}

static void kills_from_outside_condemn_no_file(void **state)
{
    (void)state;
    static const int signals[] = {SIGKILL, SIGABRT, SIGILL};
    make_spool();
    drop_boards(0, 1);
    for (size_t kill = 0; kill < 3 * CRASH_LIMIT; kill++) {
        arm_faults();
        struct process daemon = serve_start((struct serving){
            .flags = WORDS("--settle", "0ms"), .calls = "read */work/", .action = ACTION_HOLD});
        wait_until(faults_fired() > 0);
        /* TSan takes the others for the thread's own faults, and may fail a check of its own. */
        const int signal = sanitized() ? SIGKILL : signals[kill % 3];
        assert_int_equal(process_stop(daemon, signal).status, 128 + signal);
    }
    serve_once();
    assert_boards_answered(1);
}

/* These names are stored, so this test must pass in every later release. */
static void work_is_redone_first_and_in_order(void **state)
{
    (void)state;
    make_spool();
    write_file("spool/work/1700000000000002.0.b", board_text(2));
    write_file("spool/work/1700000000000001.1.b", board_text(1));
    make_folder("spool/work/1700000000000003.0");
    write_file(text("spool/work/1700000000000003.0/%s", repeated("n", 240)), board_text(1));
    make_folder("spool/work/1700000000000004.0");
    write_file("spool/work/a note", "");
    drop_text("b", board_text(3));
    serve_once();

    assert_string_equal(shell("cd spool/done; cat b.~* b").out, "3 2 0\n3 3 0\n3 4 0\n");
    assert_string_equal(shell("cd spool/outbox; cat b.verdict.~* b.verdict").out,
                        text("%s%s%s", board_verdict(1), board_verdict(2), board_verdict(3)));
    assert_string_equal(verdict_of(repeated("n", 240)), board_verdict(1));
    assert_string_equal(shell("ls spool/work").out, "a note\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(random_kills_under_load_lose_nothing),
        scratch_test(a_file_that_crashes_the_daemon_is_set_aside),
        scratch_test(a_long_name_does_not_save_it),
        scratch_test(an_overflow_of_the_stack_is_a_crash_too),
        scratch_test(a_bystander_of_the_crash_is_not_condemned),
        scratch_test(kills_from_outside_condemn_no_file),
        scratch_test(work_is_redone_first_and_in_order),
    };
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    return cmocka_run_group_tests(tests, NULL, NULL);
}
