/* The daemon's throughput and latency, beside the floor (floor.h) and a pipeline of shell tools.
 * Rounds alternate between the contenders, and all answers are compared with the reference's. */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "daemon/spool/files.h"
#include "tests/bench/floor.h"
#include "tests/bench/measure.h"
#include "tests/support/board_files.h"
#include "tests/support/dinic.h"
#include "tests/support/families.h"

enum {
    THREADS = 2,
    ROUNDS = 5,
    BACKLOG = 50000,
    PIPELINE_FILES = 2000, /* a backlog would overflow its event queue, and strand files */
    LATENCY_SAMPLES = 400, /* in each round */
    IDLE_US = 2000,
    PATIENCE_MS = 60 * 1000,
};

#define SERVE "exec \"$DOMINOD\" serve --spool . --workers 2 2>log "
#define PIPELINE                                                                                   \
    "cd inbox; inotifywait -mq -e moved_to --format %f . | "                                       \
    "xargs -P2 -n1 \"$DOMINOD\" solve --outbox ../outbox --durability none"

/* On a disk that discards each freed block at once, a single rm would take minutes. */
#define EMPTY_FOLDER "find . -type f | xargs -r -P32 -n250 rm && rm -rf ./*"

struct sample {
    struct board_file file;
    bool tileable;
};

static struct sample samples[BACKLOG];
static size_t mean_verdict_size;

static void make_samples(void)
{
    struct arena arena;
    require(arena_open(&arena, 1 << 28, NULL), "arena_open");
    struct random random = {2446};
    for (struct sample *sample = samples; sample < samples + BACKLOG; sample++) {
        struct board board = small_board(&arena, &random);
        uint64_t cells = 0;
        for (size_t word = 0; word < board.rows * board.stride; word++)
            cells += (uint64_t)__builtin_popcountll(board.free[word]);
        sample->file = board_file_write(FILE_POJ, &board, 1);
        sample->tileable = 2 * dinic_dominoes(&board, &arena) == cells;
        arena_rewind(&arena, 0);
    }
    arena_close(&arena);
}

/* It leads a process group, so that a whole pipeline can be stopped. */
static pid_t start(const char *command)
{
    pid_t pid = fork();
    require(pid >= 0, "fork");
    if (pid == 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execlp("sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    return pid;
}

static void run(const char *command)
{
    int status;
    require(waitpid(start(command), &status, 0) > 0 && status == 0, command);
}

struct path {
    char text[64];
};

static struct path path_of(const char *folder, size_t index, const char *suffix)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/board-%zu%s", folder, index, suffix);
    return path;
}

/* Fresh folders, with the first `count` samples in one of them, settled and on disk. */
static void lay_out(const char *folder, size_t count)
{
    run(EMPTY_FOLDER " && mkdir inbox work outbox done stage");
    for (size_t index = 0; index < count; index++) {
        struct path path = path_of(folder, index, "");
        int fd = open(path.text, O_WRONLY | O_CREAT, 0644);
        require(!file_write(fd, board_file_bytes(samples[index].file)) && !close(fd), path.text);
    }
    run("sync -f . && sleep 1.1");
}

static void check_verdicts(size_t count)
{
    size_t total = 0;
    for (size_t index = 0; index < count; index++) {
        struct path path = path_of("outbox", index, ".verdict");
        const char *answer = samples[index].tileable ? "YES\n" : "NO\n";
        char verdict[4096];
        int fd = open(path.text, O_RDONLY);
        ssize_t size = read(fd, verdict, sizeof verdict);
        require(size > 4 && memcmp(verdict, answer, strlen(answer)) == 0 && !close(fd), path.text);
        total += (size_t)size;
    }
    mean_verdict_size = total / count;
}

static double per_second(size_t files, double started_ms)
{
    return (double)files * 1000 / (now_ms() - started_ms);
}

/* The daemon's time includes its start and its end. */
static double daemon_rate(bool durable)
{
    lay_out("inbox", BACKLOG);
    double started = now_ms();
    run(durable ? SERVE "--once --durability full" : SERVE "--once --durability none");
    double rate = per_second(BACKLOG, started);
    check_verdicts(BACKLOG);
    return rate;
}

static double floor_rate(bool durable)
{
    lay_out("inbox", BACKLOG);
    double started = now_ms();
    floor_run(THREADS, durable, mean_verdict_size);
    return per_second(BACKLOG, started);
}

/* A contender that is running, and the events of its outbox. */
struct contender {
    pid_t pid;
    int events;
};

static void drop(size_t index)
{
    struct path from = path_of("stage", index, "");
    struct path to = path_of("inbox", index, "");
    require(rename(from.text, to.text) == 0, to.text);
}

static bool await_verdicts(struct contender contender, size_t count, int patience_ms)
{
    while (count > 0) {
        struct pollfd ready = {.fd = contender.events, .events = POLLIN};
        if (poll(&ready, 1, patience_ms) != 1)
            return false;
        _Alignas(struct inotify_event) char buffer[4096];
        ssize_t size = read(contender.events, buffer, sizeof buffer);
        for (ssize_t offset = 0; offset < size && count > 0; count--) {
            const struct inotify_event *event = (const void *)(buffer + offset);
            offset += (ssize_t)(sizeof *event + event->len);
        }
    }
    return true;
}

/* Returns once it has answered a file, with `count` more in stage/. */
static struct contender launch(const char *command, size_t count)
{
    lay_out("stage", count);
    struct contender contender = {start(command), inotify_init1(IN_CLOEXEC)};
    require(inotify_add_watch(contender.events, "outbox", IN_MOVED_TO) >= 0, "inotify_add_watch");
    for (int tries = 0; tries < 20; tries++) {
        run("sleep 0.3; echo 1 2 0 >first && mv first inbox");
        if (await_verdicts(contender, 1, 3000))
            return contender;
    }
    errx(EXIT_FAILURE, "no answer from: %s", command);
}

static void dismiss(struct contender contender, size_t count)
{
    kill(-contender.pid, SIGTERM);
    waitpid(contender.pid, NULL, 0);
    close(contender.events);
    check_verdicts(count);
}

static double pipeline_rate(void)
{
    struct contender pipeline = launch(PIPELINE, PIPELINE_FILES);
    double started = now_ms();
    for (size_t index = 0; index < PIPELINE_FILES; index++)
        drop(index);
    require(await_verdicts(pipeline, PIPELINE_FILES, PATIENCE_MS), "the pipeline answers");
    double rate = per_second(PIPELINE_FILES, started);
    dismiss(pipeline, PIPELINE_FILES);
    return rate;
}

static void sample_latency(const char *command, double *ms)
{
    struct contender contender = launch(command, LATENCY_SAMPLES);
    for (size_t index = 0; index < LATENCY_SAMPLES; index++) {
        usleep(IDLE_US);
        double started = now_ms();
        drop(index);
        require(await_verdicts(contender, 1, PATIENCE_MS), command);
        ms[index] = now_ms() - started;
    }
    dismiss(contender, LATENCY_SAMPLES);
}

static double compare_with_floor(const char *title, bool durable)
{
    double daemons[ROUNDS];
    double floors[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        daemons[round] = daemon_rate(durable);
        floors[round] = floor_rate(durable);
    }
    double daemon = median(daemons, ROUNDS);
    double floor = median(floors, ROUNDS);
    printf("%-24s daemon %6.0f files/s, floor    %6.0f: %3.0f%%   (target 75%%: %s)\n", title,
           daemon, floor, 100 * daemon / floor, judged(daemon >= 0.75 * floor));
    return daemon;
}

static void compare_with_pipeline(double daemon)
{
    double pipelines[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++)
        pipelines[round] = pipeline_rate();
    double pipeline = median(pipelines, ROUNDS);
    printf("%-24s daemon %6.0f files/s, pipeline %6.0f: %4.1fx  (target 10x: %s)\n",
           "tmpfs, durability none", daemon, pipeline, daemon / pipeline,
           judged(daemon >= 10 * pipeline));
}

static void compare_latency(void)
{
    enum {
        COUNT = ROUNDS * LATENCY_SAMPLES
    };
    static double daemons[COUNT];
    static double pipelines[COUNT];
    for (size_t round = 0; round < ROUNDS; round++) {
        sample_latency(SERVE "--durability none", daemons + round * LATENCY_SAMPLES);
        sample_latency(PIPELINE, pipelines + round * LATENCY_SAMPLES);
    }

    static const int percents[] = {50, 99};
    for (size_t index = 0; index < 2; index++) {
        double daemon = quantile(daemons, COUNT, percents[index] / 100.0);
        double pipeline = quantile(pipelines, COUNT, percents[index] / 100.0);
        printf("tmpfs, latency p%-8d daemon %6.3f ms,      pipeline %6.3f: %4.2fx  (target 0.5x: "
               "%s)\n",
               percents[index], daemon, pipeline, daemon / pipeline,
               judged(daemon <= pipeline / 2));
    }
}

/* lay_out() empties the current folder, so it must be one of our own. */
static char *enter_scratch(const char *parent)
{
    char *path;
    require(asprintf(&path, "%s/dominod-bench-XXXXXX", parent) > 0, "asprintf");
    require(mkdtemp(path) && chdir(path) == 0, parent);
    return path;
}

static void leave_scratch(char *path)
{
    run(EMPTY_FOLDER);
    require(chdir("..") == 0 && rmdir(strrchr(path, '/') + 1) == 0, path);
    free(path);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(2, "usage: daemon DOMINOD FOLDER-ON-TMPFS FOLDER-ON-DISK (all absolute)");
    setenv("DOMINOD", argv[1], 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("The daemon: %d small files, %d threads, medians of %d rounds\n", BACKLOG, THREADS,
           ROUNDS);
    make_samples();

    char *scratch = enter_scratch(argv[2]);
    compare_with_pipeline(compare_with_floor("tmpfs, durability none", false));
    compare_latency();
    leave_scratch(scratch);

    scratch = enter_scratch(argv[3]);
    compare_with_floor("disk, durability full", true);
    leave_scratch(scratch);
    return 0;
}
