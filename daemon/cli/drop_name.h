/* The name under which `submit` drops a file. */
#ifndef DAEMON_CLI_DROP_NAME_H
#define DAEMON_CLI_DROP_NAME_H

#include "config/settings.h"
#include "daemon/spool/names.h"

/* Finds one that holds `token`, that the daemon does not ignore, and that gets the same
 * [boards:GLOB] sections as `given`. Returns false if there is none. */
bool drop_name_choose(const struct settings *settings, const char *given, uint64_t token,
                      struct file_name *name);

#endif
