#!/bin/bash
# An outbox whose server has stopped answering. Needs bindfs.
# shellcheck source=tests/mounts/common.sh
. "$(dirname "$0")/common.sh"

mkdir behind
bindfs -f behind mount &
server=$!
trap 'kill -CONT $server; kill $server; clean_up' EXIT
await 'the outbox is mounted' mountpoint -q mount
start_daemon "$DOMINOD" serve --outbox mount

kill -STOP "$server"
echo 1 2 0 >board
mv board spool/inbox
await 'a call on the outbox hangs' grep -qs -e request_wait -e fuse /proc/"$daemon"/task/*/wchan
kill "$daemon"
expect 'SIGTERM ends the daemon within 2 s' timeout 2.2 tail --pid "$daemon" -s 0.02 -f /dev/null
expect 'with status 0' wait "$daemon"
daemon=
expect 'and the file is kept' test -e spool/inbox/board
