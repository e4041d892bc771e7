/* The inside of a job.
 *
 * A file's boards are answered in batches. The job's worker and any idle ones each take a batch
 * through all steps, in a lane of their own. Only reading and delivering go by turns, in the order
 * of the file, and the file alone decides where a batch ends. So neither the bytes nor which fault
 * is reported depend on the number of workers. */
#ifndef DAEMON_JOB_RUN_H
#define DAEMON_JOB_RUN_H

#include "core/write/write.h"
#include "daemon/job.h"
#include "daemon/job/input.h"
#include "daemon/pool/worker.h"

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
    uint64_t board_at_fault;
    uint64_t output_size;   /* pictures included */
    uint64_t verdict_size;  /* how far this attempt has come */
    uint64_t verdict_given; /* how far any attempt has: an output without restart has kept that */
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
    uint64_t phase_ns[PHASE_COUNT];
};

/* lane.c */

void lane_open(struct lane *lane, struct run *run, struct worker *worker);

/* Books the time so far to the phase that ends. PHASE_COUNT stands for waiting. */
void lane_enter_phase(struct lane *lane, enum job_phase phase);

/* The clock of the time limit. run_pause() returns the time worked, and a start resumes from 0. */
uint64_t run_pause(struct run *run);
void run_resume(struct run *run, uint64_t worked_ns);

/* deliver.c. All of these wait for the lane's turn. */

void lane_await_delivery(struct lane *lane);
enum status deliver_verdict(void *lane, struct bytes bytes);
enum status deliver_picture(struct lane *lane, const struct verdict *verdict);

/* batch.c: answers all boards that the run's reader has, and returns the run's status. */
enum status answer_boards(struct lane *lane, bool with_helpers);

#endif
