/* A host whose threads are the workers of a real pool. It never cancels. */
#ifndef TESTS_SUPPORT_POOL_HOST_H
#define TESTS_SUPPORT_POOL_HOST_H

#include "core/base/host.h"

typedef void hosted_work(void *argument, const struct host *host);

/* Runs `work` on one of the workers, where it must not fail a test, and waits for it. */
void run_on_pool(size_t workers, hosted_work *work, void *argument);

#endif
