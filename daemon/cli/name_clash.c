#include "daemon/cli/name_clash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/quote.h"
#include "daemon/spool/files.h"

static enum exit_status refuse_pair(const char *one, const char *other, const char *where)
{
    char quoted[2][QUOTED_NAME_SIZE];
    return complain(EXIT_USAGE,
                    "\"%s\" and \"%s\" have the same name%s, and would have the same verdict file",
                    quote_string(quoted[0], sizeof quoted[0], one),
                    quote_string(quoted[1], sizeof quoted[1], other), where);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(basename(*(const char *const *)one), basename(*(const char *const *)other));
}

/* A path that ends in a slash has no name, but is a folder and gets no verdict. */
enum exit_status refuse_equal_names(const char *const *paths, size_t count)
{
    const char **const sorted = calloc(count, sizeof *sorted);
    if (!sorted)
        return complain(EXIT_SYSTEM, "%s", strerror(errno));
    memcpy(sorted, paths, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_names);
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < count && status == EXIT_DONE; i++) {
        if (strcmp(sorted[i], "-") == 0)
            status = complain(EXIT_USAGE, "--outbox names verdicts after their files, so it "
                                          "cannot take standard input");
        else if (i > 0 && *basename(sorted[i]) && compare_names(&sorted[i - 1], &sorted[i]) == 0)
            status = refuse_pair(sorted[i - 1], sorted[i], "");
    }
    free(sorted);
    return status;
}

static int create_mark(int folder, const char *path)
{
    const struct file_name name = verdict_name(basename(path), NULL);
    const int fd = openat(folder, name.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 && close(fd) == 0 ? 0 : errno;
}

/* Which names are one is the file system's secret, so each is tried in an empty folder. The first
 * that is taken already clashes with the one whose removal frees it. */
static enum exit_status try_names(int folder, const char *const *paths, size_t count)
{
    size_t made = 0;
    while (made < count && create_mark(folder, paths[made]) != EEXIST)
        made++;
    const struct file_name taken = verdict_name(made < count ? basename(paths[made]) : "", NULL);
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < made; i++) {
        const struct file_name name = verdict_name(basename(paths[i]), NULL);
        unlinkat(folder, name.text, 0);
        if (made < count && status == EXIT_DONE &&
            (i + 1 == made || create_mark(folder, paths[made]) != EEXIST))
            status = refuse_pair(paths[i], paths[made], " to the outbox's file system");
    }
    unlinkat(folder, taken.text, 0);
    return status;
}

/* An outbox in which nothing can be made is reported when the first verdict is written. */
enum exit_status refuse_folded_names(const struct outbox *outbox, const char *const *paths,
                                     size_t count)
{
    char lower[64];
    char upper[64];
    snprintf(lower, sizeof lower, TEMPORARY_PREFIX "%016" PRIx64 "-names", outbox->writer);
    snprintf(upper, sizeof upper, TEMPORARY_PREFIX "%016" PRIx64 "-NAMES", outbox->writer);
    if (count < 2 || mkdirat(outbox->folder, lower, 0700) != 0)
        return EXIT_DONE;
    int folder = openat(outbox->folder, upper, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const enum exit_status status = folder >= 0 ? try_names(folder, paths, count) : EXIT_DONE;
    (void)file_close(&folder, false);
    unlinkat(outbox->folder, lower, AT_REMOVEDIR);
    return status;
}
