# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Every block under each kind of work, each fault and each window, on two cards and an APU.
# gpus: navi48
# gpus: rx7900xt
# gpus: phoenix
# timeout: 1500
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

load_amdgpu
load_module_on_cpu1

run_selftests blocks every_block_test -F every_block
if grep -q gfx12 $DEVICES/$PMU/identifier; then
	run_selftests blocks windows_test
else
	run_selftests blocks windows_test -T gcea_se_is_addressed_by_engine
fi
finish
