#include "daemon/serve/watch.h"

#include <errno.h>
#include <stdalign.h>
#include <stddef.h>
#include <sys/inotify.h>
#include <unistd.h>

/* Leaving the inbox is not among these, so the daemon's own claims do not wake it. */
static const uint32_t masks[] = {
    [WATCH_CREATED] = IN_CREATE,      [WATCH_WRITTEN] = IN_MODIFY,
    [WATCH_CLOSED] = IN_CLOSE_WRITE,  [WATCH_ATTRIBUTES] = IN_ATTRIB,
    [WATCH_RENAMED_IN] = IN_MOVED_TO,
};

struct watch watch_open(void)
{
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return (struct watch){.fd = fd, .folder = -1, .error = fd < 0 ? errno : 0};
}

void watch_close(struct watch *watch)
{
    if (watch->fd >= 0)
        close(watch->fd);
    watch->fd = -1;
}

int watch_folder(struct watch *watch, const char *path)
{
    if (watch->fd < 0)
        return watch->error;

    uint32_t mask = IN_ONLYDIR | IN_EXCL_UNLINK;
    for (enum watch_event event = WATCH_CREATED; event < WATCH_OVERFLOW; event++)
        mask |= masks[event];

    int before = watch->folder;
    watch->folder = inotify_add_watch(watch->fd, path, mask);
    int error = watch->folder < 0 ? errno : 0;
    if (before >= 0 && before != watch->folder)
        inotify_rm_watch(watch->fd, before);
    return error;
}

void watch_read(const struct watch *watch, watch_listener *listen, void *context)
{
    alignas(struct inotify_event) char buffer[32 * 1024];
    ssize_t size = read(watch->fd, buffer, sizeof buffer);

    for (ssize_t offset = 0; offset < size;) {
        const struct inotify_event *record = (const void *)(buffer + offset);
        offset += (ssize_t)(sizeof *record + record->len);
        if (record->mask & IN_Q_OVERFLOW)
            listen(context, WATCH_OVERFLOW, NULL);
        if (record->wd != watch->folder || record->len == 0)
            continue;
        for (enum watch_event event = WATCH_CREATED; event < WATCH_OVERFLOW; event++)
            if (record->mask & masks[event])
                listen(context, event, record->name);
    }
}
