# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The second guest of "make bench": several GPUs that all rotate two groups of GL2C events.

TWO_GROUPS="{@hit/,@miss/,@ea_rdreq/,@ea_wrreq/},{@req/,@read/,@write/,@busy/}"
SAMPLE_SECONDS=10

# The CPU time of all the lease threads, in ns.
threads_ns()
{
	grep -l '^gl2/' /proc/[0-9]*/comm 2> /dev/null | sed 's/comm$/schedstat/' | xargs cat |
		awk '{ sum += $1 } END { printf "%.0f", sum }'
}

load_amdgpu
load_module

count=0 events=
for gpu in $(gpus); do
	gpuctl -g "$gpu" load mixed ms=600000 > /dev/null
	events=$events,$(echo "$TWO_GROUPS" | sed "s,@,amdgpu_gl2_$count/,g")
	count=$((count + 1))
done
perf stat -a -e "${events#,}" -- sh -c 'touch /tmp/counting; sleep 600' 2> /dev/null &
until [ -e /tmp/counting ]; do
	sleep 1
done
sleep 2

mount -t tracefs tracefs /sys/kernel/tracing
cd /sys/kernel/tracing || exit
echo p:rotation/begins amdgpu_gl2:gl2_counters_commit >> kprobe_events
echo r:rotation/ends amdgpu_gl2:gl2_counters_commit >> kprobe_events
before=$(threads_ns)
echo 1 > events/rotation/enable
sleep $SAMPLE_SECONDS
echo 0 > events/rotation/enable
awk -v count=$count -v threads=$(($(threads_ns) - before)) -v seconds=$SAMPLE_SECONDS '
	match($0, /[0-9.]+: /) { now = substr($0, RSTART, RLENGTH - 2) }
	/ begins: / { start = now; if (!first) first = now }
	/ ends: / && start { taken += now - start }
	END {
		printf "\nCPU taken by %d GPUs that all rotate (emulated times)\n", count
		printf "%-60s %5.1f%%\n", "Their rotations", 100 * taken / (now - first)
		printf "%-60s %5.1f%%\n", "Their lease threads", threads / seconds / 1e7
	}' trace > "$RESULTS"
