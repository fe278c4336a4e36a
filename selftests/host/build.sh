#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The ways to build the module, and to install it into a staging root.

# shellcheck source=selftests/host/host.lib
. "$(dirname "$0")/host.lib"

build_and_clean()
{
	enter_copy
	find . | sort > "$work/before"
	make -j 2 KDIR="$GUEST_KDIR"
	is_module amdgpu_gl2.ko
	make clean
	find . | sort | diff "$work/before" -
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

	make uninstall KDIR="$GUEST_KDIR" DESTDIR="$work/root"
	[ -z "$(find "$work/root" -name 'amdgpu_gl2*')" ]
	[ ! -s "$modules/modules.dep" ]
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
check "without headers, make names the package" missing_headers
check "a wrong KDIR is refused" refuses "not a kernel's build directory" make -C "$TOP" KDIR="$work"
check "make install and uninstall work in DESTDIR" staged_install
check "make selftest passes LOAD on as it was typed" load_command
finish
