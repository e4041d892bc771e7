#include "tests/support/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/leftovers.h"

struct leftover {
    void *memory;
    struct leftover *next;
};

static struct leftover *leftovers;
static char scratch[PATH_MAX];
static char project[PATH_MAX];

void *free_later(void *memory)
{
    struct leftover *const leftover = malloc(sizeof *leftover);
    if (!memory || !leftover)
        abort();
    *leftover = (struct leftover){memory, leftovers};
    leftovers = leftover;
    return memory;
}

int scratch_enter(void **state)
{
    (void)state;
    const char *const parent = getenv("TMPDIR");
    char *const path = text("%s/dominod-test-XXXXXX", parent ? parent : "/tmp");
    const bool entered = getcwd(project, sizeof project) && mkdtemp(path) && chdir(path) == 0 &&
                         getcwd(scratch, sizeof scratch);
    return entered ? 0 : -1;
}

int scratch_leave(void **state)
{
    (void)state;
    kill_leftover_processes();
    while (leftovers) {
        struct leftover *const leftover = leftovers;
        leftovers = leftover->next;
        free(leftover->memory);
        free(leftover);
    }
    if (chdir(project) != 0)
        return -1;
    remove_tree(scratch);
    return 0;
}

const char *scratch_path(void)
{
    return scratch;
}

const char *project_path(void)
{
    return project;
}

char *text(const char *format, ...)
{
    char *result = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int size = vasprintf(&result, format, arguments);
    va_end(arguments);
    return free_later(size < 0 ? NULL : result);
}

char *repeated(const char *piece, size_t count)
{
    char *const result = free_later(calloc(strlen(piece) * count + 1, 1));
    for (char *end = result; count > 0; count--)
        end = stpcpy(end, piece);
    return result;
}

size_t occurrences(const char *haystack, const char *needle)
{
    /* The sanitizers' strstr() measures the whole haystack at each call. */
    const size_t size = strlen(needle);
    size_t count = 0;
    for (const char *at = haystack; *at; at++)
        count += *at == *needle && strncmp(at, needle, size) == 0;
    return count;
}

void assert_contains_at(const char *haystack, const char *needle, const char *file, int line)
{
    if (strstr(haystack, needle))
        return;
    print_error("\"%s\" is not in:\n%.900s\n", needle, haystack);
    _fail(file, line);
}

void make_folder(const char *path)
{
    if (mkdir(path, 0777) != 0)
        fail_msg("mkdir %s: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void remove_tree(const char *path)
{
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0)
        fail_msg("removing %s: %s", path, strerror(errno));
}

void write_file(const char *path, const char *content)
{
    write_bytes(path, content, strlen(content));
}

void write_bytes(const char *path, const void *data, size_t size)
{
    FILE *const file = fopen(path, "we");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        fail_msg("writing %s: %s", path, strerror(errno));
}

char *read_descriptor(int fd, size_t *size)
{
    /* Files in /proc do not tell their size. */
    char *content = NULL;
    size_t used = 0;
    FILE *const copy = open_memstream(&content, &used);
    assert_non_null(copy);
    char piece[1 << 16];
    ssize_t got;
    for (off_t offset = 0; (got = pread(fd, piece, sizeof piece, offset)) > 0; offset += got)
        fwrite(piece, 1, (size_t)got, copy);
    assert_int_equal(fclose(copy), 0);
    free_later(content);
    assert_int_equal(got, 0);
    if (size)
        *size = used;
    return content;
}

char *read_file(const char *path, size_t *size)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        fail_msg("opening %s: %s", path, strerror(errno));
    char *const content = read_descriptor(fd, size);
    close(fd);
    return content;
}

bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

size_t count_entries(const char *folder, const char *glob)
{
    DIR *const listing = opendir(folder);
    if (!listing) {
        assert_int_equal(errno, ENOENT);
        return 0;
    }
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
                 fnmatch(glob, entry->d_name, 0) == 0;
    closedir(listing);
    return count;
}
