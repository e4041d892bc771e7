/* dominod draw [--blank] BOARD PICTURE
 *
 * The picture is gathered in memory, which its bounded size allows. So PICTURE is not touched
 * unless there is a whole one to put there. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/quote.h"
#include "core/base/text.h"
#include "daemon/cli/commands.h"
#include "daemon/job/input.h"
#include "daemon/job/job.h"
#include "daemon/spool/files.h"

struct drawing {
    struct pool_task task;
    struct job job;
};

static int drop_error_block(void *stream, struct bytes bytes)
{
    (void)stream;
    (void)bytes;
    return 0;
}

static int gather(void *stream, uint64_t number, enum picture_format format, struct bytes bytes)
{
    (void)number;
    (void)format;
    return fwrite(bytes.data, 1, bytes.size, stream) == bytes.size ? 0 : ENOMEM;
}

static int start_again(void *stream)
{
    return fseek(stream, 0, SEEK_SET) == 0 ? 0 : errno;
}

static void run_job(struct pool_task *task, struct worker *worker)
{
    job_run(&((struct drawing *)task)->job, worker);
}

static enum exit_status draw(const struct invocation *invocation, enum picture_format format,
                             FILE *stream)
{
    const char *const board = invocation->operands[0];
    struct pool *const pool =
        pool_open(invocation->settings->workers, invocation->settings->memory);
    if (!pool)
        return complain(EXIT_SYSTEM, "cannot start the workers: %s", strerror(errno));
    struct drawing drawing = {
        .task.run = run_job,
        .job = {.settings = invocation->settings,
                .name = operand_name(board),
                .fd = operand_open(board),
                .isa = invocation->isa,
                .output = {stream, drop_error_block, gather, .restart = start_again},
                .alone = true,
                .drawing = format,
                .blank = invocation->blank},
    };
    struct job_result *const result = &drawing.job.result;
    if (drawing.job.fd < 0) {
        *result = (struct job_result){.outcome = JOB_INPUT_FAILED, .error = errno};
        fault_set(&result->fault, STATUS_BAD_INPUT, 0, "%s", strerror(errno));
    } else {
        pool_submit(pool, &drawing.task);
    }
    pool_close(pool);
    if (drawing.job.fd >= 0)
        close(drawing.job.fd);

    if (result->outcome == JOB_ANSWERED)
        return EXIT_DONE;
    if (result->outcome == JOB_OUTPUT_FAILED)
        return complain(EXIT_SYSTEM, "cannot hold the picture: %s", strerror(result->error));
    char text[COMPLAINT_SIZE];
    fputs(blame(text, drawing.job.name, result->fault.line, result->fault.reason), stderr);
    return status_for_input(result->error);
}

static int save(const char *path, struct bytes picture)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
    if (fd < 0)
        return errno;
    const int error = file_write(fd, picture);
    const int close_error = file_close(&fd, false);
    return error ? error : close_error;
}

static enum picture_format format_named(const char *path)
{
    const char *const dot = strrchr(path, '.');
    for (enum picture_format format = PICTURE_PNG; dot && format <= PICTURE_SVG; format++)
        if (is_word(string_bytes(dot + 1), picture_extension(format)))
            return format;
    return PICTURE_NONE;
}

static bool is_the_board(const char *board, const char *path)
{
    struct stat one;
    struct stat other;
    return (strcmp(board, "-") == 0 ? fstat(STDIN_FILENO, &one) : stat(board, &one)) == 0 &&
           stat(path, &other) == 0 && same_file(&one, &other);
}

enum exit_status command_draw(const struct invocation *invocation)
{
    const char *const path = invocation->operands[1];
    char shown[PATH_MAX];
    quote_string(shown, sizeof shown, path);
    const enum picture_format format = format_named(path);
    if (format == PICTURE_NONE)
        return complain(EXIT_USAGE, "the picture's name must end in .png or .svg, unlike \"%s\"",
                        shown);
    if (is_the_board(invocation->operands[0], path))
        return complain(EXIT_USAGE, "\"%s\" is the board itself; name another file for the picture",
                        shown);

    char *picture = NULL;
    size_t size = 0;
    FILE *const stream = open_memstream(&picture, &size);
    if (!stream)
        return complain(EXIT_SYSTEM, "cannot hold the picture: %s", strerror(errno));
    enum exit_status status = draw(invocation, format, stream);
    int error = fclose(stream) == 0 ? 0 : errno;
    if (status == EXIT_DONE && error == 0)
        error = save(path, (struct bytes){(const uint8_t *)picture, size});
    if (status == EXIT_DONE && error != 0)
        status = complain(EXIT_SYSTEM, "cannot write \"%s\": %s", shown, strerror(error));
    free(picture);
    return status;
}
