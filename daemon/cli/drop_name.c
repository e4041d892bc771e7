#include "daemon/cli/drop_name.h"

#include <string.h>
#include <sys/param.h>

#include "config/names.h"
#include "daemon/spool/spool.h"

/* board.TOKEN.txt is the usual one. The others are for .hidden, a.tmp and .a.tmp, which the daemon
 * would ignore. */
enum token_place {
    BEFORE_EXTENSION,
    AT_START,
    AT_END,
    AT_BOTH_ENDS,
    TOKEN_PLACES,
};

/* Returns false if the name would be too long. */
static bool add_token(const char *given, const char *token, enum token_place place,
                      struct file_name *name)
{
    const char *const dot = strrchr(given, '.');
    const bool in_front = place == AT_START || place == AT_BOTH_ENDS;
    const size_t stem =
        place == BEFORE_EXTENSION && dot && dot > given ? (size_t)(dot - given) : strlen(given);
    const int length =
        snprintf(name->text, sizeof name->text, "%s%s%.*s%s%s%s", in_front ? token : "",
                 in_front ? "." : "", (int)stem, given, place == AT_START ? "" : ".",
                 place == AT_START ? "" : token, given + stem);
    return length <= NAME_MAX;
}

/* Leaves out `excess` bytes, or a few more, after the first `head`. Control characters are
 * replaced, so that the path which `submit` prints is one line. */
static struct file_name shortened(const char *given, size_t head, size_t excess)
{
    size_t tail = head + excess;
    while (excess > 0 && name_cut(given, tail) != tail && given[tail])
        tail++;
    struct file_name name;
    snprintf(name.text, sizeof name.text, "%.*s%s",
             (int)(excess > 0 ? name_cut(given, head) : head), given, given + tail);
    for (char *byte = name.text; *byte; byte++)
        if ((uint8_t)*byte < ' ' || *byte == '\x7f')
            *byte = '_';
    return name;
}

bool drop_name_choose(const struct settings *settings, const char *given, uint64_t token,
                      struct file_name *name)
{
    char part[32];
    const size_t part_length = (size_t)snprintf(part, sizeof part, DROP_TOKEN_FORMAT, token) + 1;
    const size_t length = strlen(given);
    for (enum token_place place = 0; place < TOKEN_PLACES; place++) {
        const size_t room = NAME_MAX - (place == AT_BOTH_ENDS ? 2 : 1) * part_length;
        const size_t excess = length - MIN(length, room);

        /* A long name loses its middle, or another piece if a section looks at that one. */
        for (size_t step = 0; step <= (excess > 0 ? room : 0); step++) {
            const size_t head = excess > 0 ? (room / 2 + step) % (room + 1) : 0;
            const struct file_name kept = shortened(given, head, excess);
            if (add_token(kept.text, part, place, name) && !spool_ignores(settings, name->text) &&
                names_share_sections(settings, given, name->text))
                return true;
        }
    }
    return false;
}
