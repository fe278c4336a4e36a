# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi44
# timeout: 900
# long
# What stat and export say when they cannot count all the time.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells and jq

# shellcheck source=selftests/cli/guest/tool-property.lib
. /suites/tool-property.lib

SQ=0x4
GIB=1073741824

stat_holds()
{
	cat /tmp/stat
	holds "$1" /tmp/stat
}

pinned_events_cost_lost_time()
{
	local hits

	start_export
	start_perf "$ALL_GL2C:D"
	sleep 2
	end_perf
	usleep 200000
	hits=$(truth hit)
	work "$GPU0" mixed ms=500
	hits=$(($(truth hit) - hits))
	end_job $job
	true_that "abs($(series hit) / $hits - 1) < 0.01"
	true_that "$(series lost_seconds) >= 2 && $(series event_lost_seconds hit) >= 2"
}

stop_spares_a_lone_pass()
{
	start_stat -m fetch_size
	kill -STOP $job
	work "$GPU0" stream mib=64 ms=1000
	kill -CONT $job
	end_job $job
	stat_holds '.[0] | .lost_ns == 0 and .metrics.fetch_size == {value: 65536.5, unit: "KiB"}'
}

# Whichever turn the burst falls in.  An idle queue keeps the GPU busy, as ROCm's does.
bursts_are_right_or_missing()
{
	local names

	trap 'gpuctl set idle_queue 0' EXIT
	gpuctl set idle_queue 1
	for names in l2_hit_rate write_size write_size; do
		amdgpu-gl2 stat --json -m fetch_size,$names -- \
			sh -c "usleep 200000; gpuctl load stream mib=64 ms=5 >&2; usleep 200000"
	done > /tmp/stat
	stat_holds 'length == 3 and all(.metrics.fetch_size |
		if .value then .estimate and (.value - 65536 | fabs) <= .error
		else .reason | endswith("exact if named alone") end)'
}

true_zeroes_are_zero()
{
	amdgpu-gl2 stat --json -m fetch_size,write_size -- usleep 500000 > /tmp/stat
	amdgpu-gl2 stat --json -m fetch_size,write_size -- work "$GPU0" spin ms=500 >> /tmp/stat
	amdgpu-gl2 stat --json -m fetch_size,write_size -- work "$GPU0" stream ms=1500 >> /tmp/stat
	stat_holds 'map(.metrics.write_size.value) == [0, 0, 0]
		and (map(.metrics.fetch_size.value) | .[:2] == [0, 0] and
		     (.[2] / 65536 - 1 | fabs) < 0.03)'
}

# By then the turns have grown as long as the load, and must shorten again.
late_load_gets_its_turns()
{
	amdgpu-gl2 stat --json -m fetch_size,write_size,l2_hit_rate -- \
		sh -c "usleep 1500000; work $GPU0 stream ms=900" > /tmp/stat
	stat_holds '.[0].metrics.fetch_size | (.value - 65536 | fabs) <= .error and .error < 3000'
}

# In the guest, each of perf's turns counts for about 0.2 ms less than perf says.  At the default
# of 10 ms a turn, that alone would take most of the 3% allowed here.
stat_beside_export()
{
	local mux=/sys/bus/event_source/devices/$PMU/perf_event_mux_interval_ms usual

	usual=$(cat $mux)
	echo 32 > $mux
	# A stall at the start of a turn widens the error bar past 4%; if so, try again.
	for _ in $(seq 10); do
		start_export
		amdgpu-gl2 stat --json -m fetch_size -- work "$GPU0" stream mib=1024 ms=2000 > /tmp/stat
		end_job $job
		holds '.[0].metrics.fetch_size | .error > 0.04 * .value' /tmp/stat || break
	done
	echo "$usual" > $mux
	stat_holds '.[0].metrics.fetch_size | .estimate and .shared and .counted_percent < 80
		and (.value / 1048576 - 1 | fabs) < 0.03'
	true_that "$(series mem_read_bytes) / $GIB < 1.03"
	true_that "$(series mem_read_bytes) / $GIB + $(series event_lost_seconds mem_read_bytes) / 2 > 0.97"
	true_that "$(series estimated_seconds hit) > 0.5 && $(series estimate_error hit) > 0"
}

has_lost()
{
	true_that "$(series event_lost_seconds "$1") > $2"
}

counts_again()
{
	gpuctl load mixed ms=100 > /dev/null
	[ "$(series sq_insts_valu)" -gt "$1" ]
}

# The module refuses to open SQ's events until the block's clock runs again.
gated_sq_spares_gl2c()
{
	local hits

	gpuctl load spin ms=600000
	gpuctl set gated_blocks $SQ
	start_export -I 200 -e hit,sq_insts_valu
	trap 'gpuctl set gated_blocks 0; end_jobs' EXIT
	hits=$(truth hit)
	gpuctl load mixed ms=600000
	eventually has_lost sq_insts_valu 1
	grep 'state="gated"} 1' $PAGE
	gpuctl set gated_blocks 0
	eventually counts_again "$(series sq_insts_valu)"
	gpuctl stop
	end_job $job
	[ "$(series hit)" = $(($(truth hit) - hits)) ]
	true_that "$(series event_lost_seconds hit) < 0.3"
	true_that "$(series counted_seconds hit) > $(series counted_seconds sq_insts_valu) + 0.3"
}

has_counted()
{
	tail -n 1 /tmp/stat | grep -q '"hit":{"value":0'
}

exclusive_event_comes_first()
{
	local exporter

	start_perf $PMU/hit/De
	start_export -I 200 -e hit
	exporter=$job
	start_stat -I 200 -e hit
	eventually has_lost hit 0.5
	end_perf
	eventually has_counted
	work "$GPU0" stream mib=64 ms=100
	end_job $job
	end_job $exporter
	stat_holds 'map(.events.hit) | (.[0] | .value == null and
		(.reason | startswith("another program had the counters")))
		and (map(.value) | add) == 262146'
	[ "$(series hit)" = 262146 ]
}

# perf gives up on the later of two pinned events, even if that has long been counting.
exclusive_event_comes_second()
{
	start_stat -e hit
	start_perf $PMU/hit/De
	work "$GPU0" stream mib=64 ms=100
	end_job $job
	end_perf
	stat_holds '.[0].events.hit == {value: 262146, unit: ""}'

	mkfifo /tmp/perf.control
	start_perf $PMU/hit/De -D -1 --control fifo:/tmp/perf.control
	start_stat -I 200 -e hit,read_bytes
	eventually has_counted
	echo enable > /tmp/perf.control
	eventually grep -q "another program had the counters" /tmp/stat
	end_perf
	eventually has_counted
	end_job $job
	stat_holds 'any(.lost_ns > 0)'
}

make_work
load_amdgpu
wait_for_ring_tests
load_module
check "export does not scale across the time that pinned events take" pinned_events_cost_lost_time
check "a lone pass counts exactly through a stop" stop_spares_a_lone_pass
check "a burst is right or missing" bursts_are_right_or_missing
check "a true zero is zero, though it takes turns" true_zeroes_are_zero
check "a load that starts late still gets turns enough" late_load_gets_its_turns
check "stat and export share the counters, and say so" stat_beside_export
check "a block that is gated at the start stops no other" gated_sq_spares_gl2c
check "values are missing beside an exclusive event, and then return" exclusive_event_comes_first
check "an exclusive event that starts later is no error" exclusive_event_comes_second
check "random names, neighbours, stops and faults" holds_at_random 1 rounds=8
