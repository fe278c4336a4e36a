#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Unpack parts of Debian's newest kernel of a series into the build directory,
# once, and print where they are.  Nothing is installed.
#
#   fetch-kernel.sh binary SERIES   image, modules and headers; SERIES is such as
#                                   6.12, 6.12.107 or 6.12-rt, or is "newest"
#   fetch-kernel.sh tools           the selftest harness and checkpatch
#   fetch-kernel.sh amdgpu SERIES   enough of amdgpu's source to compile a few files
#   fetch-kernel.sh source DIR      the whole source, into the directory given

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

source_series=6.12
TOOLS=(
	scripts/checkpatch.pl
	scripts/const_structs.checkpatch
	scripts/spelling.txt
	tools/testing/selftests/kselftest.h
	tools/testing/selftests/kselftest_harness.h
)

apt_options=()

# Run a command that uses apt.  The machine's package lists may be absent or
# stale, so if it fails, try again with fresh ones.  They are our own, which
# takes no root.
with_package_lists()
{
	"$@" 2> /dev/null && return
	say "Refreshing the package lists"
	mkdir -p apt/lists/partial
	apt_options=(-o "Dir::State::lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt")
	quietly apt-get "${apt_options[@]}" update || true
	rm -f ./*.deb
	"$@" || return
	rm -rf apt
}

# Print the release, as in uname -r, of the newest kernel of a series.
newest_release()
{
	local series=${1%-rt} flavour=amd64 release

	[ "$series" = "$1" ] || flavour=rt-amd64
	series=${series//./\\.}
	release="${series/newest/[0-9]+\\.[0-9]+}(\\.[0-9]+)?(-[0-9]+|\\+[^-]+)-$flavour"
	# The signed image can reach the archive days after the headers.
	apt-cache "${apt_options[@]}" pkgnames linux- |
		sed -nE "s/^linux-(headers|image)-($release)$/\2/p" |
		sort -V | uniq -d | tail -n 1 | grep .
}

# Print a package, and the other parts of the same kernel that it depends on.
with_dependencies()
{
	local part

	echo "$1"
	for part in $(apt-cache "${apt_options[@]}" show --no-all-versions "$1" |
		      sed -n 's/^Depends://p' | tr , '\n' |
		      awk '$1 ~ /^linux-.*-[0-9]+\.[0-9]/ { print $1 }'); do
		with_dependencies "$part"
	done
}

download_binary()
{
	local release packages

	release=$(newest_release "$1") || return
	packages=$({
		with_dependencies "linux-image-$release"
		with_dependencies "linux-headers-$release"
	} | sort -u)
	# shellcheck disable=SC2086 # a list of words
	quietly apt-get "${apt_options[@]}" download $packages
}

# The packages expect to be unpacked at /.  Make them work from anywhere.
relocate()
{
	local link makefile modules

	[ -d lib ] || ln -s usr/lib lib
	find . -type l -lname '/*' | while read -r link; do
		ln -sfnr ".$(readlink "$link")" "$link"
	done
	for makefile in usr/src/linux-headers-*-amd64/Makefile; do
		# shellcheck disable=SC2016 # for make to expand
		sed -i 's|/usr/src/|$(headers-parent)/|
			1i headers-parent := $(realpath $(dir $(lastword $(MAKEFILE_LIST)))..)' \
			"$makefile"
	done
	# Later packages leave it to their install script to fill /boot.
	mkdir -p boot
	for modules in lib/modules/*; do
		for link in "$modules"/vmlinuz*; do
			[ -e "boot/vmlinuz-${modules##*/}" ] ||
				ln -sr "$link" "boot/vmlinuz-${modules##*/}"
		done
	done
}

unpack_binary()
{
	local deb

	[ "$(distribution)" = debian ] ||
		die "the guest's kernel is missing, and can be downloaded on Debian only." \
		    "Unpack a kernel's image, modules and headers, and name them in GUEST_ROOT=."
	say "Downloading Debian's Linux $1 for the guest (about 120 MB; it is not installed)"
	with_package_lists download_binary "$1" ||
		die "apt could not supply the image and headers of Linux $1." \
		    "Debian 12 has Linux 6.12 in bookworm-security: is that among apt's sources?"
	say "Unpacking it into ${PWD%.partial}"
	for deb in *.deb; do
		dpkg-deb --extract "$deb" .
		rm "$deb"
	done
	relocate
}

download_source()
{
	quietly apt-get "${apt_options[@]}" download "linux-source-$source_series"
}

# unpack_source [FILE...]: unpack these files of the source here, or all of it.
unpack_source()
{
	local name=linux-source-$source_series

	with_package_lists download_source || return
	dpkg-deb --fsys-tarfile "$name"_*.deb | tar -xO "./usr/src/$name.tar.xz" |
		xz -dc -T0 | tar -x --no-same-owner --strip-components=1 "${@/#/$name/}" || return
	rm "$name"_*.deb
}

unpack_tools()
{
	local name=linux-source-$source_series

	[ "$(distribution)" = debian ] ||
		die "kselftest_harness.h and checkpatch.pl are missing, and can be downloaded on" \
		    "Debian only. Name a Linux source tree in KSRC=."
	say "Downloading $name for the selftest harness and checkpatch (about 150 MB)"
	unpack_source "${TOOLS[@]}" ||
		die "apt could not supply $name. Name a Linux source tree in KSRC=."
}

unpack_amdgpu()
{
	say "Downloading linux-source-$source_series for amdgpu's source (about 150 MB)"
	unpack_source Makefile drivers/gpu/drm/amd ||
		die "apt could not supply linux-source-$source_series"
	mv drivers/gpu/drm/amd .
	rm -r drivers
	# Register lists are most of its 450 MB.
	find amd/include/asic_reg -type f -size +200k -delete
	find amd -name '*.c' ! -name '*_device.c' ! -name amdgpu_gfx.c -delete
}

case ${1:-} in
amdgpu)
	[[ ${2:-} =~ ^[0-9]+\.[0-9]+$ ]] || die "'${2:-}' is not a kernel series such as 6.12"
	source_series=$2
	dir=$BUILD/downloads/amdgpu-$2
	cached "$dir" unpack_amdgpu
	;;
binary)
	[[ ${2:-} =~ ^([0-9]+(\.[0-9]+){1,2}|newest)(-rt)?$ ]] ||
		die "'${2:-}' is not a kernel series such as 6.12, 6.12-rt or newest"
	dir=$BUILD/downloads/linux-$2
	cached "$dir" unpack_binary "$2"
	;;
tools)
	dir=${KSRC:-$BUILD/downloads/tools}
	if [ -n "${KSRC:-}" ]; then
		[ -f "$dir/tools/testing/selftests/kselftest_harness.h" ] ||
			die "KSRC=$KSRC is not a Linux source tree: it has no kselftest_harness.h"
	elif [ ! -d "$dir" ]; then
		"$TOP/scripts/install-packages.sh" unpack
		cached "$dir" unpack_tools
	fi
	;;
source)
	dir=$(realpath "${2:?name a directory}")
	say "Downloading linux-source-$source_series (about 150 MB)"
	cd "$dir"
	unpack_source || die "apt could not supply linux-source-$source_series"
	;;
*)
	die "usage: $0 binary SERIES | tools | amdgpu SERIES | source DIR"
	;;
esac
realpath "$dir"
