#include "daemon/job/draft_output.h"

static int write_verdict(void *draft, struct bytes bytes)
{
    return draft_write(draft, bytes);
}

static int write_picture(void *context, uint64_t number, enum picture_format format,
                         struct bytes bytes)
{
    struct draft *draft = context;
    int error = number > draft->pictures ? draft_next_picture(draft, format) : 0;
    return error ? error : draft_write_picture(draft, bytes);
}

static int restart(void *draft)
{
    draft_discard(draft);
    return 0;
}

struct job_output draft_output(struct draft *draft)
{
    return (struct job_output){
        .context = draft,
        .write_verdict = write_verdict,
        .write_picture = write_picture,
        .restart = restart,
    };
}
