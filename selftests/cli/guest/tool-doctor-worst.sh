# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi48,worst=1
# gpus: navi31,worst=1
# long
# amdgpu-gl2 doctor on the largest chips, with every unknown in its worst position.
# shellcheck disable=SC2016 # the quoted scripts are for jq

# shellcheck source=selftests/cli/guest/tool-doctor.lib
. /suites/tool-doctor.lib

passes_and_tells()
{
	own_load_is_true --gpu 0
	report_shows '$says | .gui_active_when_idle == "yes" and ([.index_reads_back, .state_reads_back,
		.controls_read_back, .selects_read_back] | all(. == "no")) and
		.mask_reaches_other_blocks == "yes" and .mask_reaches_cycles == "yes"'
}

load_amdgpu
wait_for_ring_tests
load_module
check "doctor passes, and tells what the GPU cannot do" passes_and_tells
