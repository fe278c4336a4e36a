#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The ways to build the module, and to install it into a staging root.
# long

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../lib/host.lib"

build_and_clean()
{
	enter_copy
	find . | sort > "$work/before"
	make -j 2 KDIR="$GUEST_KDIR"
	is_module amdgpu_gl2.ko
	tools/amdgpu-gl2 --version
	make clean
	find . | sort | diff "$work/before" -
}

missing_libraries()
{
	enter_copy
	mkdir nothing
	PKG_CONFIG_LIBDIR=$PWD/nothing PKG_CONFIG_PATH='' make -j 2 KDIR="$GUEST_KDIR" 2> errors
	is_module amdgpu_gl2.ko
	[ ! -e tools/amdgpu-gl2 ]
	grep libjson-c-dev errors
	grep '^warning: the module is built' errors
}

missing_headers()
{
	enter_copy
	mkdir bin
	printf '#!/bin/sh\necho 6.99.1-amd64\n' > bin/uname
	chmod +x bin/uname
	PATH=$PWD/bin:$PATH
	if [ "$(distribution)" = debian ]; then
		refuses "apt-get install linux-headers-6.99.1-amd64" make
	else
		refuses "the headers of Linux 6.99.1-amd64" make
	fi
}

staged_install()
{
	local modules=$work/root/lib/modules/$GUEST_RELEASE

	enter_copy
	make install KDIR="$GUEST_KDIR" DESTDIR="$work/root"
	is_module "$modules"/updates/amdgpu_gl2.ko*
	grep '^updates/amdgpu_gl2.ko' "$modules/modules.dep"
	"$work/root/usr/local/bin/amdgpu-gl2" --version
	[ -f "$work/root/usr/local/lib/libamdgpu-gl2.so" ]

	# A copy for a kernel that has been removed since.
	mkdir "$modules-old"
	cp -r "$modules/updates" "$modules-old/"

	make uninstall KDIR="$GUEST_KDIR" DESTDIR="$work/root"
	prints_nothing find "$work/root" -name '*amdgpu[-_]gl2*' -o -name updates -o -name '*-old'
	[ ! -s "$modules/modules.dep" ]
}

# options_for USAGE: print what we pass to a DKMS whose help says this.
options_for()
(
	# shellcheck source=scripts/module/lib.sh
	. "$TOP/scripts/module/lib.sh"
	eval "dkms() { echo '$1'; }"
	dkms_kernel_options 6.8.0 / | xargs
)

spares_headers()
{
	local options="-k 6.8.0 --kernelsourcedir /"

	[ "$(options_for '[--verbose]')" = "$options" ]
	[ "$(options_for '[--no-prepare-kernel]')" = \
	  "$options --no-prepare-kernel --no-clean-kernel" ]
}

# dependencies_during ACTION: what dkms.conf asks for, where amdgpu-dkms is yet to be built.
dependencies_during()
{
	mkdir -p "$work/dkms/amdgpu/1/source"
	echo 'AUTOINSTALL="yes"' > "$work/dkms/amdgpu/1/source/dkms.conf"
	# shellcheck disable=SC2016 # for that shell to expand
	action=$1 dkms_tree=$work/dkms kernelver=6.98.0 \
		bash -c '. "$0"; echo "${BUILD_DEPENDS[*]}"' "$TOP/dkms.conf"
}

waits_for_amdgpu()
{
	[ "$(dependencies_during autoinstall)" = amdgpu ]
	[ "$(dependencies_during ' autoinstall')" = amdgpu ]
	[ "$(dependencies_during kernel_postinst)" = amdgpu ]
	prints_nothing dependencies_during install
}

# The selftests are replaced by a makefile that prints what it was given.
load_command()
{
	# shellcheck disable=SC2016 # nothing may expand it
	local load='for i in $(seq 3); do echo "$i" '\''a  b'\'' \# $$ ${x; done'

	enter_copy
	mkdir selftests
	printf 'all:\n\t@:\nrun:\n\t@printenv GL2_LOAD\n' > selftests/Makefile
	[ "$(make selftest LOAD="$load")" = "$load" ]
}

check "make KDIR= builds the module, and make clean undoes it" build_and_clean
check "without the command's libraries, make builds the module and warns" missing_libraries
check "without headers, make names the package" missing_headers
check "a wrong KDIR is refused" refuses "not a kernel's build directory" make -C "$TOP" KDIR="$work"
check "make install and uninstall work in DESTDIR" staged_install
check "a DKMS that would clean the kernel's headers is told not to" spares_headers
check "each distribution's kernel hook builds amdgpu first" waits_for_amdgpu
check "make selftest passes LOAD on as it was typed" load_command
finish
