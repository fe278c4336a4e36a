#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# timeout: 1000
# Run ../live.sh in a guest that has tmux and Python.

# shellcheck source=selftests/cli/guest.lib
. "$(dirname "$0")/../guest.lib"

PYTHON=/usr/bin/python3

"$TOP/scripts/install-packages.sh" tmux:tmux "$PYTHON:python3"

add_program "$(type -P tmux)"
add_files /usr/lib/locale/C.utf8 "$(infocmp screen | sed -n "1s/.*: //p")"

# Only the modules that the example imports, compiled: the guest would be slow at that.
mapfile -t modules < <(cd "$TOP/examples" && $PYTHON -B -S -c 'import region, sys
for m in list(sys.modules.values()):
    for f in getattr(m, "__file__", None), getattr(m, "__cached__", None):
        print(f)' | grep '^/usr/lib/' | xargs ls 2> /dev/null)
add_files $PYTHON "${modules[@]}"
cp "$TOP/examples/region.py" bin/

boot_suite live.sh 900 navi44 navi33
