#include "config/names.h"

#include <fnmatch.h>
#include <string.h>

#include "config/snapshot.h"

enum {
    TOKEN_DIGITS = 16,
    TOKEN_LENGTH = sizeof DROP_TOKEN_PREFIX - 1 + TOKEN_DIGITS,
};

bool settings_ignores(const struct settings *settings, const char *name)
{
    char globs[IGNORE_SIZE];
    stpcpy(globs, settings->ignore);
    for (char *rest = globs, *glob; (glob = strsep(&rest, " \t"));)
        if (fnmatch(glob, name, 0) == 0)
            return true;
    return false;
}

static bool is_digits_part(const char *part)
{
    return strspn(part, "0123456789abcdef") == TOKEN_DIGITS &&
           (part[TOKEN_DIGITS] == '.' || part[TOKEN_DIGITS] == '\0');
}

/* The offset of the first token, or of the end of the name. */
static size_t find_token(const char *name)
{
    for (const char *part = name; (part = strstr(part, DROP_TOKEN_PREFIX)); part++)
        if ((part == name || part[-1] == '.') && is_digits_part(part + strlen(DROP_TOKEN_PREFIX)))
            return (size_t)(part - name);
    return strlen(name);
}

bool drop_name_has_token(const char *name)
{
    return name[find_token(name)] != '\0';
}

static void erase(char *at, size_t length)
{
    memmove(at, at + length, strlen(at + length) + 1);
}

/* The digits stood before the extension, if there was one. A name that would have been ignored also
 * got an underscore at its start or end. */
static void leave_out_digits(const struct settings *settings, struct given_name *name)
{
    const char *dot = strrchr(name->text, '.');
    if (dot && !is_digits_part(dot + 1))
        dot = memrchr(name->text, '.', (size_t)(dot - name->text));
    if (!dot || dot == name->text || !is_digits_part(dot + 1))
        return;
    char *const text = name->without_digits;
    stpcpy(text, name->text);
    erase(text + (dot - name->text), 1 + TOKEN_DIGITS);
    if (text[0] == '_' && text[1] && settings_ignores(settings, text + 1))
        erase(text, 1);
    char *const last = text + strlen(text) - 1;
    if (*last == '_') {
        *last = '\0';
        *last = settings_ignores(settings, text) ? '\0' : '_';
    }
}

struct given_name given_name_of(const struct settings *settings, const char *path)
{
    struct given_name name;
    char *const text = name.text;
    snprintf(text, sizeof name.text, "%s", strcmp(path, "<stdin>") == 0 ? "stdin" : basename(path));
    for (size_t at; text[at = find_token(text)] != '\0' && strlen(text) > TOKEN_LENGTH;)
        erase(text + (at > 0 ? at - 1 : 0), TOKEN_LENGTH + 1);
    name.without_digits[0] = '\0';
    leave_out_digits(settings, &name);
    return name;
}

bool given_name_matches(const struct given_name *name, const char *glob)
{
    return fnmatch(glob, name->text, 0) == 0 ||
           (*name->without_digits && fnmatch(glob, name->without_digits, 0) == 0);
}

bool names_share_sections(const struct settings *settings, const char *one, const char *other)
{
    const struct given_name given[2] = {given_name_of(settings, one),
                                        given_name_of(settings, other)};
    const struct override *section = ((const struct snapshot *)settings)->overrides;
    while (section && given_name_matches(&given[0], section->glob) ==
                          given_name_matches(&given[1], section->glob))
        section = section->next;
    return !section;
}
