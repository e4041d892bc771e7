/* What the daemon tells systemd. Without a service manager, none of it does anything. */
#ifndef DAEMON_SERVE_NOTIFY_H
#define DAEMON_SERVE_NOTIFY_H

#include <stdint.h>

/* At the start, and again after notify_reloading(). */
void notify_ready(void);
void notify_reloading(void);
void notify_stopping(void);

/* One line, for `systemctl status`. */
void notify_status(const char *status);

/* How often notify_alive() is due, or 0 if there is no watchdog. */
uint64_t notify_watchdog_ms(void);
void notify_alive(void);

#endif
