# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The property test for "make stress".  "# cmdline: seed=N seconds=N" here repeats or shortens a run.
# gpus: navi44
# timeout: 1500
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

export GL2_SEED="${seed:-$(date +%s)}" GL2_SECONDS="${seconds:-600}"
load_amdgpu
load_module
run_selftests "seed $GL2_SEED" property_test
finish
