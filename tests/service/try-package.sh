#!/bin/bash
# try-package.sh PACKAGE.deb
#
# Installs the package under the running systemd and uses the service as an operator and as three
# users would. Run it as root on a DISPOSABLE machine: it adds users, and leaves them and the spool.
set -euo pipefail

readonly spool=/var/spool/dominod ini=/etc/dominod/dominod.ini
readonly inbox=$spool/inbox outbox=$spool/outbox
readonly member=dominod-member colleague=dominod-colleague stranger=dominod-stranger
readonly tileable='4 3 2 2 1 3 3'

refuse() {
    echo "try-package.sh: $*" >&2
    exit 2
}

# ---- Tools

as() {
    runuser -u "$1" -- sh -ec "$2"
}

# `set -e` passes over a command that is negated with `!`.
fails() {
    ! "$@" 2>/dev/null
}

eventually() {
    local deadline=$((SECONDS + 300))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.05
    done
}

property() {
    systemctl show --value --property "$1" dominod
}

property_matches() {
    [[ $(property "$1") =~ $2 ]]
}

journal_has() {
    [[ $(journalctl --quiet --unit dominod --output cat --priority "$1") == *"$2"* ]]
}

holds_files() {
    [[ -n $(ls "$1") ]]
}

# drop NAME: a member drops a board that can be tiled.
drop() {
    as $member "printf '%s %s %s\n%s %s\n%s %s\n' $tileable >$inbox/$1"
}

# verdict_starts NAME LINE: a member reads the verdict.
verdict_starts() {
    eventually test -e "$outbox/$1.verdict"
    [[ $(as $member "head -n 1 $outbox/$1.verdict") == "$2" ]]
}

install_package() {
    DEBIAN_FRONTEND=noninteractive apt-get install -qq "$package" >/dev/null
}

spool_checksums() {
    find $spool/{inbox,outbox,done,failed} -type f -exec cksum {} + | sort
}

# 16384 by 16384 pixels, one in twenty of them a hole: seconds of work with `goal = maximum`.
make_large_board() {
    printf 'P4\n16384 16384\n'
    head -c $((16384 * 16384 / 8)) /dev/urandom |
        tr '\0-\377' '[\1*13][\2*13][\4*13][\10*13][\20*13][\40*13][\100*13][\200*13][\0*]'
}

# start_large_board NAME
start_large_board() {
    eventually fails holds_files $spool/work
    as $member "cp $large $inbox/$1"
    eventually holds_files $spool/work
}

# large_board_is_answered NAME
large_board_is_answered() {
    verdict_starts "$1" "$large_count"
    eventually cmp -s "$large" "$spool/done/$1"
}

# ---- Promises, in the order in which they run

package_installs_and_starts_the_service() {
    install_package
    systemctl --quiet is-active dominod
    systemctl --quiet is-enabled dominod
    eventually property_matches StatusText .
    useradd --groups dominod $member
    useradd --groups dominod $colleague
    useradd $stranger
}

daemon_has_only_cap_lease_and_no_network() {
    local process
    process=/proc/$(property MainPID)
    [[ $(stat -c %U "$process/") == dominod ]]
    grep -qx $'CapEff:\t0000000010000000' "$process/status"
    grep -qx $'CapBnd:\t0000000010000000' "$process/status"
    [[ ! $process/ns/net -ef /proc/self/ns/net ]]
}

member_drops_a_board_and_reads_its_verdict() {
    drop plain
    verdict_starts plain YES
    eventually journal_has info plain
}

strict_umask_does_not_hide_a_board() {
    as $member "umask 077; printf '..\n' >$inbox/private"
    verdict_starts private YES
}

stalled_redirect_is_read_whole() {
    # Read at the stall, this would be two free cells and a YES.
    as $member "{ printf '..\n'; sleep 6; printf '.#\n'; } >$inbox/stalled"
    verdict_starts stalled NO
}

member_submits_and_waits() {
    local verdict
    verdict=$(as $member "dominod submit --wait --config $ini $spool/done/plain")
    grep -qx YES <<<"$verdict"
}

bad_file_gets_an_error_and_a_warning_in_the_journal() {
    as $member "printf '2 2 1\n9 9\n' >$inbox/mistake"
    verdict_starts mistake ERROR
    eventually test -e $spool/failed/mistake
    eventually journal_has warning mistake
}

stranger_can_neither_drop_nor_read() {
    fails as $stranger "echo .. >$inbox/intruder"
    fails as $stranger "cat $outbox/plain.verdict"
    fails as $stranger "ls $spool"
    fails as $stranger "cat $spool/done/plain"
    as $stranger "grep -q ^dominod_ $spool/metrics.prom"
}

member_cannot_forge_a_verdict_or_remove_a_colleagues_board() {
    fails as $member "echo YES >$outbox/forged.verdict"
    fails as $member "echo NO >$outbox/plain.verdict"
    as $colleague "echo .. >$inbox/theirs.part"
    fails as $member "rm -f $inbox/theirs.part"
    fails as $member "echo .. >>$inbox/theirs.part"
}

reload_applies_new_settings_in_the_same_process() {
    local pid
    pid=$(property MainPID)
    printf '[boards:counted*]\ngoal = maximum\noutput = judge\n' >>$ini
    systemctl reload dominod
    drop counted
    verdict_starts counted 5
    [[ $(property MainPID) == "$pid" ]]
}

reload_fails_on_bad_settings_and_the_old_ones_stay() {
    echo 'gaol = decide' >>$ini
    fails systemctl reload dominod
    eventually journal_has err gaol
    drop counted-again
    verdict_starts counted-again 5
}

bad_settings_are_not_retried() {
    fails systemctl restart dominod
    # A unit that will be restarted is "activating", not "failed".
    property_matches ActiveState '^failed$'
    property_matches ExecMainStatus '^2$'
    sed -i '$d' $ini
    systemctl start dominod
}

reload_during_a_large_board_loses_nothing() {
    start_large_board counted-reload
    systemctl reload dominod
    holds_files $spool/work
    large_board_is_answered counted-reload
}

stop_during_a_large_board_loses_nothing() {
    start_large_board counted-stop
    systemctl stop dominod
    property_matches Result '^success$'
    holds_files $spool/work
    [[ ! -e $outbox/counted-stop.verdict ]]
    drop while-stopped
    systemctl start dominod
    large_board_is_answered counted-stop
    verdict_starts while-stopped YES
}

kill_during_a_large_board_loses_nothing() {
    start_large_board counted-kill
    kill -KILL "$(property MainPID)"
    large_board_is_answered counted-kill
    property_matches NRestarts '^1$'
}

watchdog_spares_a_busy_daemon_and_replaces_a_hung_one() {
    local dropin=/run/systemd/system/dominod.service.d
    mkdir -p $dropin
    printf '[Service]\nWatchdogSec=1\nLimitCORE=0\n' >$dropin/watchdog.conf
    systemctl daemon-reload
    systemctl restart dominod
    start_large_board counted-watchdog
    sleep 2
    holds_files $spool/work
    large_board_is_answered counted-watchdog
    property_matches NRestarts '^0$'

    kill -STOP "$(property MainPID)"
    drop after-hang
    verdict_starts after-hang YES
    property_matches NRestarts '^1$'
    rm -r $dropin
    systemctl daemon-reload
}

reinstall_during_a_large_board_loses_nothing() {
    local pid
    pid=$(property MainPID)
    start_large_board counted-reinstall
    dpkg --install "$package" >/dev/null
    holds_files $spool/work
    large_board_is_answered counted-reinstall
    systemctl --quiet is-active dominod
    [[ $(property MainPID) != "$pid" ]]
}

remove_and_purge_keep_the_spool() {
    local before
    before=$(spool_checksums)
    apt-get remove -qq dominod >/dev/null
    fails systemctl --quiet is-active dominod
    [[ -e $ini && $(spool_checksums) == "$before" ]]
    apt-get purge -qq dominod >/dev/null
    [[ ! -e $ini && $(spool_checksums) == "$before" ]]
}

new_installation_answers_what_was_dropped_meanwhile() {
    drop while-purged
    install_package
    verdict_starts while-purged YES
}

# ---- The run

(($# == 1)) || refuse "usage: try-package.sh PACKAGE.deb"
((EUID == 0)) || refuse "run this as root, on a disposable machine"
[[ -d /run/systemd/system ]] || refuse "systemd is not running here"
[[ ! -e $spool && ! -e $ini ]] || refuse "dominod has been installed here; use a new machine"
package=$(realpath -e "$1")
large=$(mktemp)
cd /

passed=0
check() {
    "$1"
    echo "ok $1"
    passed=$((passed + 1))
}
set -E
trap 'echo "FAILED in ${FUNCNAME[*]-main} at line $LINENO: $BASH_COMMAND" >&2' ERR
trap 'rm -f "$large"' EXIT

check package_installs_and_starts_the_service
check daemon_has_only_cap_lease_and_no_network
check member_drops_a_board_and_reads_its_verdict
check strict_umask_does_not_hide_a_board
check stalled_redirect_is_read_whole
check member_submits_and_waits
check bad_file_gets_an_error_and_a_warning_in_the_journal
check stranger_can_neither_drop_nor_read
check member_cannot_forge_a_verdict_or_remove_a_colleagues_board
check reload_applies_new_settings_in_the_same_process
check reload_fails_on_bad_settings_and_the_old_ones_stay
check bad_settings_are_not_retried

make_large_board >"$large"
chmod 644 "$large"
large_count=$(dominod solve --goal maximum --output judge "$large")

check reload_during_a_large_board_loses_nothing
check stop_during_a_large_board_loses_nothing
check kill_during_a_large_board_loses_nothing
check watchdog_spares_a_busy_daemon_and_replaces_a_hung_one
check reinstall_during_a_large_board_loses_nothing
check remove_and_purge_keep_the_spool
check new_installation_answers_what_was_dropped_meanwhile
echo "$passed passed, 0 failed"
