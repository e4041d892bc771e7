/* The ini file, through inih.
 *
 * inih alone would split a long line in two, join an indented line to the one above, cut a
 * section's name at 49 bytes or at its first "]", pass over a section without keys, and tell no
 * line numbers. So next_line() feeds it whole, trimmed lines and follows the sections itself. */
#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/snapshot.h"
#include "config/values.h"
#include "core/base/quote.h"

enum {
    LINE_SIZE = 2 * PATH_MAX
};

struct ini_file {
    FILE *stream;
    const char *folder;
    struct snapshot *snapshot;
    struct settings_error *error;
    bool failed;
    int line;
    enum section section;      /* SECTION_COUNT before the first */
    struct override *override; /* if the section is one */
    uint32_t seen;             /* keys that have been set outside overrides */
};

static char *trimmed(char *text)
{
    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1]))
        *--end = '\0';
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* A line ends with LF, CRLF or CR. */
static bool read_line(struct ini_file *file, char *line, size_t size)
{
    size_t used = 0;
    int byte;
    while ((byte = getc(file->stream)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0')
            return settings_fail(file->error, "this is UTF-16 or not text; save it as UTF-8");
        if (used + 1 == size)
            return settings_fail(file->error, "the line is longer than %zu bytes", used);
        line[used++] = (char)byte;
    }
    if (byte == '\r' && (byte = getc(file->stream)) != '\n')
        ungetc(byte, file->stream);
    line[used] = '\0';
    return !ferror(file->stream) || settings_fail(file->error, "%s", strerror(errno));
}

static bool open_override(struct ini_file *file, const char *glob)
{
    if (*glob == '\0' || strchr(glob, '/'))
        return settings_fail(file->error, "[boards:GLOB] needs a pattern for a file's name, "
                                          "without folders, as in [boards:*.txt]");
    file->override = calloc(1, sizeof *file->override + strlen(glob) + 1);
    if (!file->override)
        return settings_fail(file->error, "%s", strerror(errno));
    memcpy(file->override->glob, glob, strlen(glob) + 1);
    struct override **last = &file->snapshot->overrides;
    while (*last)
        last = &(*last)->next;
    *last = file->override;
    return true;
}

/* A glob may hold brackets, so the name ends at the first "]" that only a comment follows. */
static char *section_end(char *header)
{
    char *end = strchr(header, ']');
    while (end && !strchr(";#", end[1 + strspn(end + 1, " \t")]))
        end = strchr(end + 1, ']');
    return end;
}

static bool open_section(struct ini_file *file, char *header)
{
    char *const end = section_end(header);
    if (!end)
        return settings_fail(file->error, "a section's line must end with \"]\"");
    *end = '\0';
    char *glob = header + 1;
    const char *const name = trimmed(strsep(&glob, ":"));

    file->override = NULL;
    file->section = 0;
    while (file->section < SECTION_COUNT && strcasecmp(name, section_names[file->section]) != 0)
        file->section++;
    if (file->section == SECTION_COUNT) {
        char shown[EXCERPT_SIZE];
        const char *const nearest = nearest_name(name, section_names);
        settings_fail(file->error, "unknown section [%s]", quote_string(shown, sizeof shown, name));
        if (nearest)
            return settings_fail(file->error, "%s; did you mean [%s]?", file->error->message,
                                 nearest);
        return settings_fail(file->error, "%s; there are [spool], [workers], [limits] and [boards]",
                             file->error->message);
    }
    if (glob && file->section != SECTION_BOARDS)
        return settings_fail(file->error, "only [boards] can be given a pattern");
    return !glob || open_override(file, trimmed(glob));
}

static char *next_line(char *line, int size, void *context)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct ini_file *const file = context;
    if (file->failed || feof(file->stream))
        return NULL;
    file->line++;
    file->failed = !read_line(file, line, (size_t)size);
    if (file->failed)
        return NULL;
    char *const text = trimmed(line + (strncmp(line, byte_order_mark, 3) == 0 ? 3 : 0));
    if (*text == '[') {
        file->failed = !open_section(file, text);
        *text = '\0';
    }
    return memmove(line, text, strlen(text) + 1);
}

static uint32_t keys_seen(const struct ini_file *file)
{
    if (!file->override)
        return file->seen;
    uint32_t seen = 0;
    for (const struct override *other = file->snapshot->overrides; other; other = other->next)
        if (strcmp(other->glob, file->override->glob) == 0)
            seen |= other->keys;
    return seen;
}

static bool set_key(struct ini_file *file, const char *name, const char *value)
{
    const struct key *const key = key_expected(name, file->error);
    if (!key)
        return false;
    if (key->section != file->section)
        return settings_fail(file->error, "%s belongs under [%s]", key->name,
                             section_names[key->section]);
    if (keys_seen(file) & key_bit(key))
        return settings_fail(file->error, "%s is set twice", key->name);

    char line[LINE_SIZE];
    snprintf(line, sizeof line, "%s", value);
    const char *const text = value_unwrap(key, line);
    if (file->override) {
        file->override->keys |= key_bit(key);
        return value_parse(key, text, &file->override->options, file->error);
    }
    file->seen |= key_bit(key);
    return snapshot_set(file->snapshot, key, text, file->folder, file->error);
}

static int on_pair(void *context, const char *section, const char *name, const char *value)
{
    (void)section;
    struct ini_file *const file = context;
    file->failed = !set_key(file, name, value);
    return !file->failed;
}

bool snapshot_read_ini(struct snapshot *snapshot, const char *path, struct settings_error *error)
{
    char shown[QUOTED_NAME_SIZE];
    quote_string(shown, sizeof shown, path);
    FILE *const stream = fopen(path, "re");
    if (!stream)
        return settings_fail(error, "%s: %s", shown, strerror(errno));
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    struct ini_file file = {.stream = stream,
                            .folder = dirname(folder),
                            .snapshot = snapshot,
                            .error = error,
                            .section = SECTION_COUNT};

    ini_max_line = LINE_SIZE;
    ini_stop_on_first_error = true;
    ini_allow_inline_comments = false; /* value_unwrap() knows about quotes */
    if (ini_parse_stream(next_line, &file, on_pair, &file) != 0 && !file.failed)
        file.failed = !settings_fail(error, "expected \"key = value\", a [section] or a comment");
    const bool unreadable = ferror(stream);
    (void)fclose(stream);
    if (unreadable)
        return settings_fail(error, "%s: %s", shown, error->message);
    return !file.failed || settings_fail(error, "%s:%d: %s", shown, file.line, error->message);
}
