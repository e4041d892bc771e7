#include <string.h>

#include "core/base/quote.h"
#include "tests/support/testing.h"

static void assert_quoted(const char *text, size_t size, const char *expected)
{
    char out[QUOTED_NAME_SIZE];
    assert_string_equal(quote_string(out, size, text), expected);
}

static void plain_text_in_any_script_is_kept(void **state)
{
    (void)state;
    assert_quoted("", 8, "");
    assert_quoted("caf\u00e9 \u68cb\u76d8 \U0001f031", 64, "caf\u00e9 \u68cb\u76d8 \U0001f031");
}

static void text_cannot_end_its_quotes_or_its_line(void **state)
{
    (void)state;
    assert_quoted("a\"b\\c", 64, "a\\\"b\\\\c");
    assert_quoted("a\nb\x1b\x7f", 64, "a\\x0ab\\x1b\\x7f");
    assert_quoted("\xc2\x85\u2028", 64, "\\xc2\\x85\\xe2\\x80\\xa8");
    char out[16];
    assert_string_equal(quote(out, sizeof out, (struct bytes){(const uint8_t *)"a\0b", 3}),
                        "a\\x00b");
}

static void bytes_that_are_not_utf8_are_escaped(void **state)
{
    (void)state;
    assert_quoted("\x80\xff", 64, "\\x80\\xff");
    assert_quoted("\xc0\xaf", 64, "\\xc0\\xaf");
    assert_quoted("\xed\xa0\x80", 64, "\\xed\\xa0\\x80");
    assert_quoted("\xf4\x90\x80\x80", 64, "\\xf4\\x90\\x80\\x80");
    assert_quoted("\xe2\x80", 64, "\\xe2\\x80");
}

static void long_text_is_cut_at_a_whole_character(void **state)
{
    (void)state;
    assert_quoted("1234567", 8, "1234567");
    assert_quoted("12345678", 8, "1234...");
    assert_quoted("123\u00e9\u00e9\u00e9", 8, "123...");
    assert_quoted("1\n\n", 8, "1...");
}

static void longest_file_name_is_never_cut(void **state)
{
    (void)state;
    char name[256] = {0};
    char out[QUOTED_NAME_SIZE];
    memset(name, '\n', sizeof name - 1);
    assert_int_equal(strlen(quote_string(out, sizeof out, name)), 4 * strlen(name));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_text_in_any_script_is_kept),
        cmocka_unit_test(text_cannot_end_its_quotes_or_its_line),
        cmocka_unit_test(bytes_that_are_not_utf8_are_escaped),
        cmocka_unit_test(long_text_is_cut_at_a_whole_character),
        cmocka_unit_test(longest_file_name_is_never_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
