#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# amdgpu-gl2 profile on made-up samples: ../fake-waves.c and ../profile_cases.py.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"
# shellcheck source=selftests/cli/names.lib
. "$(dirname "$0")/../names.lib"

[ -n "${IN_NAMESPACE:-}" ] || "$TOP/scripts/install-packages.sh" python3:python3
enter_own_sysfs
PATH=$BIN/fake-waves:$PATH

PMUS=/sys/bus/event_source/devices
WAVE_SAMPLING=/sys/module/amdgpu_gl2/parameters/wave_sampling
CASES=(python3 -B "$TOP/selftests/cli/profile_cases.py")
EACCES=13
EIO=5

# add_waves [GPU]
add_waves()
{
	local pmu=$PMUS/amdgpu_waves_${1:-0}

	put $WAVE_SAMPLING Y
	put "$pmu/type" $((100 + ${1:-0}))
	put "$pmu/cpumask" 0
	put "$pmu/status" sampling
	put "$pmu/caps/slots" 2048
	put "$pmu/caps/max_rate" 16000
}

add_second()
{
	make_pmu $PMUS/amdgpu_gl2_1 gfx1201 gfx12 0000:04:00.0 0xf
	add_waves 1
}

# exits STATUS ARGUMENT...: with one sample.
exits()
{
	local status=0

	"${CASES[@]}" one_sample
	timeout --signal KILL 60 amdgpu-gl2 profile "${@:2}" > out || status=$?
	cat out
	[ $status = "$1" ]
}

bad_options()
{
	says 2 "--pid takes a whole number" profile --pid 0
	says 2 "--pid takes one process" profile --pid "12 13"
	says 2 "--pid takes one process" profile --pid 12 13
	says 2 "--own needs a command" profile --own
	says 2 "either --own or --pid" profile --own -p 1 true
	says 2 "either --json or --folded" profile --json --folded
	says 2 "either --annotate or --folded" profile --annotate a --folded
	says 2 "from 40 to 16000" profile -F 16001
	says 2 "add --control" profile -D -1
	says 2 "--folded makes a flame graph" profile -g
	says 2 "sleep SECONDS" profile --duration 5
	says 1 "there is no process 4194303" profile --pid 4194303
}

remedies()
{
	rm -f ring-*
	machine
	says 1 "modprobe amdgpu_gl2" profile true
	machine module pmu
	says 1 "too old" profile true
	put $WAVE_SAMPLING N
	says 1 "modprobe amdgpu_gl2 wave_sampling=1" profile true
	put $WAVE_SAMPLING Y
	says 1 "dmesg says why" profile true
	add_waves
	FAKE_ERRNO=$EIO says 1 "0000:03:00.0: the GPU does not answer" profile true
	add_second
	FAKE_ERRNO=$EACCES says 1 "use sudo" profile true
}

exit_status_is_passed_on()
{
	exits 42 -- sh -c 'exit 42'
	grep ' 0xabc0$' out
	exits 42 --own sh -c 'exit 42'
	seq 10000 > kept
	exits 127 -o kept -- no-such-program
	[ "$(wc -l < kept)" = 10000 ]
	exits 0 --folded -o kept true
	[ "$(< kept)" = "[no name]-4194304;0xabc0 1000" ]
	exits 1 -o /dev/full true
}

signal_prints_the_profile()
{
	exits 143 sh -c 'kill -TERM $PPID; exec sleep 600'
	grep ' 0xabc0$' out
	# This command ends only when it has seen the profile.
	exits 7 sh -c 'trap "" INT; kill -INT $PPID; until grep -q 0xabc0 out; do sleep 0.1; done
		[ ! -e enabled ] && exit 7'
}

real_names()
{
	build_standin
	PATH=$BIN/real-names:$PATH "${CASES[@]}" real_kernels_are_annotated
}

rate_is_passed_on()
{
	exits 0 -F 100 true
	[ "$(< rate)" = 100 ]
	put $PMUS/amdgpu_waves_0/caps/max_rate 500
	exits 0 -F max true 2> err
	grep "only -F 500" err
	[ "$(< rate)" = 500 ]
}

check "a missing module, parameter or right gets its remedy" remedies
machine module pmu waves second
check "GPUs are reported apart, and one that fails stops no other" "${CASES[@]}" two_gpus
machine module pmu waves
check "a bad option gets one line" bad_options
check "shares are of the weights, and add up" "${CASES[@]}" shares_are_weighted
check "the table and the stacks show the same, and the losses" "${CASES[@]}" table_and_stacks
check "lost time is not taken for an idle GPU" "${CASES[@]}" nothing_is_not_an_idle_gpu
check "error bars are a jackknife's over the ticks" "${CASES[@]}" error_bars_match_a_jackknife
check "error bars hold the truth 95% of the time" "${CASES[@]}" error_bars_cover_the_truth
check "names stay text in every output" "${CASES[@]}" names_stay_text
check "a terminal gets long names cut" "${CASES[@]}" a_terminal_gets_names_cut
check "names are read while their process lives" "${CASES[@]}" names_are_read_in_time
check "a reused PID is another process" \
	unshare --pid --fork --mount-proc "${CASES[@]}" a_reused_pid_is_another_process
check "another namespace's /proc names nothing" \
	unshare --pid --fork env ASAN_OPTIONS=detect_leaks=0 "${CASES[@]}" a_foreign_proc_gives_no_names
check "--pid takes a process or its thread, and ends with it" "${CASES[@]}" pid_chooses_a_process
check "--own takes children and orphans" "${CASES[@]}" own_chooses_descendants
check "--own leaves out a child that it inherits" "${CASES[@]}" own_leaves_inherited_children
check "--annotate picks its kernel, which outlasts the process" \
	"${CASES[@]}" annotate_picks_its_kernel
check "--annotate shows a real kernel's instructions" real_names
check "rows are bounded, and still add up" "${CASES[@]}" rows_are_bounded
check "--delay and --control start and stop sampling" "${CASES[@]}" control_and_delay
check "a sample of another form is refused" "${CASES[@]}" a_short_record_is_refused
check "the command's exit status is passed on" exit_status_is_passed_on
check "a signal prints the profile at once" signal_prints_the_profile
check "-F is passed on, within the kernel's limit" rate_is_passed_on
finish
