# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# vmid= and pid=, with every switch of the masks and the VMIDs.
# gpus: navi48|navi31
# gpus: rx7900xt
# timeout: 1500
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

allow_kfd
load_amdgpu
load_module

run_selftests filters filter_test
finish
