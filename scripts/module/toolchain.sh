#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Print the variables with which make uses the tools that built a kernel.
#
#   toolchain.sh KDIR

config=$1/.config

enabled()
{
	grep -qsx "CONFIG_$1=y" "$config"
}

if ! enabled CC_IS_CLANG; then
	! enabled LD_IS_LLD || echo LD=ld.lld
	exit 0
fi

# Debian and Ubuntu keep several versions side by side, each with a suffix.
suffix=-$(($(sed -n 's/^CONFIG_CLANG_VERSION=//p' "$config") / 10000))
command -v "clang$suffix" > /dev/null || suffix=

if enabled LD_IS_LLD; then
	echo "LLVM=${suffix:-1}"
else
	echo "CC=clang$suffix"
fi
enabled AS_IS_LLVM || echo LLVM_IAS=0
