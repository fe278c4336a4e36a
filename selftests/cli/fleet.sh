# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Prometheus scrapes two exporters while their GPUs work, idle, sleep and fail, in the guest of
# host/tool-fleet.sh.  The host gets Prometheus's data, and the truth about each stretch of time.
#
# A stretch begins and ends with a scrape of a GPU at rest, so the rise of each total is exact.

# shellcheck source=selftests/cli/guest/tool-container.lib
. /suites/tool-container.lib

EVENTS=hit,miss,mem_read_bytes,mem_write_bytes,grbm_gui_active,grbm_count
EVENTS=$EVENTS,tcp_req,tcp_req_miss,utcl1_hits,utcl1_reqs

# ask QUERY: print the first value of the answer, and fail if there is none.
ask()
{
	wget -q -O - --post-data "query=$(printf %s "$1" | sed 's/+/%2B/g')" \
		http://127.0.0.1:9090/api/v1/query |
		sed -n 's/^[^[]*\[[^[]*"value":\[[^,]*,"\([^"]*\)".*/\1/p' | grep .
}

# use_gpu 0|1: the functions below then work on that GPU.
use_gpu()
{
	number=$1 gpu=0000:00:1$1.0 instance=127.0.0.1:$((9742 + $1))
	of="instance=\"$instance\""
}

# start_exporter OPTION...
start_exporter()
{
	amdgpu-gl2 export --gpu "$gpu" --listen "$instance" -e $EVENTS "$@" >> /tmp/log 2>&1 &
	echo $! > "/tmp/exporter$number"
}

state_is()
{
	ask "amdgpu_gl2_state{$of,state=\"$1\"} == 1"
}

# Print the true totals as JSON.  The numbers are AMD's selects on both generations.
truth()
{
	# shellcheck disable=SC2046 # lists of numbers
	set -- $(gpuctl -g "$gpu" truth gl2c HIT,MISS,EA_RDREQ_DRAM_32B,EA_WRREQ_DRAM_32B) \
		$(gpuctl -g "$gpu" truth grbm GUI_ACTIVE) $(gpuctl -g "$gpu" truth tcp 9,17) \
		$(gpuctl -g "$gpu" truth utcl1 2,1)
	echo "{\"hit\": $1, \"miss\": $2, \"mem_read_bytes\": $((32 * $3)),
		\"mem_write_bytes\": $((32 * $4)), \"grbm_gui_active\": $5, \"tcp_req\": $6,
		\"tcp_req_miss\": $7, \"utcl1_hits\": $8, \"utcl1_reqs\": $9}"
}

# next_scrape [CONDITION]: print the time of a scrape from now on at which CONDITION holds.
next_scrape()
{
	local now

	now=$(ask "vector(time())")
	eventually ask "timestamp(amdgpu_gl2_info{$of}) > $now and on () (${1:-vector(1)})"
}

# begin STATE
begin()
{
	eventually state_is "$1"
	start=$(next_scrape)
	before=$(truth)
}

# share KIND[|KIND]: a query for the share of the stretch so far that was counted, lost or the like.
share()
{
	local times="{$of,__name__=~\"amdgpu_gl2_($1)_seconds_total\",event=~\"miss|\"}"

	echo "(sum($times) - sum($times @ $start)) / (sum(timestamp(amdgpu_gl2_info{$of})) - $start)"
}

# Set "counts" to what the GPU has done in the stretch.
measure()
{
	counts=$(jq -cn "$before as \$before | $(truth) | with_entries(.value -= \$before[.key])")
}

# finish KINDS FIELDS: end the stretch once those kinds of time fill it, and make it a case for
# monitoring_cases.py.  A late scrape matters less as the stretch grows.
finish()
{
	end=$(next_scrape "abs($(share "$1") - 1) < 0.02")
	measure
	jq -cn "{instance: \"$instance\", gpu: \"$gpu\", start: $start, \"end\": $end,
		 counts: $counts, $2}" >> /tmp/cases
}

# Wait until each total has risen by just what the GPU did, which must not be nothing.
totals_become_exact()
{
	measure
	next_scrape "$(echo "$counts" | jq -r --arg of "$of" --arg start "$start" 'to_entries |
		map("amdgpu_gl2_\(.key)_total{\($of)}" as $total |
		    "\($total) - \($total) @ \($start) == \(.value) > 0") | join(" and ")')"
}

# The memory of an RX 9060 XT and an RX 7600, from their widths and clocks.
PEAK0=$((16 * 1258000000 * 128 / 8))
PEAK1=$((16 * 1124000000 * 128 / 8))

sleeps_on()
{
	use_gpu 1
	begin asleep
	finish asleep 'name: "asleep", state: "asleep", shares: {asleep: 1}'
	[ "$(gpuctl -g "$gpu" get asleep) $(gpuctl -g "$gpu" get sleeps)" = "1 $sleeps" ]
}

works()
{
	use_gpu 0
	begin counting
	work "$gpu" bandwidth ms=1500
	totals_become_exact
	finish counted "name: \"work\", peak: $PEAK0"
}

idles_and_works()
{
	use_gpu 1
	wake_gpu "$gpu"
	begin idle
	gpuctl -g "$gpu" load alu ms=600000
	eventually state_is counting
	next_scrape
	gpuctl -g "$gpu" stop
	eventually state_is idle
	next_scrape "$(share released) > 0.2"
	finish "counted|released" \
		"name: \"bursts\", state: \"idle\", line: \"dashed\", in_part: true, peak: $PEAK1"
}

is_preempted()
{
	use_gpu 0
	trap 'gpuctl foreign stop' EXIT
	gpuctl foreign start
	begin preempted
	work "$gpu" bandwidth ms=500
	finish lost "name: \"preempted\", state: \"preempted\", line: \"gap\", shares: {lost: 1},
		  alerts: [\"LeftToProfiler\"], peak: $PEAK0"
}

# unit.sh runs the manual's own commands; this is what Prometheus makes of them.
totals_outlast_an_upgrade()
{
	use_gpu 0
	begin counting
	work "$gpu" bandwidth ms=300
	exits 1 rmmod amdgpu_gl2
	kill -USR1 "$(cat /tmp/exporter0)" "$(cat /tmp/exporter1)"
	eventually rmmod amdgpu_gl2
	load_module
	kill -USR2 "$(cat /tmp/exporter0)" "$(cat /tmp/exporter1)"
	next_scrape "amdgpu_gl2_state{$of,state=\"counting\"} == 1"
	work "$gpu" bandwidth ms=300
	totals_become_exact
	ask "amdgpu_gl2_lost_seconds_total{$of} > amdgpu_gl2_lost_seconds_total{$of} @ $start"
	ask "max(resets(amdgpu_gl2_miss_total[1h])) == 0"
}

restart_is_a_counter_reset()
{
	local misses range

	use_gpu 0
	begin counting
	kill "$(cat /tmp/exporter0)"
	eventually test ! -e "/proc/$(cat /tmp/exporter0)/fd/1"
	eventually ask "$(sed -n '/GpuMissing/,/for:/{/amdgpu_gl2/p}' /prometheus-alerts.yml)"

	start_exporter --idle 0
	eventually state_is counting
	work "$gpu" bandwidth ms=300
	measure
	misses=$(echo "$counts" | jq .miss)
	end=$(next_scrape "amdgpu_gl2_miss_total{$of} == $misses")
	range="amdgpu_gl2_miss_total{$of}[$(jq -n "1000 * ($end - $start) + 1 | round")ms] @ $end"
	ask "resets($range) == 1"
	ask "abs(increase($range) / $misses - 1) < 0.001"
}

ip link set lo up
make_work
load_amdgpu runpm=1
wake_gpu "$GPU0"
wake_gpu "$GPU1"
wait_for_ring_tests
load_module
check_containers

cat > /tmp/prometheus.yml <<-END
	rule_files: [/prometheus-alerts.yml]
	scrape_configs:
	- job_name: gpu
	  scrape_interval: 1s
	  static_configs: [targets: ["127.0.0.1:9742", "127.0.0.1:9743"]]
END
prometheus --config.file /tmp/prometheus.yml --storage.tsdb.path /tmp/tsdb \
	--web.listen-address 127.0.0.1:9090 --log.level warn &
prometheus=$!
wait_until_asleep "$GPU1"
sleeps=$(gpuctl -g "$GPU1" get sleeps)
use_gpu 0
start_exporter --idle 0
use_gpu 1
start_exporter --idle 1

check "Prometheus gets exact totals of L2, GRBM, TCP and UTCL1" works
check "a sleeping GPU is scraped, and sleeps on" sleeps_on
check "counted and released time add up, on a GPU that works in bursts" idles_and_works
check "another profiler's time is lost" is_preempted
check "totals go on across a reload of the module" totals_outlast_an_upgrade
check "a restart is a counter reset, across which increase() is right" restart_is_a_counter_reset

kill "$(cat /tmp/exporter0)" "$(cat /tmp/exporter1)" $prometheus
wait
cat /tmp/log
tar -C /tmp -cz cases tsdb/wal | base64 | sed 's/^/data /' | tap_output
