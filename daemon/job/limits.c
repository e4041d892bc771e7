#include "daemon/job/limits.h"

#include "daemon/clock.h"

void limits_start_clock(struct job_limits *limits)
{
    limits->deadline_ns = monotonic_ns() + limits->job->settings->time_limit_ms * NS_PER_MS;
}

/* This is polled several times for each small board. The coarse clock is much cheaper to read, and
 * it is only ever behind, by a few milliseconds. */
bool limits_must_stop(struct job_limits *limits)
{
    if (limits->job->cancelled || clock_ns(CLOCK_MONOTONIC_COARSE) >= limits->deadline_ns)
        limits->stopped = true;
    return limits->stopped;
}

static int write_verdict(struct job_limits *limits, struct bytes bytes)
{
    const struct job_output *const output = &limits->job->output;
    limits->verdict_size += bytes.size;
    if (limits->verdict_size <= limits->verdict_kept)
        return 0;
    const size_t fresh = limits->verdict_size - limits->verdict_kept;
    limits->verdict_kept = limits->verdict_size;
    bytes = (struct bytes){bytes.data + bytes.size - fresh, fresh};
    if (!output->may_stall)
        return output->write_verdict(output->context, bytes);

    const uint64_t left_ns = atomic_exchange(&limits->deadline_ns, UINT64_MAX) - monotonic_ns();
    const int error = output->write_verdict(output->context, bytes);
    limits->deadline_ns = monotonic_ns() + left_ns;
    return error;
}

enum status limits_write(struct job_limits *limits, uint64_t picture, struct bytes bytes)
{
    struct job *const job = limits->job;
    if (limits_must_stop(limits))
        return STATUS_CANCELLED;
    limits->output_size += bytes.size;
    if (limits->output_size > job->settings->max_output)
        return STATUS_OUTPUT_LIMIT;
    job->result.error = picture > 0 ? job->output.write_picture(job->output.context, picture,
                                                                job->options.picture, bytes)
                                    : write_verdict(limits, bytes);
    return job->result.error == 0 ? STATUS_OK : STATUS_WRITE_FAILED;
}
