#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# amdgpu-gl2 compare on what today's stat writes, on ../fake-perf.c.
# shellcheck disable=SC2016 # commands for another shell

# shellcheck source=selftests/cli/marked.lib
. "$(dirname "$0")/../marked.lib"

# record FILE SCRIPT OPTION...: append to FILE.
record()
{
	counted "next_run; $2" --json "${@:3}"
	cat out >> "$1"
}

# finds FILTER BEFORE AFTER: jq's FILTER must be true of the values, by the names in rules.
finds()
{
	holds '.[0] | .warnings as $warnings | .gpus[0].values |
		map({([.region // (.covers | select(. == "frames")), .name] | join("/")): .}) |
		add | '"$1" amdgpu-gl2 compare --json "${@:2}"
}

repeats_regions_and_frames()
{
	local script='tell frame "begin décode"; work $((BYTES + run)); tell "begin attention"
		work 7; tell end end frame'

	BYTES=98 record old "$script" -r 3 -e hit -m l2_hit_rate
	BYTES=198 record new "$script" -r 3 -e GL2C_HIT_sum -m L2CacheHit
	finds '$warnings == [] and .L2CacheHit.result == "within_noise"
		and (.GL2C_HIT_sum | [.before.value, .before.stddev, .after.n, .change, .result] ==
			[107, 1, 3, 100, "higher"])
		and .["décode/GL2C_HIT_sum"].result == "higher"
		and .["décode/attention/GL2C_HIT_sum"].noise == 0
		and .["frames/GL2C_HIT_sum"].change == 100
		and .["décode/seconds"].after.n == 3 and .["décode/calls"].after.value == 1
		and .["frames/p99_ms"].result == "cannot_tell"' old new
	amdgpu-gl2 compare old new --fail-if 'décode/attention/hit>0'
	refuses "failed: 'décode/hit>5%'" amdgpu-gl2 compare old new --fail-if 'décode/hit>5%'
}

# Each run waits until stat has written an interval with its first work.
intervals_and_appended_runs()
{
	local bytes

	for bytes in 10 20 30; do
		record intervals "tell 'begin a'; work $bytes
			until grep -q 'value.:$bytes' out; do sleep 0.01; done
			work 1; tell end" -I 10 -e hit
		record totals "work $((bytes + 1))" -e hit
	done
	finds '$warnings == [] and (.hit | [.after.n, .after.value, .change] == [3, 21, 0])
		and (.["a/hit"].after | [.n, .value] == [3, 21])' totals intervals
}

replay_and_formulas()
{
	record exact 'work 100' -r 2 --replay -e "$SIX" -m mine=hit
	record twice 'work 200' -r 2 --replay -e "$SIX" -m 'mine=2*hit'
	finds '(.["gl2c:16"] | [.before.n, .before.value, .change] == [2, 600, 600])
		and .mine.result == "incomparable"' exact twice
}

failed_repeats_decide_nothing()
{
	record good 'work 100' -r 2 -e hit
	STATUS=5 record bad 'work 100; exit 5' -r 2 -e hit
	refuses "undecided: 'hit>5%'" amdgpu-gl2 compare good bad --fail-if 'hit>5%'
	refuses "completed no run" amdgpu-gl2 compare good bad --fail-if 'seconds>5%'
}

failed_runs_decide_nothing()
{
	local options

	record whole 'work 100' -e hit
	holds '.[0] | has("exit_status") | not' cat whole
	for options in "" "-I 10" --replay; do
		rm -f crashed
		# shellcheck disable=SC2086 # several words, or none
		STATUS=137 record crashed 'work 10; kill -KILL $$' -e hit $options
		holds 'map(.exit_status) | .[-1] == 137 and (.[:-1] | any | not)' cat crashed
		refuses "undecided: 'hit>5%'" amdgpu-gl2 compare whole crashed --fail-if 'hit>5%'
	done
	refuses "completed no run" amdgpu-gl2 compare whole crashed --fail-if 'seconds>5%'
}

check "repeats, regions and frames are compared" repeats_regions_and_frames
check "appended runs of -I add up to the same as totals" intervals_and_appended_runs
check "replayed values are compared, and changed formulas are not" replay_and_formulas
check "a stat -r whose command failed passes no rule" failed_repeats_decide_nothing
check "nor does a single run that crashed" failed_runs_decide_nothing
finish
