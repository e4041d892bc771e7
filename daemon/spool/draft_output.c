#include "daemon/spool/draft_output.h"

#include <string.h>

#include "daemon/spool/files.h"

static int write_verdict(void *draft, struct bytes bytes)
{
    return draft_write(draft, bytes);
}

static int open_picture(void *draft, uint64_t number, const char *extension)
{
    (void)number; /* they come in order */
    return draft_next_picture(draft, strstr(extension, "svg") ? PICTURE_SVG : PICTURE_PNG);
}

static int write_picture(void *draft, struct bytes bytes)
{
    return draft_write_picture(draft, bytes);
}

static int close_picture(void *context)
{
    struct draft *draft = context;
    return file_close(&draft->picture, draft->durable);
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
        .open_picture = open_picture,
        .write_picture = write_picture,
        .close_picture = close_picture,
        .restart = restart,
    };
}
