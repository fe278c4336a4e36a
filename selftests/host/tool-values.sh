#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command's names, passes, arithmetic and formats, on made-up counts.

# shellcheck source=selftests/tool/host.lib
. "$(dirname "$0")/../tool/host.lib"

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
	values gfx12_0 hit '["it had no turn on the counters"]' running=0
}

loss_spoils_its_own_pass()
{
	local lost='"gl2c lost 20.0 of 1000 ms'

	values gfx12_0 read_bytes,write_bytes "[8, $lost\"]" read_bytes=8 gl2c.lost=20 lost@1=20
	values gfx12_0 read_bytes "[$lost\"]" gl2c.lost=20
	values gfx12_0 read_bytes,write_bytes "[$lost\", \"gl2c lost 30.0 of 1000 ms\"]" \
		gl2c.lost=30 lost@1=10
	values gfx12_0 read_bytes,write_bytes "[$lost (gated)\", $lost (gated)\"]" \
		gl2c.lost=20 lost@1=20 fault=gated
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
		read_bytes=4000000000 hit=300 miss=100 grbm_gui_active=100 grbm_count=400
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
	[ "$("$replay" passes gfx12_0 default | wc -l)" = 3 ]
}

gauges_take_two_counters()
{
	passes sq:7,sq:74,sq:75,sq_waves,sq_cycles,sq:3 \
		'sq:7 sq:74 sq:75 sq_waves sq_cycles' 'sq:7 sq:74 sq:75 sq_waves sq:3'
	[ "$("$replay" passes gfx12_0 sq:480,sq:481,sq:482,sq:483,sq:484 | wc -l)" = 2 ]
}

amds_names_work()
{
	local pmu names

	for pmu in gfx11_1 gfx12_0; do
		names=$(sed -n "s/^${pmu%_*} //p" "$TOP/selftests/tool/amd-names.txt" | xargs | tr ' ' ,)
		holds '.[0].metrics | length > 20' "$replay" json $pmu "$names"
		"$replay" json $pmu "${names,,}"
	done
	holds '.[0].metrics | map([.value, .unit]) == [[2, "KiB"], [2, "KiB"]]' \
		"$replay" json gfx11_1 FETCH_SIZE,Fetch_Size read_bytes=2048
}

gfx12_says_what_is_inferred()
{
	holds 'map(.metrics | map(.inferred)) == [[true, true, true, null], [null, null, null, null]]' \
		"$replay" json gfx12_0,gfx11_1 OccupancyPercent,VALUInsts,WRITE_SIZE,FETCH_SIZE
}

soc24_has_gfx11s_sizes()
{
	values soc24_2 read_96b_share,write_32b_share '[25, 75]' \
		ea_rdreq_96b=2 ea_rdreq_128b=6 ea_wrreq=8 ea_wrreq_64b=2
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
	refuses "more than 64" "$replay" json gfx12_0 "$(seq -s , -f gl2c:%g 65)"
	"$replay" json gfx12_0 "$(seq -s , -f gl2c:%g 64)"
}

text_stays_text()
{
	holds '.[0].chip == "gfx12\"a\\b,c"' "$replay" json odd_3 hit
	holds '.[0].traceEvents[0].args.name | contains("gfx12\"a\\b,c")' "$replay" trace odd_3 hit
	diff <("$replay" csv odd_3 l2_hit_rate,write_size write_bytes=3072) - <<-'END'
		time_ns,gpu,pci_address,chip,select_map,enabled_ns,lost_ns,name,value,unit,counted_percent,inferred,reason
		1000000000,3,0000:06:00.0,"gfx12""a\b,c",amd,1000000000,0,l2_hit_rate,,percent,50.00,0,hit + miss is zero
		1000000000,3,0000:06:00.0,"gfx12""a\b,c",amd,1000000000,0,write_size,3,KiB,50.00,1,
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
	"$replay" summary gfx12_0 default hit=9 miss=3 read_bytes=3000 ea_rdreq_32b=3 \
		ea_rdreq_256b=9 grbm_count=9 grbm_gui_active=9 sq_wave_cycles=1152 > out
	cat out
	[ "$(wc -l < out)" -le 23 ]
	[ "$(wc -L < out)" -le 80 ]
	grep -E '^  L2 hit rate +75.0 % +33%$' out
	grep -E '^  Read bandwidth +3e-06 GB/s' out
	grep -E '^  Read sizes +32B 25.0%  64B 0.00%  128B 0.00%  256B 75.0% ' out
	grep -E '^  Write sizes +missing: there were no requests$' out
	grep -E '^  Occupancy +25.0\* %' out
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
check "a loss within one pass spoils only that pass" loss_spoils_its_own_pass
check "a routine loss only lowers the share counted" routine_loss_only_lowers_the_share
check "counts that took turns are scaled" turns_are_scaled
check "64-bit counts are exact" large_counts_are_exact
check "max, min and mean skip harvested instances" instances_skip_holes
check "passes keep ratios whole, and share counters" passes_keep_ratios_whole
check "gauges and high SQ selects get the counters they need" gauges_take_two_counters
check "all of AMD's names work, in any case" amds_names_work
check "gfx12 says what is inferred" gfx12_says_what_is_inferred
check "the soc24 map has gfx11's request sizes" soc24_has_gfx11s_sizes
check "a mistyped name gets the nearest" mistakes_get_the_nearest_names
check "bad names are refused in one line" bad_names_are_refused
check "text stays text in JSON, traces and CSV" text_stays_text
check "a trace marks where a value is missing" trace_marks_gaps
check "the summary fits a screen" summary_fits_a_screen
finish
