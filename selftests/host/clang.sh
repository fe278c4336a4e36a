#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# For a kernel that is configured with clang, the build needs no flags.
# long
# timeout: 1200

# shellcheck source=selftests/host/host.lib
. "$(dirname "$0")/host.lib"

# The kernel itself is not built, so the symbols that we use are undefined.
export KBUILD_MODPOST_WARN=1

prepare_kernel()
{
	mkdir "$work/linux"
	"$TOP/scripts/fetch-kernel.sh" source "$work/linux"
	printf 'CONFIG_%s=y\n' 64BIT SMP MODULES PCI PM PERF_EVENTS KALLSYMS LTO_CLANG_THIN \
		> "$work/options"
	make -C "$work/linux" LLVM=1 KCONFIG_ALLCONFIG="$work/options" allnoconfig
	grep -x CONFIG_LTO_CLANG_THIN=y "$work/linux/.config"
	make -C "$work/linux" LLVM=1 -j "$(nproc)" modules_prepare
}

# builds_with_clang COMMAND...
builds_with_clang()
{
	enter_copy
	"$@"
	readelf -p .comment amdgpu_gl2.ko | grep clang
	modinfo -F parm amdgpu_gl2.ko | grep takeover
}

"$TOP/scripts/install-packages.sh" clang:clang ld.lld:lld llvm-ar:llvm flex:flex bison:bison \
	bc:bc libelf.a:libelf-dev

require "a kernel is configured with clang and LTO" prepare_kernel
check "make builds for it" builds_with_clang make KDIR="$work/linux"
check "DKMS's command builds for it" \
	builds_with_clang scripts/module/dkms-make.sh "$work/linux" 6.12.0
finish
