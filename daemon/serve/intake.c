#include "daemon/serve/server.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/serve/log.h"
#include "daemon/spool/files.h"

enum {
    SCAN_AHEAD = 512,   /* names that a scan keeps ready for the crew */
    SCAN_STRIDE = 4096, /* names that it looks at in one turn of the loop */
    SCAN_RETRY_MS = 250,
};

enum arrival {
    ARRIVAL_CLEAR,
    ARRIVAL_BLOCKED, /* by a verdict that must be moved before any claim */
    ARRIVAL_GONE,
};

static enum arrival move_aside(const struct server *server, const char *name)
{
    return outbox_move_aside(&server->spool->outbox, name) == 0 ? ARRIVAL_CLEAR : ARRIVAL_BLOCKED;
}

/* Moves an earlier verdict aside, for a name that is not in the queue. Word of a name may come
 * after its answer, so a verdict is an earlier one only if the inbox has a file again. */
static enum arrival make_way(const struct server *server, const char *name)
{
    const struct outbox *outbox = &server->spool->outbox;
    if (!outbox_has_verdict(outbox, name) &&
        !(server->pictures && outbox_has_pictures(outbox, name)))
        return ARRIVAL_CLEAR;
    struct stat status;
    if (fstatat(server->spool->fd[SPOOL_INBOX], name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT ? ARRIVAL_GONE : ARRIVAL_BLOCKED;

    /* The verdict may be the folder's own. A folder is not claimed, but a file may take its place.
     */
    return S_ISDIR(status.st_mode) ? ARRIVAL_BLOCKED : move_aside(server, name);
}

/* A taken entry, or NULL if the file is gone. */
static struct entry *admit(struct server *server, const char *name)
{
    enum arrival arrival = make_way(server, name);
    if (arrival == ARRIVAL_GONE)
        return NULL;
    struct entry *entry = queue_add(&server->queue, name);
    entry->reloads = server->reloads;
    entry->drop.earlier_verdict = arrival == ARRIVAL_BLOCKED;
    return entry;
}

/* Whether the name in the inbox may be another file than the entry's. */
static bool may_have_left_inbox(const struct entry *entry)
{
    return entry->state == ENTRY_TAKEN || entry->drop.stage != DROP_IN_INBOX;
}

/* A claimed drop may have published its verdict, and then be kept from retiring for a long time. */
static void see_again(const struct server *server, struct entry *entry)
{
    atomic_store(&entry->drop.name_seen_again, true);
    if (entry->state != ENTRY_TAKEN && entry->drop.stage == DROP_PUBLISHED)
        make_way(server, entry->drop.name.text);
}

void intake_want_scan(struct server *server, uint64_t due_ms)
{
    server->scan.due_ms = MIN(server->scan.due_ms, due_ms);
}

void intake_release(struct server *server, struct entry *entry)
{
    struct entry past = *entry;
    server->pause.faulty_entries -= entry->faults > 0;
    queue_remove(&server->queue, entry);

    if (past.successor_in_work) {
        server->scan.redo_work = true;
        intake_want_scan(server, server->now_ms);
    } else if (atomic_load(&past.drop.name_seen_again) &&
               !spool_ignores(server->settings, past.drop.name.text)) {
        entry = admit(server, past.drop.name.text);
        if (entry) {
            entry->hint = past.hint;
            queue_ready(&server->queue, entry, false);
        }
    }
}

static enum hint hint_after(enum hint before, enum watch_event event)
{
    switch (event) {
    case WATCH_RENAMED_IN:
        return HINT_RENAMED;
    case WATCH_CREATED:
        return HINT_CREATED;
    case WATCH_WRITTEN:
        return HINT_WRITTEN;
    case WATCH_ATTRIBUTES:
        return before == HINT_RENAMED ? HINT_NONE : before;
    default:
        return HINT_NONE;
    }
}

/* NULL for a name that is not to be answered, or not now. */
static struct entry *admit_by_event(struct server *server, enum watch_event event, const char *name)
{
    if (server->once || spool_ignores(server->settings, name))
        return NULL;
    size_t limit = event == WATCH_RENAMED_IN ? QUEUE_FOR_SCANS : QUEUE_CROWDED;
    if (server->queue.size < limit && !server->scan.redo_work)
        return admit(server, name);

    if (event == WATCH_CREATED || event == WATCH_RENAMED_IN)
        make_way(server, name);
    intake_want_scan(server, server->now_ms);
    return NULL;
}

static void on_event(void *context, enum watch_event event, const char *name)
{
    struct server *server = context;
    if (event == WATCH_OVERFLOW) {
        log_line(LEVEL_NOTICE, "too many events at once; a scan will find the files");
        queue_forget_hints(&server->queue);
        intake_want_scan(server, server->now_ms);
        return;
    }

    struct entry *entry = queue_find(&server->queue, name);
    bool for_later_drop = entry && may_have_left_inbox(entry);
    if (!entry)
        entry = admit_by_event(server, event, name);
    if (!entry)
        return;

    entry->hint = hint_after(entry->hint, event);
    if (for_later_drop)
        see_again(server, entry);
    else if (entry->hint == HINT_RENAMED)
        queue_ready(&server->queue, entry, false);
    else
        queue_wait(&server->queue, entry, server->now_ms + server->settings->settle_ms);
}

void intake_events(struct server *server)
{
    watch_read(&server->watch, on_event, server);
}

static void redo_claim(void *context, struct claimed_file claim, const char *name)
{
    struct server *server = context;
    struct entry *entry = queue_find(&server->queue, name);
    if (entry) {
        entry->successor_in_work = true;
    } else if (server->queue.size == QUEUE_CAPACITY) {
        server->scan.redo_work = true;
    } else {
        entry = queue_add(&server->queue, name);
        entry->drop.stage = DROP_CLAIMED;
        entry->drop.claim = claim;
        entry->drop.earlier_verdict = move_aside(server, name) == ARRIVAL_BLOCKED;
        queue_ready(&server->queue, entry, false);
    }
}

static void fail_scan(struct server *server, const char *folder, int error)
{
    char why[128];
    snprintf(why, sizeof why, "cannot list the %s folder: %s", folder, strerror(error));
    if (!server->scan.failing)
        recovery_pause(server, why);
    recovery_note_failure(server);
    server->scan.failing = true;
    server->scan.due_ms = server->now_ms + SCAN_RETRY_MS;
}

static void redo_work(struct server *server)
{
    server->scan.redo_work = false;
    int error = work_visit(server->spool, redo_claim, server);
    if (error) {
        server->scan.redo_work = true;
        fail_scan(server, "work", error);
    }
}

static void begin_pass(struct server *server)
{
    struct scan *scan = &server->scan;
    scan->due_ms = server->once ? NEVER : server->now_ms + server->settings->rescan_ms;
    scan->pass = folder_list(server->spool->fd[SPOOL_INBOX], ".");
    if (!scan->pass)
        fail_scan(server, "inbox", errno);
}

void intake_end(struct server *server)
{
    if (server->scan.pass)
        closedir(server->scan.pass);
    server->scan.pass = NULL;
}

static void scan_one(struct server *server)
{
    const struct dirent *file = folder_next(server->scan.pass);
    if (!file) {
        if (errno)
            fail_scan(server, "inbox", errno);
        else
            server->scan.failing = false;
        intake_end(server);
        return;
    }

    struct entry *entry = queue_find(&server->queue, file->d_name);
    if (entry) {
        if (may_have_left_inbox(entry))
            see_again(server, entry);
    } else if (!spool_ignores(server->settings, file->d_name)) {
        entry = admit(server, file->d_name);
        if (entry)
            queue_ready(&server->queue, entry, true);
    }
}

static bool scan_has_room(const struct server *server)
{
    return server->queue.scanned_count < SCAN_AHEAD && server->queue.size < QUEUE_CAPACITY;
}

uint64_t intake_scan(struct server *server)
{
    struct scan *scan = &server->scan;
    if (server->spool_broken)
        return NEVER;
    if (scan->failing && !scan->pass && server->now_ms < scan->due_ms)
        return scan->due_ms;

    if (scan->redo_work && server->queue.size >= QUEUE_FOR_SCANS)
        return NEVER;
    if (scan->redo_work)
        redo_work(server);
    if (scan->redo_work)
        return scan->failing ? scan->due_ms : NEVER;

    if (!scan->pass && server->now_ms >= scan->due_ms && recovery_check_spool(server) &&
        !scan->redo_work)
        begin_pass(server);
    for (size_t step = 0; step < SCAN_STRIDE && scan->pass && scan_has_room(server); step++)
        scan_one(server);

    if (!scan->pass)
        return scan->due_ms;
    return scan_has_room(server) ? server->now_ms : NEVER;
}

void intake_begin(struct server *server)
{
    int error = watch_folder(&server->watch, server->spool->path[SPOOL_INBOX].text);
    if (error)
        log_line(LEVEL_WARNING, "cannot watch the inbox (%s), so only scans will find files",
                 strerror(error));
    intake_end(server);
    server->scan.redo_work = true;
    intake_want_scan(server, server->now_ms);
}
