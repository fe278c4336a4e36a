#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# How stat and doctor deal with their command, signals and files, on ../fake-perf.c.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"

[ -n "${IN_NAMESPACE:-}" ] || "$TOP/scripts/install-packages.sh" tmux:tmux
enter_own_sysfs
PATH=$BIN/fake:$PATH
machine card amdgpu btf module pmu
put $CARD/power_dpm_force_performance_level auto
mkfifo ctl ack

EBUSY=16
EIO=5

# For the command of stat: tell WORD on descriptors 5 and 6, and work BYTES.
CLIENT='tell() { echo "$1" >&5; [ "$(head -c 5 <&6 | tr "\0" 0)" = "ack
0" ]; }; work() { head -c "$1" /dev/zero >> work; }'

# A hang must not outlast its test.
bounded()
{
	timeout --signal KILL 60 amdgpu-gl2 "$@"
}

# exits STATUS ARGUMENT...
exits()
{
	local status=0

	bounded "${@:2}" > out || status=$?
	cat out
	[ $status = "$1" ]
}

exit_status_is_passed_on()
{
	exits 42 stat -e hit -- sh -c 'exit 42'
	exits 137 stat -e hit -- sh -c 'kill -KILL $$'
	echo precious > kept
	exits 127 stat -e hit -o kept -- no-such-program
	exits 126 stat -e hit -- ./kept
	[ "$(< kept)" = precious ]
	exits 1 stat -e hit -o /dev/full -- true
}

signal_prints_totals()
{
	rm -f out
	bash -c "$CLIENT"'; (until [ -s out ]; do sleep 0.1; done; work 7; kill -INT $$) &
		exec amdgpu-gl2 stat -I 100 -e miss' > out
	tail -n 1 out | grep ' miss  *7 '

	exits 143 stat -e miss -- sh -c "$CLIENT; work 9; kill -TERM \$PPID; exec sleep 600"
	grep ' miss  *9 ' out
}

delay_leaves_work_out()
{
	holds '.[0].events.miss | .value == null and .reason == "counting was not enabled"' \
		bounded stat --json -e miss --delay 600000 -- sh -c "$CLIENT; work 1"
	bounded stat --json -e miss -I 100 --delay 300 -o delayed -- sh -c "$CLIENT
		until grep -q '\"value\":0' delayed; do sleep 0.05; done; work 3"
	holds '(map(.events.miss.value) | add) == 3' cat delayed
}

control_by_descriptor()
{
	holds '.[0].events.hit.value == 10' bounded stat --json -e hit -D -1 --control fd:5,6 -- \
		sh -ec "$CLIENT; work 1; tell enable; work 2; tell disable; work 4; tell ping
			work 16; tell enable; work 8" 5<> ctl 6<> ack
}

# Each region is a few hundred steps of the shell's, far less than a turn.
short_regions_give_every_pass_its_turns()
{
	holds '.[0].events | all(.reason // "" | test("no turn|was stopped") | not)' \
		bounded stat --json -e read_bytes,write_bytes -D -1 --control fd:5,6 -- bash -c '
			while ((SECONDS < 4)); do
				echo enable >&5; read -r -d "" <&6
				for ((i = 0; i < 300; i++)); do :; done
				echo disable >&5; read -r -d "" <&6
			done' 5<> ctl 6<> ack
}

control_may_close()
{
	holds '.[0].events.hit.value == 0' bounded stat --json -e hit -D -1 --control fd:5 -o out -I 10 \
		-- sh -c 'until grep -q "value.:0" out; do sleep 0.1; done; grep "value.:0" out' \
		5< <(printf 'bogus\nenable') 2> err
	grep "ignoring 'bogus'" err
}

control_refuses_wrong_ends()
{
	says 2 "descriptor 5 is not open for reading" stat --control fd:5 -- true 5> /dev/null
	says 2 "descriptor 6 is not open for writing" stat --control fd:5,6 -- true 5<> ctl 6< /dev/null
	says 2 "sudo closes them" stat --control fd:77 -- true
}

# More than a pipe holds, twice over: when the last is written, the first half has been obeyed.
unread_acks_block_nothing()
{
	bounded stat -e hit --control fd:5,6 -- sh -c 'yes ping | head -n 40000 >&5' 5<> ctl 6<> ack 2> err
	[ "$(grep -c acknowledge err)" = 1 ]
}

# A benchmark may well say "disable" while it cleans up.
control_outlasts_an_interrupt()
{
	holds '.[0].events.hit.value == 3' bounded stat --json -e hit -o totals --control fd:5,6 -- \
		sh -ec "$CLIENT; trap '' TERM; work 3; kill \$PPID
			until [ -s totals ]; do sleep 0.1; done
			tell enable; work 4; tell disable; cat totals" 5<> ctl 6<> ack
}

# The module may learn of fused-off instances only when an open wakes the GPU.
instances_are_read_after_the_open()
{
	echo 0xff > mask
	echo 0x0f > mask.opened
	ln -sf "$work/mask" /sys/bus/event_source/devices/amdgpu_gl2_0/caps/sq_instances
	holds '.[0].events.sq_waves_avr.value == 2' \
		amdgpu-gl2 stat --json -e sq_waves_avr -- sh -c "$CLIENT; work 8"
}

one_file_by_two_names()
{
	echo precious > kept
	says 2 "different files" stat -o kept --trace ./kept -- true
	grep precious kept
	amdgpu-gl2 stat -o /dev/null --trace /dev/./null -- true
}

# in_terminal ARGUMENT...: the command leads a session, and the last word runs under it.
in_terminal()
{
	rm -f pid
	trap 'tmux kill-server || true; rm -f "$work/tmux"; kill -KILL "$(< pid)" || true' EXIT
	tmux new-session -d amdgpu-gl2 "$@" sh -c 'echo $$ > pid; exec sleep 600'
	eventually test -s pid
}

command_has_ended()
{
	! grep -s '^State:.[^Z]' "/proc/$(< pid)/status"
}

# key_ends_the_command KEY ARGUMENT...
key_ends_the_command()
{
	ulimit -c 0
	in_terminal "${@:2}"
	tmux send-keys "$1"
	eventually command_has_ended
}

hangup_ends_the_command()
{
	in_terminal stat --
	tmux kill-server
	eventually command_has_ended
}

load_dies_midway()
{
	amdgpu-gl2 doctor -- sh -c "until grep -q ' gl2c ' out; do truncate -s +1M work; sleep 0.05; done
		kill -KILL \$\$" > out
	cat out
	grep '^  warning  *load  *it ended with status 137' out
}

interrupt_ends_the_load()
{
	exits 130 doctor -- sh -c 'trap "" TERM; echo $$ > pid; kill -INT $PPID; sleep 600; :'
	eventually command_has_ended
	tail -n 1 out | grep '^Verdict: unfinished'
}

failing_load_fails()
{
	exits 1 doctor -- false
	grep '^  failed  *load  *it ended with status 1' out
}

# The load is never seen on the first GPU.  Waiting there would take a minute, and end the test.
doctor_follows_the_load()
{
	second=/sys/bus/event_source/devices/amdgpu_gl2_1
	trap 'rm -r $second "${CARD/03/04}"' EXIT
	cp -r "$CARD" "${CARD/03/04}"
	put /sys/bus/pci/drivers/amdgpu/0000:04:00.0 ""
	make_pmu $second gfx1201 gfx12 0000:04:00.0 0xf
	echo 77 > $second/type

	FAKE_IDLE=2000000000 bounded doctor --json -- \
		sh -c 'while truncate -s +10M work; do sleep 0.02; done' > out || [ $? = 1 ]
	holds '.[0].gpus | map(.checks[] | select(.name == "gl2c").verdict) == ["undecided", "ok"]' cat out
}

slight_loss_decides_as_well()
{
	FAKE_LOST=1 amdgpu-gl2 doctor > out
	cat out
	grep ' select_map ' out
	[ "$(grep -c ' lost ' out)" = 0 ]
}

# answers FILTER SETTING: it must hold of the answers to the hardware questions.
answers()
{
	env "$2" amdgpu-gl2 doctor --json > out || true
	holds ".[0] | .verdict == \"failed\" and (.gpus[0].questions | map_values(.answer) | $1)" cat out
}

faults_say_nothing_of_silicon()
{
	answers 'all(. == "unknown")' FAKE_ERRNO=$EBUSY
	answers 'all(. != "no")' FAKE_LOST=100
	answers '.mmio_counts == "no"' FAKE_ERRNO=$EIO
}

check "the command's exit status is passed on" exit_status_is_passed_on
check "a signal prints the totals so far" signal_prints_totals
check "--delay leaves work out" delay_leaves_work_out
check "--control fd: leaves work out, and acknowledges" control_by_descriptor
check "regions shorter than a turn give every pass its turns" short_regions_give_every_pass_its_turns
check "--control fd: needs no ACK, and its writer may leave" control_may_close
check "--control fd: refuses a descriptor that cannot work" control_refuses_wrong_ends
check "acknowledgements that nobody reads block nothing" unread_acks_block_nothing
check "--control is answered until the command has ended" control_outlasts_an_interrupt
check "instances are read after the first open" instances_are_read_after_the_open
check "-o and --trace may not be one file by two names" one_file_by_two_names
check "Ctrl-C reaches a command in a process group of its own" \
	key_ends_the_command C-c stat -- timeout 600
check "a hangup reaches the command" hangup_ends_the_command
check "Ctrl-\\ ends the doctor's load" key_ends_the_command "C-\\" doctor --
check "doctor tells of a load that dies midway" load_dies_midway
check "an interrupt ends the doctor's load" interrupt_ends_the_load
check "a load that fails is said to" failing_load_fails
check "doctor finds the load on the second GPU" doctor_follows_the_load
check "a slight loss does not hold doctor up" slight_loss_decides_as_well
check "another profiler, or lost time, answers no hardware question" faults_say_nothing_of_silicon
finish
