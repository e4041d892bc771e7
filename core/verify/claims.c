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
    /* Keys mostly come in the order of the table. */
    for (unsigned ahead = 1; ahead <= FIELD_COUNT; ahead++) {
        *field = (claims->latest + ahead) % FIELD_COUNT;
        if (!is_word(name, field_forms[*field].name))
            continue;
        if (claims->of[*field].line > 0)
            return fault_set(fault, STATUS_BAD_PROOF, line,
                             "a duplicate key: the verdict has \"%s\" twice",
                             field_forms[*field].name);
        claims->of[*field].line = line;
        claims->latest = *field;
        return STATUS_OK;
    }
    char shown[64];
    return fault_set(fault, STATUS_BAD_PROOF, line, "a verdict has no key \"%s\"",
                     quote(shown, sizeof shown, name));
}

enum status claim_begin_grid(struct claim *claim, const struct board *board, struct arena *arena)
{
    claim->rows = arena_alloc(arena, board->rows, sizeof *claim->rows);
    return claim->rows ? STATUS_OK : STATUS_NO_MEMORY;
}
