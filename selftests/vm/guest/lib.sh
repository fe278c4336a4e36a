# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What scripts in the guest can call.  State is kept in files, so that all of it
# works from subshells too.

TAP_DIR=/run
# shellcheck source=selftests/lib/tap.sh
. /tap.sh

RESULTS=/dev/ttyS2
LOG_MARK="guest: checked up to here"

KERNEL_TROUBLE='WARNING|\bBUG\b|Oops|UBSAN|KASAN|lockdep|Call Trace|general protection'
KERNEL_TROUBLE="$KERNEL_TROUBLE|blocked for more than|detected stall|possible .*(deadlock|locking)"

# Leave out the blocks that are not emulated.  The next three only save time.
# The GPU stays awake unless a script adds runpm=1.
AMDGPU_PARAMS="ip_block_mask=0x277 gartsize=32 vm_update_mode=3 num_kcq=1 runpm=0"

# Let every user open the render nodes, as udev does on a desktop.  A new bind makes new ones.
share_render_nodes()
{
	chmod 666 /dev/dri/renderD* 2> /dev/null || true
}

# load_amdgpu [PARAMETER...]: parameters add to the usual ones, or override them.
load_amdgpu()
{
	# shellcheck disable=SC2086 # a list of words
	insmod /mod/amdgpu.ko $AMDGPU_PARAMS "$@" && share_render_nodes
}

# Call before load_amdgpu, so that KFD takes the cards as well as the APUs.  They have
# no PCIe atomics, which KFD forgives from version 2090 of the MEC's firmware on.
allow_kfd()
{
	local file

	for file in /lib/firmware/amdgpu/gc_*_mec.bin; do
		printf '\052\010' | dd of="$file" bs=1 seek=16 conv=notrunc status=none
	done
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

# amdgpu tests its rings a while after it binds, which would disturb a test of
# ours.  Opening the device waits for that test.
wait_for_ring_tests()
{
	local node

	for node in /dev/dri/renderD*; do
		true < "$node"
	done
}

# The helpers below take a GPU's PCI address, and use the first GPU without one.

# Print the GPU's directory in sysfs.
gpu_dir()
{
	echo "/sys/bus/pci/devices/${1:-$(gpus | head -n 1)}"
}

# Print amdgpu's directory for the GPU in debugfs.
gpu_debug_dir()
{
	local card

	card=$(echo "$(gpu_dir "$@")"/drm/card*)
	echo "/sys/kernel/debug/dri/${card##*/card}"
}

# Succeed if amdgpu can run a job on each of the GPU's rings.  Its test skips a
# ring that is down, so see that the first one finished something.
amdgpu_works()
{
	local dir before

	# amdgpu_test_ib takes the reset lock.  lockdep warns if amdgpu's own test runs meanwhile.
	wait_for_ring_tests
	dir=$(gpu_debug_dir "$@")
	before=$(grep -m 1 'Last signaled' "$dir/amdgpu_fence_info") &&
		grep -q 'ib ring tests passed' "$dir/amdgpu_test_ib" &&
		[ "$(grep -m 1 'Last signaled' "$dir/amdgpu_fence_info")" != "$before" ]
}

unbind_gpu()
{
	basename "$(gpu_dir "$@")" > /sys/bus/pci/drivers/amdgpu/unbind
}

bind_gpu()
{
	basename "$(gpu_dir "$@")" > /sys/bus/pci/drivers/amdgpu/bind && share_render_nodes
}

remove_gpu()
{
	echo 1 > "$(gpu_dir "$@")/remove"
}

# Bring every removed GPU back.  amdgpu binds to them if it is loaded.
rescan_gpus()
{
	echo 1 > /sys/bus/pci/rescan && share_render_nodes
}

# set_performance_level LEVEL [PCI]
set_performance_level()
{
	echo "$1" > "$(gpu_dir "${2:-}")/power_dpm_force_performance_level"
}

# Return once amdgpu has reset the GPU and recovered.
reset_gpu()
{
	local result

	result=$(cat "$(gpu_debug_dir "$@")/amdgpu_gpu_recover") && [ "$result" = 0 ]
}

# suspend_system [deep | s2idle]
# Suspend every device, and resume a second later.  The default is deep if the
# machine has it, because amdgpu ignores s2idle on an APU without firmware support.
suspend_system()
{
	local mode=s2idle failures

	failures=$(cat /sys/power/suspend_stats/fail*)
	! grep -q deep /sys/power/mem_sleep || mode=deep
	echo "${1:-$mode}" > /sys/power/mem_sleep &&
		echo 1 > /sys/module/suspend/parameters/pm_test_delay &&
		echo platform > /sys/power/pm_test &&
		echo mem > /sys/power/state &&
		[ "$(cat /sys/power/suspend_stats/fail*)" = "$failures" ]
}

# Return once runtime PM has put the GPU to sleep, or fail after 30 s.  From now
# on it sleeps after 100 ms without use.  This needs a card and "load_amdgpu runpm=1".
wait_until_asleep()
{
	local dir

	dir=$(gpu_dir "$@")
	echo 100 > "$dir/power/autosuspend_delay_ms"
	echo auto > "$dir/power/control"
	for _ in $(seq 300); do
		[ "$(cat "$dir/power/runtime_status")" != suspended ] || return 0
		usleep 100000
	done
	echo "${dir##*/} does not fall asleep" >&2
	return 1
}

# Wake the GPU, and keep it awake until the next wait_until_asleep.
wake_gpu()
{
	echo on > "$(gpu_dir "$@")/power/control"
}

# start_client [ARGUMENT...]
# Start gpu-client, and return once its load runs.  Sets CLIENT_PID and CLIENT_PASID.
start_client()
{
	local pipe

	pipe=$(mktemp -u)
	mkfifo "$pipe"
	gpu-client "$@" > "$pipe" &
	# shellcheck disable=SC2034 # for the caller
	CLIENT_PID=$!
	read -r CLIENT_PASID < "$pipe" || true
	rm "$pipe"
	[ -n "$CLIENT_PASID" ]
}

# stop_client PID: return once the client and its load have ended.
stop_client()
{
	kill "$1" 2> /dev/null || true
	wait "$1"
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

tap_output()
{
	cat > "$RESULTS"
}

tap_before()
{
	echo "check: $1"
}

# A test also fails if it caused trouble.  Its output goes to the console either way.
tap_after()
{
	local trouble

	trouble=$(find_trouble)
	[ -z "$trouble" ] || echo "$trouble" >> "$1"
	cat "$1"
	[ -z "$trouble" ]
}

# relay_results LABEL EXIT_STATUS TAP_FILE
# Report a program's results as ours, and print what is wrong with them as a whole.
relay_results()
{
	local line planned="" ran=0 failed=0 notes="$3.notes"

	: > "$notes"
	while IFS= read -r line || [ -n "$line" ]; do
		case $line in
		"ok "[0-9]*)
			tap_result ok "$1: ${line#ok * }"
			;;
		"not ok "[0-9]*)
			tap_result "not ok" "$1: ${line#not ok * }" "$notes"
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

	relay_results "$label" "$(cat "$dir/status")" "$dir/tap" > "$dir/trouble"
	find_trouble >> "$dir/trouble"
	[ ! -s "$dir/trouble" ] ||
		tap_result "not ok" "$label: the run as a whole" "$dir/trouble"
	rm -r "$dir"
}
