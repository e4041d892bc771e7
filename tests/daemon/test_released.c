/* What users stored with an earlier release still opens. See tests/released/README.md. */
#include <string.h>

#include "tests/support/serving.h"

static const char *stored(const char *name)
{
    return text("%s/tests/released/0.1.0/%s", project_path(), name);
}

static void stored_verdicts_are_accepted_for_their_own_boards_only(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"yes", "accepted: 1 YES, 0 NO\n", "no"},
        {"no", "accepted: 0 YES, 1 NO\n", "several"},
        {"several", "accepted: 3 YES, 1 NO\n", "yes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *const board = stored(text("boards/%s.txt", cases[i][0]));
        const char *const other = stored(text("boards/%s.txt", cases[i][2]));
        const char *const *verdict = paths_matching(stored(text("verdicts/%s.*", cases[i][0])));
        size_t count = 0;
        for (; *verdict; verdict++, count++) {
            assert_string_equal(dominod("verify", board, *verdict).out, cases[i][1]);
            assert_int_equal(dominod("verify", other, *verdict).status, 1);
        }
        assert_int_equal(count, 4);
    }
}

/* Keys that came later stand between the old lines. */
static void stored_ini_files_give_the_same_settings(void **state)
{
    (void)state;
    for (const char *const *name = WORDS("every-key", "every-quirk"); *name; name++) {
        const struct ended now =
            dominod("config", "--config", stored(text("settings/%s.ini", *name)));
        assert_string_equal(now.err, "");
        const char *rest = text("\n%s", now.out);
        char *before = read_file(stored(text("settings/%s.config", *name)), NULL);
        for (const char *line; (line = strtok_r(before, "\n", &before));) {
            const char *const whole_line = text("\n%s\n", line);
            assert_contains(rest, whole_line);
            rest = strstr(rest, whole_line) + 1;
        }
    }
}

/* Temporary files are named after the inode of their spool, which is another in a copy. */
static void copy_stored_spool(void)
{
    const struct ended copy =
        shell("set -e; mkdir spool; cp -r '%s'/* spool; cd spool/outbox;"
              "for old in .dominod-*; do"
              "  mv $old .dominod-$(printf %%x $(stat -c %%i ..))-${old#*-*-};"
              "done",
              stored("spool"));
    assert_int_equal(copy.status, 0);
    assert_int_equal(count_entries("spool/outbox", ".dominod-*"), 3);
}

static void assert_answered(const char *pattern, const char *name, const char *answer)
{
    const char *const input = *paths_matching(stored(text("spool/%s", pattern)));
    assert_non_null(input);
    const char *const kept = text("spool/done/%s", name);
    assert_string_equal(read_file(kept, NULL), read_file(input, NULL));
    const char *const verdict = text("spool/outbox/%s.verdict", name);
    assert_memory_equal(read_file(verdict, NULL), answer, strlen(answer));
    assert_int_equal(dominod("verify", kept, verdict).status, 0);
}

static void a_spool_left_in_mid_work_is_finished_and_loses_nothing(void **state)
{
    (void)state;
    copy_stored_spool();
    serve_once();

    assert_answered("work/*.1.crashed.txt", "crashed.txt", "YES\n");
    assert_answered("work/*.0.claimed.txt", "claimed.txt", "NO\n");
    assert_answered("work/*.0/long-*", text("%sx.txt", repeated("long-", 48)), "YES\n");
    assert_answered("inbox/waiting.txt", "waiting.txt", "YES\n");
    assert_answered("inbox/no.*.txt", "no.7f2467dd3ffe93c9.txt", "NO\n");

    const struct ended changed = shell("here=$PWD; cd '%s' || exit;"
                                       "for old in done/* failed/* outbox/* inbox/folder/*; do"
                                       "  cmp $old \"$here/spool/$old\" || exit;"
                                       "done",
                                       stored("spool"));
    assert_string_equal(text("%s%s", changed.out, changed.err), "");
    assert_int_equal(count_entries("spool/inbox", "*"), 1);
    assert_int_equal(count_entries("spool/work", "*"), 0);
    assert_int_equal(count_entries("spool/outbox", "*"), 6 + 5);
    assert_int_equal(count_entries("spool/done", "*"), 2 + 5);
    assert_int_equal(count_entries("spool/failed", "*"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(stored_verdicts_are_accepted_for_their_own_boards_only),
        scratch_test(stored_ini_files_give_the_same_settings),
        scratch_test(a_spool_left_in_mid_work_is_finished_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
