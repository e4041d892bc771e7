#!/bin/bash
# A daemon without CAP_LEASE, as in a container, and a writer who is another user.
# shellcheck source=tests/mounts/common.sh
. "$(dirname "$0")/common.sh"

cp "$DOMINOD" dominod
install -d -o 54321 -g 54321 spool
start_daemon setpriv --reuid 54321 --regid 54321 --clear-groups \
    ./dominod serve --output judge --inputs delete

umask 022
# shellcheck disable=SC2094 # touch opens and closes the file beside its writer
(echo 2 2 0; touch spool/inbox/a; sleep 4; echo 1 1 0) >spool/inbox/a
await 'the file gets its verdict' test -e spool/outbox/a.verdict
expect 'which answers all of it' holds spool/outbox/a.verdict $'YES\nNO'
stop_daemon
expect 'the log says once that leases are refused' test "$(grep -c CAP_LEASE log)" = 1
