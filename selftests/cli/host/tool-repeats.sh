#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# stat -r and --replay, on ../fake-perf.c.
# shellcheck disable=SC2016 # commands for another shell, and jq's filters

# shellcheck source=selftests/cli/marked.lib
. "$(dirname "$0")/../marked.lib"

# 10, 20 and 60: a mean of 30, and a variance of 700.
UNEVEN='next_run; work $((run < 3 ? 10 * run : 60))'
SUM='five=gl2c:11+gl2c:12+gl2c:13+gl2c:14+gl2c:15'

mean_and_spread()
{
	gives '.runs == 3 and (has("runs_asked") | not) and .enabled.n == 3
		and (.enabled_ns - (.enabled.values | add / 3) | fabs) < 1
		and (.events.hit | (.stddev * .stddev | round) == 700 and del(.stddev) ==
		     {value: 30, unit: "", n: 3, mean: 30, min: 10, max: 60, values: [10, 20, 60]})
		and .metrics.l2_hit_rate.stddev == 0' "$UNEVEN" -r 3 -e hit -m l2_hit_rate

	counted "$UNEVEN" --repeat 3 -e hit
	grep '^  Mean of 3 runs, of [0-9.]* to [0-9.]* s$' out
	grep -E '^  hit +30 +88% +10 +60$' out

	counted "$UNEVEN" -r 3 -e hit --csv
	holds 'map([.name, .value, .n, .mean, .stddev[:5], .min, .max]) ==
		[["hit", "30", "3", "30", "26.45", "10", "60"]]' csv_rows
}

one_run_has_no_spread()
{
	gives '.events.hit | .n == 1 and .stddev == null' 'work 1' -r 1 -e hit
	[ ! -s err ]
	gives '.events.hit == {value: 1, unit: ""} and .start_ns < .time_ns
		and ([has("runs", "enabled", "replay", "regions", "frames")] | any | not)' \
		'work 1' -e hit
}

missing_runs_are_left_out()
{
	local idle_once='next_run; work $((run == 2 ? 0 : 4))'

	gives '.metrics.l2_hit_rate | .value == 50 and .n == 2 and .values == [50, null, 50]
		and .left_out == "hit + miss is zero"' "$idle_once" -r 3 -m l2_hit_rate
	counted "$idle_once" -r 3 -m l2_hit_rate
	grep -F '(2 of 3 runs)' out
	gives '.metrics.l2_hit_rate | .value == null and .reason == "hit + miss is zero" and .n == 0' \
		: -r 2 -m l2_hit_rate
}

log_gets_ten_lines()
{
	counted : -r 20 -e hit
	[ "$(sed 's/; about [0-9]* s left$//; s/amdgpu-gl2: run //' err | xargs)" = \
	  "$(printf '%s of 20\n' {1..19..2} | xargs)" ]
}

failed_run_ends_the_series()
{
	STATUS=7 gives '.runs == 2 and .runs_asked == 5 and .events.hit.values == [3, 3]' \
		'next_run; work 3; [ $run != 3 ] || exit 7' -r 5 -e hit
	grep -F 'run 3 of 5 failed with status 7' err
	[ "$(wc -l < runs)" = 3 ]
	STATUS=1 gives '.runs == 0 and .events.hit.reason == "no complete run counted it"' \
		'work 3; false' -r 5 -e hit

	echo precious > kept
	says 127 "cannot run" stat -r 1 -e hit -o kept -- no-such-program
	grep precious kept
}

# This command ends well, as one does that tidies up after Ctrl-C.
interrupt_ends_the_series()
{
	STATUS=143 gives '.runs == 1 and .events.hit.values == [3]' 'next_run; work 3
		[ $run = 1 ] || { trap "exit 0" TERM; kill $PPID; while sleep 0.05; do :; done; }' \
		-r 5 -e hit
	grep -F 'run 2 of 5 was interrupted' err
}

each_run_gets_the_same_input()
{
	printf 'skipped\nabcde' > input
	{
		read -r
		gives '.events.hit.values == [5, 5]' 'cat >> work' -r 2 -e hit
	} < input

	mkfifo pipe
	exec 7<> pipe
	gives '.events.hit.values == [0, 0]' 'cat >> work' -r 2 -e hit <&7
	[ "$(grep -c pipe err)" = 0 ]
	echo abcde >&7
	gives '.events.hit.values == [0, 0]' 'cat >> work' -r 2 -e hit <&7
	[ "$(grep -c "a pipe cannot be read again.*< FILE" err)" = 1 ]
	gives '.events.hit.values == [6]' 'head -n 1 >> work' -r 1 -e hit <&7
}

# The first run leaves an answer unread, and half a line.
each_run_starts_afresh()
{
	gives '.events.hit.values == [2, 2]' 'if read -r -t 0 <&6; then exit 9; fi
		work 1; tell enable; work 2; echo ping >&5; printf "begin a" >&5' -r 2 -D -1 -e hit
}

replay_is_exact()
{
	gives '.replay.passes == 2 and (.replay.runs_differ | not) and .replay.waves.max == 7
		and [.events[]] == [range(1; 7) | {value: (7 * .), unit: ""}]
		and (.metrics.five | .value == 105 and .across_runs and (has("estimate") | not))' \
		'next_run; work 7' --replay -e $SIX -m "$SUM"
	[ "$(wc -l < runs)" = 2 ]
	grep -F 'run 2 of 2, for pass 2 of 2' err

	gives '.replay.passes == 1 and .events.hit.value == 7' 'next_run; work 7' --replay -e hit
	[ "$(wc -l < runs)" = 1 ]
}

# With FAKE_BUSY, each event counts its number of times each nanosecond.
rates_have_their_own_time()
{
	local n rates=()

	for n in 1 2 3 4 5 6; do
		rates+=(-m "r$n=gl2c:1$n/seconds")
	done
	FAKE_BUSY=1 gives '[.metrics[].value / 1000 | round] == [range(1; 7) * 1e6]' \
		'next_run; sleep 0.$((2 * run - 2))' --replay "${rates[@]}"
}

unlike_runs_are_pointed_out()
{
	gives '.replay.runs_differ and [.events[].value] == [10, 20, 30, 40, 100, 120]
		and (.metrics.five | .value == null and (.reason | contains("the runs differ")))' \
		"$UNEVEN" --replay -e $SIX -m "$SUM"
	grep -F 'the runs differ' err
	counted "$UNEVEN" --replay -e $SIX
	grep -F 'The runs differ, with 10 to 20 waves' out
}

replay_repeats()
{
	local work='next_run; work $((run < 3 ? 1 : 3))'

	gives '.runs == 2 and (.replay.runs_differ | not) and .metrics.five.values == [15, 45]
		and [.events[].values] == [range(1; 7) | [., 3 * .]]' \
		"$work" -r 2 --replay -e $SIX -m "$SUM"
	counted "$work" -r 2 --replay --csv -m "$SUM"
	holds 'map([.value, .n, .passes, .runs_differ, .across_runs]) == [["30", "2", "2", "0", "1"]]' \
		csv_rows
}

replay_is_cut_short()
{
	STATUS=1 gives '[.events[] | .value // .reason] == [1, 2, 3, 4] + [range(2) |
		"no complete run counted it"]' 'next_run; work 1; [ $run = 1 ]' --replay -e $SIX
	STATUS=1 gives '.runs == 1 and [.events[].values] == [range(1; 7) | [.]]' \
		'next_run; work $((run < 3 ? 1 : 5)); [ $run != 4 ]' -r 2 --replay -e $SIX
}

summary_is_replayed()
{
	gives '.replay.passes > 2 and all(.metrics[]; has("estimate") or has("counted_percent") | not)
		and .metrics.l2_hit_rate.values == [50, 50] and .metrics.valu_per_wave.value == 1
		and (.verdict.evidence | has("alu_busy"))' 'work 64' -r 2 --replay --peak 600
	counted 'work 64' -r 2 --replay --peak 600
	grep ' stddev$' out
	grep -E '^  L2 hit rate +50.0 % +0%$' out
	grep '^Likely limit' out
	[ "$(wc -L < out)" -le 80 ]
}

# A filter and the whole GPU cannot be counted at once.  Each run is another process.
filter_gets_its_own_run()
{
	local values='[.events[] | [.value, .scope, .estimate]] == [[3, "process", null], [8, "gpu", null]]'

	gives "$values and .events.sq_waves.values == [3, 3]" \
		'tell ping; work 8; printf abc >> work-$$' -r 2 --replay --own -e sq_waves,hit
	gives "$values" "work 8; printf abc >> work-$$" --replay --pid $$ -e sq_waves,hit
}

process_ends_between_runs()
{
	local pid

	sleep 600 &
	pid=$!
	STATUS=1 gives '.runs == 1 and .events.sq_waves.values == [3]' "printf abc >> work-$pid
		kill $pid; while kill -0 $pid 2> /dev/null; do sleep 0.05; done" -r 3 -p $pid -e sq_waves
	grep -F 'the process has ended' err
	grep -F 'run 2 of 3 could not be counted' err
}

gpus_need_different_passes()
{
	trap 'machine module pmu' EXIT
	machine module pmu second_pmu
	echo 8 > /sys/bus/event_source/devices/amdgpu_gl2_1/caps/gl2c_counters
	counted 'next_run; work 1' --json -r 2 --replay -e $SIX
	holds 'map(.replay | [.passes, .run_ns.n]) == [[2, 2], [1, 1]]
		and all([.events[].values] == [range(1; 7) | [., .]])' \
		cat out
	[ "$(wc -l < runs)" = 4 ]
}

combinations_are_refused()
{
	says 2 "-r takes a whole number from 1 to 1000, not '0'" stat -r 0 true
	says 2 "from 1 to 1000, not '1001'" stat -r 1001 true
	says 2 "from 1 to 1000, not 'true'" stat -r true
	says 2 "-r needs a command" stat -r 2
	says 2 "--replay needs a command" stat --replay --pid $$
	says 2 "-I follows one run in time, so it cannot be given with -r" stat -r 2 -I 100 true
	says 2 "--trace follows one run in time, so it cannot be given with --replay" \
		stat --replay --trace trace true
}

check "-r gives the mean and spread, in every form" mean_and_spread
check "one run has no spread, and a plain run none of the fields" one_run_has_no_spread
check "a mean leaves out runs with no value, and says so" missing_runs_are_left_out
check "progress takes ten lines of a log" log_gets_ten_lines
check "a run that fails ends the series, and is left out" failed_run_ends_the_series
check "so does one that is interrupted" interrupt_ends_the_series
check "each run gets the same input" each_run_gets_the_same_input
check "--delay and --control start afresh in each run" each_run_starts_afresh
check "--replay is exact, even for a formula that spans passes" replay_is_exact
check "a rate has the time of its own run" rates_have_their_own_time
check "runs that differ are pointed out" unlike_runs_are_pointed_out
check "-r repeats every pass of --replay" replay_repeats
check "a replay that is cut short keeps what is complete" replay_is_cut_short
check "the summary and its verdict are replayed" summary_is_replayed
check "a filter gets a run of its own" filter_gets_its_own_run
check "the process of --pid may end between runs" process_ends_between_runs
check "GPUs may need different numbers of passes" gpus_need_different_passes
check "options that cannot be combined are refused" combinations_are_refused
finish
