#!/bin/bash
# demo.sh DOMINOD SPOOL
# Starts the daemon on the new folder SPOOL, drops the example boards in its inbox, shows their
# verdicts and stops it.
set -euo pipefail

dominod=${1:?usage: demo.sh DOMINOD SPOOL}
spool=${2:?usage: demo.sh DOMINOD SPOOL}
log=$spool/log

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

wait_for() {
    local deadline=$((SECONDS + 60))
    until [[ -e $1 ]]; do
        if ! kill -0 "$daemon" 2>/dev/null || ((SECONDS > deadline)); then
            echo "demo: $1 did not appear. The daemon's log:" >&2
            cat "$log" >&2
            exit 1
        fi
        sleep 0.02
    done
}

mkdir "$spool"
echo "\$ $dominod serve --spool $spool 2>$log &"
"$dominod" serve --spool "$spool" 2>"$log" &
daemon=$!
trap 'kill "$daemon" 2>/dev/null' EXIT
wait_for "$spool/inbox"

for board in "$(dirname "$0")"/boards/*; do
    verdict=$spool/outbox/${board##*/}.verdict
    show cp "$board" "$spool/inbox/"
    wait_for "$verdict"
    echo "\$ cat $verdict"
    cat "$verdict"
done

trap - EXIT
show kill "$daemon"
wait "$daemon"
show cat "$log"
printf '\nThe verdicts and a picture are in %s/outbox.\n' "$spool"
