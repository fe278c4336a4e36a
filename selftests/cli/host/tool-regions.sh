#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The regions and frames of stat --control, and its shortest interval, on ../fake-perf.c.
# shellcheck disable=SC2016 # commands for another shell, and jq's filters

# shellcheck source=selftests/cli/marked.lib
. "$(dirname "$0")/../marked.lib"

# Each region as {"OUTER INNER": [CALLS, HITS]}.
TREE='(.regions | map({(.path | join(" ")): [.calls, .events.hit.value]}) | add)'
DECODE='work 1000
	for bytes in 9 19 59; do
		tell "begin decode"; work $bytes; tell "begin attention"; work 1; tell end "end decode"
		work 100
	done
	tell "begin attention"; work 7; tell end'

regions_nest_and_repeat()
{
	gives "$TREE"' == {decode: [3, 90], "decode attention": [3, 3], attention: [1, 7]}
		and .events.hit.value == 1397 and (.regions[0] |
		    (.enabled_ns - 3 * .call_ns.mean | fabs) < 1 and (.events.hit.per_call |
		    [.n, .mean, (.stddev * .stddev | round), .min, .max] == [3, 30, 700, 10, 60]))' \
		"$DECODE" -e hit
	[ ! -s err ]

	counted "$DECODE" -e hit
	grep -A 3 '^Region decode: 3 calls$' out | grep -E '^  hit +90 +30 +88% +10 +60$'
	grep '^Region decode > attention: 3 calls$' out
	[ "$(wc -L < out)" -le 80 ]

	counted "$DECODE" -e hit --csv
	holds 'map(select(.name == "hit") | [.region, .calls, .value, .call_mean]) == [
		["", "", "1397", ""], ["/decode", "3", "90", "30"],
		["/decode/attention", "3", "3", "1"], ["/attention", "1", "7", "7"]]' csv_rows
	counted 'tell ping' -e hit --csv
	head -n 1 out | grep ',error,shared$'
}

# The calls give 1/2 and 3/4, and their sums 4/5.
total_is_of_the_summed_counts()
{
	gives '.regions[0].metrics.share | .value == 0.8 and .per_call.mean == 0.625' \
		'tell "begin a"; work 1; tell end "begin a"; work 3; tell end' -m 'share=hit/(hit+1)'
}

ack_follows_the_read()
{
	counted 'for line in "begin a" frame end; do
			rm -f in-read; : > stuck-read; echo "$line" >&5
			until [ -e in-read ]; do sleep 0.01; done
			if read -r -t 0 <&6; then rm stuck-read; exit 9; fi
			rm stuck-read; await
		done' -e hit
}

# GRBM's events count nanoseconds here, so the trace has each frame's exact time.
frames_are_ranked()
{
	gives '.frames | .calls == 3 and (.events.hit | .value == 6 and .per_call.max == 3)
		and (.worst | map([.frame, .events.hit]) | sort) == [[1, 1], [2, 3], [3, 2]]' \
		'work 50; for bytes in 1 3 2 50; do tell frame; work $bytes; done' -e hit

	counted 'for ((i = 0; i <= 600; i++)); do tell frame; done' --json -e grbm_count --trace trace
	holds '(.[1].traceEvents | map(select(.ph == "X") | [.args.grbm_count, .name]) | sort) as $all |
		.[0].frames | .calls == 600 and ($all | length) == 600
		and (.worst | map(.ns)) == ($all[-5:] | reverse | map(.[0]))
		and (.worst | map([.ns, "frame \(.frame)"])) - $all == []
		and (.median_ns / $all[299][0] - 1 | fabs) < 0.003
		and (.p99_ns / $all[593][0] - 1 | fabs) < 0.003' cat out trace

	counted 'tell frame; work 4; tell frame' -e hit
	grep -E '^Frames: 1, [0-9.]+ per second; median [0-9.]+ ms, 99th percentile [0-9.]+ ms$' out
	grep -A 2 -E '^  Slowest frames +1$' out | grep -E '^  hit +4$'
	gives '.frames | .calls == 0 and .p99_ns == null and .worst == []' 'tell frame' -e hit
}

disabled_time_is_left_out()
{
	gives "$TREE"' == {all: [1, 15], warm: [0, null]}
		and (.frames | .calls == 1 and .worst[0].frame == 2 and .events.hit.value == 2)' \
		'tell "begin warm"; work 100; tell end "begin all" frame enable; work 1
		 tell frame; work 2; tell frame; work 4; tell disable; work 100; tell enable
		 work 8; tell frame end' -D -1 -e hit
}

names_stay_text()
{
	export NAME=$'=1+1,"q" a/b \\ é\e[2J\xff'
	export ESCAPED='=1+1,"q" a/b \ é\x1b[2J\xff'
	local script='tell "begin $NAME"; work 1; tell "end $NAME"'

	gives '.regions | map(.name) == [env.ESCAPED]' "$script" -e hit --trace trace
	holds '.[0].traceEvents | map(select(.ph == "X").name) == [env.ESCAPED]' cat trace
	counted "$script" -e hit
	grep -Fx "Region $ESCAPED: 1 call" out
	counted "$script" -e hit --csv
	holds '.[-1].region == "/" + (env.ESCAPED | sub("/"; "\\x2f"))' csv_rows
	counted 'tell "end $NAME"' -e hit
	[ "$(LC_ALL=C grep -c '[^ -~]' err)" = 0 ]
}

lines_come_in_any_shape()
{
	gives "$TREE"' == {"a b": [4, 15]} and .frames.calls == 1' '
		send() { printf "$1" >&5; while read -r -t 0 <&5; do sleep 0.01; done; sleep 0.02; }
		send be; send gin; send " a"; send " b\n"; await; work 1
		send en; send d; send " a b\r"; send "\n"; await
		send "begin a b\r\n"; await; work 2; printf "end\r\nbegin a b\0" > both
		cat both >&5; await; await
		work 4; tell end; send frame; await
		send "\n\n"; tell "  begin	a b  "; work 8; tell end; send "frame\r\n"; await' -e hit
	[ ! -s err ]
}

unbalanced_ends_lose_no_more()
{
	gives "$TREE"' == {a: [1, 3], "a b": [0, null], c: [0, null]} and .regions_refused == 2
		and (.regions | map(.unfinished)) == [null, 1, 1]' \
		'tell end "begin a"; work 1; tell "end typo" "begin b"; work 2; tell "end a" "begin c"' \
		-e hit
	grep -F "ignoring 'end', which has no begin" err
	grep -F "'b' had no end" err
	[ "$(wc -l < err)" = 2 ]
}

limits_lose_no_more()
{
	gives "$TREE"' == {a: [1, 7], ("a " + "n" * 63): [1, 4]} and .regions_refused == 4' '
		name() { printf "%$1s" "" | tr " " n; }
		tell "begin a" "begin $(name 64)" "begin inner"; work 1; tell end end begin end
		tell "begin $(name 5000)"; work 2; tell "end $(name 5000)"
		tell "begin $(name 63)"; work 4; tell end end' -e hit
	grep -F "is longer than 63 bytes" err
	grep -F "begin needs a name" err

	gives '(.regions | length == 32 and all(.calls == 1 and .events.hit.value == 1))
		and .regions_refused == 8' \
		'for i in {1..40}; do tell "begin a"; done; work 1; for i in {1..40}; do tell "end a"; done' \
		-e hit
	grep -F "nest only 32 deep" err

	gives '(.regions | length == 1024 and .[0].calls == 2) and .regions_refused == 2' \
		'for i in {1..1026} 1; do tell "begin $i" end; done' -e hit
	grep -F "more than 1024 regions" err
}

haste_is_pointed_out()
{
	CONTROL=fd:5 gives '.frames.calls == 499' 'yes frame | head -n 500 >&5' -e hit
	[ "$(grep -c "does not wait for ACK" err)" = 1 ]
	counted 'echo "begin a" >&5; until read -r -t 0 <&6; do sleep 0.01; done; echo end >&5' -e hit
	grep "does not wait for ACK" err
	# As in the manual of perf stat, which reads a line and not five bytes.
	counted 'for i in 1 2 3; do echo frame >&5; read -r <&6; done' -e hit
	[ ! -s err ]
}

# Only the first call has work, so a value from the others' turns would be far too low.
turns_give_no_wrong_number()
{
	gives '.regions[0] | .events.grbm_count.per_call.n == 9 and (.enabled_ns >= 1e9 or
		(.events | del(.grbm_count) | all(.value == null and (has("per_call") | not))
		 and any(.reason | test("exact with --replay|was stopped"))))' \
		'tell "begin a"; work 50; tell end
		 for i in {1..8}; do sleep 0.02; tell "begin a" end; done' -e $SIX,grbm_count
}

# A machine that holds stat up makes values missing, and so gets more tries.
many_calls_get_estimates()
{
	for _ in {1..20}; do
		! FAKE_BUSY=1 gives '.regions[0] | .enabled_ns as $ns | [.events[]] | to_entries |
			all(((.key + 1) * $ns) as $truth | .value | .estimate and
			    (.value - $truth | fabs) <= .error and (has("per_call") | not))' \
			'for i in {1..100}; do tell "begin a"; sleep 0.002; tell end; done' -e $SIX ||
			return 0
	done
	false
}

replay_makes_regions_exact()
{
	gives '(.regions[0] | .calls == 2 and .metrics.five.values == [45, 45]
		and [.events[] | [.values, .per_call.min]] == [range(1; 7) | [[3 * ., 3 * .], .]])
		and (.frames | .calls == 1 and .events["gl2c:16"].value == 18)' \
		'tell frame "begin a"; work 1; tell end "begin a"; work 2; tell end frame' \
		-r 2 --replay -e $SIX -m 'five=gl2c:11+gl2c:12+gl2c:13+gl2c:14+gl2c:15'
	gives '.regions[0] | .runs_differ and .events["gl2c:16"].value == null' \
		'next_run; [ $run = 2 ] || tell "begin a"; work 1; [ $run = 2 ] || tell end' \
		--replay -e $SIX
}

repeats_keep_regions_apart()
{
	STATUS=1 gives '.regions[0] | .calls == 0.5 and (.events.hit | .values == [null, 2]
		and .per_call.n == 1)' 'next_run; [ $run != 1 ] || exit 0
		tell "begin a"; work $run; tell end; [ $run != 3 ]' -r 3 -e hit
}

# The fourth run fails, and so takes the third with it.
unfinished_replay_is_left_out()
{
	STATUS=1 gives "$TREE"' == {a: [1, 1], late: [0, null]} and .regions[1].enabled_ns == 0
		and (.regions[0] | .call_ns.n == 2 and .events.hit.per_call.max == 1)
		and (.frames | .calls == 1 and (.worst | map(.run) | sort) == [1, 2])' 'next_run
		tell frame "begin a"; work $((run < 3 ? 1 : 50)); tell end frame
		[ $run != 3 ] || { tell "begin late"; work 7; tell end frame; }
		[ $run != 4 ]' -r 2 --replay -e hit,$SIX
}

late_loss_spoils_regions()
{
	trap 'rm lost-late' EXIT
	gives '.regions[0].events.hit | .value == null and (has("per_call") | not)
		and (.reason | startswith("in the whole run, gl2c lost"))' \
		'tell "begin a"; work 1; tell end; : > lost-late' -e hit
}

trace_has_slices()
{
	trap 'machine module pmu' EXIT
	machine module pmu second_pmu
	counted "tell frame; $DECODE; tell frame" --json -e hit -I 10 --trace trace
	holds 'map(select(has("regions"))) == .[-2:] and all(.[-2:][]; .regions[0].events.hit.value == 90)
		and (map(.start_ns) | unique | length) == 1' cat out
	holds '.[0].traceEvents | group_by(.pid) | length == 2 and all(
		(map(select(.name == "thread_name") | {(.tid | tostring): .args.name}) | add) as $track |
		map(select(.ph == "X")) |
		map([$track[.tid | tostring], .name, .args.hit]) ==
		  [(10, 20, 60) | ["Regions", "attention", 1], ["Regions", "decode", .]] +
		  [["Regions", "attention", 7], ["Frames", "frame 1", 1397]]
		and .[1].ts <= .[0].ts and .[0].ts + .[0].dur <= .[1].ts + .[1].dur)' cat trace

	counted "$DECODE" --csv -e hit -I 10
	[ "$(grep -c "CSV with -I has no place for regions" err)" = 1 ]
	holds 'all(has("region") | not)' csv_rows
}

trace_goes_down_to_1_ms()
{
	counted 'until [ "$(wc -l < out)" -gt 50 ]; do work 1; tell ping; done' \
		--json -e hit -I 1 --trace trace
	holds "(.[-1].traceEvents | map(select(.ph == \"C\")) | length) == length" cat out trace
	says 2 "needs names that fit one pass, and on gfx1201 these take 2" \
		stat -e $SIX -I 9 --trace trace true
	says 2 "or from 1 with --trace" stat -e hit -I 9 true
	jq . trace > /dev/null
}

check "regions nest and repeat, in every form" regions_nest_and_repeat
check "a region's total is that of its summed counts" total_is_of_the_summed_counts
check "the ack follows the read of the counters" ack_follows_the_read
check "frames have percentiles, and the slowest are listed" frames_are_ranked
check "time that was not counted makes no call or frame" disabled_time_is_left_out
check "names stay text" names_stay_text
check "a line may come in pieces, or with CRLF" lines_come_in_any_shape
check "an unbalanced end loses nothing else" unbalanced_ends_lose_no_more
check "nor does a begin past a limit" limits_lose_no_more
check "a program that does not wait for ACK is warned" haste_is_pointed_out
check "a short region gets no estimate from turns" turns_give_no_wrong_number
check "one with many calls does" many_calls_get_estimates
check "--replay makes regions exact" replay_makes_regions_exact
check "a region has a value for each run that entered it" repeats_keep_regions_apart
check "a replay that is left out leaves no call or frame" unfinished_replay_is_left_out
check "a loss in the run makes its regions missing" late_loss_spoils_regions
check "regions and frames are slices of the trace, on each GPU" trace_has_slices
check "a trace of one pass may have intervals of 1 ms" trace_goes_down_to_1_ms
finish
