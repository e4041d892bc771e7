/* Lets a job write into a draft. */
#ifndef DAEMON_JOB_DRAFT_OUTPUT_H
#define DAEMON_JOB_DRAFT_OUTPUT_H

#include "daemon/job/job.h"
#include "daemon/spool/outbox.h"

/* The draft is borrowed. Syncing and publishing it, or discarding it, stay with the caller. */
struct job_output draft_output(struct draft *draft);

#endif
