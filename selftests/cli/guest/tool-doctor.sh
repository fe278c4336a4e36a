# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi44
# timeout: 1500
# long
# amdgpu-gl2 doctor, against the switches of the emulated GPU.  tool-doctor-windows has
# those of the further blocks, and tool-doctor-processes those of masks and waves.
# host/tool-setup fails if one is left out.
# shellcheck disable=SC2016 # the quoted scripts are for jq

# shellcheck source=selftests/cli/guest/tool-doctor.lib
. /suites/tool-doctor.lib

# busy COMMAND...: for runs with --no-load.
busy()
{
	gpuctl load mixed ms=600000
	"$@"
}

# passes [FILTER]: with the built-in load.  The filter is as for report_shows.
passes()
{
	own_load_is_true --gpu 0 --blocks spi
	report_shows "${1:-true}"
}

# finds STATUS REMEDY NAME=VERDICT...
finds()
{
	exits "$1" amdgpu-gl2 doctor --blocks spi
	grep "^Remedy for .*$2" /tmp/out
	shift 2
	verdicts "$@"
}

needs_profile()
{
	busy reports 1 '$is.gl2c == "failed" and $says.counts_without_profile_level == "no" and
		(.remedy | contains("profile_standard"))' --no-load
	gpuctl stop
	set_performance_level profile_standard
	passes '$says | .mmio_counts == "yes" and .counts_without_profile_level == "unknown"'
	set_performance_level auto
}

other_numbering()
{
	finds 1 gfx12_selects=soc24 select_map=failed
	reload_module gfx12_selects=soc24
	busy reports 0 '.verdict == "ok"' --no-load
	gpuctl stop
	gpuctl set numbering amd
	finds 1 gfx12_selects=amd select_map=failed
}

# The module may recover from a moved index, or record lost time; it must never be fooled.
is_true_or_names_the_index()
{
	amdgpu-gl2 doctor --json --blocks spi > /tmp/out || true
	cat /tmp/out
	report_shows '$says.counts_true != "no" and
		(.verdict != "failed" or (.remedy | contains("GRBM_GFX_INDEX")))'
}

moved_index_is_reported()
{
	gpuctl set index_glitch 2
	reports 0 '.verdict == "warning" and $is.index == "warning" and
		$says.index_undisturbed == "no" and $says.counts_true == "yes"'
	reload_module
	reports 0 '$says.index_undisturbed == "unknown"' --no-load
}

stuck_in_gfxoff()
{
	eventually gfxoff_is 1
	finds 1 dmesg permissions=ok counters=failed
	gpuctl set gfxoff_stuck 0
	busy reports 0 '.verdict == "ok"' --no-load
}

# Any client may send the packet that stops CB.
cb_is_stopped()
{
	gpuctl foreign perfcounter_stop
	gpuctl load draw ms=600000
	reports 0 "\$state.cb == \"$1\" and \$state.db == \"counts\"" --no-load --blocks cb,db
}

foreign_profiler()
{
	trap 'gpuctl foreign stop' EXIT
	gpuctl foreign start
	reports 1 '$is.counters == "failed" and (.remedy | contains("takeover")) and
		($says | all(. != "no") and .mmio_counts == "unknown")'
}

load_amdgpu
wait_for_ring_tests
load_module

check "worst=1 does no harm" with worst=1 passes '$says.gui_active_when_idle == "yes"'
check "narrow and stale counters do no harm" with "width=48 sq_overflow=saturate
	sq_write_counting=0 stale_read=1 broadcast_read=zero clock_mhz=3500" passes
check "counters that wrap at once do no harm" with preset=0xfffff000 passes
check "selects with side effects do no harm" with "select_clears=1 select_disturbs=1
	select_deferred=1 stale_read=engine broadcast_read=sum absent_gl2c=alias" \
	passes '$says.selects_change_running == "no"'
check "selects that cannot share a latch do no harm" with "select_clears=latch none_counts=1" passes
check "selects that wait for a reset do no harm" with "select_deferred=reset stale_read=stalled
	gl2c_window=always perfmon_clock=0 counter_order=any index_readback=broadcast" \
	passes '.facts.hardware.select_change == "reset" and $says.index_reads_back == "no"'
check "registers that do not read back are told of" with "index_readback=0 state_readback=0
	control_readback=0 select_readback=0 harvest_readable=0" \
	passes '$says | [.index_reads_back, .state_reads_back, .controls_read_back,
		.selects_read_back, .harvest_readable] | all(. == "no")'
check "counters with no latch, and no clock bit, are told of" with "latches=0 clock_bit=absent" \
	passes '$says | .counters_latch == "no" and .clock_bit_sets == "no" and .index_reads_back == "yes"'
check "an idle queue and resting blocks are no fault" with "idle_queue=1 idle_clock=0
	resting_cycles=0 ungated=cycles" passes '$says.gui_active_when_idle == "yes"'
check "with no busy bits either, counts are true but no mask can be tried" with "idle_queue=1
	idle_clock=0 resting_cycles=0 busy_bits=0 ungated=cycles" reports 0 '
	($is | del(.slowdown, .samples) | with_entries(select(.value != "ok"))) ==
		{sq_mask: "undecided", sqg_mask: "undecided"} and $is.results == "ok" and
	(.facts | [.true_reads, .true_writes, .true_waves] | all((.ratio - 1 | fabs) < 1e-3)) and
	$says.gui_active_when_idle == "yes" and $says.sq_mask_works == "unknown" and
	any(.checks[]; .detail == "the module could not try sqg\u0027s mask")'
check "instances that rest under another's load are no fault" with resting_cycles=0 \
	reports 0 '.verdict == "undecided" and $is.gl2c_instances == "undecided"' \
	-- gpuctl load mixed ms=600000 instances=0xff
check "unstable selects do no harm" with unstable_selects=0x80 passes
check "shared_index passes or is named" with shared_index=20 is_true_or_names_the_index
check "a passing index_glitch is a warning" with index_glitch=0 moved_index_is_reported
check "a lasting index_glitch fails" with index_glitch=1000000 finds 1 dmesg
check "gated names profile_standard, and the events that count all the same" with gated=1 \
	reports 1 '$is.gl2c == "failed" and $is.sq == "failed" and (.remedy | contains("profile_standard"))
		and $says.events_without_clock == "yes" and (.facts.counts_without_clock |
		.sq_insts_valu == 0 and .req == 0 and .sq_cycles > 0 and .sq_waves > 0)'
check "sq_cycles does not pass for life" with "gated_blocks=0x4 ungated=most busy_bits=flicker" \
	finds 1 profile_standard gl2c=ok sq=failed sqg=ok
check "a gated TA leaves the other checks to run" with gated_blocks=0x80 \
	finds 1 profile_standard ta=failed true_reads=ok true_waves=ok results=ok
check "a gated block with no busy bit fails on the known load" with "gated_blocks=0x1 busy_bits=0" \
	finds 1 profile_standard true_reads=failed
check "a clock bit that needs safe mode names profile_standard" \
	with "clock_bit=safe_mode perfmon_clock=0" finds 1 profile_standard
check "needs_profile fails until the remedy is applied" with needs_profile=1 needs_profile
check "ignore_strobe names profile_standard" with ignore_strobe=1 finds 1 profile_standard
check "ignore_writes fails" with ignore_writes=1 reports 1 '$says.mmio_counts == "no"'
check "so does ignore_writes=enables" with ignore_writes=enables finds 1 dmesg counters=failed
check "a strobe that never lands fails" with stale_read=stuck \
	finds 1 "dmesg.*while reading sq at rest" at_rest=failed
check "all_ones fails" with all_ones=1 finds 1 dmesg counters=failed
check "all_ones=everywhere fails" with all_ones=everywhere finds 1 dmesg counters=failed
check "gfxoff_stuck fails, until the firmware relents" with gfxoff_stuck=1 stuck_in_gfxoff
check "gl2c_window=opt_in fails on the known load" with gl2c_window=opt_in \
	finds 1 "miss the load" true_reads=failed true_waves=ok l2_work=warning
check "sq_window=opt_in fails" with sq_window=opt_in finds 1 profile_standard gl2c=ok
check "spi_window=busy_only is a closed window" with spi_window=busy_only \
	finds 0 "nothing is broken" spi=warning gl2c=ok results=ok
check "spi_window=opt_in fails" with spi_window=opt_in finds 1 profile_standard spi=failed gl2c=ok
check "waves on another pipe are a warning" with compute_pipe=1 \
	reports 0 '$is.spi_waves == "ok" and $is.spi_async_waves == "warning" and
		.facts.spi_async_waves.counted == 0 and $says.spi_sees_compute_queues == "no"'
check "ports that are addressed by engine are found out" with gcea_se_index=engine \
	reports 0 '$says.fabric_addressing_right == "no" and $state.gcea_se == "misaddressed" and
		(.facts.blocks.gcea_se.instances | map(select(. > 0)) | length) == 8' --blocks gcea_se
check "a gated CPF fails, and the blocks after it are checked" with gated_blocks=0x2000 \
	reports 1 '$state.cpf == "gated" and $state.cpc == "counts" and $is.results == "ok"' \
	--blocks cpf,cpc
check "a CB that sticks until a reset is freed by the module" with cb_sticks=until_reset \
	cb_is_stopped counts
check "one that sticks for good has a closed window" with cb_sticks=1 cb_is_stopped window_closed
check "either numbering is told from the other" with numbering=soc24 other_numbering
check "another profiler is found" foreign_profiler
check "fused instances and arrays leave holes" with "gl2c_fused=0x12 arrays_fused=0x2
	backends_fused=0x1 sdma_engines=1" rebound passes \
	'(.facts.gl2c_requests | length) == 14 and .facts.instances.sdma == 1'
check "a discovery_gl2c that hides half of L2 fails on the known load" with discovery_gl2c=8 \
	rebound reports 1 '$is.true_reads == "failed" and (.facts.gl2c_requests | length) == 8'
