#include "daemon/cli/runner.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "daemon/job/input.h"
#include "daemon/spool/draft_output.h"

const char *last_component(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static int print_verdict(void *context, struct bytes bytes)
{
    struct runner *const runner = context;
    runner->printout->is_text = runner->job.options.output == OUTPUT_TEXT;
    return printout_write(runner->printout, bytes);
}

static void answer_in_outbox(struct runner *runner, struct worker *worker, const char *path)
{
    struct job *const job = &runner->job;
    struct draft draft =
        draft_begin(&runner->session->outbox, job->settings->durability == DURABILITY_FULL);
    job->name = last_component(path);
    job->output = draft_output(&draft);
    const enum job_outcome outcome = job_run(job, worker);
    if (outcome == JOB_ANSWERED || outcome == JOB_REFUSED) {
        int error = draft_sync(&draft);
        if (error == 0)
            error = draft_publish(&draft, job->name);
        if (error == 0)
            return;
        job->result.outcome = JOB_OUTPUT_FAILED;
        job->result.error = error;
    }
    draft_discard(&draft);
}

static void answer(struct runner *runner, struct worker *worker, const char *path)
{
    struct job *const job = &runner->job;
    if (runner->session->stopping) {
        job->result = (struct job_result){.outcome = JOB_CANCELLED};
        return;
    }
    job->fd = operand_open(path);
    if (job->fd < 0) {
        job->result = (struct job_result){.outcome = JOB_INPUT_FAILED, .error = errno};
        return;
    }
    if (runner->session->invocation->to_outbox) {
        answer_in_outbox(runner, worker, path);
    } else {
        job->name = operand_name(path);
        job_run(job, worker);
    }
    close(job->fd);
}

/* Says in `fault` what there is to say about the file, if anything. */
static enum exit_status judge(struct session *session, const struct job *job, struct fault *fault)
{
    const struct job_result *const result = &job->result;
    const bool to_outbox = session->invocation->to_outbox;
    switch (result->outcome) {
    case JOB_ANSWERED:
        if (job->options.picture != PICTURE_NONE && !to_outbox &&
            !atomic_exchange(&session->told_of_pictures, true))
            fault_set(fault, STATUS_OK, 0, "note: pictures are drawn only with --outbox DIR");
        return EXIT_DONE;
    case JOB_REFUSED:
        *fault = result->fault;
        return EXIT_REFUSED;
    case JOB_CHANGED:
        fault_set(fault, STATUS_OK, 0, "the file changed while it was read");
        return EXIT_REFUSED;
    case JOB_INPUT_FAILED:
        fault_set(fault, STATUS_OK, 0, "%s", strerror(result->error));
        return is_fault_of_file(result->error) ? EXIT_REFUSED : EXIT_SYSTEM;
    case JOB_OUTPUT_FAILED:
        if (session->terminal.error == 0) /* that is reported once, at the end */
            fault_set(fault, STATUS_OK, 0, "cannot write its verdict to %s: %s",
                      to_outbox ? "the outbox" : "a temporary file in TMPDIR",
                      strerror(result->error));
        return EXIT_SYSTEM;
    case JOB_CANCELLED:
        break;
    }
    return EXIT_SYSTEM;
}

static void run(struct pool_task *task, struct worker *worker)
{
    struct runner *const runner = (struct runner *)task;
    struct session *const session = runner->session;
    const struct job_result *const result = &runner->job.result;
    for (struct printout *printout; (printout = sequence_take(&session->sequence, task));) {
        const char *const path = session->files[printout->index];
        runner->printout = printout;
        runner->file = printout->index;
        answer(runner, worker, path);
        runner->file = NO_FILE;

        struct fault fault;
        fault.reason[0] = '\0';
        const enum exit_status status = judge(session, &runner->job, &fault);
        runner->status = status > runner->status ? status : runner->status;
        for (enum job_phase phase = 0; phase < PHASE_COUNT; phase++)
            runner->phase_ns[phase] += result->phase_ns[phase];

        char text[COMPLAINT_SIZE];
        const char *const message =
            *fault.reason ? blame(text, operand_name(path), fault.line, fault.reason) : NULL;
        if (sequence_finish(printout, result->outcome == JOB_ANSWERED, message))
            sem_post(&session->finished);
    }
}

void runner_open(struct runner *runner, struct session *session)
{
    const struct invocation *const invocation = session->invocation;
    *runner = (struct runner){
        .task = {.run = run},
        .session = session,
        .file = NO_FILE,
        .job = {.settings = invocation->settings,
                .isa = invocation->isa,
                .output = {.context = runner, .write_verdict = print_verdict, .may_stall = true},
                .name_in_text = session->file_count > 1 && !invocation->to_outbox,
                .timed = invocation->timings},
    };
}
