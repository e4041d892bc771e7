/* A host on one thread that runs tasks last to first, and cancels after some polls. */
#ifndef TESTS_SUPPORT_BACKWARDS_HOST_H
#define TESTS_SUPPORT_BACKWARDS_HOST_H

#include "core/base/host.h"

struct backwards {
    uint64_t polls_left;
    size_t tasks; /* that it has run */
};

static inline bool backwards_cancelled(void *context)
{
    struct backwards *backwards = context;
    if (backwards->polls_left == 0)
        return true;
    backwards->polls_left--;
    return false;
}

static inline void backwards_for(void *context, size_t count, host_task *task, void *argument)
{
    ((struct backwards *)context)->tasks += count;
    while (count > 0)
        task(argument, --count);
}

static inline void backwards_progress(void *context, enum stage stage, uint64_t left)
{
    (void)context;
    (void)stage;
    (void)left;
}

static inline struct host backwards_host(struct backwards *backwards)
{
    return (struct host){.context = backwards,
                         .cancelled = backwards_cancelled,
                         .parallel_for = backwards_for,
                         .progress = backwards_progress};
}

#endif
