#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Print what the files in events/ cost this machine's perf, against the shorter list of
# the module with only blocks 0 to 8.  perf reads a copy of the files, through SYSFS_PATH:
# in a guest, the emulator's slow start of any program would hide the difference.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

export LC_ALL=C
ROUNDS=31
PMU=amdgpu_gl2_0

# make_sysfs DIR GENERATION [EVENTS UNITS]: the default list, or that many of its files.
make_sysfs()
{
	local dir=$1/bus/event_source/devices/$PMU

	mkdir -p "$dir"/{events,format}
	ln -s /sys/devices "$1/devices"
	echo 2000000000 > "$dir/type"	# which no kernel has
	echo 0 > "$dir/cpumask"
	echo config:0-9 > "$dir/format/event"
	echo config:16-23 > "$dir/format/block"
	"$TOP/scripts/event-reference.sh" --list "$2" |
		awk -F '\t' -v dir="$dir/events/" -v events="${3:--1}" -v units="${4:--1}" '
		function put(file, text) { print text > (dir file); close(dir file) }
		$3 == "ABSENT" || $8 != "listed" || !events { next }
		{ events--; put($2, sprintf("event=0x%x,block=0x1", $3)) }
		$6 != "" && units { units--; put($2 ".unit", $6) }'
	SYSFS_PATH=$1 perf list > "$work/list" 2> /dev/null
	grep -q "amdgpu_gl2.*/hit/" "$work/list" || die "perf does not read the events in $1"
}

# cpu_seconds DIR PERF-ARGUMENT...: perf's status is no matter, since the PMU cannot count.
cpu_seconds()
{
	local TIMEFORMAT='%U %S'

	{ time SYSFS_PATH=$1 perf "${@:2}" &> /dev/null || true; } 2>&1 | awk '{ print $1 + $2 }'
}

median()
{
	sort -n | sed -n "$((ROUNDS / 2 + 1))p"
}

# print_times LABEL PERF-ARGUMENT...: the lists take turns, so that a busy machine slows both.
print_times()
{
	local round list

	for ((round = 0; round < ROUNDS; round++)); do
		for list in short default; do
			cpu_seconds "$work/$list" "${@:2}" >> "$work/$list.times"
		done
	done
	echo "$(median < "$work/short.times") $(median < "$work/default.times")" |
		awk -v label="$1" '{
			printf "%-44s %5.0f ms  %5.0f ms  %6.2f\n", label, $1 * 1e3, $2 * 1e3, $2 / $1 }'
	rm "$work"/*.times
}

count_files()
{
	find "$work/$1" -path '*/events/*' | wc -l
}

# compare GENERATION EVENTS UNITS: the numbers are those of the shorter list.
compare()
{
	rm -rf "$work"/{short,default}
	make_sysfs "$work/short" "$@"
	make_sysfs "$work/default" "$1"
	printf '%-44s %8d  %8d\n' "$1: files" "$(count_files short)" "$(count_files default)"
	print_times "$1: perf stat of a software event" stat -e task-clock true
	print_times "$1: perf stat of hit, up to the open" stat -a -e $PMU/hit/ true
	print_times "$1: perf list" list
}

"$TOP/scripts/install-packages.sh" perf:linux-perf
work=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$work"' EXIT

printf '\n%-44s %8s  %8s  %6s\n' "CPU time of $(perf --version) (goal: 1.5)" "0 to 8" default ratio
compare gfx11 1163 96
compare gfx12 1325 90
