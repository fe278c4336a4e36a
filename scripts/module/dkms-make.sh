#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# DKMS's make command.  A build that fails would stop a kernel upgrade half way,
# so for a kernel that this version does not compile on, leave a module that says
# so and refuses to load.
#
#   dkms-make.sh KDIR RELEASE

kdir=$1 release=$2
here=$(realpath "$(dirname "$0")")
mapfile -t toolchain < <("$here/toolchain.sh" "$kdir")

build()
{
	make -j "$(nproc)" -C "$kdir" M="$1" KERNELRELEASE="$release" \
		AMDGPU_RELEASE="$release" "${toolchain[@]}" modules
}

build "$PWD" && exit
echo "amdgpu-gl2: this version does not compile for this kernel, and will not load on it"
build "$here/placeholder" && cp "$here/placeholder/amdgpu_gl2.ko" .
