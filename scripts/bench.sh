#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run the benchmark: on this machine's card if it has our PMU, and otherwise in a guest.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

if [ -d "/sys/bus/event_source/devices/${GL2_PMU:-amdgpu_gl2_0}" ]; then
	exec "$TOP/scripts/selftest.sh" bench
fi
exec "$TOP/selftests/vm/run-guest.sh" bench
