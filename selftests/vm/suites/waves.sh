# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Sampling waves on a harvested chip.  waves-perf and waves-faults have more.
# gpus: rx9070|rx7900xt

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

is_off_by_default()
{
	load_module
	fails test -e $DEVICES/amdgpu_waves_0
	counts_exactly sq_waves "sq WAVES"
	same "0 0" "$(gpuctl get wave_reads) $(gpuctl get wave_writes)"
}

load_amdgpu
check "without wave_sampling, there is no PMU and no wave register is touched" is_off_by_default
reload_module wave_sampling=1
run_selftests waves waves_test
run_selftests waves waves_fault_test -t gpu_reset -t unbind_and_rebind -t the_cpu_goes_offline
finish
