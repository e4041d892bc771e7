/* SIGTERM, SIGINT and SIGHUP. A thread of its own takes them, and ends the process 1.9 s after the
 * first signal to stop, whatever call the other threads hang in. The spool's protocol is made for
 * dying at any point. libuv's signal handles would need the loop to be turning. */
#ifndef DAEMON_SERVE_SIGNALS_H
#define DAEMON_SERVE_SIGNALS_H

#include <stdbool.h>

struct uv_async_s;

/* Before any other thread starts. Then no signal interrupts a call or kills the daemon. */
void signals_block(void);

/* Sends `wake` for each signal, until signals_close(). Returns 0 or an errno value. */
int signals_open(struct uv_async_s *wake);
void signals_close(void);

/* The first signal to stop, or 0. */
int signals_stop(void);

/* Whether a SIGHUP has come since the last call. */
bool signals_take_reload(void);

#endif
