#!/bin/bash
# sbatch [SBATCH OPTION...] dominod.sbatch BOARDS OUTBOX [DOMINOD FLAG...]
#
# Spreads the files of the folder BOARDS over a Slurm job array and writes their verdicts to
# OUTBOX. Every node must see both folders. Run it again to answer only the files whose verdict is
# missing, an ERROR, or older than the file or than the [boards] settings.
# $DOMINOD names the program if it is not on the PATH.
#
#SBATCH --job-name=dominod
#SBATCH --array=0-15
#SBATCH --cpus-per-task=2
set -euo pipefail
export LC_ALL=C

fail() {
    echo "dominod.sbatch: $*" >&2
    exit 2
}

(($# >= 2)) || fail "usage: sbatch dominod.sbatch BOARDS OUTBOX [DOMINOD FLAG...]"
[[ -d $1 ]] || fail "$1 is not a folder"
[[ ! $1 -ef $2 ]] || fail "the verdicts need a folder of their own"
boards=$(realpath -- "$1")
outbox=$(realpath -m -- "$2")
dominod=${DOMINOD:-dominod}
flags=("${@:3}")
if [[ -v SLURM_CPUS_PER_TASK && " ${flags[*]}" != *' --workers'* ]]; then
    flags+=(--workers "$SLURM_CPUS_PER_TASK")
fi

# Outside an array, this is the only task.
tasks=${SLURM_ARRAY_TASK_COUNT:-1}
first=${SLURM_ARRAY_TASK_MIN:-0}
task=$((${SLURM_ARRAY_TASK_ID:-0} - first))
((${SLURM_ARRAY_TASK_MAX:-0} - first + 1 == tasks)) || fail "--array must be one range, such as 0-15"

settings=$("$dominod" config "${flags[@]}")
read -ra ignored <<<"$(sed -n 's/^ignore *= *//p' <<<"$settings")"

# The stamp is as old as the settings that shape a verdict. Its name holds their checksum, so that
# tasks which start together agree on it without a lock.
checksum=$(sed -n '/^\[boards/,$p' <<<"$settings" | cksum)
stamp=$outbox/.settings.${checksum%% *}
mkdir -p "$outbox"
: >>"$stamp"
find "$outbox" -ignore_readdir_race -maxdepth 1 -name '.settings.*' ! -name "${stamp##*/}" -delete

# Prints "SIZE CTIME NAME" for each board file, largest first. The ctime shows every change, also
# by `mv` or `cp -p` of an older file.
list_boards() {
    local pattern skip=()
    for pattern in "${ignored[@]}"; do
        skip+=(! -name "$pattern")
    done
    find -L "$boards" -mindepth 1 -maxdepth 1 -type f "${skip[@]}" -printf '%s %C@ %f\0' |
        sort -z -k1,1nr -k3
}

# is_mine NAME
# The name alone decides, since tasks start at different times and see different folders. It is read
# as a number in base 37, and multiplied by the golden ratio to spread names that count up. a.txt and
# A.txt go to one task, which refuses them if they are one name to the outbox.
is_mine() {
    local key=${1,,}
    key=${key@Q}
    (((37#0${key//[^a-z0-9]/} * 0x9e3779b97f4a7c15 >> 32 & 0xffffffff) * tasks >> 32 == task))
}

# is_answered NAME CTIME
is_answered() {
    local verdict=$outbox/$1.verdict line
    [[ ! $stamp -nt $verdict ]] || return 1
    # Both times have ten decimals, so they compare as text.
    [[ ${written[$1.verdict]-} > $2 ]] || return 1
    read -r -n 32 line <"$verdict"
    [[ $line != ERROR && $line != '{"verdict":"ERROR"'* ]]
}

declare -A written pending
while IFS= read -r -d '' entry; do
    written[${entry#* }]=${entry%% *}
done < <(find "$outbox" -ignore_readdir_race -maxdepth 1 -name '*.verdict' -printf '%T@ %f\0')

paths=()
while IFS= read -r -d '' entry; do
    entry=${entry#* }
    name=${entry#* }
    if is_mine "$name" && ! is_answered "$name" "${entry%% *}"; then
        pending[$name]=${entry%% *}
        paths+=("$boards/$name")
    fi
done < <(list_boards)
wait $! || fail "cannot list $boards"

echo "dominod.sbatch: task $((task + 1)) of $tasks has ${#paths[@]} files to answer"
((${#paths[@]} > 0)) || exit 0
status=0
printf '%s\0' "${paths[@]}" | xargs -0 "$dominod" solve "${flags[@]}" --outbox "$outbox" || status=1

# A file that changed while it was being solved has a newer verdict for its older content.
while IFS= read -r -d '' entry; do
    entry=${entry#* }
    name=${entry#* }
    if [[ ${pending[$name]-${entry%% *}} != "${entry%% *}" ]]; then
        echo "dominod.sbatch: ${name@Q} changed meanwhile; run this again" >&2
        touch --no-create --date=@0 "$outbox/$name.verdict"
        status=1
    fi
done < <(list_boards)
exit "$status"
