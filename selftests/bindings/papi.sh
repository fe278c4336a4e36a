#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# libamdgpu-gl2-papi.so with Debian's PAPI, on fake GPUs and on none.

# shellcheck source=selftests/bindings/host.lib
. "$(dirname "$0")/host.lib"

LIBRARY=$BIN/real/libamdgpu-gl2-papi.so

# PAPI itself leaks.
passes()
{
	ASAN_OPTIONS=detect_leaks=0 "$BIN/$1" > "$work/out" 2>&1 || ! grep -v '^ok\|RUN\| OK ' "$work/out"
	grep -E '^# Totals: pass:[1-9][0-9]* fail:0 ' "$work/out"
}

exports_only_the_wrappers()
{
	[ "$(nm -D --defined-only -j "$LIBRARY" | xargs)" = \
	  "sde_ti_get_num_reg_events sde_ti_name_to_code sde_ti_reset_counter sde_ti_shutdown" ]
}

# The fake's constructor reads no file, so a call of gl2_gpu_scan() shows as a symbol's binding.
scans()
{
	LD_DEBUG=bindings LD_PRELOAD="$(gcc -print-file-name=libasan.so) $BIN/fake/libamdgpu-gl2-papi.so" \
		ASAN_OPTIONS=detect_leaks=0 LD_LIBRARY_PATH=$BIN/fake "$@" &> "$work/out"
	grep -c 'papi.so.*`gl2_gpu_scan' "$work/out" || true
}

leaves_a_shell_alone()
{
	[ "$(LD_PRELOAD=$LIBRARY sh -c 'echo "$(echo one)" | cat' 2>&1)" = one ]
	[ "$(scans sh -c true)" = 0 ]
	[ "$(scans papi_command_line sde:::amdgpu_gl2_0::lost_ns)" = 1 ]
}

builds_without_papi()
{
	local options=(-s -C "$TOP/tools" O="$work/without" CFLAGS=-O0)

	mkdir "$work/include"
	echo '#error absent' > "$work/include/sde_lib.h"
	cp -a "$BIN/real" "$work/without"
	rm -r "$work"/without/*papi*
	make "${options[@]}" CPPFLAGS="-I $work/include" library 2> "$work/out"
	grep 'libamdgpu-gl2-papi.so is not built.*libpapi-dev' "$work/out"
	prints_nothing make "${options[@]}" PAPI=no library
	[ ! -e "$work/without/libamdgpu-gl2-papi.so" ]
	refuses absent make "${options[@]}" CPPFLAGS="-I $work/include" PAPI=yes library
}

"$TOP/scripts/install-packages.sh" papi
build_programs papi

check "PAPI counts through the library" passes papi_test
check "and does so if libsde comes first" passes papi_test_libsde_first
check "the library exports only its wrappers" exports_only_the_wrappers
check "a program that does not use PAPI looks for no GPU" leaves_a_shell_alone
check "without PAPI's headers the rest is built" builds_without_papi
finish
