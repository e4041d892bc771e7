#include "config/machine.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

#include "config/settings.h"

enum {
    MEBIBYTE = 1 << 20
};

/* The first or second number in a cgroup's file. No file, "max" and -1 all give UINT64_MAX. */
static uint64_t read_limit(const char *folder, const char *name, int position)
{
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *const file = fopen(path, "re");
    if (!file)
        return UINT64_MAX;
    char line[64];
    char *next = fgets(line, sizeof line, file);
    (void)fclose(file);
    uint64_t number = 0;
    for (int i = 0; next && i <= position; i++)
        number = strtoull(next, &next, 10);
    return number > 0 ? number : UINT64_MAX;
}

static void tighten_cpus(struct cgroup_limits *limits, const char *folder, const char *quota_file,
                         const char *period_file, int period_position)
{
    const uint64_t quota = read_limit(folder, quota_file, 0);
    if (quota == UINT64_MAX)
        return;
    const uint64_t period = read_limit(folder, period_file, period_position);
    limits->cpus = MIN(limits->cpus, (quota - 1) / period + 1);
}

static void tighten_memory(struct cgroup_limits *limits, const char *folder, const char *file)
{
    const uint64_t limit = read_limit(folder, file, 0);
    limits->memory = MIN(limits->memory, limit);
}

/* Version 2 has one hierarchy, with no controllers in its name. */
static void tighten(struct cgroup_limits *limits, const char *controllers, const char *folder)
{
    if (strcmp(controllers, "") == 0) {
        tighten_cpus(limits, folder, "cpu.max", "cpu.max", 1);
        tighten_memory(limits, folder, "memory.max");
        tighten_memory(limits, folder, "memory.high");
    } else if (strcmp(controllers, "memory") == 0) {
        tighten_memory(limits, folder, "memory.limit_in_bytes");
    } else if (strcmp(controllers, "cpu") == 0 || strcmp(controllers, "cpu,cpuacct") == 0) {
        tighten_cpus(limits, folder, "cpu.cfs_quota_us", "cpu.cfs_period_us", 0);
    }
}

/* `line` is "ID:CONTROLLERS:PATH". */
static void climb_hierarchy(struct cgroup_limits *limits, const char *root, char *line)
{
    strsep(&line, ":");
    const char *const controllers = strsep(&line, ":");
    char *const path = strsep(&line, "\n");
    if (!path)
        return;
    if (strcmp(path, "/") == 0)
        *path = '\0';
    for (;;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controllers, path);
        tighten(limits, controllers, folder);
        char *const slash = strrchr(path, '/');
        if (!slash)
            return;
        *slash = '\0';
    }
}

struct cgroup_limits cgroup_limits(const char *root)
{
    struct cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *const file = fopen(line, "re");
    if (!file)
        return limits;
    while (fgets(line, sizeof line, file))
        climb_hierarchy(&limits, root, line);
    (void)fclose(file);
    return limits;
}

uint64_t automatic_workers(struct cgroup_limits limits)
{
    return MIN(MIN(uv_available_parallelism(), limits.cpus), MAX_WORKERS);
}

uint64_t automatic_memory(struct cgroup_limits limits, uint64_t workers)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    memory = MIN(memory, limits.memory);
    /* Each worker reserves addresses for all of it, and clusters often set `ulimit -v`. */
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        memory = MIN(memory, addresses.rlim_cur / workers);
    const uint64_t mebibytes = memory / 2 / MEBIBYTE;
    return (mebibytes > 0 ? mebibytes : 1) * MEBIBYTE;
}
