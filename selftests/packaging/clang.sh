#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On a kernel built with clang, LTO and checked indirect calls, the module builds
# with no flags, and counts.
# long
# timeout: 3600

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../lib/host.lib"

# builds_with_clang COMMAND...
builds_with_clang()
{
	enter_copy
	"$@"
	readelf -p .comment amdgpu_gl2.ko | grep clang
	modinfo -F parm amdgpu_gl2.ko | grep takeover
	cp amdgpu_gl2.ko "$work/"
}

root=$("$TOP/scripts/build-kernel.sh" clang)
kdir=$(realpath "$root"/lib/modules/*/build)
release=$(cat "$kdir/include/config/kernel.release")

counts()
{
	env -u GUEST_RELEASE BUILD="$work/build" GUEST_ROOT="$root" MODULE="$work/amdgpu_gl2.ko" \
		"$TOP/selftests/vm/run-tests.sh" "$TOP/selftests/packaging/guest/clang.sh"
}

check "make builds for it" builds_with_clang make KDIR="$kdir"
require "DKMS's command builds for it" \
	builds_with_clang scripts/module/dkms-make.sh "$kdir" "$release"
check "that module counts exactly, and yields to amdgpu without a tracepoint" counts
finish
