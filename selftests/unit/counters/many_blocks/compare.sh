#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Check that blocks cost nothing while they are unused.
#
#   compare.sh USUAL_BUILD BUILD_WITH_64_BLOCKS

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../../../lib/tap.sh"

export LC_ALL=C
usual=$1 many=$2
TAP_DIR=$(mktemp -d)
trap 'rm -rf "$TAP_DIR"' EXIT

same_accesses()
{
	"$usual/counters/many_blocks/scenario" > "$TAP_DIR/usual"
	"$many/counters/many_blocks/scenario" > "$TAP_DIR/many" 2> "$TAP_DIR/blocks"
	[ "$(cat "$TAP_DIR/blocks")" = 64 ]
	[ "$(wc -l < "$TAP_DIR/usual")" -gt 1000 ]
	diff "$TAP_DIR/usual" "$TAP_DIR/many" | head
	cmp "$TAP_DIR/usual" "$TAP_DIR/many"
}

# Print the stack frame of each function of gpu/ and counters/, from -fstack-usage.
frames()
{
	find "$1/gpu" "$1/counters" -maxdepth 1 -name '*.su' ! -name '*_test.su' -exec cat {} + | sort
}

same_frames()
{
	frames "$usual" | grep -w gl2_commit
	diff <(frames "$usual") <(frames "$many")
}

check "unused blocks add no register access, lock assertion or allocation" same_accesses
status=$check_status
check "unused blocks add to no function's stack frame" same_frames
tap_plan
[ "$status" = 0 ] && [ "$check_status" = 0 ]
