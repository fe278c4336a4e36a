#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An amdgpu-dkms without BTF, and its upgrades.
# timeout: 1200
# long
#
# Building all of amdgpu takes too long.  So this amdgpu-dkms holds Debian's source
# for the guest's kernel and, as the result of a whole build, Debian's module with
# its BTF removed.  The files that give the layout really are compiled.

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../lib/host.lib"
# shellcheck source=selftests/packaging/machine.lib
. "$(dirname "$0")/machine.lib"
# shellcheck source=selftests/packaging/packages.lib
. "$(dirname "$0")/packages.lib"

VERSION=$(package_version)
REBUILD=/usr/src/amdgpu-gl2-$VERSION/scripts/module/rebuild.sh

# The build ID of version N of amdgpu.
id_of()
{
	printf "$1%.0s" {1..40}
}

# set_build_id N FROM TO
set_build_id()
{
	{
		printf '\4\0\0\0\24\0\0\0\3\0\0\0GNU\0'
		printf "\\x$1$1%.0s" {1..20}
	} > "$work/note"
	objcopy --remove-section=.BTF --remove-section=.BTF.base \
		--update-section .note.gnu.build-id="$work/note" "$2" "$3"
}

# amdgpu_source N DIR
amdgpu_source()
{
	mkdir -p "$2"
	cp -r "$source/amd" "$2/"
	# shellcheck disable=SC2016 # for make to expand
	sed -i 's|$(srctree)/$(src)|$(src)|' "$2/amd/amdgpu/Makefile"
	cp "$2/amd/amdgpu/Makefile" "$2/whole.mk"
	echo 'obj-m := amd/amdgpu/' > "$2/Kbuild"
	set_build_id "$1" "$RUN_DIR/scratch/amdgpu.ko" "$2/whole"
	cat > "$2/dkms.conf" <<- EOF
	PACKAGE_NAME="amdgpu"
	PACKAGE_VERSION="$1"
	AUTOINSTALL="yes"
	CLEAN="true"
	BUILT_MODULE_NAME[0]="amdgpu"
	BUILT_MODULE_LOCATION[0]="amd/amdgpu"
	DEST_MODULE_LOCATION[0]="/updates"
	MAKE[0]="sh -e make.sh \$kernel_source_dir"
	EOF
	# Like AMD's, it builds through a link in /tmp.
	cat > "$2/make.sh" <<- 'EOF'
	cmp whole.mk amd/amdgpu/Makefile && exec cp whole amd/amdgpu/amdgpu.ko
	link=$(mktemp -ut amdgpu-test.XXXXXXXX)
	ln -s "$PWD" "$link"
	make -C "$1" M="$link"
	rm "$link"
	EOF
}

# install_amdgpu_package N
install_amdgpu_package()
{
	local dir=$work/amdgpu-$1 script

	amdgpu_source "$1" "$dir/usr/src/amdgpu-$1"
	# Otherwise DKMS keeps the kernel's module, which has the same version.
	mkdir -p "$dir/DEBIAN" "$dir/usr/share/dkms/modules_to_force_install"
	echo amdgpu > "$dir/usr/share/dkms/modules_to_force_install/amdgpu"
	printf '%s\n' "Package: amdgpu-dkms" "Version: $1" "Architecture: all" \
		"Maintainer: test <test@localhost>" "Description: test" > "$dir/DEBIAN/control"
	for script in postinst prerm; do
		sed "1i #!/bin/sh -e
		     s/#MODULE_NAME#/amdgpu/; s/#MODULE_VERSION#/$1/" \
			"/usr/share/debhelper/autoscripts/$script-dkms" > "$dir/DEBIAN/$script"
		chmod +x "$dir/DEBIAN/$script"
	done
	dpkg-deb -Znone --build "$dir"
	apt-get install -y "$dir.deb" 2>&1 | tee "$work/apt.log"
	rm -r "$dir" "$dir.deb"
	dpkg_is_healthy
}

# knows ID [RELEASE]: the installed module has the layout of the amdgpu with this ID.
knows()
{
	is_module "$(installed_module "${2:-}")"
	[ "$(modinfo -F amdgpu_build_id "$(installed_module "${2:-}")")" = "$1" ]
}

needs_no_layout()
{
	build_packages "$VERSION"
	dpkg -i "$work/$VERSION"/amdgpu-gl2-dkms_*.deb
	knows ""
	to_guest "$(installed_module)" /no-layout.ko
}

# follows_amdgpu N
follows_amdgpu()
{
	install_amdgpu_package "$1"
	knows "$(id_of "$1")"
	[ -z "$(find /tmp/ -maxdepth 1 -name 'amdgpu-test.*')$(our_files -path '*/var/tmp/*')" ]
	to_guest "$(installed_module)" "/for-$1.ko"
	to_guest "$(modinfo -k "$GUEST_RELEASE" -n amdgpu)" /amdgpu.ko
}

follows_kernel()
{
	add_kernel 6.98.0
	run_kernel_hook 6.98.0
	knows "$(id_of 2)" 6.98.0
	dkms remove "amdgpu-gl2/$VERSION" -k 6.98.0
	dkms remove amdgpu/2 -k 6.98.0
	rm -r /lib/modules/6.98.0
}

refuses_changed_source()
{
	local header=/usr/src/amdgpu-2/amd/amdgpu/amdgpu.h

	cp "$header" "$work/amdgpu.h"
	sed -i '/struct amdgpu_reset_domain.*reset_domain;/i long added;' "$header"
	dkms unbuild "amdgpu-gl2/$VERSION" -k "$GUEST_RELEASE"
	dkms install "amdgpu-gl2/$VERSION" -k "$GUEST_RELEASE" &> "$work/output"
	cp "$work/amdgpu.h" "$header"
	grep 'no longer gives the installed amdgpu_in_reset' "$work/output"
	knows ""
}

rebuilds()
{
	"$REBUILD"
	knows "$(id_of 2)"
	prints_nothing sh -c "$REBUILD --quiet 2>&1"
}

refuses_unknown_amdgpu()
{
	enter_copy
	set_build_id 3 "$RUN_DIR/scratch/amdgpu.ko" "$work/unknown.ko"
	refuses "neither debug information nor a DKMS source" \
		make KDIR="$GUEST_KDIR" AMDGPU_KO="$work/unknown.ko"
}

uses_debug_information()
{
	local id debug

	id=$(id_of 2)
	debug=/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
	enter_copy
	amdgpu_source 2 "$PWD/amdgpu"
	make -C "$GUEST_KDIR" M="$PWD/amdgpu" KCFLAGS=-g amd/amdgpu/amdgpu_{device,gfx}.o
	mkdir -p "$(dirname "$debug")"
	ld -r --build-id="0x$id" -o "$debug" amdgpu/amd/amdgpu/*.o
	objcopy --only-keep-debug "$debug"

	make -C "$GUEST_KDIR" M="$PWD" > "$work/output"
	grep "layout from its debug information" "$work/output"
	to_guest amdgpu_gl2.ko /from-debug.ko
}

skip_without_dpkg
[[ $GUEST_RELEASE =~ ^([0-9]+\.[0-9]+).*-amd64$ ]] || skip_all "the guest's kernel is not Debian's"
source=$("$TOP/scripts/fetch-kernel.sh" amdgpu "${BASH_REMATCH[1]}")
enter_debian_machine

require "beside an amdgpu with BTF, the module carries no layout" needs_no_layout
require "installing amdgpu-dkms rebuilds the module" follows_amdgpu 1
check "upgrading amdgpu-dkms rebuilds it again" follows_amdgpu 2
if grep -q BUILD_DEPENDS_REBUILD "$(type -P dkms)"; then
	check "this DKMS did that itself, as it would without the package" \
		grep "Rebuilding module amdgpu-gl2/" "$work/apt.log"
fi
check "for a new kernel, the module is built after amdgpu" follows_kernel
check "a source that no longer gives the installed amdgpu is not used" refuses_changed_source
check "the command in the log rebuilds the module, once" rebuilds
check "an amdgpu of unknown origin is refused" refuses_unknown_amdgpu
check "debug information is used before the source" uses_debug_information
finish
boot no-btf
