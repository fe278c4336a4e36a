# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Debian's perf, as people use it.
# gpus: navi44|navi33
# timeout: 1500

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

HIT=$PMU/hit/
FIVE=$HIT,$PMU/miss/,$PMU/req/,$PMU/ea_rdreq/,$PMU/ea_wrreq/

# hits COMMAND...: run it, and print how many hits there really were meanwhile.
hits()
{
	local before after

	before=$(gpuctl truth gl2c HIT)
	"$@" >&2
	after=$(gpuctl truth gl2c HIT)
	# Callers cannot see a status, and 0 would equal the sum of no output.
	[ "$after" -gt "$before" ] && echo $((after - before)) || echo "no load ran"
}

# stat_with ARGUMENT...: count into /tmp/out under a load, and print the true hits.
stat_with()
{
	hits perf stat -o /tmp/out -a "$@" /run/load
}

# Print the first field of each CSV line for the hit event.
counted()
{
	grep -F "$HIT" "${1:-/tmp/out}" | cut -d, -f1 | xargs
}

# Later perfs leave out the number.
lists_every_event()
{
	perf list --raw-dump pmu | tr ' ' '\n' | sed -nE 's,^amdgpu_gl2(_0)?/(.*)/,\2,p' |
		sort -u > /tmp/out
	find $DEVICES/$PMU/events/ -type f ! -name '*.*' | sed 's,.*/,,' | sort | diff - /tmp/out
	perf list | grep -E 'amdgpu_gl2(_0)?/ea_rdreq_32b/'
}

parses_every_event()
{
	local events

	events=$(find $DEVICES/$PMU/events/ -type f ! -name '*.*' | sed "s,.*/\(.*\),$PMU/\1/,")
	# perf record can stop once it has parsed its arguments.
	perf record --dry-run -a -e "$(printf %s "$events" | tr '\n' ,)"
}

csv()
{
	same "$(stat_with -x, -e $HIT)" "$(counted)"
	grep -E "^[0-9]+,,$HIT,[0-9]+,100.00," /tmp/out
}

json()
{
	local truth

	truth=$(stat_with -j -e $HIT,$PMU/mem_read_bytes/)
	grep '^{' /tmp/out | jq -se ".[0].event == \"$HIT\" and .[1].unit == \"bytes\" and
		(.[0].\"counter-value\" | tonumber) == $truth"
}

intervals()
{
	local truth

	truth=$(stat_with -x, -I "$1" -e $HIT)
	[ "$(grep -cF $HIT /tmp/out)" -gt 1 ]
	same "$truth" "$(awk -F, '/hit/ { sum += $2 } END { printf "%.0f", sum }' /tmp/out)"
}

group()
{
	same "$(stat_with -x, -e "{$PMU/miss/,$HIT,$PMU/lost_ns/}")" "$(counted)"
}

software_leader()
{
	same "$(hits perf stat -o /tmp/out -x, -C "$(cat $DEVICES/$PMU/cpumask)" \
		-e "{cpu-clock,$HIT}" /run/load)" "$(counted)"
}

impossible_group()
{
	perf stat -x, -a -e "{$FIVE}" true 2>&1 | grep -E 'not supported.*ea_wrreq|Invalid argument'
}

weak_group()
{
	gpuctl load mixed ms=3600000
	perf stat -o /tmp/out -x, -a -e "{$FIVE}:W" sleep 2
	gpuctl stop
	same 5 "$(grep -cE "^[1-9][0-9]*,,$PMU/" /tmp/out)"
}

concurrent_runs()
{
	same "$(stat_with -x, -e $HIT perf stat -o /tmp/inner -x, -a -e $HIT)" "$(counted)"
	same "$(counted)" "$(counted /tmp/inner)"
}

one_instance()
{
	counts_exactly hit,instances=0x20 "gl2c HIT 5"
}

# perf matches a bare name against every PMU, so ours must not capture one of its own.
own_names_are_not_shadowed()
{
	perf stat -x, -o /tmp/out -a -e cycles,instructions,cache-misses,branches,cpu-clock,faults \
		sh -c "cat $DEVICES/$PMU/status > /tmp/status"
	same idle "$(cat /tmp/status)"
}

# record ARGUMENT...: sample on the PMU's CPU.
record()
{
	perf record -q -o /tmp/perf.data -B -N --no-bpf-event -C "$(cat $DEVICES/$PMU/cpumask)" "$@"
}

records()
{
	same "$(hits record -F 4000 -e "{cpu-clock,$HIT}:S" /run/load)" \
		"$(perf script -i /tmp/perf.data -F period,event |
		   awk '/hit/ { sum += $1 } END { printf "%.0f", sum }')"
}

# Page faults come faster than updates on any machine.  An update of one instance takes four writes.
samples_share_updates()
{
	local huge=/sys/kernel/mm/transparent_hugepage/enabled writes samples

	[ ! -e $huge ] || echo never > $huge
	writes=$(gpuctl get writes)
	record -c 1 -e "{page-faults,$PMU/hit,instances=1/}:S" \
		taskset -c "$(cat $DEVICES/$PMU/cpumask)" dd if=/dev/zero of=/dev/null bs=16M count=1
	writes=$(($(gpuctl get writes) - writes))
	samples=$(perf script -i /tmp/perf.data -F event | grep -c page-faults)
	echo "# $samples samples took $writes writes" > "$RESULTS"
	[ "$samples" -gt 2000 ]
	[ "$writes" -lt $((2 * samples)) ]
}

as_ordinary_user()
{
	local command="perf stat -x, -a -e $HIT sleep 0.3"

	gpuctl load mixed ms=3600000
	su user -c "$command" 2>&1 | fails grep -E '^[0-9]+,'
	echo 0 > /proc/sys/kernel/perf_event_paranoid
	echo 1 > /sys/module/amdgpu_gl2/parameters/unprivileged
	su user -c "$command" 2>&1 | grep -E "^[1-9][0-9]*,,$HIT"
	gpuctl stop
}

# If the module held up the power-off, the boot would time out and fail.
counting_at_power_off()
{
	load_module
	perf stat -a -e $HIT,$PMU/sq_waves/ sleep 3600 > /dev/null 2>&1 &
	eventually has_status counting
}

load_amdgpu
load_module

check "perf list shows every event" lists_every_event
check "perf parses every event" parses_every_event
check "perf stat counts ea_rdreq_32b exactly" counts_exactly ea_rdreq_32b "gl2c EA_RDREQ_32B"
check "a raw select" counts_exactly event=146 "gl2c 146"
check "a raw select in another block" counts_exactly block=2,event=4 "sq WAVES"
check "an instance mask" one_instance
check "perf stat -x" csv
check "perf stat -j" json
check "the intervals of perf stat -I 50 add up" intervals 50
check "the intervals of perf stat -I 1 add up" intervals 1
check "a group" group
check "a cpu-clock leader" software_leader
check "a group that can never fit is refused" impossible_group
check "a weak group falls back" weak_group
check "two concurrent runs agree" concurrent_runs
check "perf's own event names keep their meaning" own_names_are_not_shadowed
check "perf record reads our events in its group" records
check "samples in quick succession share an update" samples_share_updates
check "an ordinary user can be let in" as_ordinary_user
finish
check "events are open as the machine powers off" counting_at_power_off
