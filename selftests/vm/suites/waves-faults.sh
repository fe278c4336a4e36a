# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Sampling waves under every switch and through every fault, on both generations.
# gpus: navi48
# gpus: rx7900xt
# timeout: 1500
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

allow_kfd
load_amdgpu
load_module_on_cpu1 wave_sampling=1

run_selftests waves waves_test
if can_sleep; then
	run_selftests waves waves_fault_test
else
	skip "waves: faults.suspend" "$CANNOT_SLEEP"
	# After a reset, this amdgpu keeps a reference to itself.
	run_selftests waves waves_fault_test -t unloading_amdgpu
	run_selftests waves waves_fault_test -T suspend -T unloading_amdgpu
fi
finish
