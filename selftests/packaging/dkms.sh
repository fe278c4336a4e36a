#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make install" through DKMS, from a clone, and the kernel upgrades that follow.
# long
# timeout: 900

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../lib/host.lib"
# shellcheck source=selftests/packaging/machine.lib
. "$(dirname "$0")/machine.lib"

enter_clone()
{
	enter_copy
	git init -q
	git add .
	git -c user.name=test -c user.email=test@localhost commit -qm "The tree under test"
	git clone -q "file://$PWD" "$work/clone"
	cd "$work/clone"
}

installs()
{
	make install KDIR="$MODULES/build"
	dkms status | grep "^amdgpu-gl2/.*, $GUEST_RELEASE, .*: installed"
	is_module "$(installed_module)"
	to_guest "$(installed_module)" /installed.ko
	[ "$(/usr/local/bin/amdgpu-gl2 --version | awk '{ print $NF }')" = "$(package_version)" ]
	prints_nothing git status --porcelain --ignored
}

nothing_loads_it()
{
	prints_nothing modinfo -F alias "$(installed_module)"
	[ "$(grep -rls 'amdgpu[-_]gl2' /etc/modules* /{etc,usr/lib}/{modprobe.d,udev} \
		/usr/{,local/}lib/modules-load.d | wc -l)" = 0 ]
}

follows_kernel()
{
	add_kernel 6.98.0
	give_own_vermagic 6.98.0
	run_kernel_hook 6.98.0
	is_module "$(installed_module 6.98.0)" 6.98.0
	is_module "$(installed_module)"
}

reinstalls()
{
	echo 'MODULE_INFO(changed, "yes");' >> amdgpu_gl2_pmu.c
	make install KDIR="$MODULES/build"
	[ "$(modinfo -F changed "$(installed_module)")" = yes ]
	[ "$(modinfo -F changed "$(installed_module 6.98.0)")" = yes ]
	is_module "$(installed_module)"
	is_module "$(installed_module 6.98.0)" 6.98.0
}

# skips REASON RELEASE [OPTION]
skips()
{
	add_kernel "${@:2}"
	run_kernel_hook "$2" &> "$work/output" || { cat "$work/output" && false; }
	grep "skipping Linux $2: the module needs $1" "$work/output"
	prints_nothing find "/lib/modules/$2/" -name 'amdgpu_gl2*'
}

survives_compile_error()
{
	echo '#error the kernel has changed' >> "/usr/src/amdgpu-gl2-$(package_version)/compat.h"
	add_kernel 6.99.0
	run_kernel_hook 6.99.0 &> "$work/output" || { cat "$work/output" && false; }
	grep 'does not compile for this kernel' "$work/output"
	grep 'the kernel has changed' "$(sed -n 's/^amdgpu-gl2: see //p' "$work/output")"
	to_guest "$(installed_module 6.99.0)" /placeholder.ko
}

survives_missing_compiler()
{
	add_kernel 6.96.0 CONFIG_CC_VERSION_TEXT
	run_kernel_hook 6.96.0 &> "$work/output" || { cat "$work/output" && false; }
	grep 'no module compiles for this kernel' "$work/output"
	prints_nothing sh -c "depmod 6.96.0 2>&1"
	to_guest "$(installed_module 6.96.0)" /no-compiler.ko
}

replaces_dkms_copy()
{
	make install KDIR="$MODULES/build" DKMS=no
	[ "$(find "$MODULES/" -name 'amdgpu_gl2*' | wc -l)" = 1 ]
	[[ $(installed_module) == */updates/amdgpu_gl2.ko* ]]
}

reports_compile_error()
{
	echo '#error the kernel has changed' >> compat.h
	refuses "error: the module does not compile" make install KDIR="$MODULES/build"
	[ "$(modinfo -F changed "$(installed_module)")" = yes ]
}

uninstalls()
{
	installed_module
	our_files | grep /usr/local/bin/amdgpu-gl2
	# What DKMS leaves of a version whose last kernel was removed.
	cp -r "/usr/src/amdgpu-gl2-$(package_version)" /usr/src/amdgpu-gl2-0.0.1
	make uninstall KDIR="$MODULES/build" DKMS=no
	prints_nothing dkms status
	prints_nothing our_files
	[[ $(ldconfig -p) != *amdgpu-gl2* ]]
}

keeps_users_tree()
{
	local tree

	tree=/usr/src/amdgpu-gl2-$(package_version)
	git clone -q . "$tree"
	refuses "would replace the tree in $tree" make -C "$tree" install KDIR="$MODULES/build"
	make -C "$tree" uninstall
	git -C "$tree" diff --exit-code
}

enter_machine
enter_clone

require "make install builds and installs the module and the command" installs
check "a program builds with the library, and runs" library_works /usr/local/lib
check "Python imports the module" python_works /usr/local/lib
check "nothing is set to load the module" nothing_loads_it
check "a new kernel gets the module" follows_kernel
check "installing again brings changed sources to every kernel" reinstalls
check "a kernel that is too old is skipped" skips "Linux 6.1 or later" 5.15.0
check "a kernel without perf is skipped" skips CONFIG_PERF_EVENTS 6.97.0 CONFIG_PERF_EVENTS
check "a kernel that breaks the build still installs" survives_compile_error
check "a kernel that nothing compiles for still installs" survives_missing_compiler
check "AMDGPU_KO is refused with DKMS" \
	refuses "needs DKMS=no" make install KDIR="$MODULES/build" AMDGPU_KO="$work/amdgpu.ko"
check "DKMS=no replaces DKMS's copy" replaces_dkms_copy
check "sources that do not compile replace nothing" reports_compile_error
check "make uninstall leaves nothing behind" uninstalls
check "a user's tree in /usr/src is neither replaced nor removed" keeps_users_tree
finish
boot dkms
