#include "tests/bench/floor.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/spool/files.h"
#include "tests/bench/measure.h"

enum {
    GROUP_SIZE = 64,
    NAME_SIZE = 32,
    BUFFER_SIZE = 16 * 1024,
};

struct floor {
    bool durable;
    size_t verdict_size;
    int inbox;
    int work;
    int outbox;
    int done;
    pthread_mutex_t lock;
    DIR *listing;
};

struct file {
    char name[NAME_SIZE];
    char draft[NAME_SIZE + 8];
    int verdict;
};

static size_t take_group(struct floor *floor, struct file *group)
{
    size_t count = 0;
    pthread_mutex_lock(&floor->lock);
    for (const struct dirent *entry; count < GROUP_SIZE && (entry = folder_next(floor->listing));) {
        require(strlen(entry->d_name) < NAME_SIZE, "short names");
        stpcpy(group[count++].name, entry->d_name);
    }
    pthread_mutex_unlock(&floor->lock);
    return count;
}

static void answer(const struct floor *floor, struct file *file, char *buffer)
{
    require(renameat(floor->inbox, file->name, floor->work, file->name) == 0, "claim");
    int input = openat(floor->work, file->name, O_RDONLY);
    require(read(input, buffer, BUFFER_SIZE) > 0 && close(input) == 0, "read");

    stpcpy(stpcpy(file->draft, "."), file->name);
    file->verdict = openat(floor->outbox, file->draft, O_WRONLY | O_CREAT | O_EXCL, 0640);
    require(write(file->verdict, buffer, floor->verdict_size) > 0, "write");
    if (floor->durable)
        sync_file_range(file->verdict, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static void commit(const struct floor *floor, struct file *group, size_t count)
{
    for (struct file *file = group; file < group + count; file++)
        require(file_close(&file->verdict, floor->durable) == 0, "sync");
    for (const struct file *file = group; file < group + count; file++) {
        char verdict[NAME_SIZE + 8];
        stpcpy(stpcpy(verdict, file->name), ".verdict");
        require(renameat(floor->outbox, file->draft, floor->outbox, verdict) == 0, "publish");
    }
    require(!floor->durable || fsync(floor->outbox) == 0, "sync the outbox");
    for (const struct file *file = group; file < group + count; file++)
        require(renameat(floor->work, file->name, floor->done, file->name) == 0, "retire");
}

static void *drain(void *argument)
{
    struct floor *floor = argument;
    char buffer[BUFFER_SIZE] = "";
    struct file group[GROUP_SIZE];
    for (size_t count; (count = take_group(floor, group)) > 0;) {
        for (size_t index = 0; index < count; index++) {
            answer(floor, &group[index], buffer);
            if (!floor->durable)
                commit(floor, &group[index], 1);
        }
        if (floor->durable)
            commit(floor, group, count);
    }
    return NULL;
}

void floor_run(size_t threads, bool durable, size_t verdict_size)
{
    struct floor floor = {
        .durable = durable,
        .verdict_size = verdict_size,
        .inbox = open("inbox", O_RDONLY),
        .work = open("work", O_RDONLY),
        .outbox = open("outbox", O_RDONLY),
        .done = open("done", O_RDONLY),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .listing = opendir("inbox"),
    };
    pthread_t *ids = calloc(threads, sizeof *ids);
    require(ids && floor.listing && verdict_size <= BUFFER_SIZE, "set up the floor");
    for (size_t index = 0; index < threads; index++)
        require(pthread_create(&ids[index], NULL, drain, &floor) == 0, "pthread_create");
    for (size_t index = 0; index < threads; index++)
        pthread_join(ids[index], NULL);

    free(ids);
    closedir(floor.listing);
    close(floor.inbox);
    close(floor.work);
    close(floor.outbox);
    close(floor.done);
}
