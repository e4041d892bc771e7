/* Any name that Linux allows, names that come again, and things that are not board files. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/serving.h"

static void any_name_gets_its_verdict(void **state)
{
    (void)state;
    const char *const *names =
        WORDS("two words", " ", "line\nbreak", "-rf", "\xff\xfe", "%s%n", "*", "a.verdict",
              "1700000000000001.0", repeated("n", 236), repeated("n", 237), repeated("n", 247));
    struct process daemon = serve(NULL);
    for (size_t index = 0; names[index]; index++) {
        drop_text(names[index], board_text(index));
        assert_string_equal(verdict_of(names[index]), board_verdict(index));
        wait_until(exists(text("spool/done/%s", names[index])));
    }
    serve_stop(daemon);
    assert_int_equal(count_entries("spool/work", "*"), 0);
}

static void a_name_too_long_for_its_suffix_is_shortened_with_a_hash(void **state)
{
    (void)state;
    make_spool();
    for (int round = 0; round < 2; round++) {
        drop_text(repeated("n", 255), "picture = svg\n1 2 0\n");
        drop_text(text("%sm", repeated("n", 254)), board_text(2));
        drop_text(repeated("\u20ac", 85), board_text(3));
        serve_once();
    }

    /* Users store these names, so the hash must be the same in every release. */
    assert_memory_equal(verdict_of(text("%s~c2c977771654d7a9", repeated("n", 230))), "YES", 3);
    assert_int_equal(count_entries("spool/outbox", "*.verdict"), 3);
    assert_int_equal(count_entries("spool/outbox", "*.verdict.~*~"), 3);
    assert_int_equal(count_entries("spool/outbox", "*.1.svg"), 2);
    assert_int_equal(count_entries("spool/outbox", text("%s~*.verdict", repeated("\u20ac", 76))),
                     1);
    assert_int_equal(count_entries("spool/done", "*"), 6);
    assert_true(exists(text("spool/done/%s", repeated("n", 255))));
}

static void a_name_cannot_forge_a_log_line(void **state)
{
    (void)state;
    make_spool();
    drop_text("a\": NO\n<3>forged\r\x1b[2J", board_text(1));
    drop_text("b\nforged", "1 1 1\n\x1b[2J 1\n");
    const char *log = serve_once().err;
    assert_contains(log, " \"a\\\": NO\\x0a<3>forged\\x0d\\x1b[2J\": YES");
    assert_int_equal(occurrences(log, "\n"), 4);
    assert_null(strpbrk(log, "\r\x1b"));
}

static void the_drops_of_one_name_are_answered_in_order(void **state)
{
    (void)state;
    size_t count = scaled(100, 1000);
    const char *inputs = "";
    const char *answers = "";
    struct process daemon = serve("--goal", "maximum", "--output", "judge");
    for (size_t number = 1; number <= count; number++) {
        const char *board = text("2 %zu 0\n", number);
        drop_text("same", board);
        wait_until(!exists("spool/inbox/same"));
        inputs = text("%s%s", inputs, board);
        answers = text("%s%zu\n", answers, number);
    }
    await_empty_spool();
    serve_stop(daemon);

    assert_string_equal(shell("cd spool/done; cat same.~*~ same").out, inputs);
    assert_string_equal(shell("cd spool/outbox; cat same.verdict.~*~ same.verdict").out, answers);
    print_figure("one name dropped %zu times: all inputs and verdicts kept, in order", count);
}

static void earlier_verdicts_and_pictures_move_aside_when_the_drop_is_seen(void **state)
{
    (void)state;
    struct process daemon = serve("--settle", "1h");
    drop_text("b", "picture = png\n1 2 0\n1 4 0\n");
    await_empty_spool();
    write_file("spool/inbox/b", board_text(0));

    wait_until(count_entries("spool/outbox", "b.verdict.~*~.[12].png") == 2);
    assert_int_equal(count_entries("spool/outbox", "b.verdict.~*~"), 1);
    assert_int_equal(count_entries("spool/outbox", "*"), 3);
    assert_true(exists("spool/inbox/b"));
    serve_stop(daemon);
}

static void pictures_move_aside_even_if_their_verdict_was_collected(void **state)
{
    (void)state;
    make_spool();
    write_file("spool/outbox/b0.verdict.1.svg", "earlier");
    drop_boards(0, 1);
    serve_once();
    assert_false(exists("spool/outbox/b0.verdict.1.svg"));
    assert_string_equal(shell("cat spool/outbox/b0.verdict.~*~.1.svg").out, "earlier");
}

static void so_do_pictures_that_were_drawn_since_the_start(void **state)
{
    (void)state;
    struct process daemon = serve(NULL);
    drop_text("b", "picture = png\n1 2 0\n");
    await_empty_spool();
    assert_int_equal(unlink("spool/outbox/b.verdict"), 0);
    drop_text("b", board_text(0));
    assert_string_equal(verdict_of("b"), board_verdict(0));
    assert_false(exists("spool/outbox/b.verdict.1.png"));
    serve_stop(daemon);
}

static void a_late_verdict_is_never_shown_as_that_of_a_newer_drop(void **state)
{
    (void)state;
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--workers", "2"),
        .calls = "read *.0.same",
        .action = ACTION_HOLD,
        .traced = true,
    });
    arm_faults();
    drop_text("same", board_text(0));
    wait_until(faults_fired() > 0);
    drop_text("same", board_text(1));
    drop_boards(0, 1);
    verdict_of("b0");
    disarm_faults();

    assert_string_equal(verdict_of("same"), board_verdict(1));
    serve_stop(daemon);
    assert_int_equal(occurrences(read_file("trace", NULL), "/outbox/same.verdict\n"), 1);
    assert_string_equal(shell("cat spool/outbox/same.verdict.~*~").out, board_verdict(0));
}

static void links_and_fifos_are_refused_unread(void **state)
{
    (void)state;
    make_spool();
    write_file("secret", "the password is swordfish\n");
    assert_int_equal(symlink("../../secret", "spool/inbox/link"), 0);
    assert_int_equal(symlink("nowhere", "spool/inbox/dangling"), 0);
    assert_int_equal(symlink("..", "spool/inbox/to-folder"), 0);
    assert_int_equal(mkfifo("spool/inbox/fifo", 0644), 0);
    int fifo = open("spool/inbox/fifo", O_RDWR | O_NONBLOCK | O_CLOEXEC);
    assert_int_equal(write(fifo, "1 2 0\n", 6), 6);

    assert_null(strstr(serve_once().err, "password"));
    for (const char *const *name = WORDS("link", "dangling", "to-folder"); *name; name++)
        assert_string_equal(verdict_of(*name), "ERROR\nreason: this is a symbolic link, and links "
                                               "are never followed; drop a copy of the file\n");
    assert_contains(verdict_of("fifo"), "ERROR\nreason: this is a FIFO");
    assert_int_equal(count_entries("spool/failed", "*"), 4);

    char unread[16];
    assert_int_equal(read(fifo, unread, sizeof unread), 6);
    close(fifo);
}

static void a_folder_stays_and_gets_one_verdict(void **state)
{
    (void)state;
    make_spool();
    make_folder("spool/inbox/folder");
    write_file("spool/inbox/folder/board", board_text(1));
    assert_contains(serve_once().err, "\"folder\": ERROR");
    assert_contains(verdict_of("folder"), "move its files into the inbox");

    /* Neither a restart nor collecting the verdict brings another. Each board marks a scan. */
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--rescan", "10ms", "--settle", "0ms", "--workers", "1"),
        .without = WITHOUT_EVENTS,
    });
    for (size_t number = 0; number < 6; number++) {
        drop_boards(number, 1);
        verdict_of(text("b%zu", number));
        if (number == 2)
            assert_int_equal(unlink("spool/outbox/folder.verdict"), 0);
    }
    assert_null(strstr(serve_stop(daemon).err, "\"folder\""));
    assert_int_equal(count_entries("spool/outbox", "folder*"), 0);
    assert_true(exists("spool/inbox/folder/board"));
}

static void many_folders_get_one_verdict_each_while_verdicts_are_collected(void **state)
{
    (void)state;
    size_t count = 300;
    make_spool();
    for (size_t number = 0; number < count; number++)
        make_folder(text("spool/inbox/folder%zu", number));
    struct process daemon = serve_with((struct serving){
        .flags = WORDS("--rescan", "10ms", "--settle", "0ms", "--durability", "none"),
        .without = WITHOUT_EVENTS,
    });
    wait_until(occurrences(process_errors(daemon), ": ERROR") == count);
    assert_int_equal(shell("rm spool/outbox/*").status, 0);
    for (size_t number = 0; number < 3; number++) {
        drop_boards(number, 1);
        verdict_of(text("b%zu", number));
    }
    assert_int_equal(occurrences(serve_stop(daemon).err, ": ERROR"), count);
}

static void an_unreadable_file_is_told_how_to_mend_it(void **state)
{
    (void)state;
    obey_file_modes();
    make_spool();
    drop_boards(0, 1);
    assert_int_equal(chmod("spool/inbox/b0", 0), 0);
    serve_once();
    assert_contains(verdict_of("b0"), "chmod");
    assert_true(exists("spool/failed/b0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(any_name_gets_its_verdict),
        scratch_test(a_name_too_long_for_its_suffix_is_shortened_with_a_hash),
        scratch_test(a_name_cannot_forge_a_log_line),
        scratch_test(the_drops_of_one_name_are_answered_in_order),
        scratch_test(earlier_verdicts_and_pictures_move_aside_when_the_drop_is_seen),
        scratch_test(pictures_move_aside_even_if_their_verdict_was_collected),
        scratch_test(so_do_pictures_that_were_drawn_since_the_start),
        scratch_test(a_late_verdict_is_never_shown_as_that_of_a_newer_drop),
        scratch_test(links_and_fifos_are_refused_unread),
        scratch_test(a_folder_stays_and_gets_one_verdict),
        scratch_test(many_folders_get_one_verdict_each_while_verdicts_are_collected),
        scratch_test(an_unreadable_file_is_told_how_to_mend_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
