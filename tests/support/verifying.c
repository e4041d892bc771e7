#include "tests/support/verifying.h"

#include "tests/support/results.h"
#include "tests/support/sketch.h"
#include "tests/support/testing.h"

struct verification verify_text(struct arena *arena, const char *text,
                                const struct solution *results, size_t count)
{
    /* Without its terminator, so that ASan sees any read past the end. */
    size_t size = strlen(text);
    struct bytes file = {memmove(must_alloc(arena, size, 1), text, size), size};
    size_t mark = arena_mark(arena);
    struct verifier verifier;
    verify_begin(&verifier, file, 1);
    struct verification outcome = {0};
    for (size_t index = 0; index < count && outcome.status == STATUS_OK; index++)
        outcome.status =
            verify_board(&verifier, &results[index].board, NULL, arena, &outcome.fault);
    if (outcome.status == STATUS_OK)
        outcome.status = verify_end(&verifier, &outcome.fault);
    outcome.tileable = verifier.tileable;
    assert_int_equal(arena_mark(arena), mark);
    return outcome;
}

struct verification verify_edited(struct arena *arena, const struct solution *results, size_t count,
                                  enum output_format output, const char *old, const char *new)
{
    const char *rest = results_written(arena, results, count, output);
    assert_non_null(strstr(rest, old));
    char *edited = must_alloc(arena, strlen(rest), 1 + strlen(new));
    char *end = edited;
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old))
        end = stpcpy(mempcpy(end, rest, (size_t)(found - rest)), new);
    stpcpy(end, rest);
    return verify_text(arena, edited, results, count);
}

void assert_refused(struct verification outcome, uint64_t line, const char *words)
{
    if (outcome.status != STATUS_BAD_PROOF || outcome.fault.line != line ||
        !strstr(outcome.fault.reason, words))
        fail_msg("expected \"%s\" on line %d, got \"%s\" on line %d", words, (int)line,
                 outcome.fault.reason, (int)outcome.fault.line);
}

void assert_all_refused(struct arena *arena, const struct solution *results, size_t count,
                        enum output_format output, const struct forgery *forgeries)
{
    for (const struct forgery *forgery = forgeries; forgery->old; forgery++)
        assert_refused(verify_edited(arena, results, count, output, forgery->old, forgery->new),
                       forgery->line, forgery->words);
}
