/* Holds the manual pages and the changelogs to the table of settings and to the program. */
#include <string.h>

#include "config/keys.h"
#include "config/values.h"
#include "config/version.h"
#include "tests/support/process.h"

static char *project_file(const char *path)
{
    return read_file(text("%s/%s", project_path(), path), NULL);
}

/* The page's source with "\-" as "-". */
static char *manual_page(const char *name)
{
    char *const page = project_file(text("docs/man/%s", name));
    char *end = page;
    for (const char *at = page; *at; at++)
        if (at[0] != '\\' || at[1] != '-')
            *end++ = *at;
    *end = '\0';
    return page;
}

/* From the first `start` up to the next `stop`. */
static char *part_of(const char *whole, const char *start, const char *stop)
{
    assert_contains(whole, start);
    char *const part = text("%s", strstr(whole, start));
    char *const end = strstr(part + strlen(start), stop);
    if (end)
        end[1] = '\0';
    return part;
}

static void ini_page_has_exactly_the_keys_values_and_defaults_of_the_table(void **state)
{
    (void)state;
    const char *const page = manual_page("dominod.ini.5");
    for (const struct key *key = keys; key < keys + KEY_COUNT; key++) {
        char syntax[VALUE_TEXT_SIZE];
        assert_contains(
            part_of(page, text("\n.SS [%s]\n", section_names[key->section]), "\n.S"),
            text("\n.KY %s \"%s\" \"%s\"\n", key->name, value_syntax(key, syntax), key->fallback));
    }
    assert_int_equal(occurrences(page, "\n.KY "), KEY_COUNT);
}

static void example_of_the_ini_page_is_valid(void **state)
{
    (void)state;
    const char *const example = part_of(manual_page("dominod.ini.5"), "\n.EX\n", "\n.EE");
    write_file("example.ini", example + strlen("\n.EX\n"));
    const struct ended ended = dominod("config", "--config", "example.ini");
    assert_int_equal(ended.status, 0);
    assert_contains(ended.out, "[boards:*.csv]");
}

static void program_page_has_every_command_and_flag_of_the_help(void **state)
{
    (void)state;
    const char *const page = manual_page("dominod.1");
    const char *const help = dominod("--help").out;
    const struct {
        const char *in_help;
        const char *in_page;
    } lists[] = {{"\nCommands:\n", "\n.SH COMMANDS\n"}, {"\nFlags:\n", "\n.SH OPTIONS\n"}};

    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        const char *const section = part_of(page, lists[i].in_page, "\n.SH");
        const char *line = part_of(help, lists[i].in_help, "\n\n");
        assert_contains(line, "\n  ");
        while ((line = strstr(line, "\n  "))) {
            line += strlen("\n  ");
            const char *const name = text("%.*s", (int)strcspn(line, " \n"), line);
            /* A long entry has its help on a line of its own. */
            if (*name && !strstr(section, text("\n.TP\n.B %s\n", name)))
                assert_contains(section, text("\n.TP\n.BI %s ", name));
        }
    }
}

static void changelogs_start_with_the_programs_version(void **state)
{
    (void)state;
    assert_string_equal(dominod("--version").out, "dominod " DOMINOD_VERSION "\n");
    assert_string_equal(part_of(project_file("debian/changelog"), "dominod (", ")"),
                        "dominod (" DOMINOD_VERSION ")");
    assert_string_equal(part_of(project_file("CHANGELOG.md"), "\n## ", "\n"),
                        "\n## " DOMINOD_VERSION "\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(ini_page_has_exactly_the_keys_values_and_defaults_of_the_table),
        scratch_test(example_of_the_ini_page_is_valid),
        scratch_test(program_page_has_every_command_and_flag_of_the_help),
        scratch_test(changelogs_start_with_the_programs_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
