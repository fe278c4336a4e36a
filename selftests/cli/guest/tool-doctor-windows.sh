# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi44
# gpus: navi33
# timeout: 600
# long
# amdgpu-gl2 doctor on each generation, with the further blocks' windows in each position.
# shellcheck disable=SC2016 # the quoted scripts are for jq

# shellcheck source=selftests/cli/guest/tool-doctor.lib
. /suites/tool-doctor.lib

GRAPHICS='cb db pa_su pa_sc sx ge1 ge2_dist ge2_se pc'
if [ "$(gpuctl get chip)" = navi33 ]; then
	GRAPHICS="$GRAPHICS pa_ph gds"
fi

# graphics_are STATE FILTER [OPTION...]: whatever their state, nothing has failed.
graphics_are()
{
	local state="$1" filter="$2"

	shift 2
	reports 0 "([\$state[\"$GRAPHICS\" | split(\" \")[]]] | all(. == \"$state\")) and $filter" \
		--blocks "$GRAPHICS" "$@"
}

# drawing COMMAND...: a run with no load of doctor's own is the shorter one.
drawing()
{
	gpuctl load draw ms=600000
	"$@" --no-load
}

draw_is_counted_truly()
{
	graphics_are counts '$is.fabric_reads == "ok" and $state.sdma == "counts" and
		$state.gcvml2 == "unvouched" and (.facts.blocks.gcvml2.counts | all(. == 0)) and
		$says.graphics_windows_open == "yes" and $says.draw_counts_true == "yes" and
		(.facts | [.true_vertices, .true_primitives, .true_exports, .true_pixels] |
			all(.true > 0 and .counted == .true))' --blocks gcea,gcea_se,sdma,gcvml2,rlc
}

CLOSED='.verdict == "warning" and $says.graphics_windows_open == "no"'

load_amdgpu
wait_for_ring_tests
load_module
check "a draw is counted truly" with "graphics_window=forced cfg_running_read=torn
	cfg_compare=0xffff gcvml2_totals=0 sdma_gating=1 rlc_control=cp" draw_is_counted_truly
check "a busy event does not pass for an open window" with "graphics_window=busy_only
	memory_window=busy_only cfg_running_read=frozen" graphics_are window_closed "$CLOSED"' and
	(.facts.blocks | .cb.counts.cb_busy > 0 and all(.lost_share <= 1)) and
	$state.td == "window_closed" and
	$state.gl1a == "window_closed" and $is.results == "ok" and $is.true_pixels == null and
	(.remedy | contains("nothing is broken"))' --blocks td,gl1a
check "windows that wait for a packet are closed" with "graphics_window=opt_in memory_window=opt_in" \
	drawing graphics_are window_closed "$CLOSED"' and $says.memory_windows_open == "no"' \
	--blocks td,gl1a
check "so are those of blocks that do not latch" with graphics_window=no_latch \
	drawing graphics_are window_closed "$CLOSED"
check "blocks with no window count" with "graphics_window=always memory_window=always" \
	drawing graphics_are counts '.verdict == "ok" and $state.td == "counts"' --blocks td
