# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Rotation on each kind of silicon, zeros true and false, and a short run of the property test.
# gpus: navi48|navi31
# timeout: 900
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

load_amdgpu
load_module

run_selftests sharing sharing_test -f rotation
run_selftests sharing zeros_test
run_selftests sharing property_test
finish
