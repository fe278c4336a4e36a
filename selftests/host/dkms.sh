#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make install" through DKMS, in a mount namespace that keeps it from the machine.

# shellcheck source=selftests/host/host.lib
. "$(dirname "$0")/host.lib"

MODULES=/lib/modules/$GUEST_RELEASE

# Make a machine on which only the guest's kernel is installed.  The directories
# made in the upper layer are ours to write, whoever owns those beneath.
hide_machine()
{
	mkdir -p "$work/layers" &&
		mount -t tmpfs tmpfs "$work/layers" &&
		trap 'umount -l "$work/layers"; rm -rf "$work"' EXIT &&
		mkdir -p "$work"/layers/{upper/{src,lib/modules},work} &&
		mount -t overlay overlay /usr \
			-o "lowerdir=/usr,upperdir=$work/layers/upper,workdir=$work/layers/work" &&
		mount -t tmpfs tmpfs /lib/modules &&
		mount -t tmpfs tmpfs /var/lib/dkms &&
		mount -t tmpfs tmpfs /etc/dkms &&
		mkdir -p "$MODULES/kernel" &&
		cp "${RUN_DIR:?}/scratch/amdgpu.ko" "$MODULES/kernel/" &&
		depmod "$GUEST_RELEASE" 2> /dev/null &&
		ln -s "$GUEST_KDIR" "$MODULES/build"
}

installed_module()
{
	modinfo -k "$GUEST_RELEASE" -n amdgpu_gl2
}

installs()
{
	make install KDIR="$MODULES/build"
	dkms status | grep "^amdgpu-gl2/.*, $GUEST_RELEASE, .*: installed"
	is_module "$(installed_module)"
}

reinstalls()
{
	echo 'MODULE_INFO(changed, "yes");' >> "$(grep -l MODULE_LICENSE ./*.c)"
	make install KDIR="$MODULES/build"
	[ "$(modinfo -F changed "$(installed_module)")" = yes ]
}

uninstalls()
{
	installed_module
	make uninstall KDIR="$MODULES/build"
	[ -z "$(dkms status)" ]
	[ -z "$(find /lib/modules/ /usr/src -maxdepth 4 -name 'amdgpu[-_]gl2*')" ]
}

enter_namespace
hide_machine || skip_all "cannot mount an overlay on /usr"
enter_copy

check "make install builds and installs through DKMS" installs
check "installing again picks up changed sources" reinstalls
check "make uninstall leaves nothing behind" uninstalls
finish
