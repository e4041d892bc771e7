/* A proven upper bound on the number of tilings, which says how many primes are enough. */
#ifndef CORE_COUNT_BOUND_H
#define CORE_COUNT_BOUND_H

#include "core/base/host.h"
#include "core/count/kasteleyn.h"

/* |det K| is at most 2 to this power. The result has no meaning once the host has cancelled. */
uint32_t count_bound_bits(const struct kasteleyn *matrix, const struct host *host);

#endif
