#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# timeout: 1000
# long
# Run ../fleet.sh in a guest that has Prometheus and crun.  Then put every query of the dashboard
# and the alerts to the data that it scraped, which is much faster out here.

# shellcheck source=selftests/cli/guest.lib
. "$(dirname "$0")/../guest.lib"
# shellcheck source=selftests/cli/monitoring.lib
. "$TOP/selftests/cli/monitoring.lib"

"$TOP/scripts/install-packages.sh" crun:crun
add_program "$(type -P prometheus)"
add_program "$(type -P crun)"
cp "$ALERTS" .
mkdir -p usr

boot_suite fleet.sh 900 navi44 navi33 | tee "$work/results" | sed -u '/^data /d; /^1\.\.[1-9]/d'
! grep -q '^1\.\.0' "$work/results" || exit 0
# Go on from the guest's last test.
sed -n 's/^1\.\.//p' "$work/results" > "$TAP_DIR/tap-count"
sed -n 's/^data //p' "$work/results" | base64 -d > "$RUN_DIR/guest-fleet/scraped.tar.gz"
tar -C "$work" -xf "$RUN_DIR/guest-fleet/scraped.tar.gz"

check "every query of the dashboard and the alerts agrees with the emulated GPUs" \
	answers_are_true "$work/cases" "$work/tsdb"
finish
