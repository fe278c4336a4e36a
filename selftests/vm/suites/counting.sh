# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The selftests of counting, and its cost.
# gpus: navi48|navi31
# timeout: 1500

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

load_amdgpu
load_module

check "perf stat counts ea_rdreq_32b exactly" counts_exactly ea_rdreq_32b "gl2c EA_RDREQ_32B"
run_counting_selftests counting
run_selftests counting events_test
run_selftests counting sq_test
run_selftests counting group_test -T no_member_from_another_hardware_pmu
run_selftests counting lifetime_test
run_selftests counting lease_test
run_selftests counting cost_test
finish
