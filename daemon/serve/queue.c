#include "daemon/serve/queue.h"

#include <string.h>

/* Waking walks through all that wait, so it is not done more often than this. */
enum {
    WAKE_INTERVAL_MS = 5
};

void queue_init(struct queue *queue)
{
    queue->next_due_ms = NEVER;
    TAILQ_INIT(&queue->waiting);
    TAILQ_INIT(&queue->ready);
    TAILQ_INIT(&queue->spare);
}

static size_t bucket_of(const char *name)
{
    return name_hash(name) % QUEUE_CAPACITY;
}

struct entry *queue_find(struct queue *queue, const char *name)
{
    struct entry *entry = LIST_FIRST(&queue->buckets[bucket_of(name)]);
    while (entry && strcmp(entry->drop.name.text, name) != 0)
        entry = LIST_NEXT(entry, bucket);
    return entry;
}

struct entry *queue_add(struct queue *queue, const char *name)
{
    struct entry *entry = TAILQ_FIRST(&queue->spare);
    if (entry)
        TAILQ_REMOVE(&queue->spare, entry, list);
    else
        entry = &queue->entries[queue->touched++];

    *entry = (struct entry){.state = ENTRY_TAKEN};
    stpcpy(entry->drop.name.text, name);
    size_t bucket = bucket_of(name);
    LIST_INSERT_HEAD(&queue->buckets[bucket], entry, bucket);
    queue->size++;
    return entry;
}

static void leave_list(struct queue *queue, struct entry *entry)
{
    if (entry->state == ENTRY_WAITING) {
        TAILQ_REMOVE(&queue->waiting, entry, list);
    } else if (entry->state == ENTRY_READY) {
        TAILQ_REMOVE(&queue->ready, entry, list);
        queue->scanned_count -= entry->scanned;
    }
    entry->state = ENTRY_TAKEN;
    entry->scanned = false;
}

void queue_remove(struct queue *queue, struct entry *entry)
{
    leave_list(queue, entry);
    LIST_REMOVE(entry, bucket);
    TAILQ_INSERT_HEAD(&queue->spare, entry, list);
    queue->size--;
    queue->waited_count -= entry->has_waited;
}

void queue_wait(struct queue *queue, struct entry *entry, uint64_t due_ms)
{
    leave_list(queue, entry);
    entry->state = ENTRY_WAITING;
    entry->due_ms = due_ms;
    TAILQ_INSERT_TAIL(&queue->waiting, entry, list);
    queue->waited_count += !entry->has_waited;
    entry->has_waited = true;
    if (due_ms < queue->next_due_ms)
        queue->next_due_ms = due_ms;
}

void queue_ready(struct queue *queue, struct entry *entry, bool scanned)
{
    leave_list(queue, entry);
    entry->state = ENTRY_READY;
    entry->scanned = scanned;
    TAILQ_INSERT_TAIL(&queue->ready, entry, list);
    queue->scanned_count += scanned;
}

void queue_wake(struct queue *queue, uint64_t now_ms)
{
    if (now_ms < queue->next_due_ms)
        return;

    uint64_t next_due_ms = NEVER;
    struct entry *next;
    for (struct entry *entry = TAILQ_FIRST(&queue->waiting); entry; entry = next) {
        next = TAILQ_NEXT(entry, list);
        if (entry->due_ms <= now_ms)
            queue_ready(queue, entry, false);
        else if (entry->due_ms < next_due_ms)
            next_due_ms = entry->due_ms;
    }
    if (next_due_ms != NEVER && next_due_ms - now_ms < WAKE_INTERVAL_MS)
        next_due_ms = now_ms + WAKE_INTERVAL_MS;
    queue->next_due_ms = next_due_ms;
}

struct entry *queue_take(struct queue *queue)
{
    struct entry *entry = TAILQ_FIRST(&queue->ready);
    leave_list(queue, entry);
    return entry;
}

void queue_forget_hints(struct queue *queue)
{
    for (size_t index = 0; index < queue->touched; index++)
        queue->entries[index].hint = HINT_NONE;
}
