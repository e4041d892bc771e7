#!/bin/bash
# A small disk: a verdict that cannot fit it, and then no room at all.
# shellcheck source=tests/mounts/common.sh
. "$(dirname "$0")/common.sh"

mount -t tmpfs -o size=4M tmpfs mount
start_daemon "$DOMINOD" serve --spool mount

metric_is() {
    grep -qx "dominod_$1 $2" mount/metrics.prom
}

await 'it is well' metric_is paused 0
head -c 5M /dev/zero >mount/filler 2>/dev/null || true
await 'the metrics show the full disk' metric_is paused 1
rm mount/filler
await 'and the end of that' metric_is paused 0

printf 'proof_cells = all\n4000 4000 0\n' >mount/large
mv mount/large mount/inbox
await 'the log names the file whose verdict cannot fit' grep -q '"large".*No space left' log
await 'the metrics count it' metric_is failing_files 1

echo 1 2 0 >mount/inbox/small
await 'other files are answered' test -e mount/outbox/small.verdict
mount -o remount,size=64M mount
await 'and so is that one, once there is room' test -e mount/outbox/large.verdict
stop_daemon
