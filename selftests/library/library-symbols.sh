#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the library takes from the system and gives to the command, by its symbols.

# shellcheck source=selftests/cli/host.lib
. "$(dirname "$0")/../cli/host.lib"

export LC_ALL=C
HEADER=$TOP/tools/lib/include/amdgpu-gl2.h
# Memory, text and arithmetic.  None of these prints, exits, or makes a system call of its own.
HARMLESS='malloc|calloc|free|mem(cpy|set|cmp)|str(n?(case)?cmp|r?chr|chrnul|cpy|n?len|spn|pbrk)'
HARMLESS+='|v?snprintf|(__isoc[0-9]+_)?(sscanf|strtoull?|strtol)|atoi|tolower|rand_r'
HARMLESS+='|__ctype_(b|tolower)_loc|strerror|__stack_chk_fail'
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
	cc -std=c99 -pedantic -Wall -Werror -fsyntax-only -x c "$HEADER"
	grep -v ^typedef "$HEADER" | grep -oE '\bgl2_[a-z_]+\(' | tr -d '(' | sort -u > declared
	grep -x gl2_session_open declared
	[ "$(comm -23 declared defined)" = "" ]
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
check "the public header is C99, and all its functions exist" header_stands_alone
check "every file of the library is GPL-2.0 OR MIT" is_dual_licensed
finish
