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
run_selftests faults system_test
run_selftests faults unknowns_test
finish
