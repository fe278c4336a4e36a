#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Remove what was built and, with --downloads, what was downloaded.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

cd "$TOP"
find . compat*/ binding*/ counters*/ gpu*/ hw*/ perf*/ sampling*/ sysfs*/ -maxdepth 1 -type f \
	\( -name '*.o' -o -name '*.ko' -o -name '*.mod' -o -name '*.mod.c' -o -name '.*.cmd' \
	-o -name '.*.d' -o -name '*.gen' -o -name Module.symvers -o -name modules.order \) -delete
make -s -C tools clean
rm -f examples/region

# BUILD may be a directory with other things in it, so name what is ours.
rm -rf "$BUILD"/{arch,deb,rpm,guest,runs,selftests} "$BUILD"/on-{bookworm,trixie,trixie-backports}
[ "${1:-}" != --downloads ] || rm -rf "$BUILD/downloads"
[ ! -d "$BUILD" ] || rmdir --ignore-fail-on-non-empty "$BUILD"
