#include "core/base/sink.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_DIGITS = 20
};

struct sink sink_to_drain(void *buffer, size_t capacity, uint64_t limit, sink_drain *drain,
                          void *context)
{
    assert(capacity >= SINK_MIN_CAPACITY);
    return (struct sink){
        .buffer = buffer, .capacity = capacity, .limit = limit, .drain = drain, .context = context};
}

struct sink sink_to_memory(void *buffer, size_t capacity)
{
    /* With this slack, a buffer that is too full for a reservation is past its limit. */
    return sink_to_drain(buffer, capacity, capacity - SINK_MIN_CAPACITY, NULL, NULL);
}

enum status sink_flush(struct sink *sink)
{
    sink->status = sink_status(sink);
    if (sink->status == STATUS_OK && !sink->drain)
        return STATUS_OK;
    if (sink->status == STATUS_OK && sink->used > 0)
        sink->status = sink->drain(sink->context, sink_contents(sink));
    sink->drained += sink->used;
    sink->used = 0;
    return sink->status;
}

void sink_fail(struct sink *sink, enum status status)
{
    if (sink_status(sink) == STATUS_OK)
        sink->status = status;
}

void sink_expect(struct sink *sink, uint64_t size)
{
    if (size > sink->limit - sink_size(sink))
        sink_fail(sink, STATUS_OUTPUT_LIMIT);
}

void sink_write(struct sink *sink, const void *data, size_t size)
{
    const uint8_t *next = data;
    while (size > 0) {
        if (sink->used == sink->capacity) {
            sink_expect(sink, size);
            if (sink_flush(sink) != STATUS_OK)
                return;
        }
        size_t room = sink->capacity - sink->used;
        size_t piece = size < room ? size : room;
        memcpy(sink->buffer + sink->used, next, piece);
        sink->used += piece;
        next += piece;
        size -= piece;
    }
}

void sink_format(struct sink *sink, const char *format, ...)
{
    char *out = sink_reserve(sink, SINK_MIN_CAPACITY);
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(out, SINK_MIN_CAPACITY, format, arguments);
    va_end(arguments);
    assert(size >= 0 && size < SINK_MIN_CAPACITY);
    sink_commit(sink, out + size);
}

void sink_number(struct sink *sink, uint64_t number)
{
    char *end = sink_reserve(sink, MAX_DIGITS) + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    sink_commit(sink, end);
    do {
        *--end = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
}
