#include "core/verify/claims.h"

#include <string.h>
#include <strings.h>

#include "core/quote.h"

enum {
    MAX_DIGITS = 19
};

const struct key_form key_forms[KEY_COUNT] = {
    [KEY_VERDICT] = {"verdict", VALUE_TEXT},     [KEY_FILE] = {"file", VALUE_TEXT},
    [KEY_BOARD] = {"board", VALUE_NUMBER},       [KEY_LINE] = {"line", VALUE_NUMBER},
    [KEY_ROWS] = {"rows", VALUE_NUMBER},         [KEY_COLUMNS] = {"columns", VALUE_NUMBER},
    [KEY_CELLS] = {"cells", VALUE_NUMBER},       [KEY_READ] = {"read", VALUE_TEXT},
    [KEY_DOMINOES] = {"dominoes", VALUE_NUMBER}, [KEY_REASON] = {"reason", VALUE_TEXT},
    [KEY_PROOF] = {"proof", VALUE_TEXT},         [KEY_TILING] = {"tiling", VALUE_GRID},
    [KEY_OBSTACLE] = {"obstacle", VALUE_GRID},
};

bool text_is(struct bytes text, const char *name)
{
    /* Most texts are told apart by their first letter, without a call. */
    return text.size > 0 && (text.data[0] | 0x20) == name[0] && text.size == strlen(name) &&
           strncasecmp((const char *)text.data, name, text.size) == 0;
}

enum answer answer_named(struct bytes name)
{
    if (text_is(name, "yes"))
        return ANSWER_YES;
    if (text_is(name, "no"))
        return ANSWER_NO;
    return text_is(name, "error") ? ANSWER_ERROR : ANSWER_NONE;
}

bool number_in(struct bytes text, uint64_t *number)
{
    if (text.size == 0 || text.size > MAX_DIGITS)
        return false;
    *number = 0;
    for (size_t at = 0; at < text.size; at++) {
        if (!is_digit(text.data[at]))
            return false;
        *number = *number * 10 + (uint64_t)(text.data[at] - '0');
    }
    return true;
}

enum status claims_add(struct claims *claims, struct bytes name, uint64_t line, enum key *key,
                       struct fault *fault)
{
    for (*key = 0; *key < KEY_COUNT; ++*key) {
        if (!text_is(name, key_forms[*key].name))
            continue;
        if (claims->of[*key].line > 0)
            return fault_set(fault, STATUS_BAD_PROOF, line, "the verdict has \"%s\" twice",
                             key_forms[*key].name);
        claims->of[*key].line = line;
        return STATUS_OK;
    }
    char shown[64];
    return fault_set(fault, STATUS_BAD_PROOF, line, "a verdict has no key \"%s\"",
                     quote(shown, sizeof shown, name));
}

void cursor_advance(struct verdict_cursor *cursor, size_t size)
{
    const uint8_t *end = cursor->rest.data + size;
    for (const uint8_t *at = cursor->rest.data;
         (at = memchr(at, cursor->line_end, (size_t)(end - at))); at++)
        cursor->line++;
    cursor->rest = (struct bytes){end, cursor->rest.size - size};
}

void cursor_skip_spaces(struct verdict_cursor *cursor)
{
    struct bytes *rest = &cursor->rest;
    for (; rest->size > 0 && is_space(rest->data[0]); rest->data++, rest->size--)
        cursor->line += rest->data[0] == cursor->line_end;
}
