#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Install the module for the kernel in KDIR, or remove it.  It is never loaded.
#
#   install.sh install | uninstall
#
# DKMS does the work if it is present, unless DKMS=no, or DESTDIR names a
# staging root.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

PACKAGE=amdgpu-gl2
VERSION=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$TOP/dkms.conf")
MODULE_DIR=updates

root=${DESTDIR:+$(realpath -m "$DESTDIR")}

use_dkms()
{
	[ -z "$root" ] && [ "${DKMS:-}" != no ] && have dkms
}

kernel_release()
{
	local header=$KDIR/include/generated/utsrelease.h

	if [ -f "$header" ]; then
		cut -d '"' -f 2 "$header"
	elif [[ $KDIR =~ /lib/modules/([^/]+)/build/?$ ]]; then
		echo "${BASH_REMATCH[1]}"
	else
		die "cannot tell which kernel KDIR=$KDIR is for"
	fi
}

# Remove every version, for every kernel.
dkms_uninstall()
{
	local version

	for version in $(dkms status -m $PACKAGE | sed -nE "s|^$PACKAGE/([^,:]+).*|\1|p" | sort -u)
	do
		dkms remove -m $PACKAGE -v "$version" --all
		rm -rf "/usr/src/$PACKAGE-$version"
	done
}

dkms_install()
{
	local source=/usr/src/$PACKAGE-$VERSION files

	files=$(module_sources "$TOP")
	# DKMS would keep what it built from the old sources.
	dkms_uninstall
	rm -rf "$source"
	mkdir -p "$source"
	(cd "$TOP" && xargs cp --parents -t "$source" dkms.conf <<< "$files")
	dkms install -m $PACKAGE -v "$VERSION" -k "$release" --kernelsourcedir "$(realpath "$KDIR")"
}

update_dependencies()
{
	[ ! -d "$root/lib/modules/$release" ] || depmod -b "${root:-/}" "$release"
}

plain_uninstall()
{
	local file

	for file in "$root/lib/modules/$release/$MODULE_DIR"/amdgpu_gl2.ko*; do
		rm -v "$file"
		update_dependencies
	done
}

# Build in a directory of our own, so that root leaves no files in the tree.
plain_install()
{
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	link_module_sources "$TOP" "$work"
	make -s -C "$KDIR" M="$work" -j "$(nproc)" modules
	# kbuild skips depmod where the headers have no System.map, so run it here.
	make -C "$KDIR" M="$work" --no-print-directory INSTALL_MOD_PATH="$root" \
		INSTALL_MOD_DIR=$MODULE_DIR cmd_depmod=: modules_install
	update_dependencies
}

[[ -n $root || $EUID = 0 ]] || die "this takes root: run \"sudo make ${1:-install}\""
release=$(kernel_release)

case ${1:-} in
install)
	if use_dkms; then
		dkms_install
	else
		plain_install
	fi
	say "Installed for Linux $release, and not loaded. To load it: sudo modprobe amdgpu_gl2"
	;;
uninstall)
	if use_dkms; then
		dkms_uninstall
	fi
	plain_uninstall
	say "The module is not installed. If it is still loaded: sudo rmmod amdgpu_gl2"
	;;
*)
	die "usage: $0 install | uninstall"
	;;
esac
