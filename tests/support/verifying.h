/* Verdicts, true and forged, held against the boards of some solutions. */
#ifndef TESTS_SUPPORT_VERIFYING_H
#define TESTS_SUPPORT_VERIFYING_H

#include "core/verify/verify.h"

struct verification {
    enum status status;
    struct fault fault;
    uint64_t tileable;
};

struct verification verify_text(struct arena *arena, const char *text,
                                const struct solution *results, size_t count);

/* Their own verdicts with every `old`, of which there is at least one, replaced. */
struct verification verify_edited(struct arena *arena, const struct solution *results, size_t count,
                                  enum output_format output, const char *old, const char *new);

/* An edit, and the line and some words of its refusal. */
struct forgery {
    const char *old;
    const char *new;
    uint64_t line;
    const char *words;
};

void assert_refused(struct verification outcome, uint64_t line, const char *words);

/* `forgeries` ends with one of zeros. */
void assert_all_refused(struct arena *arena, const struct solution *results, size_t count,
                        enum output_format output, const struct forgery *forgeries);

#endif
