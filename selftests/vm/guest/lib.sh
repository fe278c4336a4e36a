# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What scripts in the guest can call.  State is kept in files, so that all of it
# works from subshells too.

RESULTS=/dev/ttyS2
TEST_COUNT=/run/test-count
LOG_MARK="guest: checked up to here"

KERNEL_TROUBLE='WARNING|\bBUG\b|Oops|UBSAN|KASAN|lockdep|Call Trace|general protection'
KERNEL_TROUBLE="$KERNEL_TROUBLE|blocked for more than|detected stall|possible .*(deadlock|locking)"

# Leave out the blocks that are not emulated.  The other two only save time.
AMDGPU_PARAMS="ip_block_mask=0x277 gartsize=32 vm_update_mode=3"

# load_amdgpu [PARAMETER...]: parameters add to the usual ones, or override them.
load_amdgpu()
{
	# shellcheck disable=SC2086 # a list of words
	insmod /mod/amdgpu.ko $AMDGPU_PARAMS "$@"
}

# load_module [PARAMETER...]
load_module()
{
	insmod /mod/amdgpu_gl2.ko "$@"
}

# Print the PCI address of every emulated GPU.
gpus()
{
	grep -lx 0x1002 /sys/bus/pci/devices/*/vendor | cut -d/ -f6
}

mark_kernel_log()
{
	echo "<7>$LOG_MARK" > /dev/kmsg
}

# Print what the kernel has logged since the last test ended.
new_kernel_log()
{
	dmesg | tac | sed "/$LOG_MARK/,\$d" | tac
}

# Print the violations and kernel warnings since the last call, if any.
find_trouble()
{
	local gpu answer

	for gpu in $(gpus); do
		answer=$(gpuctl -g "$gpu" violations 2>&1) || answer="unknown: $answer"
		[ "${answer%% *}" = 0 ] || echo "violations on $gpu: $answer"
	done
	new_kernel_log | grep -E -A 30 "$KERNEL_TROUBLE" || true
	mark_kernel_log
}

# result ok|"not ok" TEXT [DIAGNOSTICS_FILE]
result()
{
	local number

	number=$(($(cat "$TEST_COUNT") + 1))
	echo "$number" > "$TEST_COUNT"
	{
		echo "$1 $number $2"
		[ $# -lt 3 ] || awk '{ sub(/^# ?/, ""); print "# " $0 }' "$3"
	} > "$RESULTS"
}

# skip NAME WHY
skip()
{
	result ok "$1 # SKIP ${2:?a skip needs a reason}"
}

# check NAME COMMAND...
# One test: COMMAND must succeed under set -e, and cause no trouble.
check()
{
	local check_name="$1" check_log check_status=0

	: "${2:?check needs a name and a command}"
	shift
	check_log=$(mktemp)
	echo "check: $check_name"
	# A plain subshell would ignore set -e here, because its status is tested.
	# A command substitution starts afresh.
	_=$(exec > "$check_log" 2>&1; set -e; "$@") || check_status=$?

	find_trouble > "$check_log.trouble"
	[ "$check_status" = 0 ] || echo "exit status $check_status" >> "$check_log.trouble"
	cat "$check_log.trouble" >> "$check_log"
	cat "$check_log"
	if [ -s "$check_log.trouble" ]; then
		result "not ok" "$check_name" "$check_log"
	else
		result ok "$check_name"
	fi
	rm "$check_log" "$check_log.trouble"
}

# fold_tap LABEL EXIT_STATUS TAP_FILE
# Report a program's results as ours, and print what is wrong with them as a whole.
fold_tap()
{
	local line planned="" ran=0 failed=0 notes="$3.notes"

	: > "$notes"
	while IFS= read -r line || [ -n "$line" ]; do
		case $line in
		"ok "[0-9]*)
			result ok "$1: ${line#ok * }"
			;;
		"not ok "[0-9]*)
			result "not ok" "$1: ${line#not ok * }" "$notes"
			failed=$((failed + 1))
			;;
		"1..0 # SKIP"*)
			skip "$1" "${line#1..0 # SKIP }"
			return
			;;
		1..[0-9]*)
			planned=${line#1..}
			continue
			;;
		*)
			# The harness explains a failure before it reports it.
			printf '%s\n' "$line" >> "$notes"
			continue
			;;
		esac
		ran=$((ran + 1))
		: > "$notes"
	done < "$3"

	if [ "$planned" != "$ran" ] || [ "$ran" = 0 ]; then
		cat "$notes"
		echo "planned ${planned:-no} tests, ran $ran, exit status $2"
	elif [ "$2" != 0 ] && [ "$failed" = 0 ]; then
		cat "$notes"
		echo "exit status $2"
	fi
}

# run_selftests LABEL BINARY [ARGUMENT...]
# Run a kselftest program, named by its path or its name in /selftests.
run_selftests()
{
	local label="$1" binary="$2" dir

	shift 2
	[ ! -x "/selftests/$binary" ] || binary=/selftests/$binary
	dir=$(mktemp -d)
	echo 0 > "$dir/status"
	{ "$binary" "$@" 2>&1 || echo $? > "$dir/status"; } | tee "$dir/tap"

	fold_tap "$label" "$(cat "$dir/status")" "$dir/tap" > "$dir/trouble"
	find_trouble >> "$dir/trouble"
	[ ! -s "$dir/trouble" ] || result "not ok" "$label: the run as a whole" "$dir/trouble"
	rm -r "$dir"
}
