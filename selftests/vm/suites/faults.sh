# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Faults of the counters, the GPU and the system, with events open.
# gpus: navi48|navi31
# timeout: 1500

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

load_amdgpu
load_module_on_cpu1

run_selftests faults fault_test
if can_sleep; then
	run_selftests faults system_test
else
	skip "faults: system.suspend" "$CANNOT_SLEEP"
	# After a reset, this amdgpu keeps a reference to itself.
	run_selftests faults system_test -t unloading_amdgpu
	run_selftests faults system_test -T suspend -T suspend_while_unloading_waits \
		-T unloading_amdgpu
fi
run_selftests faults unknowns_test
run_selftests faults cards_test
finish
