#!/bin/bash
# try-upstream-inih.sh [SUITE]
#
# Builds dominod against inih without Debian's patches, and runs the tests of the ini file on it.
# The source is the original tarball of Debian's package in SUITE, by default trixie. It comes from
# the Debian mirror that apt already uses.
set -euo pipefail
cd "$(dirname "$0")/../.."

make --silent packages-for-test
build=$PWD/build/upstream-inih
inih=$build/inih
rm -rf "$build"
mkdir -p "$inih/lists/partial"

# An apt state of its own leaves the system's sources as they are.
# shellcheck disable=SC2016 # this is a variable of apt's
apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' |
    sed -n "1s|.*|deb-src & ${1:-trixie} main|p" >"$inih/sources.list"
apt=(apt-get -qq -o Dir::Etc::SourceList="$inih/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$inih/lists" -o Dir::Cache="$inih" -o APT::Sandbox::User=root)
(
    cd "$inih"
    "${apt[@]}" update
    "${apt[@]}" source --tar-only libinih
    tar --extract --strip-components 1 --file libinih_*.orig.tar.gz
    cc -c ini.c
    ar qcs libupstream.a ini.o
    printf '%s\n' 'Name: inih' 'Description:' 'Version: 0' "Cflags: -I$inih" \
        "Libs: -L$inih -lupstream" >inih.pc
)

PKG_CONFIG_PATH=$inih make --silent BUILD="$build" CFLAGS='-O0 -Werror' \
    run/tests/unit/test_settings run/tests/daemon/test_released
if [[ $(ldd "$build/dominod") == *libinih* ]]; then
    echo "The program was linked against the system's inih." >&2
    exit 1
fi
echo "dominod works with $(basename "$inih"/libinih_*.orig.tar.gz)"
