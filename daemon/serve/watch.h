/* Events from the inbox. They are hints: scans find every file without them.
 *
 * This is inotify itself, because libuv's watcher tells neither of a close nor of lost events. */
#ifndef DAEMON_SERVE_WATCH_H
#define DAEMON_SERVE_WATCH_H

#include <stdbool.h>

enum watch_event {
    WATCH_CREATED,
    WATCH_WRITTEN,
    WATCH_CLOSED, /* by a writer */
    WATCH_ATTRIBUTES,
    WATCH_RENAMED_IN,
    WATCH_OVERFLOW, /* events were lost; there is no name */
};

struct watch {
    int fd;     /* to poll, or -1 if the system has no events to give */
    int folder; /* inotify's number for it, or -1 */
    int error;  /* why there is no `fd` */
};

struct watch watch_open(void);
void watch_close(struct watch *watch);

/* Watches `path` in place of the folder before it. Returns 0 or an errno value. */
int watch_folder(struct watch *watch, const char *path);

typedef void watch_listener(void *context, enum watch_event event, const char *name);

/* Passes on one read's worth of events, without waiting. */
void watch_read(const struct watch *watch, watch_listener *listen, void *context);

#endif
