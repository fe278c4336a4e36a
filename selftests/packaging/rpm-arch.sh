#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Fedora's and Arch's packages from build to removal, with Debian's rpm, pacman and DKMS.
# timeout: 900
# long

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../lib/host.lib"
# shellcheck source=selftests/packaging/machine.lib
. "$(dirname "$0")/machine.lib"
# shellcheck source=selftests/packaging/packages.lib
. "$(dirname "$0")/packages.lib"

OLD=0.0.1
NEW=$(package_version)
SOURCES=/usr/src/amdgpu-gl2-$NEW

# Arch's package for each shared library.  rpm finds these dependencies itself.
declare -A ARCH_PACKAGES=(
	[libc]=glibc [libm]=glibc [libdrm]=libdrm [libelf]=libelf [libjson-c]=json-c
	[libmicrohttpd]=libmicrohttpd [libncursesw]=ncurses [libtinfo]=ncurses
	[ld-linux-x86-64]=glibc [libsde]=papi
)

build_rpms()
{
	enter_copy
	set_version "$OLD"
	shrink_module
	make rpm
	prints_nothing find build/rpm -name '*papi*'
	mv build/rpm "$work/old"

	enter_copy
	make rpm PAPI=yes
	mv build/rpm "$work/rpm"
}

# The flags are those of Arch's makepkg.conf that could break a build.  The stale
# files stand for what an earlier "make" left in the tree.
build_arch()
{
	enter_copy
	refuses "without sudo" make arch
	echo stale | tee tools/cli/main.o examples/region
	chmod 755 "$work"
	chown -R nobody .
	chmod -R go= .
	CFLAGS="-O2 -flto=auto -Wp,-D_FORTIFY_SOURCE=3 -Wformat -Werror=format-security" \
		LDFLAGS="-flto=auto -Wl,--as-needed -Wl,-z,now" CCACHE_DISABLE=1 HOME=$PWD \
		setpriv --reuid=nobody --regid=nogroup --clear-groups make arch PAPI=yes
	mv build/arch "$work/arch"
}

refuses_other_version()
{
	enter_copy
	sed -i 's/^PACKAGE_VERSION=.*/PACKAGE_VERSION="9.9"/' dkms.conf
	refuses "amdgpu-gl2.spec has version $NEW, but dkms.conf has 9.9" make rpm
	refuses "PKGBUILD has version $NEW, but dkms.conf has 9.9" \
		setpriv --reuid=nobody --regid=nogroup --clear-groups make arch
}

# manual_names SECTION PACKAGE...: the section's commands install each of these.
manual_names()
{
	local commands package

	commands=$(sed -n "/^$1\$/,/^    make /p" "$TOP/Documentation/user/installation.rst")
	[ $# -gt 1 ]
	for package in "${@:2}"; do
		grep -E "^    .* $package( |\$)" <<< "$commands"
	done
}

# shellcheck disable=SC2046,SC2016 # lists of words, and a variable of that shell's
manual_names_build_dependencies()
{
	manual_names Fedora $(rpmspec -q --buildrequires "$TOP/packaging/amdgpu-gl2.spec")
	manual_names Arch $(bash -c '. "$0"; echo "${makedepends[*]}"' "$TOP/packaging/PKGBUILD")
}

# has_all LIST WORD...: each word is a line of the list.
has_all()
{
	local word

	for word in "${@:2}"; do
		grep -Fx "$word" <<< "$1"
	done
}

# has_licences FILES TAG: a package with these files and this tag offers both.
has_licences()
{
	[[ $2 == *"GPL-2.0-only OR MIT"* ]]
	cmp "$(grep '^/usr/share/licenses/.*/MIT$' <<< "$1")" "$TOP/LICENSES/MIT"
	cmp "$(grep '^/usr/share/licenses/.*/COPYING$' <<< "$1")" "$TOP/COPYING"
}

# The database of rpm holds only our packages, so it cannot check dependencies.
rpm_installs()
{
	rpm -i --nodeps "$work"/old/*.rpm
	dkms_has_only "$OLD"
	command_has_version "$OLD"
}

rpm_reinstalls()
{
	rpm --reinstall --nodeps "$work"/old/*-dkms-*.rpm
	dkms_has_only "$OLD"
}

rpm_upgrades()
{
	rpm -U --nodeps "$work"/rpm/*.rpm
	dkms_has_only "$NEW"
	command_has_version "$NEW"
	[ ! -e "/usr/src/amdgpu-gl2-$OLD" ]
	has_data
	rpm -Va --nodeps

	to_guest "$(installed_module)" /installed.ko
	install -D /usr/bin/amdgpu-gl2 "$work/guest/rpm/amdgpu-gl2"
	cp -a "$SOURCES" "$work/rpm-sources"
}

rpm_describes()
{
	local package

	has_all "$(rpm -q --requires amdgpu-gl2-dkms)" dkms dwarves binutils xz zstd
	has_all "$(rpm -q --requires amdgpu-gl2)" 'libjson-c.so.5()(64bit)'
	has_all "$(rpm -q --provides libamdgpu-gl2)" 'libamdgpu-gl2.so.1(AMDGPU_GL2_1)(64bit)'
	has_all "$(rpm -q --requires libamdgpu-gl2-devel)" "libamdgpu-gl2(x86-64) = $NEW-1"
	has_all "$(rpm -q --recommends amdgpu-gl2)" amdgpu-gl2-dkms
	[ "$(rpm -q --qf '%{ARCH}' amdgpu-gl2-dkms)" = noarch ]
	for package in $(rpm -qa); do
		has_licences "$(rpm -ql "$package")" "$(rpm -q --qf '%{LICENSE}' "$package")"
	done
}

# Fedora's pkg-config and loader look in lib64 by themselves, and its rpm compiles Python.
as_on_fedora()
{
	PKG_CONFIG_PATH=/usr/lib64/pkgconfig LD_LIBRARY_PATH=/usr/lib64 PYTHONDONTWRITEBYTECODE=1 "$@"
}

rpm_removes()
{
	rpm -qa | xargs rpm -e
	prints_nothing dkms status
	prints_nothing our_files
}

# pacman_field PACKAGE FIELD: print its values, one to a line.
pacman_field()
{
	bsdtar -xOf "$work/arch/$1-$NEW"-*.zst .PKGINFO | sed -n "s/^$2 = //p"
}

pacman_installs()
{
	pacman -U --noconfirm --nodeps --nodeps "$work"/arch/*.zst
	command_has_version "$NEW"
	has_data
	prints_nothing our_files ! -type l \( ! -user root -o ! -perm -o=r -o -perm /go=w \)
	[ -f /usr/share/doc/amdgpu-gl2/examples/region.c ]
	[ ! -e /usr/share/doc/amdgpu-gl2/examples/region ]
	prints_nothing find "$SOURCES" ! -user root -o ! -perm -o=r
	install -D /usr/bin/amdgpu-gl2 "$work/guest/arch/amdgpu-gl2"
}

pacman_describes()
{
	local package files library

	has_all "$(pacman_field amdgpu-gl2-dkms depend)" dkms pahole binutils xz zstd
	[ "$(pacman_field amdgpu-gl2-dkms arch)" = any ]
	for package in $(pacman -Qq); do
		files=$(pacman -Qlq "$package")
		has_licences "$files" "$(pacman_field "$package" license)"
		# On Arch these are links, and pacman refuses to replace one.
		prints_nothing sed -nE '\#^(/bin|/sbin|/lib|/lib64|/usr/sbin|/usr/lib64)/#p' <<< "$files"
		for library in $(xargs readelf -d 2> /dev/null <<< "$files" |
				 sed -n 's/.*Shared library: \[\(.*\)\.so.*/\1/p'); do
			has_all "$(pacman_field "$package" depend)" "${ARCH_PACKAGES[$library]}"
		done
	done
}

list_modes()
{
	find "$1" -printf '%P %m\n' | sort
}

same_sources()
{
	diff -r "$work/rpm-sources" "$SOURCES"
	diff <(list_modes "$work/rpm-sources") <(list_modes "$SOURCES")
}

# The hook of Arch's dkms takes the name and version from the directory's name.  It
# sources dkms.conf with none of DKMS's variables, and takes any output for the pattern.
suits_arch_hook()
{
	local said

	# shellcheck disable=SC2016 # for that shell to expand
	said=$(env -i bash -c '. "$0"; [[ 6.17.1-arch1-1 =~ $BUILD_EXCLUSIVE_KERNEL ]] &&
		echo "/usr/src/$PACKAGE_NAME-$PACKAGE_VERSION${BUILD_DEPENDS[*]}"' \
		"$SOURCES/dkms.conf" 2>&1)
	[ "$said" = "$SOURCES" ]
}

pacman_removes()
{
	pacman -Qq | xargs pacman -R --noconfirm
	prints_nothing our_files
}

enter_debian_machine rpm arch pacman:pacman-package-manager
pretend_systemd
# Debian's rpm keeps its database in the home directory.
export HOME=$work/home
mkdir "$HOME"

require "make rpm builds the packages" build_rpms
require "make arch builds the packages, for a user with a strict umask" build_arch
check "a recipe of another version is refused" refuses_other_version
check "the manual installs all that each build needs" manual_names_build_dependencies

require "rpm: they install, and DKMS builds the module" rpm_installs
check "rpm: the exporter is neither enabled nor started" exporter_is_off
check "rpm: make install leaves the package's files alone" refuses_make_install "dnf remove"
check "rpm: the module outlasts a reinstallation" rpm_reinstalls
: > "$work/running"
require "rpm: they upgrade" rpm_upgrades
check "rpm: an upgrade restarts a running exporter" grep started "$work/running"
check "rpm: they have their dependencies and licences" rpm_describes
check "rpm: a program builds with the library, and runs" as_on_fedora library_works /usr/lib64
check "rpm: Python imports the module" as_on_fedora python_works /usr/lib
check "rpm: the library for PAPI can be preloaded" as_on_fedora papi_preloads /usr/lib64
require "rpm: removing them leaves nothing" rpm_removes
check "rpm: removal stops the exporter" test ! -e "$work/running"

require "pacman: they install" pacman_installs
check "pacman: the exporter is neither enabled nor started" exporter_is_off
check "pacman: make install leaves the package's files alone" refuses_make_install "pacman -R"
check "pacman: they have their dependencies and licences" pacman_describes
check "pacman: a program builds with the library, and runs" library_works /usr/lib
check "pacman: Python imports the module" python_works /usr/lib
check "pacman: the library for PAPI can be preloaded" papi_preloads /usr/lib
check "pacman: the module's sources are those from which rpm's DKMS built it" same_sources
check "pacman: dkms.conf suits the hook of Arch's dkms" suits_arch_hook
check "pacman: removing them leaves nothing" pacman_removes
finish
boot rpm-arch
