# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi44 navi33,gl2c_fused=0x24,arrays_fused=0x2
# timeout: 900
# amdgpu-gl2 stat, profile and doctor, and the C example.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells and jq

# shellcheck source=selftests/cli/guest/tool-doctor.lib
. /suites/tool-doctor.lib
# shellcheck source=selftests/cli/guest/tool-metrics.lib
. /suites/tool-metrics.lib
# shellcheck source=selftests/cli/guest/tool-profile.lib
. /suites/tool-profile.lib
# shellcheck source=selftests/cli/guest/tool-clients.lib
. /suites/tool-clients.lib
# shellcheck source=selftests/cli/guest/tool-workloads.lib
. /suites/tool-workloads.lib

# 64 MiB in requests of 256 B, and the two more that a real stream was seen to make.
STREAM="work $GPU0 stream mib=64 ms=100"
STREAM_READS=262146

stat0()
{
	amdgpu-gl2 stat --gpu 0 "$@"
}

no_permission()
{
	refuses "use sudo" su user -c "amdgpu-gl2 stat -- true"
	refuses "use sudo" su user -c "amdgpu-gl2 export"
	exits 1 su user -c "amdgpu-gl2 doctor --gpu 0"
	verdicts module=ok permissions=failed
	grep "^No journal is kept.*only root" /tmp/out
}

json_for_each_gpu()
{
	exits 0 amdgpu-gl2 stat --json -m L2CacheHit -e GL2C_EA_RDREQ_256B_sum,gl2c:42 -- sh -c "$STREAM"
	[ "$(wc -l < /tmp/out)" = 2 ]
	holds "(.[0] | .pci_address == \"$GPU0\" and .chip == \"gfx1200\" and .select_map == \"amd\"
		and .lost_ns == 0 and .metrics == {L2CacheHit: {value: 50, unit: \"percent\"}}
		and [.events[].value] == [$STREAM_READS, $STREAM_READS])
	   and (.[1] | .chip == \"gfx1102\" and .metrics.L2CacheHit.value == null
		and .metrics.L2CacheHit.reason == \"hit + miss is zero\"
		and .events.GL2C_EA_RDREQ_256B_sum.reason == \"gfx1102 cannot count it\")"
}

command_runs_as_sudos_user()
{
	echo render:x:105:user >> /etc/group
	exits 0 env SUDO_UID=1000 SUDO_GID=1000 amdgpu-gl2 stat --gpu 0 -e hit -o /tmp/new -- \
		sh -c 'echo $(id -ru) $(id -G) $HOME $USER $(grep CapPrm /proc/$$/status) \
			$(ls -l /proc/$$/fd | grep -c perf_event)'
	grep -x "1000 1000 105 /tmp user CapPrm: 0000000000000000 0" /tmp/out
	[ "$(stat -c %u /tmp/new)" = 1000 ]
	grep -q hit /tmp/new

	ln -s /etc/group /tmp/link
	refuses "Permission denied; under sudo it is opened as you" env SUDO_UID=1000 SUDO_GID=1000 \
		amdgpu-gl2 stat --gpu 0 -e hit --trace /tmp/link -- true
	grep -q render /etc/group
}

intervals_add_up()
{
	exits 0 stat0 --json -I 100 -e miss -m l2_hit_rate --trace /tmp/trace -- \
		sh -c "usleep 300000; $STREAM; usleep 300000; cat /proc/uptime >&2"
	holds "length > 2 and (map(.events.miss.value) | add) == $STREAM_READS
		and map(.time_ns) == (map(.time_ns) | unique)
		and .[-1].time_ns > $(cut -d . -f 1 /tmp/err)e9
		and .[-1].time_ns < $(cut -d . -f 1 /proc/uptime)e9 + 1e9"
	holds '.[0].traceEvents | map(select(.ph == "C")) |
		(map(select(.name == "miss"))[:-1] | map(.args.count) | add) == '$STREAM_READS'
		and (map(.args.percent // empty) | unique) == [50]
		and any(.args.missing == 1)' /tmp/trace
}

control_leaves_work_out()
{
	mkfifo /tmp/ctl /tmp/ack
	exits 0 stat0 --json -e miss --delay -1 --control fifo:/tmp/ctl,/tmp/ack -- sh -ec "
		tell() { echo \$1 > /tmp/ctl; [ \"\$(head -c 5 /tmp/ack)\" = ack ]; }
		$STREAM; tell enable; $STREAM; tell disable; $STREAM; tell ping; tell enable; $STREAM"
	holds ".[0].events.miss == {value: (2 * $STREAM_READS), unit: \"\"}"
}

# truth_since NAME...: what GL2C's events have counted since the last call, as a list for jq.
truth_since()
{
	local name now

	for name; do
		now=$(gpuctl truth gl2c "$name")
		echo $((now - $(cat "/tmp/truth-$name" 2> /dev/null || echo 0)))
		echo "$now" > "/tmp/truth-$name"
	done | jq -sc .
}

# Six events need two passes, so the command runs four times, and does the same work in each.
replay_is_exact()
{
	set -- HIT MISS REQ EA_RDREQ_256B EA_RDREQ_DRAM_32B EA_RDREQ
	truth_since "$@"
	exits 0 stat0 --json -r 2 --replay -e hit,miss,req,ea_rdreq_256b,ea_rdreq_dram_32b,ea_rdreq \
		-m five=hit+miss+req+ea_rdreq_256b+ea_rdreq_dram_32b -- sh -c "$STREAM"
	holds "($(truth_since "$@") | map(. / 4)) as \$truth | .[0] | \$truth[1] == $STREAM_READS
		and [.events[].values] == (\$truth | map([., .])) and all(.events[]; .estimate | not)
		and .metrics.five.value == (\$truth[:5] | add) and .replay.passes == 2"
}

regions_are_exact()
{
	rm -f /tmp/ctl /tmp/ack
	mkfifo /tmp/ctl /tmp/ack
	exits 0 stat0 --json -e miss -m l2_hit_rate --control fifo:/tmp/ctl,/tmp/ack -I 1 \
		--trace /tmp/trace -o /tmp/lines -- sh -ec "
		tell() { echo \$* > /tmp/ctl; [ \"\$(head -c 5 /tmp/ack)\" = ack ]; }
		tell frame; tell begin outer; $STREAM; tell begin inner; $STREAM; tell end; tell end
		tell frame; $STREAM; tell frame"
	holds "(map(.events.miss.value) | add) == 3 * $STREAM_READS and (.[-1] |
		(.regions | map(.events.miss.value / $STREAM_READS)) == [2, 1]
		and .regions[1].metrics.l2_hit_rate.value == 50
		and (.frames.events.miss.per_call | [.n, .min, .max])
		    == [2, $STREAM_READS, 2 * $STREAM_READS])" /tmp/lines
	holds "[.[0].traceEvents[] | select(.ph == \"X\").args.miss / $STREAM_READS] == [1, 2, 2, 1]" \
		/tmp/trace
}

# The load is steady, so every pass sees the same rates: 16 instances at 2.5 GHz.
summary_scales_its_passes()
{
	trap 'gpuctl stop' EXIT
	gpuctl load mixed ms=600000
	unhurried stat0 --peak 640 -- sleep 2
	[ "$(wc -l < /tmp/out)" -le 23 ]
	[ "$(wc -L < /tmp/out)" -le 80 ]
	[ "$(grep -c missing /tmp/out)" = 0 ]
	grep 'L2 hit rate  *67.4 % ' /tmp/out
	grep 'Read sizes  *32B 1.91%  64B 3.20%  128B 5.77%  256B 89.1% ' /tmp/out
	grep 'Busiest channel  *1.02 x' /tmp/out
	grep 'Read bandwidth .* % of peak' /tmp/out

	exits 0 stat0 --json -m read_bandwidth,write_bandwidth -e hit,miss,req -- sleep 2
	holds '.[0] | (.metrics | all(.counted_percent > 0 and .counted_percent < 100))
		and (.metrics.read_bandwidth | .estimate and (.value - 54.61 | fabs) < 2 * .error
		     and (.value / 54.61 - 1 | fabs) < 0.03)
		and ((.events.hit.value + .events.miss.value) / .events.req.value - 1 | fabs) < 1e-4'
}

one_channel_shows()
{
	exits 0 stat0 --json -m channel_imbalance -- work "$GPU0" stream mib=8 instances=0x20
	holds '.[0].metrics.channel_imbalance.value == 16'
}

lost_is_missing()
{
	exits 0 stat0 --json -m l2_hit_rate -e miss -- sh -c "$STREAM; gpuctl foreign start >&2; sleep 1"
	holds '.[0] | .lost_ns > 0 and .status == "preempted" and
		all(.metrics[], .events[]; .value == null and (.reason | contains("(preempted)")))'

	refuses "another profiler" stat0 -- true
	exits 0 amdgpu-gl2 stat --json -e miss -- true
	gpuctl foreign stop
	holds '(.[0].events.miss.reason | contains("another profiler")) and .[0].lost_ns == null
		and .[1].events.miss.value == 0'
}

# An idle ROCm process keeps GUI_ACTIVE set, and is no work.
doctor_on_idle_gpu()
{
	trap 'gpuctl set idle_queue 0' EXIT
	gpuctl set idle_queue 1
	exits 0 amdgpu-gl2 doctor --gpu 0 --no-load --json --blocks cb
	report_shows '$is.grbm == "ok" and $is.gl2c == "undecided" and $is.select_map == "undecided"
		and $state.cb == "no_work"
		and $is.read_cost == "ok" and .verdict == "undecided" and $says.gui_active_when_idle == "yes"'
}

doctor_under_load()
{
	local before

	before=$(gpuctl get clock_requests; cat "$(gpu_dir)/power_dpm_force_performance_level")
	hostname secret-host
	exits 0 amdgpu-gl2 doctor --gpu 0 --json -- sh -c \
		': /home/secret-user; echo noise; gpuctl load mixed ms=600000; (trap "" TERM; sleep 601) & wait'
	gpuctl stop
	holds '.[0] | .verdict == "ok" and .load_status == "ran to the end"'
	set -- /sys/bus/event_source/devices/amdgpu_gl2_0/caps/*_counters
	report_shows "(.checks | length) == 16 + $#"
	report_shows '(.facts.gl2c_requests | length) == 16 and
		($says | [.mmio_counts, .counts_without_profile_level, .gl2c_harvest_right,
			  .gl2c_sees_load, .sq_sees_load, .read_cost] | all(. == "yes")) and
		$says.rendering_correct == "unknown" and $says.gui_active_when_idle == "no"'
	[ "$(grep -c secret /tmp/out)" = 0 ]
	eventually load_is_gone
	[ "$(gpuctl get clock_requests; cat "$(gpu_dir)/power_dpm_force_performance_level")" = "$before" ]
}

gated_counters_name_the_remedy()
{
	gpuctl set needs_profile 1
	gpuctl load mixed ms=600000
	exits 1 amdgpu-gl2 doctor --gpu 0 --no-load
	verdicts gl2c=failed
	grep "^Remedy.*profile_standard.*$GPU0" /tmp/out
	refuses profile_standard stat0 -- true

	set_performance_level profile_standard
	exits 0 stat0 -m l2_hit_rate -- usleep 100000
	grep 67.4 /tmp/out
}

make_work
allow_kfd
load_amdgpu
wait_for_ring_tests
check "without the module, the remedy is modprobe" refuses "modprobe amdgpu_gl2" amdgpu-gl2 stat
load_module
check "gfx12's metrics of L2 and waves are exact" metrics_are_exact $GPU0 navi44 \
	read_32b_share,read_64b_share,read_128b_share,read_256b_share \
	write_32b_share,write_64b_share,write_128b_share,write_256b_share
check "so are gfx11's, on a harvested chip" metrics_are_exact $GPU1 navi33 \
	read_32b_share,read_64b_share,read_96b_share,read_128b_share \
	write_32b_share,write_64b_share gds_per_wave,alu_stalled_by_lds
check "gfx12's other metrics follow known loads" metrics_follow_workloads $GPU0 \
	"gfx12 = 1; cus = 32; ses = 2; peak = 322"
check "so do gfx11's, on a harvested chip" metrics_follow_workloads $GPU1 \
	"gfx12 = 0; cus = 24; ses = 2; peak = 288"
check "no gfx12 metric is left unchecked" no_metric_is_left_out $GPU0
check "no gfx11 metric is left unchecked" no_metric_is_left_out $GPU1
check "a closed window costs only its own rows" closed_window_costs_only_its_rows
check "without permission, the remedy is sudo" no_permission
check "JSON has a line for each GPU" json_for_each_gpu
check "under sudo the command runs as the user" command_runs_as_sudos_user
check "intervals and the trace add up to the whole" intervals_add_up
check "--control leaves work out" control_leaves_work_out
check "regions and frames are exact, beside a trace of 1 ms" regions_are_exact
check "-r and --replay count what the GPU did in each run" replay_is_exact
check "the summary fits a screen and scales its passes" summary_scales_its_passes
check "a load on one channel shows as imbalance" one_channel_shows
check "what was lost is missing, with the reason" lost_is_missing
check "--pid counts one client exactly, and the others are named" pid_counts_one_client
check "--own follows a script's child" own_follows_a_child
check "so it does in a PID namespace" own_follows_a_child unshare -pf --mount-proc
check "the C example counts its region" region_is_exact region
check "doctor leaves an idle GPU undecided" doctor_on_idle_gpu
check "doctor finds its own load counted truly, filtered and sampled" own_load_is_told_apart
check "doctor passes under load, names nobody and changes nothing" doctor_under_load
check "gated counters name profile_standard" gated_counters_name_the_remedy
check_profile
