#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Check that includes and calls go one way.  Prints what does not, and then fails.
#
#   check-layers.sh includes TREE
#   check-layers.sh calls OBJECT...

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

export LC_ALL=C

LISTS='(gl2_blocks|gl2_computed|gl2_wave_sample|gfx1[0-9]_events)\.h'
BINDING='binding/binding\.h'
PMU='amdgpu_gl2_pmu\.'
CLI='tools/cli/[^/]+\.h'
PUBLIC='tools/lib/(include/)?amdgpu-gl2(-private)?\.h'

# Each pattern matches the start of a path.  A file takes the first row that matches it,
# and may include whatever starts with the same text, and whatever the rest of the row matches.
RULES="
	amdgpu_gl2_main\.	$LISTS hw/ $BINDING gpu/ counters/ perf/ sampling/ $PMU sysfs/
	sysfs/			$LISTS hw/ $BINDING gpu/ counters/ perf/ sampling/ $PMU
	$PMU			$LISTS hw/ gpu/ counters/ perf/
	sampling/		$LISTS hw/ $BINDING gpu/ perf/
	perf/			$LISTS hw/ $BINDING gpu/
	counters/		$LISTS hw/ $BINDING gpu/
	gpu/			$LISTS hw/ $BINDING
	binding/		$LISTS hw/
	hw/			$LISTS
	$LISTS			$LISTS
	compat\.h

	tools/cli/(stat|top|profile)/ $LISTS $PUBLIC $CLI tools/cli/clients/
	tools/cli/[^/]+/	$LISTS $PUBLIC $CLI
	$CLI			$LISTS $PUBLIC $CLI
	tools/cli/		$LISTS $PUBLIC
	tools/lib/		$LISTS hw/ counters/slots\.
	tools/papi/		$PUBLIC

	selftests/vm/gpu/
"

# Print the C files that the rules are about.  Other tests and the examples have no layers.
layered_files()
{
	find . \( -name .git -o -path ./build -o -path "./${BUILD#"$PWD"/}" -o -path ./examples \
		-o -path ./scripts \) -prune -o -name '*.[ch]' ! -name '*.mod.c' \
		\( ! -path './selftests/*' -o -path './selftests/vm/gpu/*' \) -printf '%P\n' | sort
}

# Print one pattern for all that a file may include.  Fails if no rule covers the file.
allowed_for()
{
	local rule IFS=$' \t'

	while read -ra rule; do
		if [[ ${#rule[@]} != 0 && $1 =~ ^${rule[0]} ]]; then
			rule[0]=${BASH_REMATCH[0]}
			IFS='|'
			echo "^(${rule[*]})"
			return
		fi
	done <<< "$RULES"
	return 1
}

# resolve FILE DELIMITER NAME: print the files of the tree that an #include can mean.
# A quoted name is looked for upwards from the includer, and then in every directory.
resolve()
{
	local dir=./$1 file

	[ "$2" = '"' ] || dir=./top
	while [[ $dir == */* ]]; do
		dir=${dir%/*}
		if [ -f "$dir/$3" ]; then
			realpath -s --relative-to=. "$dir/$3"
			return
		fi
	done
	for file in "${files[@]}"; do
		[[ $2 != '"' || $file != */"$3" ]] || echo "$file"
	done
}

check_includes()
{
	local file allowed line delimiter name targets status=0

	cd "$1"
	mapfile -t files < <(layered_files)
	[ ${#files[@]} != 0 ] || die "there is no C file in $1"
	for file in "${files[@]}"; do
		if ! allowed=$(allowed_for "$file"); then
			echo "$file: belongs to no layer; add a rule to ${0##*/}"
			status=1
			continue
		fi
		while read -r line delimiter name; do
			targets=$(resolve "$file" "$delimiter" "$name")
			if [ -n "$targets" ] && ! grep -Eq "$allowed" <<< "$targets"; then
				echo "$file:$line: may not include ${targets//$'\n'/ or }"
				status=1
			fi
		done < <(grep -n '' "$file" |
			 sed -nE 's/^([0-9]+):\s*#\s*include\s*(["<])([^">]+).*/\1 \2 \3/p')
	done
	return $status
}

# Print "USER OWNER SYMBOL" for each symbol that one object takes from another.
references()
{
	nm --print-file-name --portability --extern-only "$@" | awk '
		{ sub(/:$/, "", $1) }
		$3 ~ /^[Uvw]$/ { used[$1, $2]; next }
		{ owner[$2] = $1 }
		END {
			for (pair in used) {
				split(pair, use, SUBSEP)
				if (use[2] in owner)
					print use[1], owner[use[2]], use[2]
			}
		}' | sort
}

check_calls()
{
	local uses ring

	uses=$(references "$@")
	[ -n "$uses" ] || die "none of these objects uses another: $*"
	! ring=$(cut -d ' ' -f 1,2 <<< "$uses" | uniq | tsort 2>&1 > /dev/null) || return 0

	# tsort names the members of each ring that it meets.  Show what ties them together.
	awk 'NR == FNR { if (/contains a loop/) rings++; else member[rings, $2]; next }
	     { uses[$1, $2] = uses[$1, $2] " " $3 }
	     END {
		for (ring = 1; ring <= rings; ring++)
			for (pair in uses) {
				split(pair, end, SUBSEP)
				if ((ring, end[1]) in member && (ring, end[2]) in member)
					print "ring " ring ": " end[1] " -> " end[2] ":" uses[pair]
			}
	     }' <(echo "$ring") - <<< "$uses" | sort -V
	return 1
}

case ${1:-}:$# in
includes:2)	check_includes "$2" ;;
calls:1)	die "there are no objects to check" ;;
calls:*)	check_calls "${@:2}" ;;
*)		die "usage: $0 includes TREE | calls OBJECT..." ;;
esac
