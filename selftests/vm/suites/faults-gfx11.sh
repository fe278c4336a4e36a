# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The same faults on the other generation.
# gpus: rx7900xt
# timeout: 1500
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

load_amdgpu
load_module_on_cpu1

for program in sq_test lifetime_test lease_test cost_test fault_test system_test unknowns_test \
	cards_test; do
	run_selftests gfx11 $program
done
run_selftests gfx11 group_test -T no_member_from_another_hardware_pmu
finish
