# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The guest's side of "make bench".

load_amdgpu
load_module
/selftests/bench > "$RESULTS" 2>&1
/selftests/bench_library > "$RESULTS" 2>&1

# summary_reads SECONDS: all the reads of a whole run, the opens included.
summary_reads()
{
	local reads

	reads=$(gpuctl get reads)
	amdgpu-gl2 stat --json -o /tmp/summary -- sleep "$1"
	reads=$(($(gpuctl get reads) - reads))
	jq -r --arg reads $reads '.enabled_ns, $reads, ([.metrics[].reason // empty] | length)' \
		/tmp/summary | xargs | awk '{
		printf "%-44s %8.0f  %8.2f%%  %7d\n", sprintf("A run of %.0f s", $1 / 1e9),
		       $2 * 1e9 / $1, $2 * 1e5 / $1, $3 }'
}

gpuctl load balanced ms=600000 > /dev/null
{
	printf '\n%-44s %8s  %9s  %7s\n' "The summary of amdgpu-gl2 stat" reads/s "CPU, est." missing
	for seconds in 1 3 10 30; do
		summary_reads $seconds
	done
} > "$RESULTS" 2>&1
gpuctl stop > /dev/null

# The lease thread holds the reset lock, so time the function with which amdgpu takes it.
perf stat -a -e amdgpu_gl2_0/hit/ sleep 600 2> /dev/null &
until [ "$(cat /sys/bus/event_source/devices/amdgpu_gl2_0/status)" = counting ]; do
	sleep 1
done
cd /sys/kernel/tracing || exit
echo p:reset/wants amdgpu:amdgpu_device_lock_reset_domain >> kprobe_events
echo r:reset/has amdgpu:amdgpu_device_lock_reset_domain >> kprobe_events
echo 1 > events/reset/enable
for _ in 1 2 3; do
	reset_gpu
	sleep 2
done
awk 'BEGIN { printf "\nThree GPU resets waited for their lock (emulated times):" }
     match($0, /[0-9.]+: /) { now = substr($0, RSTART, RLENGTH - 2) }
     / wants: / { start = now }
     / has: / { printf "  %.2f ms", (now - start) * 1000 }
     END { print "" }' trace > "$RESULTS"
