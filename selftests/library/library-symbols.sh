#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the library takes from the system and gives to the command, by its symbols.

# shellcheck source=selftests/cli/host.lib
. "$(dirname "$0")/../cli/host.lib"

export LC_ALL=C
HEADER=$TOP/tools/lib/include/amdgpu-gl2.h
ABI=$TOP/scripts/library-abi.sh
# Memory, text and arithmetic.  None of these prints, exits, or makes a system call of its own.
HARMLESS='malloc|calloc|free|mem(cpy|set|cmp)|str(str|n?cmp|r?chr|chrnul|cpy|n?len|spn|pbrk)'
HARMLESS+='|v?snprintf|(__isoc[0-9]+_)?(sscanf|strtoull?|strtol)|atoi|rand_r'
HARMLESS+='|__ctype_b_loc|strerror|__stack_chk_fail'
HARMLESS+='|_GLOBAL_OFFSET_TABLE_'

# symbols OPTION FILE...
symbols()
{
	nm --extern-only --format=just-symbols "$@" | sed '/:$/d; /^$/d' | sort -u
}

only_sys_touches_the_system()
{
	local objects

	mapfile -t objects < <(find lib -name '*.o' ! -name sys.o)
	comm -23 <(symbols --undefined-only "${objects[@]}") defined | tee needed
	grep -x calloc needed
	[ "$(grep -Evx "$HARMLESS" needed)" = "" ]
}

sys_neither_prints_nor_exits()
{
	symbols --undefined-only lib/sys.o | grep -Evx "$HARMLESS" | sed 's/64$//' | xargs | tee needed
	[ "$(< needed)" = "__errno_location clock_gettime close closedir ioctl open opendir read \
readdir syscall usleep" ]
}

# Constant tables of pointers are in .data.rel.ro.
has_no_global_state()
{
	size -A libamdgpu-gl2.a > sections
	grep -q '^\.text' sections
	[ "$(awk '/^\.t?(data|bss)/ && !/^\.data\.rel\.ro/ && $2' sections)" = "" ]
}

command_calls_only_the_header()
{
	local name objects

	mapfile -t objects < <(find "$BIN/cli" -name '*.o')
	comm -12 <(symbols --undefined-only "${objects[@]}") defined > used
	grep -x gl2_session_open used
	while read -r name; do
		grep -q "[ *]$name(" "$HEADER" "${HEADER%.h}-private.h"
	done < used
}

header_stands_alone()
{
	local strict=(-pedantic -Wall -Wextra -Werror -I "${HEADER%/*}")

	cc -std=c99 "${strict[@]}" -fsyntax-only -x c "$HEADER"
	c++ -std=c++11 "${strict[@]}" -o user -x c++ - -L . -lamdgpu-gl2 <<-END
		#include <amdgpu-gl2.h>
		int main() { gl2_regions_options options{}; return options.flags + !gl2_group_name(0); }
	END
	LD_LIBRARY_PATH=. ./user
}

exports_the_header_and_needs_only_libc()
{
	"$ABI" libamdgpu-gl2.so > abi
	sed -nE 's/^function [^(]*\<(gl2_\w+) \(.*/\1/p' abi | sort > declared
	grep -x gl2_region_begin declared
	sed -nE 's/^symbol (\w+)@@AMDGPU_GL2_.*/\1/p' abi | sort | diff declared -
	[ "$(grep -c ^symbol abi)" = "$(wc -l < declared)" ]
	[ "$(grep ^needed abi)" = "needed libc.so.6" ]
}

the_record_shows_each_kind_of_change()
{
	local change

	"$ABI" libamdgpu-gl2.so > before
	for change in 's/double peak;/float peak;/' 's/__u64 reserved\[4\];/&int more;/' \
		      's/^\tGL2_MISSING_LOST,/GL2_MISSING_NEW,&/' 's/1 << 2,/1 << 7,/' \
		      's/^int gl2_region_end/long gl2_region_end/' 's/(~0ULL)/0/' \
		      's/entry, void \*arg);/entry);/'; do
		sed "$change" "$HEADER" > changed.h
		"$ABI" libamdgpu-gl2.so changed.h > after
		[ "$(< before)" != "$(< after)" ]
	done
}

the_manual_has_every_call_for_regions()
{
	local name

	grep -oE '\<gl2_regions?_\w+\(' "$HEADER" | sort -u > calls
	grep -x 'gl2_region_begin(' calls
	while read -r name; do
		grep -F "$name" "$TOP/tools/lib/libamdgpu-gl2.3"
	done < calls
}

# The copy of the example has no source tree beside it.
builds_a_program_once_installed()
{
	local lib=$work/usr/lib64

	make -C "$TOP/tools" O="$work" PKG_CONFIG=false PREFIX="$work/usr" LIBDIR="$lib" \
		install-library
	mkdir elsewhere
	cp "$TOP"/examples/{Makefile,region.c} elsewhere/
	PKG_CONFIG_PATH=$lib/pkgconfig make -C elsewhere region
	objdump -p elsewhere/region | grep 'NEEDED *libamdgpu-gl2\.so\.1$'
	LD_LIBRARY_PATH=$lib elsewhere/region 2> usage || [ $? = 2 ]
	grep '^usage: ' usage
}

# The module's files that are built in count too.
is_dual_licensed()
{
	local sources

	mapfile -t sources < <(find lib -name '*.d' -exec cat {} + | grep -oE '[^ ]+\.[ch]\b' |
			       grep -v '^/' | sort -u)
	cd "$TOP/tools"
	[[ ${sources[*]} == *counters/slots.c* ]]
	[ "$(grep -L 'SPDX-License-Identifier: GPL-2.0 OR MIT' "${sources[@]}")" = "" ]
}

build_programs
cd "$work"
quietly make -C "$TOP/tools" O="$work" CFLAGS='-O0 -MMD' CPPFLAGS= library
symbols --defined-only libamdgpu-gl2.a > defined

check "outside sys.c, the library takes only memory, text and arithmetic" only_sys_touches_the_system
check "sys.c neither prints nor exits" sys_neither_prints_nor_exits
check "the library has no writable data" has_no_global_state
check "the command calls only what the library's two headers declare" command_calls_only_the_header
check "the public header is C99 and C++" header_stands_alone
check "the shared library exports just that header, and needs only libc" \
	exports_the_header_and_needs_only_libc
check "the record of the interface shows each kind of change" the_record_shows_each_kind_of_change
check "the manual has every call for regions" the_manual_has_every_call_for_regions
check "the example builds against the installed library" builds_a_program_once_installed
check "every file of the library is GPL-2.0 OR MIT" is_dual_licensed
finish
