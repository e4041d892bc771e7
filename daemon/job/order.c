#include "daemon/job/order.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

struct early_part {
    struct early_part *next; /* by number */
    struct order_part part;
    alignas(max_align_t) uint8_t copy[]; /* the record, and then the output */
};

static size_t room_for(const struct order_part *part)
{
    return sizeof(struct early_part) + part->record_size + part->output.size;
}

static void insert(struct order *order, struct early_part *early)
{
    const uint64_t number = early->part.number;
    struct early_part **link =
        order->first && order->last->part.number < number ? &order->last->next : &order->first;
    while (*link && (*link)->part.number < number)
        link = &(*link)->next;
    early->next = *link;
    *link = early;
    if (!early->next)
        order->last = early;
}

static bool leave_copy(struct order *order, struct pool *pool, const struct order_part *part)
{
    pthread_mutex_lock(&order->mutex);
    const bool fits = order->turn.number != part->number && pool_hold(pool, room_for(part));
    struct early_part *const early = fits ? malloc(room_for(part)) : NULL;
    if (early) {
        early->part = *part;
        early->part.record = memcpy(early->copy, part->record, part->record_size);
        early->part.output.data =
            memcpy(early->copy + part->record_size, part->output.data, part->output.size);
        insert(order, early);
    } else if (fits) {
        pool_unhold(pool, room_for(part));
    }
    pthread_mutex_unlock(&order->mutex);
    return early != NULL;
}

/* Returns the part whose turn begins, if it was left here. */
static struct early_part *end_turn(struct order *order, struct worker *worker)
{
    pthread_mutex_lock(&order->mutex);
    worker_end_turn(worker, &order->turn);
    struct early_part *const early =
        order->first && order->first->part.number == order->turn.number ? order->first : NULL;
    if (early)
        order->first = early->next;
    pthread_mutex_unlock(&order->mutex);
    return early;
}

void order_finish(struct order *order, struct worker *worker, const struct order_part *part,
                  order_pass_on *pass_on, void *context)
{
    struct pool *const pool = worker_pool(worker);
    if (leave_copy(order, pool, part))
        return;
    worker_await_turn(worker, &order->turn, part->number);
    pass_on(context, part);
    for (struct early_part *early; (early = end_turn(order, worker)); free(early)) {
        pass_on(context, &early->part);
        pool_unhold(pool, room_for(&early->part));
    }
}
