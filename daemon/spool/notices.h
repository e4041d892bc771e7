/* The files in the spool's top folder through which the daemon tells others of itself. They go by
 * the settings' path, so any thread may write one. Functions return 0 or an errno value. */
#ifndef DAEMON_SPOOL_NOTICES_H
#define DAEMON_SPOOL_NOTICES_H

#include <stdio.h>
#include <sys/types.h>

#include "config/settings.h"

struct notice {
    const char *name;
    mode_t mode;
    void (*print)(const void *subject, FILE *out);
};

/* The settings in force, which tell `submit` where to drop. Its subject is the settings. */
extern const struct notice settings_notice;

/* A reader sees the old file or the new one, whole. */
int notice_replace(const struct settings *settings, const struct notice *notice,
                   const void *subject);

/* Writes over the old file, which needs no free space on most file systems. */
int notice_overwrite(const struct settings *settings, const struct notice *notice,
                     const void *subject);

bool notice_exists(const struct settings *settings, const struct notice *notice);

#endif
