#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# long
# What doctor says of masks and samples, on ../fake-perf.c, fake-load.c and fake-samples.c.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells and jq

# shellcheck source=selftests/cli/doctor.lib
. "$(dirname "$0")/../doctor.lib"

enter_own_sysfs
PATH=$BIN/fake:$PATH

SAMPLING=/sys/module/amdgpu_gl2/parameters/wave_sampling
HEALTHY=llllllllllllllllNuo

machine_with_filters()
{
	counting_machine
	put $PMU/caps/cb_counters 4
	put $PMU/caps/cb_instances 0x3
	put $PMU/caps/filterable_blocks 0xc
	put $PMU/format/pid config:40-61
	put $PMU/format/any_block config:62
	put $PMU/hardware/sq_mask_works yes
	put $SAMPLING Y
}

# start NAME "LEAK..." "SCRIPT" SETTING...: LEAK is as for scale, and SCRIPT as for in_own_journal.
start()
{
	mkdir -p "$1"
	[ -e "$1/scales" ] || scale "$1"
	# shellcheck disable=SC2086 # these are words
	rules $2 > "$1/leaks"
	in_own_journal "$1" "export FAKE_COUNTED=100 FAKE_OWN=100 FAKE_SAMPLES=$HEALTHY ${*:4}
		shows() { echo \$2 > shown-\$2; mount --bind shown-\$2 \$1; }
		$3"
}

text_says_how_far_and_what_was_not_tried()
{
	cat text/1
	[ "$(grep '^  ' text/1 | wc -L)" -le 80 ]
	tr -s ' \n' ' ' < text/1 > line
	grep -F "ok mask_reach SQ's mask is obeyed by gl2a gl1c tcp; partly obeyed by ta; ignored by gl2c ok" line
	grep -F "skipped samples not tried: wave sampling is off; run 'sudo modprobe -r amdgpu_gl2 && sudo modprobe amdgpu_gl2 wave_sampling=1'" line
}

hangs_are_left_out()
{
	holds '.[0].unfinished | .step == "emptying sqg'\''s mask of VMIDs" and .check == "sqg_mask"' \
		cat hangs/1
	holds '.[0].unfinished.step == "counting the compute load under an empty mask"' cat hangs/2
	holds '.[0].unfinished.step == "sampling the load'\''s waves"' cat hangs/3
	gives hangs '.facts.left_out == ["sqg_mask", "mask_reach", "samples"] and
		([$is[.facts.left_out[]]] | all(. == "warning")) and $is.process_waves == "ok" and
		$is.results == "ok" and
		[$says["sqg_mask_works", "mask_reaches_other_blocks", "samples_name_process"]] ==
		["unknown", "unknown", "unknown"]'
}

RUN='run report --json --blocks none'

machine_with_filters
start hangs "sqg.deadly=1 tcp.deadly=1" \
	'for n in 1 2 3 report; do run $n --json --blocks none; done' FAKE_SAMPLES=!
scale healthy gl1c_req=0
start healthy "gl2c.all=100 gl2a.all=100 ta.all=25 sq_cycles=100 sqc_icache_req=100" \
	'run report --json --blocks cb'
start dragging "gl2c.all=100 gl2a.all=100 ta.all=25" "$RUN" FAKE_DRAG=2
start text "gl2c.all=100 ta.all=25" "shows $SAMPLING N; run 1 --blocks none"
start ignored sq.unfilterable=1 "shows $PMU/hardware/sq_mask_works no; $RUN" FAKE_SAMPLES=llllOke
UNTRIED="echo unknown > trial; mount --bind trial $PMU/hardware/sq_mask_works; $RUN"
start tried-late "" "$UNTRIED" FAKE_TRIAL=3
start untried "" "$UNTRIED"
start no-clients "sq.unfilterable=1 sqg.unfilterable=1" "$RUN" FAKE_WAVES_ERRNO=13
start leaky sqg.all=30 "$RUN" FAKE_OWN=50 FAKE_SAMPLES=lUUU
start shared "" "shows $PMU/status counting; $RUN" FAKE_SAMPLES=
start dead "" "$RUN" FAKE_WAVES_STATUS=unresponsive
start lost "" "$RUN" FAKE_WAVES_LOST=90
wait

check "masks that work, and the load's own waves, pass" gives healthy '
	([$is["sq_mask", "sqg_mask", "process_waves", "mask_reach", "mask_cycles"]] | all(. == "ok")) and
	.facts.sq_mask.counted == 0 and .facts.process_waves.ratio == 1 and
	([$says["sq_mask_works", "sqg_mask_works", "process_counts_true"]] | all(. == "yes")) and
	(.checks | map(.name) | [index("full_speed", "sq_mask", "mask_reach", "samples", "results")] |
	 all and . == sort)'
check "each block and cycle event is told apart, under its own kind of load" gives healthy '
	(.facts.mask_reach | map_values(.obeys)) ==
		{gl2c: "no", gl2a: "no", gl1c: "unknown", tcp: "yes", ta: "partly", cb: "yes"} and
	(.facts.mask_reach.cb | .load == "draw" and .event == "cb_drawn_pixel") and
	[.facts.mask_cycles["sq_cycles", "sq_busy_cycles", "sqc_icache_req"].obeys] == ["no", "yes", "no"] and
	(.questions.mask_reaches_other_blocks | .answer == "yes" and .evidence == "tcp, ta, cb")'
check "a load that slows down under the mask does not seem to obey it" gives dragging '
	[.facts.mask_reach["gl2c", "gl2a", "ta", "tcp"].obeys] == ["no", "no", "partly", "yes"]'
check "shares of samples go by their weights" gives healthy '
	$is.samples == "ok" and $is.sample_pcs == "ok" and $says.samples_name_process == "yes" and
	(.facts.samples | .count >= 200 and
	 ([.owners[], .unknown_pc, .unknown_pc_reasons["no_answer", "wave_ended"]] |
	  map(. * 21 | round)) == [19, 1, 0, 1, 4, 1, 3])'
check "the text says how far the mask reaches, and how to try samples" \
	text_says_how_far_and_what_was_not_tried
check "SQG stands in for an SQ that ignores its mask" gives ignored '
	[$is["sq_mask", "sqg_mask", "process_waves", "mask_reach"]] == ["warning", "ok", "ok", null] and
	.facts.process_waves.event == "sqg_waves" and $says.sq_mask_works == "no"'
check "samples that name others on a GPU with no other work are a warning" gives ignored '
	$is.samples == "warning" and $says.samples_name_process == "no" and $is.sample_pcs == "ok"'
check "the module gets more time to try a mask" gives tried-late '$is.sq_mask == "ok"'
check "a mask that it never could try is undecided" gives untried '$is.sq_mask == "undecided"'
check "a refused pid=, or a lack of rights, says nothing of the GPU" gives no-clients '
	[$is["sq_mask", "sqg_mask", "process_waves", "samples"]] == ["skipped", "skipped", null, "skipped"] and
	[$says["sq_mask_works", "samples_name_process"]] == ["unknown", "unknown"]'
check "a mask that leaks, and a count that falls short, are warnings" gives leaky '
	[$is["sq_mask", "sqg_mask", "process_waves"]] == ["ok", "warning", "warning"] and
	$says.process_counts_true == "no" and .facts.mask_cycles.sqg_cycles == null'
check "so are samples that mostly have no owner or PC" gives leaky '
	$is.samples == "warning" and $is.sample_pcs == "warning" and $says.running_waves_answer == "no"'
check "no filter takes turns with another program's events" gives shared '
	$is.sq_mask == "undecided" and $is.process_waves == null'
check "a load with no samples is a warning" gives shared '$is.samples == "warning" and $is.sample_pcs == null'
check "so is lost time, which answers no question" gives lost '
	$is.samples == "warning" and $says.samples_name_process == "unknown"'
check "a GPU that stops answering ends the run" gives dead '
	(.checks[-1] | .name == "samples" and .verdict == "failed") and $is.results == null'
check "the journal names a step that hangs, and each run gets further" hangs_are_left_out
finish
