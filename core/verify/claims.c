#include "core/verify/claims.h"

#include "core/base/quote.h"

enum {
    MAX_DIGITS = 19
};

enum answer answer_named(struct bytes name)
{
    if (is_word(name, "yes"))
        return ANSWER_YES;
    if (is_word(name, "no"))
        return ANSWER_NO;
    return is_word(name, "error") ? ANSWER_ERROR : ANSWER_NONE;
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

enum status claims_add(struct claims *claims, struct bytes name, uint64_t line, enum field *field,
                       struct fault *fault)
{
    for (*field = 0; *field < FIELD_COUNT; ++*field) {
        if (!is_word(name, field_forms[*field].name))
            continue;
        if (claims->of[*field].line > 0)
            return fault_set(fault, STATUS_BAD_PROOF, line, "the verdict has \"%s\" twice",
                             field_forms[*field].name);
        claims->of[*field].line = line;
        return STATUS_OK;
    }
    char shown[64];
    return fault_set(fault, STATUS_BAD_PROOF, line, "a verdict has no key \"%s\"",
                     quote(shown, sizeof shown, name));
}

void cursor_advance(struct verdict_cursor *cursor, size_t size)
{
    struct bytes passed = {cursor->rest.data, size};
    for (struct bytes line; take_line(&passed, &line);)
        cursor->line += line.data + line.size < passed.data;
    cursor->rest = (struct bytes){passed.data, cursor->rest.size - size};
}

void cursor_skip_spaces(struct verdict_cursor *cursor)
{
    const struct bytes rest = cursor->rest;
    size_t size = 0;
    while (size < rest.size && (is_padding(rest.data[size]) || is_line_break(rest.data[size])))
        size++;
    cursor_advance(cursor, size);
}
