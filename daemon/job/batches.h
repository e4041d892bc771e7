/* Answers a file's boards in batches.
 *
 * The job's worker and any idle ones each take a batch through all steps. Only reading and output
 * go by turns, in the order of the file, and the file alone decides where a batch ends. So neither
 * the bytes nor which fault is reported depend on the number of workers. */
#ifndef DAEMON_JOB_BATCHES_H
#define DAEMON_JOB_BATCHES_H

#include "core/read/read.h"
#include "daemon/job/limits.h"

/* Answers all that `reader` has, and adds the counts, or the first fault, to the job's result. */
enum status answer_batches(struct job_limits *limits, struct board_reader *reader,
                           struct worker *worker, bool with_helpers);

#endif
