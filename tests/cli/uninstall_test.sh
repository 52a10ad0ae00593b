#!/bin/sh
# Usage: uninstall_test.sh MAKEFILE
# `make uninstall` removes what `make install` wrote, also after `make package`. The project is a tiny stand-in.
set -eu
# shellcheck source=tests/cli/checks.sh
. "$(dirname "$0")/checks.sh"
cp "$1" "$scratch/Makefile"
cd "$scratch"
mkdir scripts
ln -s /bin/true scripts/install-packages
touch situ-stand-in
printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(stand_in NONE)' 'add_custom_target(products)' \
    'add_custom_target(situ_maven)' 'add_custom_target(man_page)' 'install(FILES situ-stand-in DESTINATION share)' \
    'set(CPACK_GENERATOR TGZ)' 'include(CPack)' >CMakeLists.txt

expect 2 "Nothing was installed" make uninstall
expect 0 "my prefix/share/situ-stand-in" make install PREFIX="$scratch/my prefix"
expect 0 generated make package
expect 0 "" make uninstall
expect 1 "" test -e "my prefix/share/situ-stand-in"
