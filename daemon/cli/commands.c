#include "daemon/cli/commands.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>

#include "core/base/quote.h"

enum exit_status complain(enum exit_status status, const char *format, ...)
{
    char message[COMPLAINT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "dominod: %s\n", message);
    return status;
}

const char *blame(char text[COMPLAINT_SIZE], const char *path, uint64_t line, const char *reason)
{
    char shown[PATH_MAX];
    quote_string(shown, sizeof shown, path);
    if (line > 0)
        snprintf(text, COMPLAINT_SIZE, "%s:%" PRIu64 ": %s\n", shown, line, reason);
    else
        snprintf(text, COMPLAINT_SIZE, "%s: %s\n", shown, reason);
    return text;
}

enum exit_status status_for_input(int error)
{
    const bool fault_of_file = error == 0 || error == ENOENT || error == EACCES || error == EPERM ||
                               error == EISDIR || error == ENOTDIR || error == ELOOP ||
                               error == ENAMETOOLONG || error == ENXIO;
    return fault_of_file ? EXIT_REFUSED : EXIT_SYSTEM;
}
