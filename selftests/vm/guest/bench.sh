# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The guest's side of "make bench".

load_amdgpu
load_module
/selftests/bench > "$RESULTS" 2>&1

# The keeper holds the reset lock, so time the function that takes it.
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
