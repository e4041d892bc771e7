#!/bin/bash
# A writer behind the daemon's mount, as on NFS or SMB: no lease and no event shows it. Needs bindfs.
# shellcheck source=tests/mounts/common.sh
. "$(dirname "$0")/common.sh"

mkdir behind
bindfs behind mount
start_daemon "$DOMINOD" serve --spool mount/spool --output judge

{ echo 2 2 0; sleep 4; echo 1 1 0; } >behind/spool/inbox/stalled
expect 'a file is not taken while its writer stalls' test -e behind/spool/inbox/stalled
expect 'the log tells of the long wait' grep -q 'has not changed for 30 s' log

echo 1 2 0 >board
timeout 20 "$DOMINOD" submit --wait --spool mount/spool board >submitted || true
expect 'submit does not wait for settle' holds submitted YES

await 'the file gets its verdict' test -e behind/spool/outbox/stalled.verdict
expect 'which answers all of it' holds behind/spool/outbox/stalled.verdict $'YES\nNO'
stop_daemon
