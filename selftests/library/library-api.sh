#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build and run api_test.c, which prints TAP.

# shellcheck source=selftests/cli/host.lib
. "$(dirname "$0")/../cli/host.lib"

build_programs
harness=$("$TOP/scripts/fetch-kernel.sh" tools)/tools/testing/selftests
quietly make -C "$TOP/selftests/library" O="$work" LIBRARY="$BIN" HARNESS="$harness"
"$work/api_test"
