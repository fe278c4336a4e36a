# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi44 unsupported
# timeout: 900
# long
# amdgpu-gl2 doctor beside other GPUs and programs, and under loads that mislead or go wrong.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells and jq

# shellcheck source=selftests/cli/guest/tool-doctor.lib
. /suites/tool-doctor.lib

# host/tool-doctor shows that such a GPU is skipped when it is not the one asked for.
older_gpu_is_refused()
{
	exits 1 amdgpu-gl2 doctor --gpu "$GPU1"
	verdicts gpu=failed
	grep 'is not supported' /tmp/out
}

moving_index_is_named()
{
	trap 'gpuctl set shared_index 0; gpuctl stop; rmmod amdgpu_gl2; load_module' EXIT
	gpuctl set shared_index 1
	exits 1 amdgpu-gl2 doctor --gpu 0 -- gpuctl load mixed ms=600000
	grep '^Remedy.*GRBM_GFX_INDEX' /tmp/out
	[ "$(grep -c 'other profilers' /tmp/out)" = 0 ]
}

reset_is_named()
{
	rm -f /tmp/out
	(eventually grep -qs ' gl2c_instances ' /tmp/out; usleep 1000000; reset_gpu) &
	exits 1 amdgpu-gl2 doctor --gpu 0
	wait $!
	grep '^Remedy.*amdgpu reset the GPU' /tmp/out
	[ "$(grep -c -e 'other profilers' -e ' read_cost ' /tmp/out)" = 0 ]
}

# The journal shows when the steps at rest begin.  The module may not log this reset: it
# logs one in five seconds, and only while an event is open.
reset_at_rest_ends_the_run()
{
	local journal=/var/lib/amdgpu-gl2/running.json

	rm -f $journal
	(eventually grep -qs '"step": *"reading .* at rest' $journal; reset_gpu) &
	exits 1 amdgpu-gl2 doctor --gpu 0 --no-load --json
	wait $!
	report_shows '$is.read_cost == null and (.remedy | contains("amdgpu reset the GPU"))'
	holds '.[0].gpu_fault.step != null'
}

bystander_gets_no_credit()
{
	trap 'gpuctl stop' EXIT
	gpuctl load mixed ms=600000
	exits 0 amdgpu-gl2 doctor --gpu 0 --json -- sleep 200
	holds '.[0] | .load_status == "cut short by doctor" and
		(.log | any(endswith("is amdgpu_gl2_0"))) and .gpus[0].facts.firmware.vbios_version != null'
	report_shows '$is.load == "undecided" and $says.gui_active_when_idle == "unknown"'
}

# This is 420 GB/s.
read_only_load_lacks_writes()
{
	trap 'gpuctl stop' EXIT
	exits 0 amdgpu-gl2 doctor --gpu 0 -- gpuctl load stream mib=24000000 ms=60000
	verdicts read_sizes=ok write_sizes=undecided
	grep '^The load made too few writes' /tmp/out
}

# A read that reaches the registers of 16 instances takes far longer than that of one.
beside_export()
{
	amdgpu-gl2 export --gpu 0 --idle 0 --textfile /tmp/gpu.prom &
	trap 'kill $!; wait $!' EXIT
	eventually pmu_is counting
	exits 0 amdgpu-gl2 doctor --gpu 0 --json
	report_shows '(.facts.read_ns | .read_bytes > 3 * .grbm_count) and $says.counts_true == "yes"
		and $is.slowdown == "undecided"'
}

# The stand-in for Vulkan goes wrong once the counters run.
own_load_goes_wrong()
{
	exits 1 env GL2_VULKAN_FAULT=wrong GL2_VULKAN_WHEN=counting amdgpu-gl2 doctor --gpu 0 --json
	report_shows '$is.load == "ok" and $says.rendering_correct == "no" and $is.gl2c == null and
		(.checks[-1] | .name == "results" and (.detail | test("while reading grbm under load")
			and test("wrong words")))'
}

without_vulkan()
{
	trap 'gpuctl stop' EXIT
	gpuctl load mixed ms=600000
	exits 0 env GL2_VULKAN_FAULT=absent amdgpu-gl2 doctor --gpu 0
	verdicts load=skipped select_map=ok
	grep mesa-vulkan-drivers /tmp/out
	grep -x 'Every check passed.' /tmp/out
	tail -n 1 /tmp/out | grep '^Verdict: ok .*no known load'
}

load_makes_no_traffic()
{
	exits 0 amdgpu-gl2 doctor --gpu 0 -- gpuctl load spin ms=600000
	gpuctl stop
	verdicts gl2c=ok sq=ok select_map=undecided l2_work=undecided
}

load_amdgpu
wait_for_ring_tests
load_module
check "an older GPU is refused" older_gpu_is_refused
check "a shared index is named" moving_index_is_named
check "a load gets no credit for a GPU that was busy already" bystander_gets_no_credit
check "a load that only reads is told that it lacks writes" read_only_load_lacks_writes
check "beside export, counts are true and reads reach the registers" beside_export
check "a load that makes no traffic is said to" load_makes_no_traffic
check "without Vulkan, the GPU's own work is counted" without_vulkan
check "wrong results under counting end the run" own_load_goes_wrong
check "a reset under the built-in load is named, and ends the run" reset_is_named
check "so is a reset with no load" reset_at_rest_ends_the_run
