#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Say which programs are missing and, on Debian, install them.
#
#   install-packages.sh [--list] NEED...
#
# A NEED is one of the groups below, or PROGRAM:PACKAGE.  With --list, only print
# every package that they name.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

declare -A groups=(
	[compile]="make:make gcc:gcc objcopy:binutils libc.a:libc6-dev"
	[unpack]="xz:xz-utils zstd:zstd"
	[module]="compile unpack pahole:pahole modinfo:kmod"
	[tool]="compile pkg-config:pkgconf json-c.pc:libjson-c-dev libdrm.pc:libdrm-dev
		libelf.pc:libelf-dev libiberty.a:libiberty-dev
		libmicrohttpd.pc:libmicrohttpd-dev ncursesw.pc:libncurses-dev vulkan"
	[vulkan]="vulkan/vulkan_core.h:libvulkan-dev glslangValidator:glslang-tools"
	[lavapipe]="libvulkan_lvp.so:mesa-vulkan-drivers libvulkan.so.1:libvulkan1
		    libVkLayer_khronos_validation.so:vulkan-validationlayers"
	[papi]="compile sde_lib.h:libpapi-dev papi_native_avail:papi-tools"
	[python]="compile /usr/bin/python3:python3 /usr/bin/pip3:python3-pip
		  setuptools.py:python3-setuptools"
	[code-objects]="clang-19:clang-19 ld.lld-19:lld-19"
	[guest]="module tool qemu-system-x86_64:qemu-system-x86 busybox:busybox-static cpio:cpio
		 perf:linux-perf jq:jq code-objects"
	[deb]="tool dpkg-buildpackage:dpkg-dev dh:debhelper dh_dkms:dh-dkms dh_python3:dh-python
	       /usr/share/build-essential/list:build-essential sde_lib.h:libpapi-dev"
	[rpm]="tool rpmbuild:rpm python3:python3"
	[arch]="tool makepkg:makepkg bsdtar:libarchive-tools fakeroot:fakeroot zstd:zstd
		python3:python3"
	[test]="guest dkms:dkms mount:mount ccache:ccache git:git openssl:openssl
		llvm-objdump-19:llvm-19 g++:g++ papi python"
	[lint]="module tool Encode.pm:perl shellcheck:shellcheck sparse:sparse
		rst2html:python3-docutils sde_lib.h:libpapi-dev"
)

present()
{
	case $1 in
	*.a | *.so | *.so.[0-9])
		have gcc && [ -f "$(gcc -print-file-name="$1")" ] ;;
	*.h)	gcc -E -include "$1" -x c /dev/null &> /dev/null ;;
	*.pm)	perl "-M${1%.pm}" -e 1 2> /dev/null ;;
	*.py)	/usr/bin/python3 -c "import ${1%.py}" 2> /dev/null ;;
	*.pc)	pkg-config --exists "${1%.pc}" 2> /dev/null ;;
	/usr/share/*)
		[ -e "$1" ] ;;
	*)	have "$1" ;;
	esac
}

# Print each PROGRAM:PACKAGE that is needed and absent.
find_missing()
{
	local need

	for need; do
		if [[ $need == *:* ]]; then
			present "${need%:*}" || echo "$need"
		else
			# shellcheck disable=SC2086 # a group is a list of words
			find_missing ${groups[$need]:?no such group}
		fi
	done
}

if [ "${1:-}" = --list ]; then
	shift
	present() { false; }
	find_missing "$@" | cut -d: -f2 | sort -u
	exit
fi

missing=$(find_missing "$@" | sort -u)
[ -n "$missing" ] || exit 0
mapfile -t packages < <(cut -d: -f2 <<< "$missing" | sort -u)

say "This machine lacks:"
while IFS=: read -r program package; do
	printf '      %-20s (Debian package %s)\n' "$program" "$package" >&2
done <<< "$missing"

[ "$(distribution)" = debian ] ||
	die "packages are installed automatically on Debian only." \
	    "Install these with your distribution's package manager, then try again."

as_root=()
if [ "$EUID" != 0 ]; then
	have sudo || die "installing them takes root, and there is no sudo. As root, run:" \
			 "apt-get install --no-install-recommends ${packages[*]}"
	as_root=(sudo)
fi
# The tests of packages wait for this lock before they copy dpkg's state.
apt_get=(flock /var/lib "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
	 apt-get -q -o DPkg::Lock::Timeout=300)

say "Installing them: ${as_root[*]/%/ }apt-get install ${packages[*]}"
# One unreachable repository need not stop us: the install decides.
quietly "${apt_get[@]}" update || true
quietly "${apt_get[@]}" install -y --no-install-recommends --no-remove "${packages[@]}" ||
	die "could not install ${packages[*]}"
