#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build and run each *_test.c, which prints TAP.

# shellcheck source=selftests/cli/host.lib
. "$(dirname "$0")/../cli/host.lib"

build_programs
harness=$("$TOP/scripts/fetch-kernel.sh" tools)/tools/testing/selftests
quietly make -C "$TOP/selftests/library" O="$work" LIBRARY="$BIN" HARNESS="$harness"
status=0
for test in "$work"/*_test; do
	"$test" || status=1
done
exit $status
