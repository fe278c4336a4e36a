#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run guest suites and host tests, JOBS at a time, and add up their results.
#
#   run-tests.sh [--all] [NAME...]
#   run-tests.sh --list             print the names that run by default
#
# Documentation/developer/testing.rst describes the names and the suites' headers.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"
# shellcheck source=selftests/vm/prepare.sh
. "$TOP/selftests/vm/prepare.sh"

DEFAULT_TIMEOUT=600
# Never more than two guests or heavy builds at once, unless the user asks for it.
DEFAULT_JOBS=2
HOST_DIRS=("$TOP"/selftests/{packaging,cli/host,library,bindings,scripts,vm/tests})

job_dirs=()

# header FILE KEY: print the value of each "# KEY: value" line.
header()
{
	sed -nE "s/^# $2: *//p" "$1"
}

# find_script NAME DIR...: print NAME.sh in the directory that has it, or else in the last.
find_script()
{
	local name=$1 dir

	for dir in "${@:2}"; do
		[ ! -f "$dir/$name.sh" ] || break
	done
	echo "$dir/$name.sh"
}

# Print the script behind a name, if there is one.
script_of()
{
	case $1 in
	unit | emulator) ;;
	*.sh)		realpath -m "$1" ;;
	host/*)		find_script "${1#host/}" "${HOST_DIRS[@]}" ;;
	*/*)		echo "$TOP/selftests/$1.sh" ;;
	*)		find_script "$1" "${SUITE_DIRS[@]}" ;;
	esac
}

all_names()
{
	local dir file

	for dir in "${SUITE_DIRS[@]}"; do
		for file in "$dir"/*.sh; do
			basename "$file" .sh
		done
	done
	for dir in "${HOST_DIRS[@]}"; do
		for file in "$dir"/*.sh; do
			[ ! -x "$file" ] || echo "host/$(basename "$file" .sh)"
		done
	done
	printf '%s\n' events/tables unit emulator
}

is_long()
{
	grep -qsx '# long' "$(script_of "$1")"
}

default_names()
{
	local name

	for name in $(all_names); do
		if $all || ! is_long "$name"; then
			echo "$name"
		fi
	done
}

# Write the raw BTF of the guest's kernel and of its amdgpu into a directory.
extract_btf()
{
	extract_vmlinux "$1/vmlinux"
	objcopy --dump-section .BTF="$1/vmlinux.btf" "$1/vmlinux" "$1/discard"
	objcopy --dump-section .BTF="$1/amdgpu.btf" "$RUN_DIR/scratch/amdgpu.ko" "$1/discard"
	rm "$1/vmlinux" "$1/discard"
}

# Set "dir" to a new directory for the logs of the job with this label.
new_job()
{
	dir=$RUN_DIR/${1//[^[:alnum:]_=-]/-}
	[ ! -e "$dir" ] || dir+=-${#job_dirs[@]}
	mkdir "$dir"
	job_dirs+=("$dir")
}

# queue SECONDS LABEL COMMAND...
queue()
{
	printf '%s\t' "$1"
	printf '%q ' "$TOP/scripts/run-tap.sh" "$2" "$dir" "${@:3}"
	echo
} >> "$RUN_DIR/scratch/jobs"

queue_suite()
{
	local name=$1 script=$2 seconds=$3 boots gpus chosen

	boots=$(header "$script" gpus)
	[ -n "$boots" ] || die "$script has no '# gpus:' line"
	while read -ra gpus; do
		if ! chosen=$(choose_gpus "${gpus[@]}"); then
			new_job "$name ${gpus[*]}"
			queue 0 "$name ${gpus[*]}" echo "1..0 # SKIP Linux $GUEST_RELEASE is too old"
			continue
		fi
		read -ra gpus <<< "$chosen"
		new_job "$name ${gpus[*]}"
		queue "$seconds" "$name ${gpus[*]}" "$VM/boot.sh" -t "$seconds" \
			-a "$(header "$script" cmdline | xargs) tap=1" "$dir" "$script" "${gpus[@]}"
	done <<< "$boots"
}

queue_name()
{
	local name=$1 out=$RUN_DIR/scratch/$1 script seconds command

	script=$(script_of "$name")
	[ -z "$script" ] || seconds=$(header "$script" timeout)
	seconds=${seconds:-$DEFAULT_TIMEOUT}
	[[ $seconds =~ ^[1-9][0-9]*$ ]] || die "$script: '$seconds' is not a number of seconds"
	seconds=$((seconds * TIMEOUT_FACTOR))

	case $name in
	unit)
		mkdir -p "$out"
		extract_btf "$out"
		command=(make -s -C "$TOP/selftests" O="$out" unit
			 HARNESS="$KSRC/tools/testing/selftests"
			 KERNEL_BTF="$out/vmlinux.btf" AMDGPU_BTF="$out/amdgpu.btf")
		;;
	emulator)
		mkdir -p "$out"
		command=(make -s -C "$VM/gpu" O="$out" check)
		;;
	host/* | events/*)
		command=("$script")
		;;
	*)
		queue_suite "$(basename "$name" .sh)" "$script" "$seconds"
		return
		;;
	esac
	new_job "$name"
	queue "$seconds" "$name" timeout --foreground "$seconds" "${command[@]}"
}

summarize()
{
	local passed=0 failed=0 skipped=0 dir p f s

	echo
	for dir in "${job_dirs[@]}"; do
		if [ -s "$dir/counts" ]; then
			read -r p f s < "$dir/counts"
		else
			echo "FAIL  ${dir##*/}: did not finish"
			p=0 f=1 s=0
		fi
		[ ! -e "$dir/notable" ] || cat "$dir/notable"
		passed=$((passed + p)) failed=$((failed + f)) skipped=$((skipped + s))
	done
	echo "The run took $SECONDS s. Its logs are in $RUN_DIR"
	echo "$passed passed, $failed failed, $skipped skipped"
	[ $failed = 0 ]
}

all=false
case ${1:-} in
--all)	all=true; shift ;;
--list)	default_names; exit ;;
esac
[[ ${JOBS:=$DEFAULT_JOBS} =~ ^[1-9][0-9]*$ ]] || die "JOBS=$JOBS is not a positive number"
[[ ${TIMEOUT_FACTOR:=1} =~ ^[1-9][0-9]{0,2}$ ]] ||
	die "TIMEOUT_FACTOR=$TIMEOUT_FACTOR is not a whole number from 1 to 999"

names=("$@")
for name; do
	script=$(script_of "$name")
	[[ -z $script || -f $script ]] ||
		die "there is no suite '$name'. These exist:" "$(all_names | xargs)"
done
[ $# != 0 ] || mapfile -t names < <(default_names)

"$TOP/scripts/install-packages.sh" test
find_guest_kernel
KSRC=$("$TOP/scripts/fetch-kernel.sh" tools)
export KSRC
new_run_dir
[ "${names[*]}" = host/compile ] || locked build_guest "$KSRC"

for name in "${names[@]}"; do
	queue_name "$name"
done
# The jobs with the longest time limits go first, so that short ones fill the end of the run.
# A job that dies leaves no counts, and is reported for that.
sort -s -k 1,1nr "$RUN_DIR/scratch/jobs" | cut -f 2- | xargs -d '\n' -n 1 -P "$JOBS" bash -c || true
summarize
