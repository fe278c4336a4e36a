#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run the benchmark: on this machine's card if it has our PMU, and otherwise in a guest.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

"$TOP/scripts/install-packages.sh" compile
make -s -C "$TOP/selftests/library" O="$BUILD/selftests/tools" -j "$(nproc)" bench

if [ -d "/sys/bus/event_source/devices/${GL2_PMU:-amdgpu_gl2_0}" ]; then
	"$TOP/scripts/selftest.sh" bench
	exec "$TOP/scripts/bench-perf.sh"
fi
"$TOP/selftests/vm/run-guest.sh" bench

# Debian has the oldest perf that we support, and the newest.  Elsewhere, time this machine's.
[ "$(distribution)" = debian ] || exec "$TOP/scripts/bench-perf.sh"
for suite in bookworm trixie-backports; do
	"$TOP/scripts/on-debian.sh" $suite "$TOP/scripts/bench-perf.sh"
done
