#!/bin/bash
# An outbox that folds case and refuses some characters. Needs exfatprogs and exfat-fuse.
# shellcheck source=tests/mounts/common.sh
. "$(dirname "$0")/common.sh"

truncate -s 32M image
mkfs.exfat image >/dev/null
loop=$(losetup --find --show image)
mount.exfat-fuse "$loop" mount >/dev/null

all_done() {
    [ "$(find spool/done -type f | wc -l)" = 200 ]
}

count_is() {
    [ "$(cat mount/outbox/* | grep -c "$1")" = "$2" ]
}

start_daemon "$DOMINOD" serve --outbox mount/outbox --output judge --workers 4
mkdir next
for number in $(seq 100); do
    echo 1 2 0 >"next/a$number.txt"
    echo 1 3 0 >"next/A$number.txt"
    mv "next/a$number.txt" spool/inbox &
    mv "next/A$number.txt" spool/inbox
    wait $!
done
await 'names that differ in case are all answered' all_done
expect 'no YES is overwritten' count_is YES 100
expect 'no NO is overwritten' count_is NO 100

echo 1 2 0 >next/12:30.txt
mv next/* spool/inbox
await 'a name with a colon ends in failed/' test -e spool/failed/12:30.txt
await 'and the log has the reason' grep -q '"12:30.txt".*cannot hold' log
stop_daemon
expect 'none of this pauses the daemon' test "$(grep -c paused log)" = 0

echo 1 2 0 >a.txt
echo 1 3 0 >A.txt
status=0
"$DOMINOD" solve --outbox mount/solved a.txt A.txt 2>log || status=$?
expect 'solve refuses two inputs that differ only in case' test "$status" = 2
expect 'and writes no verdict' test ! -e mount/solved/a.txt.verdict
