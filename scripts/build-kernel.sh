#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Build a guest kernel of a kind that Debian does not ship, once, and print where
# it is.
#
#   build-kernel.sh debug|clang

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

# Both Debian 12 and 13 have this version, and it can check indirect calls.
LLVM_VERSION=19

print_options()
{
	grep -h -e '^CONFIG_' -e '^# CONFIG_' "$TOP"/selftests/vm/{base,"$kind"}.config
}

# Kconfig silently drops an option whose dependencies are not met.
check_config()
{
	local missing

	missing=$(print_options | grep '^CONFIG_' | grep -vxFf "$1") || return 0
	die "the kernel did not accept these options:" "$missing"
}

build_kernel()
{
	local release

	mkdir source boot
	"$TOP/scripts/fetch-kernel.sh" source source
	say "Building the $kind kernel (about 15 minutes on 2 cores; it is kept)"
	print_options > options
	quietly "${make[@]}" KCONFIG_ALLCONFIG="$PWD/options" allnoconfig
	check_config source/.config
	quietly "${make[@]}" -s -j "$(nproc)" bzImage modules

	release=$(cat source/include/config/kernel.release)
	quietly "${make[@]}" INSTALL_MOD_PATH="$PWD" INSTALL_MOD_STRIP=1 modules_install
	ln -sfnr source "lib/modules/$release/build"
	cp source/arch/x86/boot/bzImage "boot/vmlinuz-$release"
	find source -name '*.o' ! -path 'source/scripts/*' ! -path 'source/tools/*' -delete
}

kind=${1:-}
make=(make -C source)
needs=(module flex:flex bison:bison bc:bc libelf.a:libelf-dev)
case $kind in
debug) ;;
clang)
	make+=("LLVM=-$LLVM_VERSION")
	for need in clang:clang ld.lld:lld llvm-ar:llvm; do
		needs+=("${need/:/-$LLVM_VERSION:}-$LLVM_VERSION")
	done
	;;
*)
	die "usage: $0 debug|clang"
	;;
esac

"$TOP/scripts/install-packages.sh" "${needs[@]}" >&2
dir=$BUILD/downloads/$kind-$(print_options | sha256sum | cut -c 1-12)
cached "$dir" build_kernel >&2
realpath "$dir"
