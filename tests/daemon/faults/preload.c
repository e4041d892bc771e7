/* A library that the tests preload into the real daemon, to watch its system calls and break them.
 * rules.h describes how it is driven. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "tests/daemon/faults/rules.h"

enum {
    LINE_SIZE = 2 * PATH_MAX + 32,
    FUSE_TYPE = 0x65735546,
    DAY_S = 24 * 60 * 60,
    SECOND_NS = 1000000000,
};

/* Calls go straight to the kernel, so that none comes back here or passes a sanitizer twice. */
static bool exists(const char *path)
{
    return syscall(SYS_faccessat, AT_FDCWD, path, F_OK) == 0;
}

static void append(const char *path, const char *line)
{
    long fd = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0644);
    char text[LINE_SIZE + 1];
    int length = snprintf(text, sizeof text, "%s\n", line);
    syscall(SYS_write, fd, text, length);
    syscall(SYS_close, fd);
}

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* Adds " FOLDER/NAME" to `line`. False for what is no file, such as a pipe. */
static bool add_path(char *line, int fd, const char *name)
{
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    char folder[PATH_MAX / 2] = "";
    if (fd == STDERR_FILENO || readlink(link, folder, sizeof folder - 1) < 0 || folder[0] != '/')
        return false;
    size_t used = strlen(line);
    snprintf(line + used, LINE_SIZE - used, " %s%s%s", folder, name ? "/" : "", name ? name : "");
    return true;
}

static bool matches(const char *line)
{
    /* fnmatch would do, but it allocates, and this may run in a signal handler. */
    const char *pattern = getenv(FAULT_CALLS);
    while (pattern && *pattern) {
        size_t length = strcspn(pattern, "*");
        line = memmem(line, strlen(line), pattern, length);
        if (!line)
            return false;
        line += length;
        pattern += length + (pattern[length] == '*');
    }
    return pattern != NULL;
}

static void sleep_ms(long ms)
{
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = ms * 1000000}, NULL);
}

static void overflow_stack(void)
{
    for (;;)
        *(volatile char *)__builtin_alloca(1024) = 0;
}

/* Returns the errno value that the call must fail with, or 0. */
static int judge(const char *line)
{
    static atomic_long matched;

    const char *trace = getenv(FAULT_TRACE);
    if (trace)
        append(trace, line);

    const char *armed = getenv(FAULT_SWITCH);
    if (!armed || !matches(line) || !exists(armed))
        return 0;
    long nth = number_in(FAULT_NTH);
    if (nth > 0 && atomic_fetch_add(&matched, 1) + 1 != nth)
        return 0;

    append(armed, line);
    long action = number_in(FAULT_ACTION);
    if (action == ACTION_KILL)
        kill(getpid(), SIGKILL);
    if (action == ACTION_CRASH)
        __builtin_trap();
    if (action == ACTION_OVERFLOW)
        overflow_stack();
    if (action == ACTION_SLOW)
        sleep_ms(100);
    while (action == ACTION_HOLD && exists(armed))
        sleep_ms(1);
    return action > 0 ? (int)action : 0;
}

static bool fails(const char *call, int fd, const char *name, int other_fd, const char *other_name)
{
    int saved = errno;
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "%s", call);
    bool on_files =
        add_path(line, fd, name) && (!other_name || add_path(line, other_fd, other_name));
    int error = on_files ? judge(line) : 0;
    errno = error ? error : saved;
    return error != 0;
}

static bool lacks(const char *feature)
{
    const char *features = getenv(FAULT_WITHOUT);
    return features && strstr(features, feature);
}

static int refuse(int error)
{
    errno = error;
    return -1;
}

/* The C library has several names for some calls, and which one a program uses depends on its
 * flags. Labels give each function its names without a clash with the library's prototypes. */
#define REPLACES(symbol, type, function, ...)                                                      \
    type function(__VA_ARGS__) __asm__(#symbol);                                                   \
    type function(__VA_ARGS__)
#define ALSO(symbol, other) __asm__(".globl " #symbol "\n.set " #symbol ", " #other)

REPLACES(openat, int, faulty_openat, int folder, const char *name, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (fails(flags & O_CREAT ? "create" : "open", folder, name, -1, NULL))
        return -1;
    return (int)syscall(SYS_openat, folder, name, flags, mode);
}
ALSO(openat64, openat);
ALSO(__openat_2, openat);
ALSO(__openat64_2, openat);

REPLACES(read, ssize_t, faulty_read, int fd, void *buffer, size_t size)
{
    return fails("read", fd, NULL, -1, NULL) ? -1 : syscall(SYS_read, fd, buffer, size);
}
ALSO(__read_chk, read);

REPLACES(pread, ssize_t, faulty_pread, int fd, void *buffer, size_t size, off_t offset)
{
    return fails("read", fd, NULL, -1, NULL) ? -1 : syscall(SYS_pread64, fd, buffer, size, offset);
}
ALSO(pread64, pread);
ALSO(__pread_chk, pread);
ALSO(__pread64_chk, pread);

REPLACES(write, ssize_t, faulty_write, int fd, const void *buffer, size_t size)
{
    return fails("write", fd, NULL, -1, NULL) ? -1 : syscall(SYS_write, fd, buffer, size);
}

REPLACES(close, int, faulty_close, int fd)
{
    /* Only a file that was written can fail here, and it is closed all the same. */
    bool written = (syscall(SYS_fcntl, fd, F_GETFL) & O_ACCMODE) == O_WRONLY;
    bool failed = written && fails("close", fd, NULL, -1, NULL);
    int error = errno;
    int result = (int)syscall(SYS_close, fd);
    return failed ? refuse(error) : result;
}

/* ThreadSanitizer misses the opens and closes above. If it saw this close, it would report a race
 * with whichever thread last had a descriptor of the same number. */
static int (*library_closedir)(void *listing);

__attribute__((constructor)) static void find_closedir(void)
{
    void *symbol = dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "closedir");
    memcpy((void *)&library_closedir, (void *)&symbol, sizeof symbol);
}

REPLACES(closedir, int, unseen_closedir, void *listing)
{
    return library_closedir(listing);
}

REPLACES(fdatasync, int, faulty_fdatasync, int fd)
{
    return fails("sync", fd, NULL, -1, NULL) ? -1 : (int)syscall(SYS_fdatasync, fd);
}

REPLACES(fsync, int, faulty_fsync, int fd)
{
    return fails("sync", fd, NULL, -1, NULL) ? -1 : (int)syscall(SYS_fsync, fd);
}

REPLACES(renameat2, int, faulty_renameat2, int from_folder, const char *from, int to_folder,
         const char *to, unsigned flags)
{
    if (flags && lacks(WITHOUT_NOREPLACE))
        return refuse(EINVAL);
    if (lacks(WITHOUT_COLONS) && strchr(to, ':') && strstr(to, ".verdict"))
        return refuse(EINVAL);
    const char *last = strrchr(to, '/');
    if (lacks(WITHOUT_LONG_NAMES) && strlen(last ? last + 1 : to) > SHORT_NAME_MAX)
        return refuse(ENAMETOOLONG);
    if (fails("rename", from_folder, from, to_folder, to))
        return -1;
    return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

REPLACES(unlinkat, int, faulty_unlinkat, int folder, const char *name, int flags)
{
    if (fails("unlink", folder, name, -1, NULL))
        return -1;
    return (int)syscall(SYS_unlinkat, folder, name, flags);
}

REPLACES(mkdirat, int, faulty_mkdirat, int folder, const char *name, mode_t mode)
{
    if (fails("mkdir", folder, name, -1, NULL))
        return -1;
    return (int)syscall(SYS_mkdirat, folder, name, mode);
}

REPLACES(fcntl, int, faulty_fcntl, int fd, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (command == F_SETLEASE && lacks(WITHOUT_LEASES))
        return refuse(EACCES);
    return (int)syscall(SYS_fcntl, fd, command, argument);
}
ALSO(fcntl64, fcntl);

REPLACES(fstatfs, int, faulty_fstatfs, int fd, struct statfs *system)
{
    int result = (int)syscall(SYS_fstatfs, fd, system);
    if (lacks(WITHOUT_LOCAL_DISK))
        system->f_type = FUSE_TYPE;
    return result;
}
ALSO(fstatfs64, fstatfs);

REPLACES(clock_gettime, int, faulty_clock_gettime, clockid_t clock, struct timespec *time)
{
    int result = (int)syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_REALTIME && lacks(WITHOUT_LOCAL_DISK))
        time->tv_sec += DAY_S;
    long rate = number_in(FAULT_CLOCK_RATE);
    if (rate > 0 && (clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_COARSE)) {
        long ns = time->tv_nsec * rate;
        *time = (struct timespec){time->tv_sec * rate + ns / SECOND_NS, ns % SECOND_NS};
    }
    return result;
}

REPLACES(inotify_init1, int, faulty_inotify_init1, int flags)
{
    return lacks(WITHOUT_EVENTS) ? refuse(ENOSYS) : (int)syscall(SYS_inotify_init1, flags);
}
