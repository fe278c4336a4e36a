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
	local busy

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
	holds 'length == 3 and all(.sensors | del(.memory_busy) | keys == ["vram_total", "vram_used"])'
	# Later versions of amdgpu take an activity of all ones for negative, and show 0.
	[ "$(cat "$(gpu_dir)"/mem_busy_percent)" = 0 ] && busy=0 || busy=null
	holds "map(.sensors.memory_busy.value) == [$busy, $busy, null]"
}

# summary_of LOAD...: the JSON of a short run on a gfx12 and a gfx11 card.  They take
# turns, because the guest's slow register reads leave it time to poll only one SQ.
summary_of()
{
	on_each_gpu load "$@" ms=600000
	unhurried amdgpu-gl2 stat --gpu 0 --json sleep 2
	mv /tmp/out /tmp/first
	unhurried amdgpu-gl2 stat --gpu 1 --json sleep 2
	cat /tmp/first >> /tmp/out
	holds 'length == 2'
}

# limit_is LIMIT LOAD...
limit_is()
{
	local limit="$1"

	shift
	summary_of "$@"
	holds "all(.verdict | .limit == \"$limit\" and (.evidence | length) >= 2)"
}

limiter_is()
{
	local limiter="$1"

	shift
	limit_is latency latency "$@"
	holds "all(.verdict.occupancy_limiter == $limiter)"
}

# under SWITCH VALUE DEFAULT COMMAND...
under()
{
	# shellcheck disable=SC2064 # the words are known now
	trap "on_each_gpu set $1 $3" EXIT
	on_each_gpu set "$1" "$2"
	shift 3
	"$@"
}

closed_window_costs_only_the_limiter()
{
	under spi_window opt_in forced limiter_is null
	holds 'all(.metrics | all(.value != null))'
}

# Only the emulated GPU knows how long a load ran, and it keeps a fixed rate meanwhile.
idle_time_leaves_the_bandwidth()
{
	local steady

	gpuctl load bandwidth ms=600000
	exits 0 amdgpu-gl2 stat --gpu 0 --json -m read_bandwidth usleep 300000
	steady=$(jq .metrics.read_bandwidth.value /tmp/out)
	gpuctl stop
	unhurried amdgpu-gl2 stat --gpu 0 --json -- sh -c "work $GPU0 bandwidth ms=1500; sleep 2"
	holds ".[0] | (.metrics | .read_bandwidth.value < 0.6 * $steady and
		(.read_bandwidth_while_busy.value / $steady - 1 | fabs) < 0.03) and
		(.metrics.shader_busy.value / 100 * .enabled_ns / 1.5e9 - 1 | fabs) < 0.03 and
		.verdict.limit == \"waiting_for_work\" and .verdict.while_busy == \"memory_bandwidth\""
}

# The load "mixed" has traffic but next to no waves, as a copy engine's would.
traffic_without_shaders_has_no_busy_rate()
{
	gpuctl load mixed ms=600000
	exits 0 amdgpu-gl2 stat --gpu 0 --json -m read_bandwidth,read_bandwidth_while_busy \
		usleep 300000
	holds '.[0].metrics | .read_bandwidth.value > 0 and
		.read_bandwidth_while_busy.reason == "shaders ran for under 1% of the time"'
}

summary_fits_a_screen()
{
	gpuctl load latency ms=600000
	unhurried amdgpu-gl2 stat --gpu 0 sleep 2
	[ "$(wc -l < /tmp/out)" -le 23 ]
	[ "$(wc -L < /tmp/out)" -le 80 ]
	grep '^GPU 0: .*, peak 322 GB/s$' /tmp/out
	grep '^  2500 MHz  250 W  70 C  VRAM .* memory controller [0-9]*% busy$' /tmp/out
	tail -n 2 /tmp/out | grep -x 'Likely limit: latency at low occupancy, limited by VGPRs'

	gpuctl stop
	exits 0 amdgpu-gl2 stat --gpu 0 usleep 700000
	[ "$(wc -l < /tmp/out)" -le 23 ]
	[ "$(wc -L < /tmp/out)" -le 80 ]
	grep -x 'Likely limit: GPU waiting for work' /tmp/out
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
check "a streaming load is limited by memory" limit_is memory_bandwidth bandwidth
check "an arithmetic load is limited by the ALUs" limit_is alu alu
check "a load with bank conflicts is limited by LDS" limit_is lds lds
check "few waves are limited by latency, and those by VGPRs" limiter_is '"VGPRs"'
check "so are those of the graphics queue, by barriers" \
	limiter_is '"barriers"' limit=barriers queue=graphics
check "a starved GPU waits for work, though its clock stops" \
	under idle_clock 0 1 limit_is waiting_for_work starved
check "a balanced load is unclear" limit_is unclear balanced
check "SPI's closed window costs only the limiter" closed_window_costs_only_the_limiter
on_each_gpu stop
check "idle time leaves the bandwidth while busy, though the clock stops" \
	under idle_clock 0 1 idle_time_leaves_the_bandwidth
check "and though an idle queue keeps the GPU busy" \
	under idle_queue 1 0 idle_time_leaves_the_bandwidth
check "traffic without shaders has no bandwidth while busy" traffic_without_shaders_has_no_busy_rate
check "the summary fits a screen, busy or idle" summary_fits_a_screen
if can_sleep; then
	check "a sleeping GPU gets its peak once counting has woken it" sleeping_gpu_gets_its_peak
else
	skip "a sleeping GPU gets its peak once counting has woken it" "$CANNOT_SLEEP"
fi
