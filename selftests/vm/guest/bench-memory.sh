# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The third guest of "make bench": the module's memory.  It is a guest of its own, because
# the figure is a difference of the whole kernel's totals, which other work disturbs.

PMU=/sys/bus/event_source/devices/amdgpu_gl2_0

# Freed objects stay in their caches until RCU has let them go and the caches shrink.
kernel_kib()
{
	for _ in 1 2 3; do
		echo 3 > /proc/sys/vm/drop_caches
		sleep 1
	done
	echo 1 | tee /sys/kernel/slab/*/shrink > /dev/null
	awk '/^(Slab|VmallocUsed):/ { sum += $2 } END { print sum }' /proc/meminfo
}

# A block takes memory when it is first opened.  Print how many could be.
open_every_block()
{
	local file

	for file in "$PMU"/caps/*_counters; do
		amdgpu-gl2 stat -o /dev/null -e "$(basename "$file" _counters):2" -- true \
			2> /dev/null && echo
	done | wc -l
}

# print_memory LABEL [PARAMETER]
print_memory()
{
	local before loaded blocks

	before=$(kernel_kib)
	load_module ${2:+"$2"}
	loaded=$(($(kernel_kib) - before))
	blocks=$(open_every_block)
	printf '%-36s %6d  %6d  %7d  %7d\n' "$1" "$(find $PMU/events/ -type f | wc -l)" "$blocks" \
		$loaded $(($(kernel_kib) - before))
	rmmod amdgpu_gl2
}

# The kernel makes some lasting allocations of its own for the first module and the first event.
load_amdgpu
load_module
amdgpu-gl2 stat -o /dev/null -e hit -- true
rmmod amdgpu_gl2
{
	printf '\n%-36s %6s  %6s  %7s  %7s\n' "The module and one GPU, in KiB" files blocks loaded opened
	print_memory "By default (goal: 2048)"
	print_memory "With all_events=1 (goal: 5120)" all_events=1
} > "$RESULTS" 2>&1
