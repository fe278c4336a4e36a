#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Print the time and memory that "amdgpu-gl2 compare" takes for two large made-up files.
#
#   compare-cost.sh [COMMAND]

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

"$TOP/scripts/install-packages.sh" /usr/bin/time:time
command=${1:-$TOP/tools/amdgpu-gl2}

# lines KIND COUNT: each has four values.  With "names", no two lines share one.
lines()
{
	awk -v kind="$1" -v count="$2" 'BEGIN {
		for (i = 1; i <= count; i++) {
			printf "{\"time_ns\":%d000000,\"start_ns\":%d,", i, kind == "intervals" ? 0 : i
			printf "\"gpu\":0,\"pci_address\":\"0000:03:00.0\",\"chip\":\"gfx1201\","
			printf "\"select_map\":\"amd\",\"status\":\"counting\",\"enabled_ns\":1000000,"
			printf "\"lost_ns\":0,\"metrics\":{},\"events\":{"
			for (j = 1; j <= 4; j++)
				printf "\"e%d_%d\":{\"value\":%d,\"unit\":\"\"}%s", j,
				       kind == "names" ? i : 0, 1000 * rand(), j < 4 ? "," : "}}\n"
		}
	}'
}

file=$(mktemp)
trap 'rm -f "$file"' EXIT
for size in {runs,intervals}:{10000,100000,1000000} names:{6000,60000,1000000}; do
	lines "${size%:*}" "${size#*:}" > "$file"
	/usr/bin/time --quiet --format "$size: %U s user, %S s system, %M KiB, status %x" \
		"$command" compare "$file" "$file" > /dev/null || true
done
