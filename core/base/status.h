/* How a step of a job ended, and what to tell the user when the input is to blame. */
#ifndef CORE_BASE_STATUS_H
#define CORE_BASE_STATUS_H

#include <stdint.h>

enum status {
    STATUS_OK,
    STATUS_BAD_INPUT,    /* the file is malformed, ambiguous or past a limit: see the fault */
    STATUS_BAD_PROOF,    /* the checker did not accept: see the fault */
    STATUS_NO_MEMORY,    /* the arena could not grow */
    STATUS_CANCELLED,    /* the host asked to stop */
    STATUS_OUTPUT_LIMIT, /* the sink has taken all that it may */
    STATUS_WRITE_FAILED, /* the sink's destination failed; its owner knows why */
};

enum {
    FAULT_REASON_SIZE = 512
};

struct fault {
    uint64_t line;                  /* from 1, or 0 when no line is to blame */
    char reason[FAULT_REASON_SIZE]; /* one line of UTF-8; pass users' text through quote.h */
};

/* Fills `fault` and returns `status`, so that a refusal is one statement. */
__attribute__((format(printf, 4, 5))) enum status fault_set(struct fault *fault, enum status status,
                                                            uint64_t line, const char *format, ...);

#endif
