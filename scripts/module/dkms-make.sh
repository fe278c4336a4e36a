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
if build "$here/placeholder"; then
	echo "amdgpu-gl2: this version does not compile for this kernel, and will not load on it"
	exec cp "$here/placeholder/amdgpu_gl2.ko" .
fi

# DKMS and depmod accept any object that has a symbol.  The kernel refuses it.
echo "amdgpu-gl2: no module compiles for this kernel; is its compiler installed?"
as -o amdgpu_gl2.ko << EOF
	.section .modinfo, "a"
placeholder:
	.asciz "description=Placeholder: no module compiles for this kernel"
EOF
