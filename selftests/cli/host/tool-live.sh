#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# timeout: 1000
# Run ../live.sh in a guest that has tmux, Python and PAPI.

# shellcheck source=selftests/cli/guest.lib
. "$(dirname "$0")/../guest.lib"
# shellcheck source=selftests/bindings/guest-files.lib
. "$TOP/selftests/bindings/guest-files.lib"

"$TOP/scripts/install-packages.sh" tmux:tmux

add_program "$(type -P tmux)"
add_files /usr/lib/locale/C.utf8 "$(infocmp screen | sed -n "1s/.*: //p")"
add_bindings

boot_suite live.sh 900 navi44 navi33
