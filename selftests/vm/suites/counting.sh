# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The selftests of counting, and its cost.
# gpus: navi48|navi31
# timeout: 1500

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

# The command's own suites need RDNA4, which the oldest kernel does not drive.
command_counts_exactly()
{
	local before

	before=$(gpuctl truth gl2c HIT)
	amdgpu-gl2 stat --json -e hit -o /tmp/out -- /run/load
	same $(($(gpuctl truth gl2c HIT) - before)) "$(jq .events.hit.value /tmp/out)"
}

load_amdgpu
load_module

check "perf stat counts ea_rdreq_32b exactly" counts_exactly ea_rdreq_32b "gl2c EA_RDREQ_32B"
check "so does amdgpu-gl2 stat" command_counts_exactly
run_counting_selftests counting
run_selftests counting events_test
run_selftests counting sq_test
run_selftests counting group_test -T no_member_from_another_hardware_pmu
run_selftests counting lifetime_test
run_selftests counting lease_test
run_selftests counting cost_test
finish
