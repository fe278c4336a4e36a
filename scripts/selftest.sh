#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build the selftests and run them on this machine's card.
#
#   selftest.sh [bench]

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

"$TOP/scripts/install-packages.sh" compile pkg-config:pkgconf
source_tree=$("$TOP/scripts/fetch-kernel.sh" tools)
selftests=(make -s -C "$TOP/selftests" O="$BUILD/selftests"
	   HARNESS="$source_tree/tools/testing/selftests")

say "Building the selftests"
mkdir -p "$BUILD/selftests"
"${selftests[@]}" -j "$(nproc)"
"${selftests[@]}" "${1:-run}"
