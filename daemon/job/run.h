/* The inside of a job.
 *
 * A file's boards are answered in batches. The job's worker and any idle ones each take a batch
 * through all steps, in a lane of their own. Only reading and delivering go by turns, in the order
 * of the file, and the file alone decides where a batch ends. So neither the bytes nor which fault
 * is reported depend on the number of workers. A lane that is done early leaves a parcel and goes
 * on. */
#ifndef DAEMON_JOB_RUN_H
#define DAEMON_JOB_RUN_H

#include "core/write/write.h"
#include "daemon/job/input.h"
#include "daemon/job/job.h"
#include "daemon/pool/worker.h"

/* What a batch adds to the job. */
struct receipt {
    uint64_t boards; /* answered */
    uint64_t tileable;
    uint64_t cells;
    size_t end_offset; /* in the file */
};

/* A batch that was done before its turn, and left for whoever comes to it. */
struct parcel {
    _Atomic uint64_t label; /* its ticket plus 1, or 0 for none */
    struct receipt receipt;
    uint8_t *verdicts; /* from malloc() */
    size_t size;
};

enum {
    MAX_PARCELS = 16
};

/* One attempt at the job. */
struct run {
    struct job *job;
    struct input input;
    _Atomic uint64_t deadline_ns;
    atomic_bool stopped; /* all lanes are to give up */

    struct turnstile reading;
    _Atomic uint64_t tickets;
    struct board_reader reader;
    uint64_t boards_read;
    bool read_all; /* or as far as is possible */

    struct turnstile delivering; /* also guards the job's result */
    enum status status;
    bool outgrown; /* for STATUS_NO_MEMORY: all the memory would not do either */
    uint64_t board_at_fault;
    uint64_t output_size;   /* pictures included */
    uint64_t verdict_size;  /* how far this attempt has come */
    uint64_t verdict_given; /* how far any attempt has: an output without restart has kept that */
    struct parcel parcels[MAX_PARCELS];
};

/* One worker's part in a run. */
struct lane {
    struct run *run;
    struct worker *worker;
    struct host host;
    uint64_t ticket;
    bool shows_progress; /* small boards do not: the workers would fight over the cache line */
    enum job_phase phase;
    uint64_t phase_started_ns;
    uint64_t phase_ns[PHASE_COUNT]; /* not yet added to the job's */
};

/* lane.c */

void lane_open(struct lane *lane, struct run *run, struct worker *worker);

/* Books the time so far to the phase that ends. PHASE_COUNT stands for waiting. */
void lane_enter_phase(struct lane *lane, enum job_phase phase);

/* The clock of the time limit. run_pause() returns the time worked, and a start resumes from 0. */
uint64_t run_pause(struct run *run);
void run_resume(struct run *run, uint64_t worked_ns);

/* Adds the lane's times to the job's. */
void lane_rest(struct lane *lane);

/* deliver.c */

/* These two wait for the lane's turn. */
enum status deliver_verdict(void *lane, struct bytes bytes);
enum status deliver_picture(struct lane *lane, uint64_t number, const struct result *result);

/* Each batch ends in one of these: with all boards answered, and `sink` not yet flushed; or with
 * the failure of the board after those in `receipt`. */
void deliver_batch(struct lane *lane, const struct receipt *receipt, struct sink *sink);
void deliver_failure(struct lane *lane, const struct receipt *receipt, enum status status,
                     const struct fault *fault);

/* batch.c: answers all boards that the run's reader has, and returns the run's status. */
enum status answer_boards(struct lane *lane, bool with_helpers);

#endif
