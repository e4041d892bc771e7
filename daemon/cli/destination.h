/* The daemon as `submit` sees it: its settings, its folders, and how far a drop has come.
 * Functions that fail say why on standard error. */
#ifndef DAEMON_CLI_DESTINATION_H
#define DAEMON_CLI_DESTINATION_H

#include "daemon/cli/commands.h"
#include "daemon/spool/names.h"

struct drop_path {
    char text[2 * PATH_MAX + sizeof(struct file_name)];
};

struct destination {
    const struct settings *own;      /* of `submit`, which name the spool */
    const struct settings *settings; /* of the daemon if one runs, and else the same */
    struct drop_path inbox_path;
    struct drop_path outbox_path;
    int inbox;
};

/* It creates nothing. The destination is to be closed in either case. */
enum exit_status destination_open(struct destination *destination,
                                  const struct invocation *invocation);
void destination_close(struct destination *destination);

struct drop_path destination_verdict(const struct destination *destination, const char *drop);

/* Returns once the verdict is there, or is not going to come. */
enum exit_status destination_await(const struct destination *destination, const char *drop);

/* Says: cannot WHAT "PATH": ERROR. Returns `status`. */
enum exit_status complain_cannot(enum exit_status status, const char *what, const char *path,
                                 int error);

#endif
