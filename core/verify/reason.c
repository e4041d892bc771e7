/* A reason is prose, and its wording may change between releases. So it is not compared as a
 * whole: each number in it is known by the word beside it, as in "row 3" or "2 cells". */
#include "core/verify/claims.h"

#include <inttypes.h>

#include "core/base/quote.h"

struct fact {
    const char *word_before;
    const char *word_after;
    const char *meaning;
    uint64_t value;
};

/* The next run of letters or of digits, which is empty at the end. */
static struct bytes take_word(struct bytes *text)
{
    const uint8_t *end = text->data + text->size;
    const uint8_t *start = text->data;
    while (start < end && !is_letter(*start) && !is_digit(*start))
        start++;
    const uint8_t *at = start;
    while (at < end && (is_digit(*start) ? is_digit(*at) : is_letter(*at)))
        at++;
    *text = (struct bytes){at, (size_t)(end - at)};
    return (struct bytes){start, (size_t)(at - start)};
}

static bool is_noun(struct bytes word, const char *singular)
{
    bool plural = word.size > 0 && lower_case(word.data[word.size - 1]) == 's';
    return singular && is_word((struct bytes){word.data, word.size - plural}, singular);
}

static enum status verify_number(struct bytes before, struct bytes digits, struct bytes after,
                                 uint64_t line, const struct tally *tally, struct fault *fault)
{
    const struct fact facts[] = {
        {"row", NULL, "the obstacle's first row", (uint64_t)tally->obstacle_row + 1},
        {"column", NULL, "the column of its first cell", (uint64_t)tally->obstacle_column + 1},
        {NULL, "cell", "the obstacle's count of cells", tally->obstacle_cells},
        {NULL, "neighbour", "the obstacle's count of neighbours", tally->obstacle_neighbours},
        {NULL, "black", "the count of black cells", tally->cells[BLACK]},
        {NULL, "white", "the count of white cells", tally->cells[WHITE]},
    };
    char shown[32];
    for (const struct fact *fact = facts; fact < facts + sizeof facts / sizeof *facts; fact++) {
        if (!is_noun(before, fact->word_before) && !is_noun(after, fact->word_after))
            continue;
        uint64_t number;
        if (number_in(digits, &number) && number == fact->value)
            return STATUS_OK;
        return fault_set(fault, STATUS_BAD_PROOF, line, "the reason says %s, but %s is %" PRIu64,
                         quote(shown, sizeof shown, digits), fact->meaning, fact->value);
    }
    return fault_set(fault, STATUS_BAD_PROOF, line,
                     "the reason has a number, %s, that the proof does not account for",
                     quote(shown, sizeof shown, digits));
}

enum status reason_verify(const struct claim *reason, const struct tally *tally,
                          struct fault *fault)
{
    struct bytes rest = reason->text;
    struct bytes before = {rest.data, 0};
    struct bytes word = take_word(&rest);
    enum status status = STATUS_OK;
    while (status == STATUS_OK && word.size > 0) {
        struct bytes after = take_word(&rest);
        if (is_digit(word.data[0]))
            status = verify_number(before, word, after, reason->line, tally, fault);
        before = word;
        word = after;
    }
    return status;
}
