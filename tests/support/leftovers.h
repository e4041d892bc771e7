/* What a test leaves behind, for scratch_leave() to clear away even after a failed assertion. */
#ifndef TESTS_SUPPORT_LEFTOVERS_H
#define TESTS_SUPPORT_LEFTOVERS_H

#include <stddef.h>

/* Frees `memory`, which came from malloc(), when the test ends. Returns it. */
void *free_later(void *memory);

/* The whole of a file, as read_file() gives it. */
char *read_descriptor(int fd, size_t *size);

void kill_leftover_processes(void);

#endif
