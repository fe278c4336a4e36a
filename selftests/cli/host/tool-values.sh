#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command's names, passes, arithmetic and formats, on made-up counts.

# shellcheck source=selftests/cli/host.lib
. "$(dirname "$0")/../host.lib"

build_programs
cd "$work"
make_pmu gfx12_0 gfx1201 gfx12 0000:03:00.0 0xf
make_pmu gfx11_1 gfx1100 gfx11 0000:04:00.0 0xb
make_pmu soc24_2 gfx1201 soc24 0000:05:00.0 0xf
make_pmu odd_3 $'gfx12"a\\b,c' gfx12 0000:06:00.0 0xf
replay=$BIN/replay

# values PMU NAMES EXPECTED SETTING...: EXPECTED is a JSON array, with reasons for what is missing.
values()
{
	holds "[.[-1].metrics[] | .reason // .value] == $3" "$replay" json "$1" "$2" "${@:4}"
}

json_is_as_documented()
{
	"$replay" json gfx12_0 l2_hit_rate hit=3 miss=1 |
		grep -F '"metrics":{"l2_hit_rate":{"value":75.0,"unit":"percent"}}'
	holds '.[0] | .time_ns == 1e9 and .gpu == 0 and .pci_address == "0000:03:00.0" and
		.chip == "gfx1201" and .select_map == "amd"' "$replay" json gfx12_0 hit
}

zero_divisor_is_missing()
{
	values gfx12_0 l2_hit_rate,valu_per_wave,fetch_size \
		'["hit + miss is zero", "sq_waves is zero", 0]'
	values gfx12_0 l2_hit_rate '[0]' miss=8
	values gfx12_0 channel_imbalance '["mean(req) is zero"]'
}

loss_is_missing_in_its_block_only()
{
	values gfx12_0 l2_hit_rate,gpu_busy '["gl2c lost 2.0 of 1000 ms", 50]' \
		hit=1 grbm_count=2 grbm_gui_active=1 gl2c.lost=2
	values gfx12_0 hit '["gl2c lost 1.0 of 1000 ms (resetting)"]' gl2c.lost=1 fault=resetting
	values gfx12_0 hit '[7]' gl2c.lost=900 fault=resetting / hit=7 gl2c.lost=1
	# Beside passes that take turns, a loss this slight is routine, but not in a fault.
	values gfx12_0 sq_insts_valu,read_bytes,write_bytes '["sq lost 40.0 of 1000 ms (gated)", 0, 0]' \
		sq_insts_valu=960 sq.lost=40 fault=gated
}

# With these names, even turns are read_bytes's and odd ones write_bytes's.  Each lasts 50 ms.
TWO_PASSES=(gfx12_0 'read_bytes,write_bytes')

loss_spoils_only_its_turn()
{
	holds '.[0].metrics | map([.value, .counted_percent]) == [[8000, 50], [4000, 45]]' \
		"$replay" json "${TWO_PASSES[@]}" read_bytes=8000 write_bytes=4000 gl2c.lost=20 lost_in=1
	"$replay" table "${TWO_PASSES[@]}" gl2c.lost=20 lost_in=1 | grep ', 1.000 s$'
	"$replay" table "${TWO_PASSES[@]}" gl2c.lost=200 | grep ', 1.000 s, 200.0 ms lost$'
	values "${TWO_PASSES[@]}" '[range(2) | "gl2c lost 200.0 of 1000 ms"]' gl2c.lost=200
	# A fault, or a loss that is longer than the turn, may reach back into other turns.
	values "${TWO_PASSES[@]}" '[range(2) | "gl2c lost 20.0 of 1000 ms (gated)"]' \
		gl2c.lost=20 lost_in=1 fault=gated
	values "${TWO_PASSES[@]}" '[range(2) | "gl2c lost 90.0 of 1000 ms"]' gl2c.lost=90 lost_in=1
	# The third of the summary's four passes has the fast SQ events.
	holds '.[0].metrics | [.valu_per_wave, .wave_dep_wait] | map(.value) == [2, 50]' \
		"$replay" json gfx12_0 default sq_waves=400 sq_insts_valu=800 sq_wait_any=400 \
		sq_wave_cycles=800 sq.lost=90 lost_in=2
	# A slight loss is part of the error.
	holds '.[0].metrics.read_bytes | .value == 8000 and .error >= 0.04 * 8000' \
		"$replay" json "${TWO_PASSES[@]}" read_bytes=8000 gl2c.lost=40
}

long_waits_are_lost()
{
	values gfx12_0 hit '["another program had the counters for 1000 of 1000 ms"]' running=0
	values gfx12_0 hit '["another program had the counters for 1000 of 1000 ms"]' evicted=1
	values gfx12_0 hit '[7]' evicted=1 / hit=7
	values gfx12_0 hit '[7]' running=0 / hit=7
	holds '.[0] | .lost_ns == 1e9 and .metrics.read_bytes == {value: 5, unit: "bytes"} and
		.metrics.write_bytes.reason == "amdgpu-gl2 was stopped for 1000 of 1000 ms"' \
		"$replay" json "${TWO_PASSES[@]}" read_bytes=5 stopped=1
}

# The first second ends in a wait of read_bytes's, which the second turns into a long one.
scaled_start_of_a_long_wait_is_in_the_error()
{
	"$replay" prometheus "${TWO_PASSES[@]}" read_bytes=1000 write_bytes=1000 to=19 \
		activity=unknown / stopped=1 | tee page
	awk '/^amdgpu_gl2_read_bytes_total/ { total = $2 }
	     /^amdgpu_gl2_estimate_error_total.*read_bytes/ { error = $2 }
	     END { exit !(total >= 1000 && total - error <= 1000) }' page
}

bursts_are_missing()
{
	local bursts='"the work came in bursts; exact if named alone"'

	values "${TWO_PASSES[@]}" "[$bursts, $bursts]" read_bytes=900 from=4 to=5
	# All the work was in a turn of write_bytes's, so its zero is sure.
	values "${TWO_PASSES[@]}" "[$bursts, 0]" read_bytes=900 from=5 to=6
	values "${TWO_PASSES[@]}" "[$bursts, 0]" read_bytes=900 from=4 to=5 activity=steady
	values "${TWO_PASSES[@]}" '[range(2) | "a burst may have been missed; exact if named alone"]' \
		activity=unknown
	values gfx12_0 hit '["the work came in bursts; exact if no other program counts"]' \
		hit=900 running=50 from=4 to=5
	values "${TWO_PASSES[@]}" '[9000, 0]' read_bytes=9000
}

# unwatched_work_is_in_the_error IDLE_SECONDS: then comes a burst, and one of its turns is blind.
unwatched_work_is_in_the_error()
{
	local idle=() turn

	for _ in $(seq "$1"); do
		idle+=(activity=zero join=1 /)
	done
	for turn in 4 5 6 7 8; do
		"$replay" json "${TWO_PASSES[@]}" "${idle[@]}" \
			read_bytes=7000 from=2 to=9 blind_in=$turn
	done > results
	holds 'map(.metrics.read_bytes | select(.value)) | debug |
		length >= 2 and all((.value - 7000 | fabs) <= .error)' cat results
}

# after_idling SECONDS EVENT TRUTH SETTING...: however long the idling, the bar has the truth.
after_idling()
{
	# shellcheck disable=SC2046 # a list of words
	holds ".[0].metrics.$2 | .estimate and .value < $3 and .value + .error >= $3 - 1
		and .error < $3 / 2" \
		"$replay" json gfx12_0 "$2" $(yes activity=zero join=1 / | head -n "$1") "${@:4}"
}

# The work goes on for 400 ms after pinned events take the counters and the activity event's.
end_of_a_burst_is_in_the_error()
{
	after_idling "$1" hit 1400 hit=1000 join=1 / hit=400 pinned=4 to=4 activity=unknown
}

loss_in_a_burst_is_in_the_error()
{
	after_idling 50 sq_waves 1000 running=50 activity=zero join=1 / sq_waves=700 sq.lost=300
	after_idling 50 sq_waves 1000 sq_waves=700 sq.lost=300
	FILTERED=1 after_idling 50 sq_waves 1000 sq_waves=990 sq.lost=10
}

# idle_then EVENT FILTER SETTING...: FILTER holds of the event's value after 500 idle seconds.
idle_then()
{
	# shellcheck disable=SC2046 # a list of words
	holds ".[0].metrics.$1 | $2" \
		"$replay" json gfx12_0 "$1" $(yes activity=zero join=1 / | head -n 500) "${@:3}"
}

loss_outside_a_burst_leaves_it_exact()
{
	idle_then hit '.value == 1000 and (.estimate | not)' gl2c.lost=400 join=1 / hit=1000
}

filter_that_lost_time_has_no_sure_zero()
{
	FILTERED=1 idle_then sq_waves '.value == 0 and .estimate' sq.lost=10
	FILTERED=1 idle_then sq_waves '.value == 0 and (.estimate | not)'
}

burst_that_was_mostly_unseen_is_missing()
{
	idle_then sq_waves '.reason == "sq lost 350.0 of 501000 ms"' sq_waves=650 sq.lost=350
	idle_then hit '.reason | test("bursts")' hit=1000 join=1 / pinned=3 activity=unknown \
		join=1 / pinned=3 activity=unknown
}

# A second that is counted exactly, and then one that starts with 400 ms of pinned events.
short_wait_is_scaled_apart()
{
	local exact=(hit=10000 join=1 / pinned=4)

	values gfx12_0 hit '[11000]' "${exact[@]}" hit=1000
	values gfx12_0 hit '[16000]' "${exact[@]}" hit=6000 from=4
	values gfx12_0 hit '["the work came in bursts; exact if no other program counts"]' \
		"${exact[@]}" hit=5000 to=5
	# Groups are read one after another, so their turns do not end quite together.
	holds '.[0].metrics.hit | (.value - 11000 | fabs) <= .error and .error < 40' \
		"$replay" json gfx12_0 hit "${exact[@]}" hit=1000 skew=1
}

# By time alone, these would be 1.2 and 0.8 times the truth.
pauses_do_not_skew_estimates()
{
	values "${TWO_PASSES[@]}" '[5000, 5000]' read_bytes=5000 write_bytes=5000 to=5
}

# error_bars_hold ACTIVITY: over 200 random seconds, in which the truth is a million.
error_bars_hold()
{
	# shellcheck disable=SC2046 # a list of words
	holds 'map(.metrics.read_bytes | select(.value) | (.value - 1e6 | fabs) / .error) | debug |
		length > 180 and (map(select(. <= 1)) | length) > 0.9 * length and add / length > 0.15' \
		"$replay" json "${TWO_PASSES[@]}" \
		$(seq -s ' / ' -f "read_bytes=1000000 activity=$1 noise=%g" 200)
}

estimates_are_marked()
{
	local work=(read_bytes=1000000 noise=1 activity=steady grbm_count=9)

	holds '.[0].metrics | (.read_bytes | .estimate and .error > 1e5 and .shared == null) and
		.grbm_count == {value: 9, unit: "cycles"}' \
		"$replay" json gfx12_0 read_bytes,hit,grbm_count "${work[@]}"
	"$replay" csv "${TWO_PASSES[@]}" "${work[@]}" | grep -E ',read_bytes,.*,,1,[0-9]{6},0$'
	"$replay" table "${TWO_PASSES[@]}" "${work[@]}" | grep -E 'read_bytes .* 50% counted \+-[0-9]{2}%$'
	holds '.[0].traceEvents | any(.name == "read_bytes" and .args.error > 1e5)' \
		"$replay" trace "${TWO_PASSES[@]}" "${work[@]}"

	holds '.[0].metrics.hit | .value == 800 and .estimate and .shared' \
		"$replay" json gfx12_0 hit hit=800 running=50
	# Each of perf's turns counts for a little less time than perf says.
	holds '.[0].metrics.hit.error | . >= 0.03 * 800 and . < 0.04 * 800' \
		"$replay" json gfx12_0 hit hit=800 running=50
	"$replay" csv gfx12_0 hit hit=800 running=50 | grep -E ',1,[0-9]+,1$'
	"$replay" table gfx12_0 hit hit=800 running=50 | grep 'shared: other programs'
}

routine_loss_only_lowers_the_share()
{
	holds '.[0].metrics.sq_waves == {value: 9, unit: "", counted_percent: 96}' \
		"$replay" json gfx12_0 sq_waves sq_waves=9 sq.lost=40
	values gfx12_0 sq_waves '["sq lost 60.0 of 1000 ms"]' sq.lost=60
}

turns_are_scaled()
{
	holds '.[0].metrics | map([.value, .counted_percent]) == [[4, 25], [75, 25], [25, 50]]' \
		"$replay" json gfx12_0 read_bandwidth,l2_hit_rate,gpu_busy running=50 \
		read_bytes=4000000000 hit=3000 miss=1000 grbm_gui_active=1000 grbm_count=4000
}

large_counts_are_exact()
{
	"$replay" json gfx12_0 hit hit=18446744073709551615 | grep -F ':18446744073709551615,'
	"$replay" csv gfx12_0 hit hit=9007199254740993 | grep -F ',9007199254740993,'
	values gfx12_0 hit '[5]' hit=18446744073709551615 / hit=5
}

instances_skip_holes()
{
	values gfx11_1 channel_imbalance,req_min,req_max,req_avr '[2, 10, 60, 30]' \
		req=90 req@0=10 req@1=20 req@3=60
	values gfx12_0 TA_BUSY_max '[8]' ta_busy@95=8 ta_busy@3=5
}

# passes NAMES LINE...
passes()
{
	diff <("$replay" passes gfx12_0 "$1") <(printf '%s \n' "${@:2}")
}

passes_keep_ratios_whole()
{
	passes req,busy,cycle,l2_hit_rate 'req busy l2_hit_rate' 'req busy cycle'
	passes read_bytes,ea_rdreq_32b,read_64b_share,gpu_busy \
		'read_bytes ea_rdreq_32b read_64b_share gpu_busy'
	passes hit,miss,mem_read_bytes,mem_write_bytes,grbm_gui_active,grbm_count \
		'hit miss mem_read_bytes mem_write_bytes grbm_gui_active grbm_count'
}

# Each change of pass reads its blocks, and the module polls fast SQ events while they run.
summary_keeps_sq_to_two_passes()
{
	"$replay" passes gfx12_0 default | tee out
	[ "$(wc -l < out)" = 5 ]
	grep -x 'always: gpu_busy shader_busy ' out
	grep -x 'occupancy wave_dep_wait wave_issue_wait simd_busy *' out
	[ "$(grep -c -e _per_wave -e wave_dep out)" = 2 ]
}

gauges_take_two_counters()
{
	passes sq:7,sq:74,sq:75,sq:24,sq:26,sq:27 \
		'sq:7 sq:74 sq:75 sq:24 sq:26' 'sq:7 sq:74 sq:75 sq:24 sq:27'
	[ "$("$replay" passes gfx12_0 sq:480,sq:481,sq:482,sq:483,sq:484 | wc -l)" = 2 ]
}

gfx12_says_what_is_inferred()
{
	holds 'map(.metrics | map(.inferred)) == [[null, null, true, null], [null, null, null, null]]' \
		"$replay" json gfx12_0,gfx11_1 OccupancyPercent,VALUInsts,WRITE_SIZE,FETCH_SIZE
}

soc24_has_gfx11s_sizes()
{
	values soc24_2 read_96b_share,write_32b_share '[25, 75]' \
		ea_rdreq_96b=200 ea_rdreq_128b=600 ea_wrreq=800 ea_wrreq_64b=200
	refuses "gfx1201 (select map soc24) has no 'read_256b_share'" \
		"$replay" json soc24_2 read_256b_share
}

mistakes_get_the_nearest_names()
{
	refuses "nearest are: l2_hit_rate" "$replay" json gfx12_0 l2_hit_rte
	refuses "nearest are: L2CacheHit" "$replay" json gfx12_0 L2CahceHit
	refuses "nearest are: ea_rdreq_32b" "$replay" json gfx12_0 GL2C_EA_RDREQ_32_sum
	refuses "nearest are: read_bandwidth, write_bandwidth" "$replay" json gfx12_0 bandwidth
	refuses "see 'amdgpu-gl2 list'" "$replay" json gfx12_0 qqqqqqqqqq
	refuses "gfx1100 (select map amd) has no 'ea_rdreq_256b'" "$replay" json gfx11_1 ea_rdreq_256b
}

bad_names_are_refused()
{
	local name

	for name in ../type gl2c:1024 gl2c:-1 gl2c: gl2c:1+1 'hit + miss' _sum $'a\nb\e[0m'; do
		refuses "no event or metric is called" "$replay" json gfx12_0 "$name"
		[ "$("$replay" json gfx12_0 "$name" 2>&1 | wc -l)" = 1 ]
	done
	refuses "empty or too long" "$replay" json gfx12_0 hit,,miss
	refuses "empty or too long" "$replay" json gfx12_0 "$(printf 'x%.0s' {1..64})"
	refuses "more than 200" "$replay" json gfx12_0 "$(seq -s , -f gl2c:%g 201)"
	"$replay" json gfx12_0 "$(seq -s , -f gl2c:%g 200)"
}

text_stays_text()
{
	holds '.[0].chip == "gfx12\"a\\b,c"' "$replay" json odd_3 hit
	holds '.[0].traceEvents[0].args.name | contains("gfx12\"a\\b,c")' "$replay" trace odd_3 hit
	diff <("$replay" csv odd_3 l2_hit_rate,write_size write_bytes=307200) - <<-'END'
		time_ns,gpu,pci_address,chip,select_map,enabled_ns,lost_ns,name,value,unit,counted_percent,inferred,reason,estimate,error,shared
		1000000000,3,0000:06:00.0,"gfx12""a\b,c",amd,1000000000,0,l2_hit_rate,,percent,50.00,0,hit + miss is zero,0,,0
		1000000000,3,0000:06:00.0,"gfx12""a\b,c",amd,1000000000,0,write_size,300,KiB,50.00,1,,1,1.5,0
	END
}

trace_marks_gaps()
{
	holds '.[0].traceEvents[1:] | map([.ph, .ts / 1e6, .args]) == [["M", 0, {name: "Why missing"}],
		["C", 0, {percent: 75}], ["C", 1, {missing: 1}], ["i", 1, {reason: "hit + miss is zero"}],
		["C", 2, {missing: 0}], ["C", 2, {percent: 100}], ["C", 3, {percent: 100}]]' \
		"$replay" trace gfx12_0 l2_hit_rate hit=3 miss=1 / / hit=1
}

summary_fits_a_screen()
{
	"$replay" summary gfx12_0 default hit=360 miss=120 read_bytes=3000 ea_rdreq_32b=120 \
		ea_rdreq_256b=360 grbm_count=360 grbm_gui_active=360 sq_wave_cycles=46080 > out
	cat out
	[ "$(wc -l < out)" -le 23 ]
	[ "$(wc -L < out)" -le 80 ]
	grep -E '^  L2 hit rate +75.0 % +\+-0.1%  25%$' out
	grep -E '^  GPU busy +100.0 % +100%$' out
	grep -E '^  Read bandwidth +3e-06 GB/s' out
	grep -E '^  Read sizes +32B 25.0%  64B 0.00%  128B 0.00%  256B 75.0% ' out
	grep -E '^  Write sizes +missing: there were no requests$' out
	grep -E '^  Occupancy +25.0 %' out
	"$replay" table gfx12_0 hit gl2c.lost=5 fault=gated | grep profile_standard
}

# Other suites may be running these programs at the time.
second_build_writes_nothing()
{
	find "$BIN" -type f -printf '%p %T@\n' | sort > before
	grep -F "$replay " before
	build_programs
	find "$BIN" -type f -printf '%p %T@\n' | sort | diff before -
}

check "building the programs again writes nothing" second_build_writes_nothing
check "JSON has the documented form" json_is_as_documented
check "a division by zero is missing, and a true zero is not" zero_divisor_is_missing
check "a loss makes its block's values missing, in its interval" loss_is_missing_in_its_block_only
check "a turn that lost time is left out of an estimate" loss_spoils_only_its_turn
check "a long wait for counters is lost time" long_waits_are_lost
check "what was scaled of a long wait is in the error" scaled_start_of_a_long_wait_is_in_the_error
check "a burst is missing, and a true zero is not" bursts_are_missing
check "work that the activity event missed is in the error" unwatched_work_is_in_the_error 0
check "so it is after a long idle time" unwatched_work_is_in_the_error 30
check "so is the end of an exactly counted burst" end_of_a_burst_is_in_the_error 50
check "so it is if the wait was a mere moment of the run" end_of_a_burst_is_in_the_error 500
check "a loss in a burst is in the error, however small beside the run" \
	loss_in_a_burst_is_in_the_error
check "a loss in the idle time leaves a burst exact" loss_outside_a_burst_leaves_it_exact
check "a filter that lost time has no sure zero" filter_that_lost_time_has_no_sure_zero
check "a burst that was mostly unseen is missing" burst_that_was_mostly_unseen_is_missing
check "a short wait is scaled by the turns around it alone" short_wait_is_scaled_apart
check "a pause in the work does not skew an estimate" pauses_do_not_skew_estimates
check "error bars hold for an event that follows no activity" error_bars_hold steady
check "error bars hold with no activity event" error_bars_hold unknown
check "every format marks estimates, and shared counters" estimates_are_marked
check "a routine loss only lowers the share counted" routine_loss_only_lowers_the_share
check "counts that took turns are scaled" turns_are_scaled
check "64-bit counts are exact" large_counts_are_exact
check "max, min and mean skip harvested instances" instances_skip_holes
check "passes keep ratios whole, and share counters" passes_keep_ratios_whole
check "the summary keeps SQ to two passes" summary_keeps_sq_to_two_passes
check "gauges and high SQ selects get the counters they need" gauges_take_two_counters
check "gfx12 says what is inferred" gfx12_says_what_is_inferred
check "the soc24 map has gfx11's request sizes" soc24_has_gfx11s_sizes
check "a mistyped name gets the nearest" mistakes_get_the_nearest_names
check "bad names are refused in one line" bad_names_are_refused
check "text stays text in JSON, traces and CSV" text_stays_text
check "a trace marks where a value is missing" trace_marks_gaps
check "the summary fits a screen" summary_fits_a_screen
finish
