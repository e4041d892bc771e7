# shellcheck shell=bash
# Completion for dominod. Commands, flags and values come from --help, and so from the one table.

# _dominod_offer WORDS TYPED
_dominod_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

_dominod() {
    local program=${1/#\~\//$HOME/} typed=$2 flag=$3 help syntax
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        help=$("$program" --help 2>/dev/null)
        _dominod_offer "$(sed -n 's/^  \([a-z]\+\) .*/\1/p' <<<"$help") --help --version" "$typed"
        return
    fi

    # Bash splits --goal=maximum into three words.
    [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
    [[ ! $flag =~ ^--[a-z-]+$ ]] || syntax=$(sed -n "s/^  $flag \([^ ]\+\).*/\1/p" <<<"$help")

    case ${syntax-} in
    FILE) compopt -o default ;;
    DIR) compopt -o dirnames ;;
    SYMBOL) _dominod_offer 'blank light dark opaque' "$typed" ;;
    ?*) _dominod_offer "$(tr '|' '\n' <<<"$syntax" | grep -v '[[:upper:]]')" "$typed" ;;
    *)
        if [[ $typed != -* && ${help%%$'\n'*} =~ FILE|BOARD ]]; then
            compopt -o default
        else
            _dominod_offer "$(sed -n 's/^  \(--[a-z-]\+\).*/\1/p' <<<"$help")" "$typed"
        fi
        ;;
    esac
}

complete -F _dominod dominod
