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
    const char *name;  /* of the faster peer, or "neither" if `ms` is only a lower bound */
    double ms;         /* in the matching calls alone: building the graphs is not counted */
    uint64_t dominoes; /* on all boards together */
};

/* Times the faster of SuiteSparse's btf_maxtrans and igraph's push-relabel matcher on the boards.
 * Each runs in a child process, one at a time, and a quick one gets the best of several runs.
 * The arena is the children's scratch space. */
struct peer_result race_peers(const struct board *boards, size_t count, struct arena *arena);

/* Ends the benchmark if a peer has finished with another number of dominoes. */
void require_agreement(struct peer_result peer, uint64_t dominoes);

#endif
