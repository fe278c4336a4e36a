# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Counting on the kernel of ../clang.sh, where a mistyped callback is a panic.
# gpus: navi48
# timeout: 900

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

load_amdgpu
load_module_on_cpu1

check "the kernel was built with clang" grep clang /proc/version
check "perf stat counts ea_rdreq_32b exactly" counts_exactly ea_rdreq_32b "gl2c EA_RDREQ_32B"
run_selftests clang sysfs_test
run_selftests clang lease_test
run_selftests clang system_test
finish
