#include "core/base/status.h"

#include <stdarg.h>
#include <stdio.h>

enum status fault_set(struct fault *fault, enum status status, uint64_t line, const char *format,
                      ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault->reason, sizeof fault->reason, format, arguments);
    va_end(arguments);
    fault->line = line;
    return status;
}
