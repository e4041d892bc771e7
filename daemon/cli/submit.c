/* `dominod submit`: the producer that does everything right. A copy is finished under a name that
 * the daemon ignores, and then renamed to one that no other drop has. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/random.h>
#include <unistd.h>

#include "daemon/cli/commands.h"
#include "daemon/cli/terminal.h"
#include "daemon/clock.h"
#include "daemon/job/input.h"
#include "daemon/spool/files.h"
#include "daemon/spool/spool.h"

enum {
    /* With these, a drop's name has room for every suffix, and is never shortened. */
    MAX_STEM = 128,
    MAX_EXTENSION = 32,

    DROP_MODE = 0644, /* the daemon may be another user; the folders keep others out */
    MAX_POLL_MS = 50,
    RESTART_MS = 3000, /* for which a daemon may be away without ending --wait */
};

/* What a signal must not leave behind. */
static struct {
    int inbox;
    struct file_name name;
} unfinished;

static void on_signal(int number)
{
    unlinkat(unfinished.inbox, unfinished.name.text, 0);
    raise(number);
}

static enum exit_status fail(enum exit_status status, const char *what, const char *path, int error)
{
    char quoted[QUOTED_NAME_SIZE];
    return complain(status, "cannot %s \"%s\": %s", what, quote_string(quoted, sizeof quoted, path),
                    strerror(error));
}

/* board.txt becomes board.TOKEN.txt, so that sections such as [boards:*.txt] still match. Only a
 * name that the daemon would ignore is changed further. */
static bool choose_name(const struct settings *settings, const char *path, uint64_t token,
                        struct file_name *name)
{
    const char *base = strcmp(path, "-") == 0 ? "stdin" : basename(path);
    const char *extension = strrchr(base, '.');
    if (!extension || extension == base || strlen(extension) > MAX_EXTENSION)
        extension = base + strlen(base);
    int stem = (int)name_cut(base, MIN((size_t)(extension - base), MAX_STEM));

    for (int disguise = 0; disguise < 4; disguise++) {
        snprintf(name->text, sizeof name->text, "%s%.*s.%016" PRIx64 "%s%s",
                 disguise & 1 ? "_" : "", stem, base, token, extension, disguise & 2 ? "_" : "");
        for (char *byte = name->text; *byte; byte++)
            if ((uint8_t)*byte < ' ' || *byte == '\x7f')
                *byte = '_'; /* so that the path printed is one line */
        if (!spool_ignores(settings, name->text))
            return true;
    }
    return false;
}

/* An open file, and what messages call it. */
struct named_file {
    int fd;
    const char *name;
};

static enum exit_status fail_on_input(const char *what, const char *path, int error)
{
    return fail(is_fault_of_file(error) ? EXIT_REFUSED : EXIT_SYSTEM, what, path, error);
}

static enum exit_status copy(struct named_file from, struct named_file to, uint64_t limit)
{
    uint8_t buffer[64 * 1024];
    for (uint64_t total = 0; total <= limit;) {
        ssize_t size = read(from.fd, buffer, sizeof buffer);
        if (size <= 0)
            return size == 0 ? EXIT_DONE : fail_on_input("read", from.name, errno);
        int error = file_write(to.fd, (struct bytes){buffer, (size_t)size});
        if (error)
            return fail(EXIT_SYSTEM, "write in", to.name, error);
        total += (uint64_t)size;
    }
    return fail(EXIT_REFUSED, "drop more than max_file of", from.name, EFBIG);
}

static enum exit_status drop_copy(const struct settings *settings, struct named_file from,
                                  const char *name)
{
    const int inbox = unfinished.inbox;
    const char *const draft = unfinished.name.text;
    int to = openat(inbox, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DROP_MODE);
    if (to < 0)
        return fail(EXIT_SYSTEM, "write in", settings->inbox, errno);

    enum exit_status status =
        copy(from, (struct named_file){to, settings->inbox}, settings->max_file);
    const bool durable = status == EXIT_DONE && settings->durability == DURABILITY_FULL;
    int error = file_close(&to, durable);
    if (status != EXIT_DONE || error || (error = file_move(inbox, draft, inbox, name)) != 0)
        unlinkat(inbox, draft, 0);
    else if (durable)
        error = folder_sync(inbox);
    return error ? fail(EXIT_SYSTEM, "write in", settings->inbox, error) : status;
}

static enum exit_status drop_file(const struct settings *settings, const char *path, uint64_t token,
                                  struct file_name *name)
{
    if (!choose_name(settings, path, token, name))
        return complain(EXIT_USAGE, "the setting \"ignore\" leaves no name to drop the file under");
    const struct named_file from = {operand_open(path), path};
    if (from.fd < 0)
        return fail_on_input("open", path, errno);
    const enum exit_status status = drop_copy(settings, from, name->text);
    close(from.fd);
    return status;
}

/* Sets `*verdict` to its descriptor. */
static enum exit_status await_verdict(const struct settings *settings, const char *path,
                                      int *verdict)
{
    uint64_t served_ns = monotonic_ns();
    for (unsigned poll_ms = 1;; poll_ms = MIN(poll_ms + 1, MAX_POLL_MS)) {
        *verdict = open(path, O_RDONLY | O_CLOEXEC);
        if (*verdict >= 0)
            return EXIT_DONE;
        if (errno != ENOENT)
            return fail(EXIT_SYSTEM, "open", path, errno);

        bool served;
        if (spool_is_served(settings, &served) == 0 && served)
            served_ns = monotonic_ns();
        if (monotonic_ns() - served_ns > RESTART_MS * NS_PER_MS) {
            char quoted[QUOTED_NAME_SIZE];
            return complain(EXIT_SYSTEM, "the daemon has stopped; when it runs again, see \"%s\"",
                            quote_string(quoted, sizeof quoted, path));
        }
        usleep(poll_ms * 1000);
    }
}

struct verdict_path {
    char text[PATH_MAX + sizeof(struct file_name)];
};

static struct verdict_path verdict_path(const struct settings *settings, const char *name)
{
    struct verdict_path path;
    struct file_name verdict = verdict_name(name, NULL);
    snprintf(path.text, sizeof path.text, "%s/%s", settings->outbox, verdict.text);
    return path;
}

static enum exit_status print_verdict(const struct invocation *invocation, size_t index,
                                      const char *name)
{
    const struct settings *settings = invocation->settings;
    struct verdict_path path = verdict_path(settings, name);
    int verdict;
    enum exit_status status = await_verdict(settings, path.text, &verdict);
    if (status != EXIT_DONE)
        return status;

    /* JSON names its file, and a judge's lines must stay bare. */
    if (invocation->operand_count > 1 && settings_for_file(settings, name).output == OUTPUT_TEXT) {
        char quoted[QUOTED_NAME_SIZE];
        printf("%s==> %s <==\n", index > 0 ? "\n" : "",
               quote_string(quoted, sizeof quoted, invocation->operands[index]));
    }
    (void)fflush(stdout); /* main() reports a failure */
    status = copy((struct named_file){verdict, path.text},
                  (struct named_file){STDOUT_FILENO, "<stdout>"}, UINT64_MAX);
    close(verdict);
    return status;
}

/* All are dropped before any is waited for, so that the workers share them. */
static enum exit_status submit_all(const struct invocation *invocation, uint64_t token,
                                   struct file_name *names)
{
    const struct settings *settings = invocation->settings;
    enum exit_status worst = EXIT_DONE;
    for (size_t index = 0; index < invocation->operand_count; index++) {
        enum exit_status status =
            drop_file(settings, invocation->operands[index], token + index, &names[index]);
        worst = MAX(worst, status);
        if (status != EXIT_DONE) {
            names[index].text[0] = '\0';
        } else if (!invocation->wait) {
            struct verdict_path path = verdict_path(settings, names[index].text);
            puts(path.text);
        }
    }

    for (size_t index = 0; invocation->wait && index < invocation->operand_count; index++)
        if (names[index].text[0] &&
            print_verdict(invocation, index, names[index].text) != EXIT_DONE)
            return EXIT_SYSTEM;
    return worst;
}

static enum exit_status require_daemon(const struct settings *settings)
{
    bool served;
    int error = spool_is_served(settings, &served);
    if (error)
        return fail(EXIT_SYSTEM, "look into the spool", settings->spool, error);
    char quoted[QUOTED_NAME_SIZE];
    return served ? EXIT_DONE
                  : complain(EXIT_SYSTEM,
                             "no daemon serves \"%s\", so nothing was dropped; start "
                             "\"dominod serve\", or name its spool with --spool or --config",
                             quote_string(quoted, sizeof quoted, settings->spool));
}

enum exit_status command_submit(const struct invocation *invocation)
{
    const struct settings *settings = invocation->settings;
    if (invocation->wait && require_daemon(settings) != EXIT_DONE)
        return EXIT_SYSTEM;

    umask(0);
    int error = spool_open_inbox(settings, &unfinished.inbox);
    if (error)
        return fail(EXIT_SYSTEM, "open the inbox", settings->inbox, error);

    uint64_t token;
    struct file_name *names = calloc(invocation->operand_count, sizeof *names);
    enum exit_status status;
    if (names && getrandom(&token, sizeof token, 0) > 0) {
        snprintf(unfinished.name.text, sizeof unfinished.name.text,
                 TEMPORARY_PREFIX "%016" PRIx64 ".tmp", token);
        catch_ending_signals(on_signal);
        status = submit_all(invocation, token, names);
    } else {
        status = complain(EXIT_SYSTEM, "cannot start: %s", strerror(errno));
    }
    free(names);
    close(unfinished.inbox);
    return status;
}
