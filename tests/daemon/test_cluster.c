/* The Slurm script, given the variables that Slurm gives the tasks of an array. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "tests/support/process.h"

static const char tileable[] = "..\n";
static const char not_tileable[] = "...\n";

static struct ended run_script(const char *variables, const char *arguments)
{
    return shell("%s '%s/docs/examples/dominod.sbatch' %s", variables, project_path(), arguments);
}

static struct ended run_alone(const char *flags)
{
    return run_script("", text("boards out %s", flags));
}

static struct ended run_task(int task, int first, int last, int count)
{
    return run_script(text("SLURM_ARRAY_TASK_ID=%d SLURM_ARRAY_TASK_MIN=%d SLURM_ARRAY_TASK_MAX=%d "
                           "SLURM_ARRAY_TASK_COUNT=%d SLURM_CPUS_PER_TASK=1",
                           task, first, last, count),
                      "boards out --durability none");
}

static void assert_answers(struct ended ended, int files, int status)
{
    assert_contains(ended.out, text(" has %d files", files));
    assert_int_equal(ended.status, status);
}

static void assert_verdict(const char *name, const char *start)
{
    assert_memory_equal(read_file(text("out/%s.verdict", name), NULL), start, strlen(start));
}

static bool is_newer(const char *path, struct timespec than)
{
    struct stat status;
    assert_int_equal(utimensat(AT_FDCWD, path, NULL, 0), 0);
    assert_int_equal(stat(path, &status), 0);
    return status.st_ctim.tv_sec > than.tv_sec ||
           (status.st_ctim.tv_sec == than.tv_sec && status.st_ctim.tv_nsec > than.tv_nsec);
}

/* Files' times come from a coarse clock, and the script redoes a verdict as old as its board. */
static void let_the_clock_tick(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    wait_until(is_newer(".", now));
}

static void add_board(const char *name, const char *content)
{
    if (!exists("boards"))
        make_folder("boards");
    write_file(text("boards/%s", name), content);
    let_the_clock_tick();
}

static void tasks_share_the_folder_whatever_its_names(void **state)
{
    (void)state;
    const char *const names[] = {"a", "two words", "-dash", "new\nline", "$(x)]*", "\xff", "@"};
    for (size_t i = 0; i < 7; i++)
        add_board(names[i], i % 2 ? tileable : not_tileable);
    add_board(".hidden", tileable);
    add_board("upload.part", tileable);

    for (int task = 5; task <= 7; task++)
        assert_int_equal(run_task(task, 5, 7, 3).status, 0);
    for (size_t i = 0; i < 7; i++)
        assert_verdict(names[i], i % 2 ? "YES" : "NO");
    assert_int_equal(count_entries("out", "*.verdict"), 7);
    assert_answers(run_alone(""), 0, 0);
}

static void files_that_come_and_go_between_tasks_cost_no_other_its_verdict(void **state)
{
    (void)state;
    add_board("leaving", tileable);
    for (int number = 0; number < 6; number++)
        write_file(text("boards/old%d", number), tileable);
    assert_int_equal(run_task(0, 0, 2, 3).status, 0);
    add_board("new and larger", "....\n");
    assert_int_equal(run_task(1, 0, 2, 3).status, 0);
    assert_int_equal(shell("rm boards/leaving boards/new*").status, 0);
    assert_int_equal(run_task(2, 0, 2, 3).status, 0);
    assert_int_equal(count_entries("out", "old?.verdict"), 6);
    assert_int_equal(count_entries("out", "*~*"), 0);
}

static void numbered_files_are_spread_evenly(void **state)
{
    (void)state;
    make_folder("boards");
    for (int number = 0; number < 200; number++)
        write_file(text("boards/board-%d.txt", number), tileable);
    for (int task = 0; task < 4; task++) {
        const size_t before = count_entries("out", "*.verdict");
        assert_int_equal(run_task(task, 0, 3, 4).status, 0);
        assert_in_range(count_entries("out", "*.verdict") - before, 40, 60);
    }
}

static void second_run_answers_only_what_is_missing_or_replaced(void **state)
{
    (void)state;
    write_file("older", not_tileable);
    add_board("kept", tileable);
    add_board("lost", tileable);
    add_board("replaced", tileable);
    assert_answers(run_alone(""), 3, 0);

    assert_int_equal(shell("rm out/lost.verdict && mv older boards/replaced").status, 0);
    assert_answers(run_alone(""), 2, 0);
    assert_verdict("lost", "YES");
    assert_verdict("replaced", "NO");
}

static void other_board_settings_redo_everything_but_other_limits_do_not(void **state)
{
    (void)state;
    add_board("a", tileable);
    assert_answers(run_alone(""), 1, 0);
    assert_answers(run_alone("--time-limit 1h --workers 1"), 0, 0);
    let_the_clock_tick();
    assert_answers(run_alone("--output judge --goal maximum"), 1, 0);
    assert_verdict("a", "1\n");
    let_the_clock_tick();
    assert_answers(run_alone(""), 1, 0);
    assert_verdict("a", "YES");
}

static void error_fails_the_task_and_is_tried_again(void **state)
{
    (void)state;
    add_board("small", tileable);
    add_board("large", "....\n....\n");
    const char *const outputs[] = {"text", "json"};
    for (size_t i = 0; i < 2; i++) {
        let_the_clock_tick();
        assert_answers(run_alone(text("--output %s --max-cells 4", outputs[i])), 2, 1);
        assert_answers(run_alone(text("--output %s", outputs[i])), 1, 0);
    }
}

static void board_that_changes_while_it_is_solved_is_redone(void **state)
{
    (void)state;
    add_board("a", tileable);
    /* The edit comes after the board was read and before the verdict's last change. */
    write_file("editing", "#!/bin/sh\n"
                          "\"$REAL\" \"$@\"\n"
                          "[ $1 = config ] && exit\n"
                          "echo ... >boards/a\n"
                          "touch -d '+1 hour' out/a.verdict\n");
    assert_int_equal(chmod("editing", 0755), 0);
    assert_answers(run_script("REAL=$DOMINOD DOMINOD=./editing", "boards out"), 1, 1);
    assert_answers(run_alone(""), 1, 0);
    assert_verdict("a", "NO");
}

static void wrong_usage_is_refused_before_anything_is_written(void **state)
{
    (void)state;
    add_board("a", tileable);
    assert_int_equal(run_task(4, 0, 8, 3).status, 2);
    assert_int_equal(run_alone("--gaol maximum").status, 2);
    assert_int_equal(run_script("", "boards").status, 2);
    assert_int_equal(run_script("", "boards boards/").status, 2);
    assert_int_equal(run_script("", "nowhere out").status, 2);
    assert_false(exists("out"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(tasks_share_the_folder_whatever_its_names),
        scratch_test(files_that_come_and_go_between_tasks_cost_no_other_its_verdict),
        scratch_test(numbered_files_are_spread_evenly),
        scratch_test(second_run_answers_only_what_is_missing_or_replaced),
        scratch_test(other_board_settings_redo_everything_but_other_limits_do_not),
        scratch_test(error_fails_the_task_and_is_tried_again),
        scratch_test(board_that_changes_while_it_is_solved_is_redone),
        scratch_test(wrong_usage_is_refused_before_anything_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
