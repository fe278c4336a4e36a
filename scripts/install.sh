#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Install the module, for the kernel in KDIR, and the command; or remove them.
# The module is never loaded.
#
#   install.sh install | uninstall
#   install.sh sources              only put DKMS's sources under DESTDIR
#
# DKMS builds the module if it is present, unless DKMS=no, or DESTDIR names a
# staging root.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

PACKAGE=amdgpu-gl2
VERSION=$(package_version)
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

refuse_if_packaged()
{
	if [ -z "$root" ] && dpkg-query -S "/usr/src/$PACKAGE-*" &> /dev/null; then
		die "the package $PACKAGE-dkms is installed. Remove it first:" \
		    "    sudo apt-get remove $PACKAGE-dkms"
	fi
}

install_sources()
{
	local source=$root/usr/src/$PACKAGE-$VERSION files

	files=$(module_sources "$TOP")
	rm -rf "$source"
	mkdir -p "$source"
	(cd "$TOP" && xargs cp --parents -t "$source" dkms.conf <<< "$files")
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

# kbuild ARGUMENT...
kbuild()
{
	local toolchain

	mapfile -t toolchain < <("$TOP/scripts/module/toolchain.sh" "$KDIR")
	make -C "$KDIR" M="$work/module" --no-print-directory "${toolchain[@]}" "$@"
}

compile()
{
	link_module_sources "$TOP" "$work/module"
	kbuild -s -j "$(nproc)" "$@" modules ||
		die "the module does not compile for Linux $release. Nothing was changed."
}

dkms_install()
{
	local others other status=0

	# DKMS would hide a failure, and only after removing what works.
	compile AMDGPU_KO=none

	others=$(dkms status -m $PACKAGE | awk -F ', ' '/: installed/ { print $2 }' | sort -u)
	# DKMS would keep what it built from the old sources.
	dkms_uninstall
	# A copy installed without DKMS could be loaded in place of DKMS's.
	plain_uninstall
	install_sources
	dkms install -m $PACKAGE -v "$VERSION" -k "$release" \
		--kernelsourcedir "$(realpath "$KDIR")" || status=$?
	for other in $others; do
		[ "$other" = "$release" ] || dkms install -m $PACKAGE -v "$VERSION" -k "$other" ||
			say "Linux $other had the module, and now has none"
	done
	[ $status = 0 ] || die "DKMS could not install the module for Linux $release"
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

plain_install()
{
	compile
	# kbuild skips depmod where the headers have no System.map, so run it here.
	kbuild INSTALL_MOD_PATH="$root" INSTALL_MOD_DIR=$MODULE_DIR cmd_depmod=: modules_install
	update_dependencies
}

make_command()
{
	make -s -C "$TOP/tools" O="$work/tools" DESTDIR="$root" -j "$(nproc)" "$@"
}

case ${1:-} in
install | uninstall)
	;;
sources)
	: "${root:?name a DESTDIR}"
	install_sources
	exit
	;;
*)
	die "usage: $0 install | uninstall | sources"
	;;
esac

[[ -n $root || $EUID = 0 ]] || die "this takes root: run \"sudo make $1\""
refuse_if_packaged
release=$(kernel_release)
umask 022
# Build in a directory of our own, so that root leaves no files in the tree.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ "$1" = install ]; then
	if use_dkms; then
		dkms_install
	else
		plain_install
	fi
	if make_command libraries; then
		make_command install
	else
		say "The amdgpu-gl2 command was left out; perf works without it"
	fi
	say "Installed for Linux $release, and not loaded. To load it: sudo modprobe amdgpu_gl2"
else
	if use_dkms; then
		dkms_uninstall
	fi
	plain_uninstall
	make_command uninstall
	say "The module is not installed. If it is still loaded: sudo rmmod amdgpu_gl2"
fi
