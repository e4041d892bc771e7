/* The general matchers that Debian ships, timed on the same boards as the solver. */
#ifndef TESTS_BENCH_PEERS_H
#define TESTS_BENCH_PEERS_H

#include "core/base/arena.h"
#include "core/model/board.h"

/* Each peer gets this long, unless the other has finished before. */
enum {
    PEER_LIMIT_MS = 30000
};

struct peer_result {
    const char
        *name; /* of the faster peer; NULL when neither finished, and `ms` is a lower bound */
    double ms; /* in the matching calls alone: building the graphs is not counted */
    uint64_t dominoes; /* on all boards together */
};

/* Times the faster of SuiteSparse's btf_maxtrans and igraph's push-relabel matcher on the boards.
 * Each runs in a child process, one at a time. The arena is the children's scratch space. */
struct peer_result race_peers(const struct board *boards, size_t count, struct arena *arena);

#endif
