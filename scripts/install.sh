#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Install the module, for the kernel in KDIR, the command and the libraries; or
# remove them.  The module is never loaded.
#
#   install.sh install | uninstall
#   install.sh sources              only put DKMS's sources under DESTDIR
#
# DKMS builds the module if it is present, unless DKMS=no, or DESTDIR names a
# staging root.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=scripts/module/lib.sh
. "$TOP/scripts/module/lib.sh"

PACKAGE=amdgpu-gl2
VERSION=$(package_version)
MODULE_DIR=updates
# The system's Python.  Any other gets the module from pip.
export PYTHON=${PYTHON:-/usr/bin/python3}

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
	local remove

	[ -z "$root" ] || return 0
	if dpkg-query -S "/usr/src/$PACKAGE-*" &> /dev/null; then
		remove="apt-get remove"
	# Where rpm has no database, a query would make one.
	elif [ -d "$(rpm -E %_dbpath 2> /dev/null)" ] && rpm -q $PACKAGE-dkms &> /dev/null; then
		remove="dnf remove"
	elif pacman -Q $PACKAGE-dkms &> /dev/null; then
		remove="pacman -R"
	else
		return 0
	fi
	die "the package $PACKAGE-dkms is installed. Remove it first:" \
	    "    sudo $remove $PACKAGE-dkms"
}

# People keep trees of their own where DKMS looks.  Our copies have no Makefile.
is_users_tree()
{
	[ -e "$1/Makefile" ]
}

install_sources()
{
	local source=$root/usr/src/$PACKAGE-$VERSION files

	files=$(module_sources "$TOP")
	rm -rf "$source"
	mkdir -p "$source"
	(cd "$TOP" && xargs cp --parents -t "$source" dkms.conf <<< "$files")
}

# Print the versions in the lines of "dkms status" on standard input.
versions()
{
	sed -nE "s|^$PACKAGE/([^,:]+).*|\1|p" | sort -u
}

# Remove every version, for every kernel.
dkms_uninstall()
{
	local version conf

	for version in $(dkms status -m $PACKAGE | versions); do
		dkms remove -m $PACKAGE -v "$version" --all
	done
	# DKMS forgets a version along with its last kernel, so it cannot list these.
	for conf in /usr/src/"$PACKAGE"-[0-9]*/dkms.conf; do
		if is_users_tree "${conf%/*}"; then
			say "Keeping ${conf%/*}, which \"make install\" did not put there"
		else
			rm -rf "${conf%/*}"
		fi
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
	local source=/usr/src/$PACKAGE-$VERSION kernel others other status=0

	[ -z "${AMDGPU_KO:-}" ] || die "DKMS builds for the installed amdgpu: AMDGPU_KO needs DKMS=no"
	! is_users_tree "$source" ||
		die "DKMS's copy of the sources would replace the tree in $source. Move that first."
	# DKMS would hide a failure, and only after removing what works.
	compile AMDGPU_KO=none

	others=$(dkms status -m $PACKAGE | awk -F ', ' '/: installed/ { print $2 }' | sort -u)
	# DKMS would keep what it built from the old sources.
	dkms_uninstall
	# A copy installed without DKMS could be loaded in place of DKMS's.
	plain_uninstall "/lib/modules/$release"
	install_sources
	mapfile -t kernel < <(dkms_kernel_options "$release" "$KDIR")
	dkms install -m $PACKAGE -v "$VERSION" "${kernel[@]}" || status=$?
	for other in $others; do
		[ "$other" = "$release" ] || dkms install -m $PACKAGE -v "$VERSION" -k "$other" ||
			say "Linux $other had the module, and now has none"
	done
	[ $status = 0 ] || die "DKMS could not install the module for Linux $release"
}

# plain_uninstall DIR...: each is a kernel's, in /lib/modules.
plain_uninstall()
{
	local dir file

	for dir; do
		for file in "$dir/$MODULE_DIR"/amdgpu_gl2.ko*; do
			rm -v "$file"
			# The kernel itself may have been removed since.
			[ ! -e "$dir/modules.dep" ] || depmod -b "${root:-/}" "${dir##*/}"
			find "$dir/$MODULE_DIR" "$dir" -maxdepth 0 -type d -empty -delete
		done
	done
}

plain_install()
{
	local version

	compile
	# DKMS's copy could be loaded in place of this one.
	if [ -z "$root" ] && have dkms; then
		for version in $(dkms status -m $PACKAGE -k "$release" | grep ': installed' | versions)
		do
			dkms uninstall -m $PACKAGE -v "$version" -k "$release"
		done
	fi
	# kbuild skips depmod where the headers have no System.map, so run it here.
	kbuild INSTALL_MOD_PATH="$root" INSTALL_MOD_DIR=$MODULE_DIR cmd_depmod=: modules_install
	depmod -b "${root:-/}" "$release"
}

make_tools()
{
	make -s -C "$TOP/tools" O="$work/tools" DESTDIR="$root" -j "$(nproc)" "$@"
}

install_tools()
{
	if make_tools libraries; then
		make_tools install
	else
		make_tools install-library
		say "The amdgpu-gl2 command was left out; perf works without it"
	fi
	! have "$PYTHON" || make_tools install-python
	[ -z "$root" ] || return 0

	ldconfig
	# Fedora's and Arch's loaders do not look in /usr/local/lib.
	[[ $(ldconfig -p) == *libamdgpu-gl2.so* ]] ||
		say "Programs will not find libamdgpu-gl2.so until you add" \
		    "${LIBDIR:-${PREFIX:-/usr/local}/lib} to a file in /etc/ld.so.conf.d, and run ldconfig"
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
umask 022
# Build in a directory of our own, so that root leaves no files in the tree.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ "$1" = install ]; then
	release=$(kernel_release)
	if use_dkms; then
		dkms_install
	else
		plain_install
	fi
	install_tools
	say "Installed for Linux $release, and not loaded. To load it: sudo modprobe amdgpu_gl2"
else
	# Even with DKMS=no, or it would go on building the module for new kernels.
	if [ -z "$root" ] && have dkms; then
		dkms_uninstall
	fi
	plain_uninstall "$root"/lib/modules/*
	make_tools uninstall
	[ -n "$root" ] || ldconfig
	say "The module is not installed. If it is still loaded: sudo rmmod amdgpu_gl2"
fi
