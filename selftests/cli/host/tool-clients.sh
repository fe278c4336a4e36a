#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# stat --pid and --own, and the processes that stat and top name, on a made-up /proc.
# shellcheck disable=SC2016 # commands for another shell, and jq's filters

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"
# shellcheck source=selftests/cli/made-up-proc.lib
. "$(dirname "$0")/../made-up-proc.lib"

export BASH_ENV=$TOP/selftests/cli/made-up-proc.lib
"$TOP/scripts/install-packages.sh" tmux:tmux
enter_own_sysfs
PATH=$BIN/fake:$PATH

PMU=/sys/bus/event_source/devices/amdgpu_gl2_0
# These are above any real PID.
A=5000001 B=5000002 C=5000003 D=5000004
ODD_NAME=$'=a) S 9;",\n\e[2J\xff'

add_second_pmu()
{
	make_pmu "${PMU%0}1" gfx1100 gfx11 $GPU1 0xf
}

add_proc()
{
	rm -rf proc work work-* scales
	mkdir proc
	add_process 1 init 0
}

# Each client's time before the run is large, and must not show.
others_are_named()
{
	machine module pmu second_pmu proc
	add_process $A compositor
	set_client $A 3 10 9000000
	set_client $A 4 10 9000000
	set_client $A 5 11 0 $GPU0 'drm-engine-compute:\t500 ns' 'drm-engine-capacity-dec:\t2'
	add_process $B idler
	set_client $B 3 12 9000000
	add_process $C player
	set_client $C 3 10 0 $GPU1 'drm-resident-vram:\t3 MiB'

	holds 'map(.other_processes) == [
		[{pid: '$A', name: "compositor", shader_ns: 1200, other_engines_ns: 0, kfd_queues: 0,
		  vram_bytes: 4194304}],
		[{pid: '$C', name: "player", shader_ns: 0, other_engines_ns: 70, kfd_queues: 0,
		  vram_bytes: 3145728}]] and all(has("processes_hidden") or has("filter") | not)' \
		amdgpu-gl2 stat --json -e hit -- bash -c "
		set_client $A 3 10 9001000; set_client $A 4 10 9001000
		set_client $A 5 11 0 $GPU0 'drm-engine-compute:\t700 ns' 'drm-engine-capacity-dec:\t4'
		set_client $B 3 12 8000000; settle 0.4; set_client $B 3 12 9000000
		set_client $C 3 10 0 $GPU1 'drm-resident-vram:\t3 MiB' 'drm-engine-dec:\t70 ns'"
	holds 'all(has("other_processes") | not)' amdgpu-gl2 stat --json -e hit true
}

comers_and_goers_are_named()
{
	machine module pmu proc
	add_process $A leaver
	set_client $A 3 10 100
	holds '.[0].other_processes | map([.name, .shader_ns]) ==
		[["leaver", 900], ["visitor", 500], ["same-pid", 30]]' \
		amdgpu-gl2 stat --json -e hit -- bash -c "
		set_client $A 3 10 1000
		add_process $B visitor; set_client $B 3 11 500
		join_proc command \$PPID; do_work 5
		settle 0.8; rm -r proc/$B
		add_process $A same-pid 1 77; set_client $A 3 12 30"
}

# A container's script may end in "server & exec amdgpu-gl2 ...".
inherited_child_is_another()
{
	machine module pmu proc
	holds '.[0] | (.other_processes | map(.name)) == ["server"] and .filter.processes == []' \
		bash -c "add_process $A server \$\$; set_client $A 3 10 0
		exec amdgpu-gl2 stat --own --json -e sq_waves -- bash -c 'set_client $A 3 10 500'"
}

shared_client_has_one_owner()
{
	machine module pmu proc
	add_process $A logind 1 10
	add_process $B compositor 1 20
	add_process $C forked $B 30 $ONLY_FORKED
	holds '.[0].other_processes | map([.name, .shader_ns]) == [["compositor", 800]]' \
		amdgpu-gl2 stat --json -e hit -- bash -c "
		for pid in $B $A $C; do set_client \$pid 3 10 0; done; settle 0.5
		add_process $D helper $B 40
		for pid in $A $B $C $D; do set_client \$pid 3 10 800; done"
}

kfd_names_rocm()
{
	machine module pmu second_pmu proc kfd_nodes
	add_process $A trainer
	add_queue $A 0 111
	add_queue $A 7 111
	echo 5000000000 > $KFD/proc/$A/vram_111
	add_process $B no-queue
	set_client $B 3 10 0
	ln -s /dev/kfd proc/$B/fd/4
	echo 4096 | replace $KFD/proc/$B/vram_111
	add_process $C elsewhere
	add_queue $C 0 222
	holds 'map(.other_processes | map([.name, .kfd_queues, .vram_bytes])) ==
		[[["trainer", 2, 5000000000]], [["elsewhere", 1, 0]]]' \
		amdgpu-gl2 stat --json -e hit true

	# In a namespace, KFD's PIDs are those of other processes.
	mkdir -p proc/self/ns
	ln -s 'pid:[4026532999]' proc/self/ns/pid
	holds 'map(.other_processes[]?.name) == ["no-queue"] and
		.[0].processes_hidden == "only this PID namespace is seen"' \
		amdgpu-gl2 stat --json -e hit true
}

lack_of_rights_is_said()
{
	machine module pmu proc
	add_process $A secret
	chmod 0 proc/$A/fd
	trap 'chmod 700 proc/$A/fd' EXIT
	setpriv --bounding-set -all --inh-caps -all amdgpu-gl2 stat -e hit true |
		grep -Fx '  Other processes: ? (some may not be read)'
}

ending_process_is_no_error()
{
	machine module pmu proc
	add_process $A leaver
	add_process $B denier
	touch proc/$A/fd/ends
	holds '.[0] | has("other_processes") or has("processes_hidden") | not' \
		amdgpu-gl2 stat --json -e hit touch proc/$B/fd/denies
}

# Once an exiting process has given up its memory, its files in /proc belong to root.
exiting_process_is_not_hidden()
{
	local exiting=4

	machine module pmu proc
	add_process $A leaver 1 $A $exiting
	chmod 0 proc/$A/fd
	trap 'chmod 700 proc/$A/fd' EXIT
	holds '.[0] | has("processes_hidden") | not' \
		setpriv --bounding-set -all --inh-caps -all amdgpu-gl2 stat --json -e hit true
}

names_stay_text()
{
	local shown='=a) S 9;",??[2J' work="set_client $A 3 10 \$((\$(date +%s%N) / 1000))"

	machine module pmu proc
	add_process $A "$ODD_NAME"
	set_client $A 3 10 0
	amdgpu-gl2 stat -e hit -- bash -c "$work" | grep -Fx "  Other processes: $shown ($A)"
	amdgpu-gl2 stat -e hit --json -- bash -c "$work" |
		jq -e --arg name "$shown" '.other_processes[0].name == $name'
	amdgpu-gl2 stat -e hit --csv -- bash -c "$work" 2>&1 > /dev/null | grep -F ": $shown ($A)"
	amdgpu-gl2 stat -e hit --csv --own -- bash -c "$work" |
		grep -F ",gpu,,\"$A =a) S 9?\"\",??[2J\""
}

summary_fits()
{
	local pid

	machine module pmu proc kfd_nodes
	for pid in $(seq $A $((A + 11))); do
		add_process "$pid" fifteen-letters
		add_queue "$pid" 0 111
	done
	FAKE_BUSY=1 amdgpu-gl2 stat --peak 600 sleep 1 | tee out
	grep -E "^  Other processes: fifteen-letters \($A\) and 11 more +time counted$" out
	FAKE_BUSY=1 amdgpu-gl2 stat --peak 600 --pid $$ sleep 1 | tee filtered
	grep -E "^Whole GPU; others: fifteen-letters \($A\) and 11 more +time counted$" filtered
	[ "$(grep -A3 -x "Only process $$" filtered | cut -c 3-5 | xargs)" = "ly ALU Mem Wav" ]
	grep -A1 '^Whole GPU, with all' filtered | grep '^Likely limit'
	[ "$(wc -l < out)" -le 23 ]
	[ "$(wc -l < filtered)" -le 24 ]
	[ "$(grep -hv missing: out filtered | wc -L)" -le 80 ]
}

pid_is_exact_beside_grbm()
{
	machine module pmu proc
	add_process $$ server
	set_client $$ 3 10 0
	holds '.[0] | (.events | map_values(.scope) == {sq_waves: "process", sqg_waves: "process",
						       grbm_count: "gpu"})
		and .events.sq_waves == {value: 30, unit: "", scope: "process"}
		and .filter.pid == '$$' and .filter.processes[0].name == "server"' \
		amdgpu-gl2 stat --json -p $$ -e sq_waves,sqg_waves,grbm_count -- \
		sh -c "head -c 30 /dev/zero > work-$$; head -c 100 /dev/zero > work" 2> err
	prints_nothing sed -n /^amdgpu-gl2:/p err
}

# The stand-in for perf aborts if a filtered event is ever enabled beside an unfiltered one.
other_values_say_whole_gpu()
{
	local names=(-e "sq_waves,hit,sq_busy_cycles,sq:3,sq:4,sqc_icache_req,grbm_count"
		     -m "valu_per_wave,occupancy,wgp=sq_waves/sq_cycles")

	machine module pmu proc
	export FAKE_BUSY=1
	holds '.[0] | .events + .metrics |
		(map_values(select(.scope == "process")) | keys == ["sq:4", "sq_waves", "valu_per_wave"])
		and (del(.grbm_count) | all(.estimate and .counted_percent < 70))
		and (.grbm_count | has("estimate") | not)' \
		amdgpu-gl2 stat --json --pid $$ "${names[@]}" --trace trace sleep 1.5
	jq -e '[.traceEvents[].name] | index("hit (whole GPU)") and index("sq_waves")' trace

	amdgpu-gl2 stat --pid $$ -e sq_waves,grbm_count true | tee out
	[ "$(grep -F '(whole GPU)' out | cut -d ' ' -f 3)" = grbm_count ]
	amdgpu-gl2 stat --pid $$ -M occupancy true | tee out
	grep '^  G: covers the whole GPU' out
	grep '^  G occupancy ' out
	grep '^    wave_dep_wait ' out
	[ "$(amdgpu-gl2 stat --csv --pid $$ -e sq_waves,grbm_count true | cut -d , -f 8,17 | xargs)" = \
	  "name,scope sq_waves,process grbm_count,gpu" ]
	holds '.[0].verdict.scope == "gpu"' amdgpu-gl2 stat --json --pid $$ true
	amdgpu-gl2 stat --pid $$ -e hit true 2>&1 | grep -e '--pid has no effect on these names'
}

small_loss_makes_an_estimate()
{
	machine module pmu proc
	export FAKE_BUSY=1
	FAKE_LOST=2 holds '.[0].events.sqg_waves | .estimate and .error / .value > 0.0199' \
		amdgpu-gl2 stat --json --pid $$ -e sqg_waves sleep 0.1
	FAKE_LOST=20 holds '.[0].events.sqg_waves.value == null' \
		amdgpu-gl2 stat --json --pid $$ -e sqg_waves sleep 0.1
}

run_ends_with_the_process()
{
	machine module pmu proc
	sleep 1 &
	timeout 20 amdgpu-gl2 stat --pid $! -e sq_waves > out 2> err
	grep -x "  Unmarked values: only process $!" out
	grep "process $! was not seen to open a GPU" err
	says 1 "there is no process $!" stat --pid $!
}

mistakes_are_refused()
{
	machine module pmu proc
	says 2 "takes one process" stat --pid 1,2
	says 2 "takes one process" stat --pid "1 2"
	says 2 "takes one process" stat --pid 1 2
	says 2 "from 1 to 4194303, not 'firefox'" stat --pid firefox
	says 2 "from 1 to 4194303" stat --pid 4194304
	says 2 "needs a command" stat --own
	says 2 "not both" stat --own --pid 1 true
	rm $PMU/format/pid
	says 1 "cannot count one process" stat --own -e sq_waves touch ran
	[ ! -e ran ]
}

# own FILTER SCRIPT
own()
{
	machine module pmu proc kfd_nodes
	holds ".[0] | $1" amdgpu-gl2 stat --own --json -e sq_waves -- \
		bash -c "add_process \$\$ script \$PPID; head -c 7 /dev/zero >> work; $2; :" 2> err
}

own_counts_the_command()
{
	own '.events.sq_waves.value == 40 and .filter.processes[0].name == "itself"' \
		'join_proc itself $PPID; do_work 40; settle 0.3'
	prints_nothing sed -n /^amdgpu-gl2:/p err
	own '.events.sq_waves.value == 0 and .filter.processes == []' :
	grep "the command was not seen to open a GPU" err
}

own_follows_children()
{
	own '.events.sq_waves == {value: 500, unit: "", scope: "process"} and .filter.uncounted == []
	     and (.filter.processes | map(.name) == ["second", "first", "launcher"])
	     and (has("other_processes") | not)' \
		'join_proc launcher $PPID; settle 0.3; (worker first $$ 200); (worker second $$ 300)'
}

own_admits_what_it_missed()
{
	# A spreadsheet would take a name that began the reason for a formula.
	own '.events.sq_waves | .value == null and (.reason | test("^[0-9]+ .=two. .* use --pid"))' \
		'join_proc one $PPID; add_queue $$ 0 111; settle 0.3
		 (join_proc =two $$; add_queue $BASHPID 0 111; settle 0.8)'
	own '.events.sq_waves | .value == 1000 and .estimate and .error >= 50 and .error < 60' \
		'(add_process $BASHPID early $$; do_work 50; settle 0.8; do_work 1000; settle 0.8)'
}

own_reaps_orphans()
{
	machine module pmu
	rm -rf proc
	amdgpu-gl2 stat --own -e sq_waves -- bash -c '
		(sleep 0.3 & echo $! > orphan)
		grep -x "PPid:.$PPID" /proc/$(< orphan)/status || exit
		sleep 1
		[ ! -e /proc/$(< orphan) ]'
}

shows()
{
	tmux capture-pane -p | tee shown
	grep -E -e "$1" shown
}

top_lists_processes()
{
	local pid

	machine module pmu second_pmu proc kfd_nodes
	add_process $A "$ODD_NAME"
	set_client $A 3 10 0
	add_process $B trainer
	set_client $B 3 11 0 $GPU1
	add_queue $B 0 222
	trap 'tmux kill-server; rm "$work/tmux"' EXIT
	tmux new-session -d -x 80 -y 30 "amdgpu-gl2 top -I 200"
	eventually shows "^   0  $A  =a\) S 9;\",\?\?\[2J +0.0% +0.0% +2 MiB$"
	shows "^   1  $B  trainer +unknown +unknown +2 MiB +1$"
	shows 'GPU 1  gfx1100'

	rm -r proc/$A
	for pid in $(seq $C $((C + 29))); do
		add_process "$pid" idle
		set_client "$pid" 3 "$pid" 0
	done
	eventually shows '^ and 28 more'
	shows trainer
	tmux send-keys l
	eventually shows '^ and 4 more'
	[ "$(grep -c -e gfx1100 -e $A shown)" = 0 ]
}

check "other processes are named by GPU, and each client counts once" others_are_named
check "so are those that come and go, but not the command" comers_and_goers_are_named
check "a child that stat inherits is not the command's" inherited_child_is_another
check "a shared client has one owner" shared_client_has_one_owner
check "KFD's queues name ROCm's processes" kfd_names_rocm
check "a lack of rights is said" lack_of_rights_is_said
check "a process that ends while it is read is no error" ending_process_is_no_error
check "nor is one that is exiting taken for hidden" exiting_process_is_not_hidden
check "names stay text" names_stay_text
check "the summary has room for processes and for a filter" summary_fits
check "--pid is exact beside GRBM" pid_is_exact_beside_grbm
check "other values take turns, and say that they cover the whole GPU" other_values_say_whole_gpu
check "a filter's small loss makes an estimate" small_loss_makes_an_estimate
check "without a command, the run ends with the process" run_ends_with_the_process
check "mistakes are refused" mistakes_are_refused
check "--own counts the command, and a zero is not silent" own_counts_the_command
check "--own follows one child after another" own_follows_children
check "--own admits the work that it missed" own_admits_what_it_missed
check "--own adopts and reaps orphans" own_reaps_orphans
check "top lists the processes" top_lists_processes
finish
