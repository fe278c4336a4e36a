#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What doctor says of each further block, on ../fake-perf.c and fake-load.c.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells and jq

# shellcheck source=selftests/cli/doctor.lib
. "$(dirname "$0")/../doctor.lib"

enter_own_sysfs
PATH=$BIN/fake:$PATH

RAW='["gcmc_vm_l2", "gcutcl2", "gcvml2", "rlc", "rpb"]'

# mask_of BLOCK...
mask_of()
{
	local block mask=0

	for block; do
		mask=$((mask | 1 << $(number_of "$block")))
	done
	printf '0x%x\n' $mask
}

# Navi48's blocks, with one GCR too few.  The module has found PC's window closed.
machine_with_every_block()
{
	local block

	counting_machine
	for block in td utcl1 gl1a gl1xa gl1xc cpc cpf cpg grbmh gcea_se gcea_cpwd cha chc gcr sdma \
		     cb db pa_su pa_sc sx ge1 ge2_dist ge2_se pc $(jq -r '.[]' <<< "$RAW"); do
		put "$PMU/caps/${block}_counters" 4
		put "$PMU/caps/${block}_instances" 0x3
	done
	put $PMU/caps/gcr_instances 0x0
	put $PMU/caps/windowed_blocks "$(mask_of spi td gl1a chc cb db pa_su sx pc gcvml2)"
}

closed_window_is_a_finding()
{
	cat text/1
	[ "$(< text/1.status)" = 0 ]
	grep -x '  warning  *cb  *window closed, though cb_busy counts' text/1
	grep -x '  warning  *db  *window closed: it counts nothing' text/1
	grep -x '  Window closed:  *cb db pc' text/1
	grep -x '  Blocks that count:  *grbm sq sqg gl2a gl1c tcp ta td' text/1
	grep -x '  Cannot be vouched for:  *rpb' text/1
	grep '^  Not tried:  *spi gl1a ' text/1
	grep '^Remedy for .*: nothing is broken' text/1
	[ "$(grep -c profile_standard text/1)" = 0 ]
	[ "$(grep '^  ' text/1 | wc -L)" -le 80 ]
}

each_run_gets_further()
{
	cat hangs/[1-4]
	holds '.[0].unfinished | .step == "reading td at rest" and .check == "td"' cat hangs/1
	holds '.[0].unfinished.step == "reading db at rest"' cat hangs/2
	holds '.[0] | .verdict == "warning" and (.gpus[0] | .facts.left_out == ["td", "db"] and
		.facts.blocks.td.state == "not_tried" and (.checks[-3:] | map([.name, .verdict])) ==
		[["td", "warning"], ["db", "warning"], ["cb", "skipped"]])' cat hangs/3
	holds '.[0].unfinished.check == "td"' cat hangs/4
}

blocks_are_named_as_people_type_them()
{
	says 2 "there is no block 'cbb'" doctor --blocks db,cbb
	says 2 "--blocks is empty" doctor --blocks ,
	gives typed '$state | ([.cb, .pa_su, .sx] | all(. == "no_work")) and .db == "not_tried"'
	[ "$(grep -c twice typed/errors)" = 0 ]
}

machine_with_every_block
scale healthy gcvml2.lost=100 gcvml2.all=0
start_case healthy FAKE_COUNTED=100

scale faults cb_drawn_pixel=0 cb.lost=100 gl1a.all=0 gl1a.lost=100 td.all=0 chc_req=0 sdma.all=0 \
	pa_su_clpr_input_prim=200 gcea_se_sarb_dram_rd_size_req=1 spi_csgn_wave=50 cpf.all=0 cpf.lost=100
start_case faults FAKE_COUNTED=100 FAKE_MISSING=copy \
	OPTIONS=--blocks=cb,gl1a,td,chc,sdma,pa_su,gcea_se,spi,cpf

scale broken cb.all=0
start_case broken FAKE_COUNTED=100 FAKE_BROKEN=draw OPTIONS=--blocks=cb,sdma

mkdir typed
in_own_journal typed 'run report --json --no-load --blocks "CB, pa_su," --blocks sx'

scale text gl2c.all=0 cb_drawn_pixel=0 cb.lost=100 db.all=0 db.lost=100
mkdir text/hardware
mask_of pc > text/hardware/windows_closed
mkdir $PMU/hardware
in_own_journal text "mount --bind hardware $PMU/hardware
	FAKE_BUSY=1 run 1 --no-load --blocks td,cb,db,pc,rpb"

scale hangs td.deadly=1 db.deadly=1
in_own_journal hangs 'for n in 1 2 3 4; do run $n --json --no-load --blocks td,db,cb; done'
wait

check "every block with names counts, and the others get no pass" gives healthy "$RAW"' as $raw |
	($state | length) == 38 and ($raw | all($state[.] == "unvouched" and $is[.] == "skipped")) and
	$state.gcr == "absent" and $is.gcr == "skipped" and
	($state | keys - $raw - ["gcr"] | all($state[.] == "counts" and $is[.] == "ok"))'
check "each block gets the load of its kind, and the riskier ones come later" gives healthy '
	(.facts.blocks | [.td, .cpc, .sdma, .cb] | map(.load)) == ["compute", "async", "copy", "draw"] and
	(.checks | map(.name) | [index("read_cost", "td", "gcea_se", "sdma", "draw_load", "cb",
		"true_pixels", "full_speed", "rpb", "results")] | all and . == sort)'
check "counts that agree pass, and answer the questions" gives healthy '
	([$is["spi_waves", "spi_async_waves", "fabric_reads", "true_vertices", "true_primitives",
	      "true_exports", "true_pixels"]] | all(. == "ok")) and
	([$says["spi_window_open", "memory_windows_open", "graphics_windows_open", "draw_counts_true",
	       "fabric_addressing_right", "spi_sees_compute_queues"]] | all(. == "yes"))'
check "filters and samples that the module lacks are not tried, with the remedy" gives healthy '
	$is.sq_mask == "skipped" and $is.samples == "skipped" and $says.sq_mask_works == "unknown" and
	(.checks[] | select(.name == "samples").detail | test("^not tried: .*wave_sampling=1"))'
check "a closed window is told from a gated block, and from one that loses its time" gives faults '
	[$state["cb", "gl1a", "cpf"]] == ["window_closed", "gated", "failed"] and
	[$is["cb", "gl1a", "cpf"]] == ["warning", "failed", "failed"] and $is.true_pixels == null and
	$says.graphics_windows_open == "no" and (.remedy | contains("profile_standard"))'
check "a zero is a warning only if the load surely gave the block work" gives faults '
	[$state["td", "chc", "sdma"]] == ["silent", "no_work", "no_work"] and
	[$is["td", "chc", "sdma", "copy_load"]] == ["warning", "skipped", "skipped", "skipped"] and
	.questions.memory_windows_open.evidence == "not in td"'
check "counts that disagree are warnings, with each instance's share" gives faults '
	([$is["spi_waves", "fabric_reads", "true_primitives"]] | all(. == "warning")) and
	(.facts.true_primitives | .ratio == 2 and (.instances | keys) == ["0", "1"]) and
	([$says["draw_counts_true", "fabric_addressing_right", "spi_sees_compute_queues"]] |
	 all(. == "no"))'
check "a kind of load that goes wrong costs only that kind" gives broken '
	$is.draw_load == "warning" and $state.cb == "no_work" and $state.sdma == "counts" and
	$is.results == "ok" and $says.graphics_windows_open == "unknown"'
check "a closed window is a finding, and no failure" closed_window_is_a_finding
check "the journal names a block that hangs, and each run gets further" each_run_gets_further
check "--blocks takes names as people type them" blocks_are_named_as_people_type_them
finish
