/* The names that the daemon has in mind: a window of fixed size on the inbox, which is the real
 * queue. A name has at most one entry, so its drops are answered in order. For the loop's thread.
 */
#ifndef DAEMON_SERVE_QUEUE_H
#define DAEMON_SERVE_QUEUE_H

#include <sys/queue.h>

#include "daemon/serve/attempt.h"

enum {
    QUEUE_CAPACITY = 4096,

    /* Room is rationed, so that no kind of file can keep the others out. Past the first size, files
     * that are not ready get none. Past the second, only a scan gets any. */
    QUEUE_CROWDED = 2560,
    QUEUE_FOR_SCANS = 3584,
};

#define NEVER UINT64_MAX

enum entry_state {
    ENTRY_TAKEN,   /* in no list: it is new, or has an attempt */
    ENTRY_WAITING, /* until it is due */
    ENTRY_READY,   /* for a worker */
};

struct entry {
    struct drop drop; /* first: see entry_of() */
    enum hint hint;
    unsigned faults; /* attempts that failed */
    bool fault_reported;
    unsigned reloads;       /* of the settings, before its name was last held against `ignore` */
    bool on_trial;          /* its attempt began during a pause */
    bool scanned;           /* it is ready, and a scan found it */
    bool successor_in_work; /* a later claim of the name is waiting there */

    /* The queue's part. */
    enum entry_state state;
    bool has_waited;
    uint64_t due_ms;
    LIST_ENTRY(entry) bucket;
    TAILQ_ENTRY(entry) list;
};

TAILQ_HEAD(entry_list, entry);

struct queue {
    size_t size;
    size_t waited_count; /* entries that wait or have waited, and so may well wait again */
    size_t scanned_count;
    uint64_t next_due_ms; /* no waiting entry is due earlier */

    struct entry_list waiting;
    struct entry_list ready;
    struct entry_list spare;
    LIST_HEAD(, entry) buckets[QUEUE_CAPACITY];
    size_t touched; /* entries that have ever been used; the others cost no memory */
    struct entry entries[QUEUE_CAPACITY];
};

/* `queue` is all zeros. */
void queue_init(struct queue *queue);

static inline struct entry *entry_of(struct drop *drop)
{
    return (struct entry *)drop;
}

struct entry *queue_find(struct queue *queue, const char *name);

/* A new, taken entry for a name that has none. The queue must not be full. */
struct entry *queue_add(struct queue *queue, const char *name);
void queue_remove(struct queue *queue, struct entry *entry);

/* From any state. */
void queue_wait(struct queue *queue, struct entry *entry, uint64_t due_ms);
void queue_ready(struct queue *queue, struct entry *entry, bool scanned);

/* Makes ready all that are due by `now_ms`. */
void queue_wake(struct queue *queue, uint64_t now_ms);

static inline bool queue_has_ready(const struct queue *queue)
{
    return !TAILQ_EMPTY(&queue->ready);
}

/* The entry that has been ready for longest. There must be one. */
struct entry *queue_take(struct queue *queue);

/* For when events were lost. */
void queue_forget_hints(struct queue *queue);

#endif
