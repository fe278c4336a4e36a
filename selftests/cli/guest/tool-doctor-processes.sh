# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi44
# timeout: 900
# long
# amdgpu-gl2 doctor, against the emulated GPU's switches of masks, VMIDs and waves.
# shellcheck disable=SC2016 # the quoted scripts are for jq

# shellcheck source=selftests/cli/guest/tool-doctor.lib
. /suites/tool-doctor.lib

EXACT='(.facts.process_waves | .true > 0 and .counted == .true)'
NAMED='$is.samples == "ok" and (.facts.samples.owners | .load > 0.8 and .others + .kernel == 0)'

# A client of MES, whose waves are a tenth of the load's.
beside_a_client()
{
	start_client -k -w "slots=5 0x7000" spin ms=600000
	"$@"
	stop_client "$CLIENT_PID"
}

# Between the load's submissions, the GPU is busy and most of its SIMDs have no wave.
with_empty_simds()
{
	gpuctl load spin ms=600000 wgps=1
	"$@"
}

# A switch that changes nothing here shares a run with one that does.
load_amdgpu
wait_for_ring_tests
load_module
check "a mask that reaches further is told of, and samples name the load" \
	with "mask_reach=0xc1 mask_cycles=1 empty_slots=stale wave_pc=ahead wave_bitmaps=issuing" \
	sampling reports 0 "$WHO $EXACT and $NAMED"' and
	(.facts.mask_reach | who("yes") == ["gl2c", "ta", "tcp"] and (who("no") | index("spi"))) and
	(.facts.mask_cycles | who("no") == [] and (who("yes") | index("sq_cycles"))) and
	$is.sample_pcs == "ok" and (.facts.samples.unknown_pc | . > 0.05 and . < 0.4)'
check "SQG stands in for an SQ that ignores its mask, and waves with no PC are a warning" \
	with "sq_mask=ignored wave_answers=never wave_silence=pc empty_slots=sentinel" \
	sampling reports 0 "$EXACT and $NAMED"' and .facts.process_waves.event == "sqg_waves" and
	[$is["sq_mask", "sqg_mask", "mask_reach", "sample_pcs"]] == ["warning", "ok", null, "warning"] and
	$says.sq_mask_works == "no" and .facts.samples.unknown_pc == 1'
check "a mask that acts at launch is told of, and waves with no owner are a warning" \
	with "sqg_mask=ignored mask_lag_us=3000 wave_answers=stalled wave_silence=ids
	wave_bitmaps=nothing" sampling reports 0 "$EXACT"' and
	[$says["sq_mask_works", "sqg_mask_works", "mask_acts_at_once", "mask_reaches_other_blocks",
	       "samples_name_process"]] == ["yes", "no", "no", "no", "no"] and
	.facts.samples.owners.unknown == 1'
check "a mask that takes long to try is waited for" with mask_lag_us=20000 reports 0 \
	'([$is["sq_mask", "sqg_mask", "process_waves", "mask_cycles"]] | all(. == "ok")) and
	$says.mask_reaches_other_blocks == "no"'
check "another process, whose VMID moves, stays out of the load's count" \
	with "mes_vmids=rotate mes_clears=1 vmid_swap=50 wave_answers=always wave_silence=all
	wave_refill=7" sampling beside_a_client reports 0 "$EXACT"' and
	.facts.true_waves.ratio > 1 and .facts.samples.owners.load > 0.5 and
	.facts.samples.unknown_pc_reasons.wave_ended > 0'
check "SIMDs that rest and do not answer cost only time" with gated_simd=sentinel \
	sampling reports 0 "$NAMED"
check "a GPU that hangs when its waves are read fails" with gated_simd=hangs \
	sampling with_empty_simds reports 1 '$is.samples == "failed" and $is.process_waves == "ok" and
	.checks[-1].name == "samples" and $says.samples_name_process == "unknown"'
