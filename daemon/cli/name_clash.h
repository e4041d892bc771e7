/* `solve --outbox` names verdicts after their files, so no two may have the same name. */
#ifndef DAEMON_CLI_NAME_CLASH_H
#define DAEMON_CLI_NAME_CLASH_H

#include "daemon/cli/commands.h"
#include "daemon/spool/outbox.h"

/* Each says on standard error what it refuses. The first compares bytes. The second asks the
 * outbox, since on exFAT or a Windows share a.txt and A.txt are one name. */
enum exit_status refuse_equal_names(const char *const *paths, size_t count);
enum exit_status refuse_folded_names(const struct outbox *outbox, const char *const *paths,
                                     size_t count);

#endif
