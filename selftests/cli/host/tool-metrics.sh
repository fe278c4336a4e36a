#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Groups of metrics, AMD's names and the user's formulas, on made-up counts.
# shellcheck disable=SC2016 # the quoted scripts are jq's

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"

enter_own_sysfs
PATH=$BIN/fake:$PATH
replay=$BIN/replay
PMU=/sys/bus/event_source/devices/amdgpu_gl2_0
GROUP_NAMES=memory,compute,occupancy,tlb,graphics,raytracing

# whole_pmu DIR CHIP: a PMU with the blocks that metrics use, and that chip's events.
whole_pmu()
{
	local blocks=(td:2 utcl1:2 cpc:2 cpf:2 cb:4 db:4 pa_su:4 pa_sc:8 sx:4 ge2_dist:4 ge2_se:4)
	local block table=gfx11

	if [[ $2 == gfx12* ]]; then
		table=gfx12
		blocks+=(gcea_se:2 gcea_cpwd:2)
	else
		blocks+=(gcea:2)
	fi
	[ "$2" != gfx1151 ] || table=gfx1151
	make_pmu "$1" "$2" $table 0000:03:00.0 0xf
	for block in "${blocks[@]}"; do
		echo "${block#*:}" > "$1/caps/${block%:*}_counters"
		echo 0x3 > "$1/caps/${block%:*}_instances"
	done
}

# values CHIP NAMES EXPECTED SETTING...: EXPECTED is a JSON array, with reasons for what is missing.
values()
{
	holds "[.[-1].metrics[] | .reason // (.value * 1e6 | round / 1e6)] | debug == $3" \
		"$replay" json "$1" "$2" "${@:4}"
}

# gives FORMULA VALUE: L0 has 200 requests and 50 misses, and L2's instances 10, 20, 30 and 40.
gives()
{
	values gfx1201 "mine=$1" "[$2]" tcp_req=200 tcp_req_miss=50 hit=3 miss=1 hit@2=45 \
		req=100 req@{0=10,1=20,2=30,3=40} sq_inst_level_lds=90 gl2c:7=6
}

# is_refused FORMULA TEXT
is_refused()
{
	says 2 "the formula of mine, $2" stat -m "mine=$1" -- true
}

# amds_names_work CHIP COLUMN COUNT: each raw select counts its own number of millions.
amds_names_work()
{
	local table names raw settings expected

	table=$(awk -v n="$2" '!/^#/ && $n != "-" { print $1, $n }' "$TOP/selftests/cli/amd-names.txt")
	[ "$(wc -l <<< "$table")" = "$3" ]
	names=$(cut -d ' ' -f 1 <<< "$table" | paste -s -d ,)
	raw=$(awk '/:/ { print $2 }' <<< "$table" | paste -s -d ,)
	mapfile -t settings < <(awk '/:/ && !seen[$2]++ { print $2 "=" NR "000000" }' <<< "$table")
	expected=$(awk '/:/ { n[$2] = n[$2] ? n[$2] : NR; printf "%s: %d,", $1, n[$2] }' <<< "$table")

	holds ".[0].metrics as \$all | {${expected%,}} | to_entries |
		map(select((\$all[.key].value / 1e6 | round) != .value)) | debug == []" \
		"$replay" json "$1" "$names,$raw" "${settings[@]}"
	"$replay" json "$1" "${names,,}" > /dev/null
}

# There are 16 CUs in 8 WGPs, and one shader engine.
amds_formulas_are_used()
{
	values gfx1201 VALUBusy,ValuPipeIssueUtil,LdsUtil,L0CacheHit '[150, 150, 25, 75]' \
		grbm_gui_active=1000 sq_inst_cycles_valu=12000 sqc_lds_idx_active=2000 tcp_req=200 \
		tcp_req_miss=50
	values gfx1151 WGPUtilization,CU_NUM,SIMD_NUM,SE_NUM,MAX_WAVE_SIZE '[40, 16, 32, 1, 32]' \
		sqg_busy_cycles=400 sqg_cycles=1000
	holds '.[0].metrics | map([.value, .unit]) == [range(3) | [2, "KiB"]]' \
		"$replay" json gfx1201 FETCH_SIZE,Fetch_Size,FetchSize read_bytes=2048
	values gfx1201 SQ_INST_LEVEL_LDS,SQ_WAVES,SQ_ACCUM_PREV '[90, 0, 90]' sq_inst_level_lds=90
	values gfx1201 SQ_ACCUM_PREV '[70]' sq_level_waves=70
}

only_what_amd_lacks_is_inferred()
{
	local defined=OccupancyPercent,MeanOccupancyPerCU,MeanOccupancyPerActiveCU,VALUInsts

	defined+=,SALUInsts,SFetchInsts,WriteUnitStalled,MemUnitBusy,l0_hit_rate,VALUBusy
	holds '.[0].metrics | length == 10 and all(.inferred | not)' "$replay" json gfx1201 $defined
	holds '.[0].metrics | all(.inferred)' "$replay" json gfx1201 \
		WRITE_SIZE,utcl1_hit_rate,compute_queue_limited_by_vgpr,vram_or_mall_read_bytes
	holds '.[0].metrics | map(.inferred) == [true, true, null]' \
		"$replay" json gfx1151 'SQG_REFCLKS,a=2*utcl1_hit_rate,b=2*l0_hit_rate'
}

# A metric would hide an event of its name, and one with a misspelt event would only be absent.
every_metric_can_be_counted()
{
	local chip

	machine
	amdgpu-gl2 list --json > all
	jq -e '(map(select(.type == "event").name) | unique) as $events |
		map(select(.type == "metric") | .name, (.amd_names[] | ascii_downcase)) |
		length > 250 and . - $events == .' all
	jq -e 'map(select(.type == "metric")) | all(.description | test("DRAM") | not) and
		(map([.chip, .name]) | length == (unique | length))' all
	for chip in gfx1100 gfx1151 gfx1201; do
		"$replay" json $chip "$(jq -r --arg generation "${chip:0:5}" \
			'map(select(.type == "metric" and .chip == $generation).name) | join(",")' all)" |
			jq -e '.metrics | length > 130 and all(.reason // "" | test("cannot count") | not)'
	done
}

formulas_work_as_typed()
{
	gives '100*tcp_req_miss/tcp_req' 25
	gives $' 100 *\ttcp_req_miss\n/ ( tcp_req ) ' 25
	gives '100*TCP_REQ_MISS_sum/TCP_REQ_sum' 25
	gives '100 × tcp_req_miss ÷ tcp_req − 1' 24
	gives $'2\xc2\xa0·\xc2\xa0hit' 6
	gives '(1-(reduce(TCP_REQ_MISS,sum)/reduce(TCP_REQ, sum)))*100' 75
	gives 'reduce(accumulate(SQ_INST_LEVEL_LDS, HIGH_RES),sum)/GL2C_HIT' 30
	gives '-hit - -miss * +2' -1
	gives '10 - hit - miss / 2 / 2' 6.75
	gives '.5 + 1.25e2 + 1E-2 + 3.' 128.51
	gives '100 - L0CacheHit + l2_hit_rate' 100
	gives 'gl2c:7 / seconds + cus + simds + wgps + ses + peak' 113
}

functions_take_instances_or_values()
{
	gives 'MAX( req ) + min(req) + mean(req) + avg(req) + sum(req)' 200
	gives 'req_max + req_min + req_avr + reduce(req, max)' 115
	gives 'max(req, hit)' 45
	gives 'min(max(req), max(hit))' 40
	gives 'max(sum(req), 1) + max(req_sum, 1)' 200
	gives 'max(l0_hit_rate, 80) + min(hit + 0, 2, 7)' 82
}

definitions_mix_with_names()
{
	values gfx1201 'both=hit+miss,hit, top=max(req, hit) ; share = hit/BOTH' '[4, 3, 9, 0.75]' \
		hit=3 miss=1 req@1=9
	values gfx1201 $'a = hit +\r\n  miss\r\nb=a * 2 c = b/a\r\n' '[4, 8, 2]' hit=3 miss=1
	machine module pmu
	holds '.[0] | (.metrics | keys_unsorted) == ["a", "b", "gpu_busy", "c"] and .events.hit' \
		amdgpu-gl2 stat -j -m a=hit/2 b=miss/2 gpu_busy -m '"c=a+b"' -m a=hit/2 -e hit true
	holds 'map(.metrics.mine | .reason // .value) == [2, "gfx1100 cannot count it"]' \
		"$replay" json gfx1201,gfx1100 'mine=2*ea_rdreq_256b' ea_rdreq_256b=1
}

mistakes_get_place_and_cause()
{
	machine module pmu
	is_refused '100*tcp_rq/tcp_req' "at character 5 ('tcp_rq/tcp_req'): no event or metric is"
	grep -F 'the nearest are: tcp_req' err
	is_refused '2 × nope' "at character 5 ('nope')"
	is_refused 'nope + (hit' "at character 8 ('(hit'): this bracket is never closed"
	is_refused 'l1_hit_rate/2' "at character 1 ('l1_hit_rate/2'): gfx1201 (select map amd) has no"
	is_refused '' 'at the end: a name or a number is missing'
	is_refused 'hit +' 'at the end: a name or a number is missing'
	is_refused 'hit * / miss' "at character 7 ('/ miss'): a name or a number is missing"
	is_refused 'hit)' "at character 4 (')'): this bracket was never opened"
	is_refused '100 hit' "at character 5 ('hit'): an operator is missing"
	is_refused '64hit' "at character 1 ('64hit'): a number is such as"
	is_refused 'hit*0,5' "at character 6 (',5'): a comma is out of place"
	is_refused 'hit**2' "at character 4 ('**2'): there are no powers"
	is_refused 'hit/req%' "at character 8 ('%'): there is no % operator"
	is_refused '[hit]' "at character 1 ('[hit]'): only round brackets"
	is_refused 'sqrt(hit)' "at character 1 ('sqrt(hit)'): this is not one of the functions"
	is_refused 'max(hit, 1)' "at character 1 ('max(hit, 1)'): an event here means one instance"
	is_refused 'max(hit+miss)' "at character 1 ('max(hit+miss)'): with one argument"
	is_refused 'mean(l2_hit_rate)' "at character 6 ('l2_hit_rate)'): this function takes the name"
	is_refused 'reduce(hit,all)' "at character 12 ('all)'): the second argument is"
	is_refused '1e999*hit' "at character 1 ('1e999*hit'): this number is out of range"
	is_refused 'hit/duration_time' "at character 5 ('duration_time'): no event or metric is"
	grep -F "in a formula it is 'seconds'" err
	is_refused 'mine+1' "at character 1 ('mine+1'): no event or metric is called 'mine'"
	is_refused $'hit\e[0m' "at character 4 ('?[0m'): this character cannot be used"
	says 2 "put a formula in quotes" stat -m mine=hit / miss
	says 2 "put a formula in quotes" stat -m mine = hit
	says 2 "give it a name and quotes" stat -m hit+miss true
	says 2 "a formula is -m NAME=FORMULA" stat -m hit/miss true
	says 2 "give it a name and quotes" stat -e mine=hit true
	says 2 "mine needs --peak" stat -m mine=hit/peak true
	says 2 "write it in PromQL" export --textfile page -m mine=hit/miss
}

# As a constant, it would leave the command to run without the variable.
variable_is_not_a_definition()
{
	machine module pmu
	says 2 "-- env HIP_VISIBLE_DEVICES=0" stat -m hit HIP_VISIBLE_DEVICES=0 true
	says 2 "-- env RADV_DEBUG=pso_history" stat -M occupancy RADV_DEBUG=pso_history -- true
	[ "$(metrics_of -m A=hit, B=miss -m C=2 Mine=3 true | xargs)" = "A B C Mine" ]
}

unknown_clock_is_not_zero()
{
	machine module pmu
	holds '.[0].metrics | length == 3 and
		all(.value == null and .reason == "amdgpu gave no reading of the clock")' \
		amdgpu-gl2 stat -j -m 'a=clock/1e6,b=grbm_count*clock,c=grbm_count/(clock+1)' true
}

names_must_be_free()
{
	local name

	machine module pmu
	for name in hit L2CacheHit l0_hit_rate GL2C_HIT_sum ea_rdreq_96b seconds Max memory lost_ns; do
		says 2 "cannot define '$name': an event, metric" stat -m "$name=miss" true
	done
	says 2 "cannot define 'l0_hit_rate'" stat -M memory -m l0_hit_rate=miss true
	says 2 "cannot define 'A'" stat -m a=hit,A=miss true
	says 2 "a is defined twice" stat -m a=hit -m a=miss true
	for name in 2x my-metric 'a"b' @a $'a\eb' größe; do
		says 2 "a name has only letters" stat -m "$name=hit" true
	done
	says 2 "needs a name of 1 to 63" stat -m " =hit" true
	says 2 "needs a name of 1 to 63" stat -m "$(printf 'x%.0s' {1..64})=hit" true
}

limits_are_stated()
{
	local doubling=a0=hit i

	gives "$(printf '(%.0s' {1..16})hit$(printf ')%.0s' {1..16})" 3
	gives "$(printf '1+%.0s' {1..127})1" 128
	values gfx1201 "mine=$(seq -s + -f gl2c:%g 16)" '[0]'
	machine module pmu
	is_refused "$(printf '(%.0s' {1..17})hit" "at character 17 ('(hit'): brackets and metrics are"
	is_refused "$(printf '1+%.0s' {1..50000})1" "at character 256"
	grep -F 'shorter than 256 bytes' err
	is_refused "$(seq -s + -f gl2c:%g 17)" "at character 120 ('gl2c:17'): a formula can use 16 events"
	for i in {1..40}; do
		doubling+=",a$i=a$((i - 1))+a$((i - 1))"
	done
	says 2 "a8, at character 4 ('a7'): with the metrics in it written out" stat -m "$doubling" true
}

results_stay_numbers_and_text()
{
	gives '1e300*1e300*hit' '"the result is too large for a number"'
	gives $'hit/( miss\t−  1 )' '"miss - 1 is zero"'
	gives 'hit/l1_bandwidth' '"l1_bandwidth is zero"'
	gives 'hit/-write' '"0 -write is zero"'
	"$replay" csv gfx1201 'mine=-1*hit' | grep -F ',mine,0,,'
	"$replay" table gfx1201 'mine=1e200*hit' hit=3 | grep -E '^  mine +3e\+200 '
}

# GL2C has four counters, and each of these two events takes them all.
large_formulas_are_estimates()
{
	holds '.[0].metrics | length == 1 and (.all | .value == 12000 and .estimate and .error >= 60
		and .counted_percent == 50)' \
		"$replay" json gfx1201 all=read_bytes+write_bytes read_bytes=8000 write_bytes=4000
	values gfx1201 all=read_bytes+write_bytes \
		'["the work came in bursts; exact only with fewer events in the formula"]' \
		read_bytes=900 from=4 to=5
	values gfx1201 ratio=read_bytes/write_bytes '["write_bytes is zero"]' read_bytes=900
	values gfx1201 'x=(max(req) - min(req)) * read_bytes / hit' '[6000]' req@{0=100,1=400,2=200,3=200} \
		read_bytes=2000 hit=100
	# shellcheck disable=SC2046 # a list of words
	holds 'map(.metrics.gap | select(.value) | (.value - 6e5 | fabs) / .error) |
		length > 80 and (map(select(. <= 1)) | length) > 0.9 * length' \
		"$replay" json gfx1201 gap=read_bytes-write_bytes $(seq -s ' / ' \
			-f "read_bytes=1000000 write_bytes=400000 activity=steady noise=%g" 100)
}

memory_reads_as_a_path()
{
	"$replay" table gfx1100 memory,gpu_busy tcp_req=200000000 tcp_req_miss=50000000 | tee out
	[ "$(grep -Eo '^  (L[012]|From L2|The fabric)|^Also' out | xargs)" = \
	  "L0 L1 L2 From L2 The fabric Also" ]
	grep -E '^    l0_hit_rate +75.0  % ' out
	grep -E '^    l0_bandwidth +12.8  GB/s ' out
	[ "$(grep -Ec '^    l[012]_(hit_rate|(read_)?bandwidth) ' out)" = 6 ]
	[ "$(grep -v missing: out | wc -L)" -le 80 ]
}

# metrics_of ARGUMENT...: the names that stat reports.
metrics_of()
{
	amdgpu-gl2 stat -j "$@" | jq -r '.metrics | keys_unsorted[]'
}

groups_are_chosen_as_in_perf()
{
	machine module
	whole_pmu $PMU gfx1201
	amdgpu-gl2 list --json | jq -r '.[] | select(.group == "tlb" or .group == "raytracing").name' > both
	[ "$(wc -l < both)" = 9 ]
	metrics_of -M tlb,raytracing true | diff both -
	metrics_of -M TLB -M 'RayTracing, tlb' -m utcl1_hit_rate -- true | diff both -
	metrics_of --groups tlb raytracing -- true | diff both -
	metrics_of -m tlb,raytracing true | diff both -
	[ "$(metrics_of -m occupancy true)" = occupancy ]
	metrics_of -M occupancy true | grep -x compute_queue_limited_by_vgpr
	[ "$(metrics_of -M memory true | grep -c -e l1_hit_rate -e peak)" = 0 ]
	metrics_of -M memory --peak 640 true | grep -x read_percent_of_peak
	[ "$(amdgpu-gl2 stat --csv -M tlb -e hit -m mine=hit true | wc -l)" = 9 ]
	amdgpu-gl2 stat -I 50 -M tlb sleep 0.2 > out
	[ "$(grep -c 'gpu0  utcl1_hit_rate' out)" -gt 1 ]
	grep '^tlb: ' out

	says 2 "the groups are: ${GROUP_NAMES//,/, }" stat -M memroy true
	says 2 "give it with -M" stat -e memory true
	says 2 "has no 'l1_hit_rate'" stat -M memory -m l1_hit_rate true
	machine module pmu
	says 2 "can count nothing in the group raytracing" stat -M raytracing true
}

list_shows_groups()
{
	machine
	amdgpu-gl2 list > out
	[ "$(sed -n '2,7s/^  \([a-z]*\) .*/\1/p' out | paste -s -d ,)" = $GROUP_NAMES ]
	amdgpu-gl2 list metricgroups | diff - <(head -n 7 out)
	amdgpu-gl2 list raytracing | grep -F 'ray_box_tests  [tests, -M raytracing]'
}

# Each pass costs a turn, and a value needs several turns.  UTCL1's two counters hold one ratio.
groups_take_few_passes()
{
	local limit names

	machine
	amdgpu-gl2 list --json | jq -r '.[] | select(.chip == "gfx11" and .group) | "\(.group) \(.name)"' > all
	for limit in memory:5 compute:6 occupancy:9 tlb:5 graphics:3 raytracing:2 '[a-z]*:16'; do
		names=$(sed -n "s/^${limit%:*} //p" all | paste -s -d ,)
		"$replay" passes gfx1100 "$names" | grep -vc ^always: | tee out
		[ "$(< out)" -le "${limit#*:}" ]
	done
}

for chip in gfx110{0,1,2} gfx115{0,1,2,3} gfx120{0,1}; do
	whole_pmu "$chip" "$chip"
	case $chip in
	gfx110?) check "all 80 of AMD's names work on $chip" amds_names_work "$chip" 2 80 ;;
	gfx115?) check "all 95 of AMD's names work on $chip" amds_names_work "$chip" 3 95 ;;
	gfx120?) check "all 84 of AMD's names work on $chip" amds_names_work "$chip" 4 84 ;;
	esac
done
check "AMD's names have AMD's formulas" amds_formulas_are_used
check "only what AMD does not define is inferred" only_what_amd_lacks_is_inferred
check "every metric has a name of its own, and can be counted" every_metric_can_be_counted
check "formulas work as people type them" formulas_work_as_typed
check "functions take instances or values" functions_take_instances_or_values
check "definitions mix with names, and use each other" definitions_mix_with_names
check "a mistake gets its place and its cause" mistakes_get_place_and_cause
check "a variable before the command is not taken for a definition" variable_is_not_a_definition
check "an unknown clock is not zero" unknown_clock_is_not_zero
check "a name that is taken or odd is refused" names_must_be_free
check "length, nesting and events are limited" limits_are_stated
check "results stay numbers, and text stays text" results_stay_numbers_and_text
check "a formula that needs too many counters is an estimate" large_formulas_are_estimates
check "the memory group reads as a path" memory_reads_as_a_path
check "groups are chosen as in perf" groups_are_chosen_as_in_perf
check "list shows the groups" list_shows_groups
check "groups take few passes" groups_take_few_passes
finish
