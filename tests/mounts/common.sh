# shellcheck shell=bash
# What the scripts here share. Each needs root, and runs in a scratch folder that it removes:
#   sudo tests/mounts/NAME.sh build/dominod
set -euo pipefail

DOMINOD=$(realpath "${1:?usage: $0 DOMINOD}")
export DOMINOD
scratch=$(mktemp -d)
daemon=
loop=

clean_up() {
    [ -z "$daemon" ] || kill -KILL "$daemon" 2>/dev/null || true
    wait
    cd /
    ! mountpoint -q "$scratch/mount" || umount "$scratch/mount"
    [ -z "$loop" ] || losetup --detach "$loop"
    rm -r --one-file-system "$scratch"
}
trap clean_up EXIT
chmod 755 "$scratch"
cd "$scratch"
mkdir mount

fail() {
    echo "FAILED: $*" >&2
    [ ! -e log ] || tail -n 20 log >&2
    exit 1
}

# expect PROMISE COMMAND...: the command succeeds now.
expect() {
    "${@:2}" || fail "$1"
    echo "ok: $1"
}

# await PROMISE COMMAND...: the command succeeds within a minute.
await() {
    local until=$((SECONDS + 60))
    until "${@:2}" 2>/dev/null; do
        [ "$SECONDS" -lt "$until" ] || fail "$1"
        sleep 0.05
    done
    echo "ok: $1"
}

holds() {
    [ "$(cat "$1")" = "$2" ]
}

# start_daemon COMMAND...
start_daemon() {
    "$@" 2>log &
    daemon=$!
    await 'the daemon starts' grep -q 'is serving' log
}

stop_daemon() {
    kill "$daemon"
    expect 'the daemon stops with status 0' wait "$daemon"
    daemon=
}
