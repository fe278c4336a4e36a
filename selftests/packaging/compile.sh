#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A plain kbuild command builds the module for the guest's kernel.
# long

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../lib/host.lib"

plain_kbuild()
{
	enter_copy
	make -j "$(nproc)" -C "$GUEST_KDIR" M="$PWD" KCFLAGS=-Werror
	is_module amdgpu_gl2.ko
}

check "kbuild's M= builds the module for Linux $GUEST_RELEASE, without a warning" plain_kbuild
finish
