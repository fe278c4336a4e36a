#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build a guest kernel with the debugging checks on, once, and print where it is.
# Debian ships none.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

CONFIG=$TOP/selftests/vm/debug.config

# Kconfig silently drops an option whose dependencies are not met.
check_config()
{
	local missing

	missing=$(grep '^CONFIG_' "$CONFIG" | grep -vxFf "$1") || return 0
	die "the kernel did not accept these options:" "$missing"
}

build_kernel()
{
	local release

	mkdir source boot
	"$TOP/scripts/fetch-kernel.sh" source source
	say "Building the debug kernel (about 12 minutes on 2 cores; it is kept)"
	quietly make -C source KCONFIG_ALLCONFIG="$CONFIG" allnoconfig
	check_config source/.config
	quietly make -s -C source -j "$(nproc)" bzImage modules

	release=$(cat source/include/config/kernel.release)
	quietly make -C source INSTALL_MOD_PATH="$PWD" INSTALL_MOD_STRIP=1 modules_install
	ln -sfnr source "lib/modules/$release/build"
	cp source/arch/x86/boot/bzImage "boot/vmlinuz-$release"
	find source -name '*.o' ! -path 'source/scripts/*' ! -path 'source/tools/*' -delete
}

"$TOP/scripts/install-packages.sh" module flex:flex bison:bison bc:bc libelf.a:libelf-dev
dir=$BUILD/downloads/debug-$(grep -v '^# [^C]' "$CONFIG" | sha256sum | cut -c 1-12)
# The build is long, so it has a lock of its own and holds up no other.
mkdir -p "$BUILD/downloads"
exec 9< "$BUILD/downloads"
flock 9
cached "$dir" build_kernel >&2
realpath "$dir"
