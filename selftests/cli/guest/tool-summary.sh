# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi44 navi33 phoenix2
# The summary of amdgpu-gl2 stat, with the peak and the sensors from stock amdgpu.

# shellcheck source=selftests/cli/guest/tool.lib
. /suites/tool.lib
# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

each_gpu_has_its_peak()
{
	exits 0 amdgpu-gl2 stat --json -m read_percent_of_peak true
	holds 'map(.peak | [.value, .source]) == [[322.048, "128-bit GDDR6 at 1258 MHz"],
		[287.744, "128-bit GDDR6 at 1124 MHz"], [89.6, "128-bit DDR5 at 2800 MHz"]]'
	[ ! -s /tmp/err ]
}

on_each_gpu()
{
	local gpu

	for gpu in $(gpus); do
		gpuctl -g "$gpu" "$@"
	done
}

sensors_come_from_amdgpu()
{
	trap 'on_each_gpu stop; on_each_gpu sensors work' EXIT
	on_each_gpu load mixed ms=600000
	exits 0 amdgpu-gl2 stat --json -e hit sleep 1
	holds 'map(.sensors | map_values(.value)) |
		map([.clock, .power, .temperature, .gpu_busy, .vram_total, has("memory_busy")]) ==
		[[2500, 250, 70, 100, 67108864, true], [2500, 250, 70, 100, 67108864, true],
		 [2500, 50, 70, 100, 67108864, false]] and .[0].memory_busy > 0'

	on_each_gpu sensors ones
	cat "$(gpu_dir)"/hwmon/*/freq1_input
	exits 0 amdgpu-gl2 stat --json -e hit sleep 1
	holds 'length == 3 and all(.sensors | keys == ["vram_total", "vram_used"])'
}

# Counting wakes the GPU once.  Nothing else does, and nothing keeps it awake afterwards.
sleeping_gpu_gets_its_peak()
{
	local sleeps

	wait_until_asleep
	sleeps=$(gpuctl get sleeps)
	exits 1 su user -c "amdgpu-gl2 stat --gpu 0 true"
	[ "$(gpuctl get asleep) $(gpuctl get sleeps)" = "1 $sleeps" ]
	exits 0 amdgpu-gl2 stat --gpu 0 --json usleep 300000
	holds '.[0] | .peak.value == 322.048 and (.metrics | has("read_percent_of_peak"))'
	wait_until_asleep
	[ "$(gpuctl get sleeps)" = $((sleeps + 1)) ]
}

make_work
load_amdgpu runpm=1
for gpu in $(gpus); do
	wake_gpu "$gpu"
done
wait_for_ring_tests
load_module
check "each GPU has the peak of its own memory" each_gpu_has_its_peak
check "the sensors come from amdgpu's files, and all ones is left out" sensors_come_from_amdgpu
if can_sleep; then
	check "a sleeping GPU gets its peak once counting has woken it" sleeping_gpu_gets_its_peak
else
	skip "a sleeping GPU gets its peak once counting has woken it" "$CANNOT_SLEEP"
fi
