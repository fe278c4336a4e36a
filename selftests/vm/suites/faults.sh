# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Faults of the counters, the GPU and the system, with events open.
# gpus: navi48|navi31
# timeout: 1500

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

load_amdgpu
load_module_on_cpu1

# faults-gfx11 waits out the whole timeout.  Here, gfxoff_is_asked_for_again has that fault.
run_selftests faults fault_test -T the_firmware_will_not_leave_gfxoff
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
run_selftests faults library_test -t another_profiler_costs_only_its_call
# One case of each kind.  The sharing suite has them all.
run_selftests faults sharing_test -v gl2c
run_selftests faults zeros_test -v small_requests_in_a_stream -v rare_events_and_no_clock \
	-f gated -t a_probe_adds_no_cycles_to_an_event
# Here too.  The every-block suite has them all.
run_selftests faults every_block_test -v compute -v another_profiler
run_selftests faults windows_test -v graphics_busy_only -v a_running_read_tears \
	-t a_closed_one_is_named_and_refuses_more_events
finish
