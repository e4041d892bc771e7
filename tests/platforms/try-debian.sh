#!/bin/bash
# try-debian.sh [SUITE...]
#
# Runs the README's two commands on this checkout's files in a fresh minimal Debian: by default
# 11, 12 and 13. Run it as root, with debootstrap installed.
#
# MIRROR names another mirror than debootstrap's own. ROOTS names a folder that keeps the
# bootstrapped systems for the next run; each trial works on a copy.
set -euo pipefail
cd "$(dirname "$0")/../.."

(($# > 0)) || set -- bullseye bookworm trixie
scratch=$(mktemp -d -p /var/tmp)
trap 'rm -rf --one-file-system "$scratch"' EXIT
roots=${ROOTS:-$scratch}

# inside ROOT COMMAND: the mount and all processes end with the command.
inside() {
    unshare --pid --fork --kill-child --mount-proc --root "$1" --wd /dominod \
        env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin sh -c "$2" </dev/null
}

failures=0
for suite; do
    if [[ ! -d $roots/$suite ]]; then
        rm -rf --one-file-system "$roots/$suite.new"
        mkdir -p "$roots"
        debootstrap --variant=minbase "$suite" "$roots/$suite.new" ${MIRROR:+"$MIRROR"}
        mv "$roots/$suite.new" "$roots/$suite"
    fi
    root=$scratch/trial
    cp -a "$roots/$suite" "$root"
    mkdir "$root/dominod"
    git ls-files -z | tar --create --null --files-from - | tar --extract --directory "$root/dominod"
    for command in 'make demo' 'make test'; do
        # A minimal system has no make to start from.
        if inside "$root" "debian/need-packages --install make && $command"; then
            echo "==== ok $suite: $command"
        else
            echo "==== FAILED $suite: $command"
            failures=$((failures + 1))
        fi
    done
    rm -rf --one-file-system "$root"
done
echo "==== $((2 * $# - failures)) passed, $failures failed"
((failures == 0))
