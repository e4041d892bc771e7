/* Scratch folders and files. Whatever goes wrong fails the running test.
 *
 * A test that is listed with scratch_test() runs inside a fresh folder under $TMPDIR, so it can use
 * relative paths. Afterwards its processes are killed, the folder is removed, and all strings that
 * came from here or from process.h are freed. */
#ifndef TESTS_SUPPORT_FOLDERS_H
#define TESTS_SUPPORT_FOLDERS_H

#include <stdbool.h>

#include "tests/support/testing.h"

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

int scratch_enter(void **state);
int scratch_leave(void **state);

/* The absolute path of the scratch folder, and of the folder that the tests were started in. */
const char *scratch_path(void);
const char *project_path(void);

/* A formatted string that lives until the test ends. */
__attribute__((format(printf, 1, 2))) char *text(const char *format, ...);

/* `piece`, `count` times over. */
char *repeated(const char *piece, size_t count);

size_t occurrences(const char *haystack, const char *needle);

#define assert_contains(haystack, needle) assert_contains_at(haystack, needle, __FILE__, __LINE__)
void assert_contains_at(const char *haystack, const char *needle, const char *file, int line);

void make_folder(const char *path);
void remove_tree(const char *path);
void write_file(const char *path, const char *content);
void write_bytes(const char *path, const void *data, size_t size);

/* The content with a NUL after it. `size` may be NULL. */
char *read_file(const char *path, size_t *size);

/* A dangling link exists too. */
bool exists(const char *path);

/* The entries whose names match `glob`, in which "*" also matches a leading dot; never "." or "..".
 * A missing folder has none. */
size_t count_entries(const char *folder, const char *glob);

#endif
