/* The attempts in flight, and the threads that carry them: the pool's workers answer, and libuv's
 * threads commit what must wait for the disk.
 *
 * Waking a thread costs as much as solving a small board. So the loop starts attempts far ahead of
 * the workers, which claim a file only when they reach it, and under load it is woken once for a
 * batch. All functions are for the loop's thread. */
#ifndef DAEMON_SERVE_CREW_H
#define DAEMON_SERVE_CREW_H

#include "daemon/serve/attempt.h"

struct crew;
struct uv_loop_s;

/* Wakes `loop` when there is something to collect. NULL, with errno set, on failure. */
struct crew *crew_open(struct uv_loop_s *loop, const struct settings *settings, enum isa isa);

/* None may be in flight. The memory is freed when the loop next runs. */
void crew_close(struct crew *crew);

size_t crew_in_flight(const struct crew *crew);
bool crew_has_room(const struct crew *crew);
struct pool_usage crew_usage(const struct crew *crew);

/* The attempt keeps the settings, and counts in the spool's `attempts`, until it is collected. */
void crew_start(struct crew *crew, struct drop *drop, enum hint hint, struct spool *spool,
                const struct settings *settings);

/* Attempts that no worker has reached will come back as ATTEMPT_PUT_OFF. */
void crew_recall(struct crew *crew);

/* So will those whose jobs are running. */
void crew_cancel(struct crew *crew);

typedef void crew_visitor(void *context, const struct attempt *attempt);

/* Visits the attempts that have ended, and frees them. */
void crew_collect(struct crew *crew, crew_visitor *visit, void *context);

/* How soon crew_collect() is due even if nothing wakes the loop, or UINT64_MAX. */
uint64_t crew_patience_ms(const struct crew *crew);

/* Visits the attempts in flight, of which only the name and job_describe() may be used. */
void crew_visit(const struct crew *crew, crew_visitor *visit, void *context);

#endif
