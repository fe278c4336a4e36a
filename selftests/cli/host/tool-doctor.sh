#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The doctor's journal, and how it judges a known load, on ../fake-perf.c and fake-load.c.
# shellcheck disable=SC2016 # the quoted scripts are for inner shells and jq

# shellcheck source=selftests/cli/doctor.lib
. "$(dirname "$0")/../doctor.lib"

[ -n "${IN_NAMESPACE:-}" ] || "$TOP/scripts/install-packages.sh" strace:strace
enter_own_sysfs
PATH=$BIN/fake:$PATH

JOURNAL=/var/lib/amdgpu-gl2
HARDWARE=/sys/bus/event_source/devices/amdgpu_gl2_0/hardware
EBUSY=16

# With the counters taken, a run ends at its first check of them.
short_run()
{
	FAKE_ERRNO=$EBUSY amdgpu-gl2 doctor "$@" > out 2> err || [ $? = 1 ]
	cat out err
}

# Start a run that stays at the step of waiting for its load, and set "doctor" to its process.
start_waiting_run()
{
	rm -f pid
	amdgpu-gl2 doctor --json -- sh -c 'echo $$ > pid; exec sleep 60' > report 2> /dev/null &
	doctor=$!
	eventually test -s pid
}

# stopped_run SIGNAL
stopped_run()
{
	start_waiting_run
	kill "-$1" $doctor
	wait $doctor || true
	kill "$(< pid)" || true
}

HAS_FINDINGS='.verdict == "unfinished" and .unfinished.step == "waiting for the load to reach a GPU"
	and .gpus[0].checks[-1].name == "counters"'

killed_run_leaves_evidence()
{
	rm -rf $JOURNAL
	stopped_run KILL
	holds ".[0] | $HAS_FINDINGS" cat report
	holds ".[0] | $HAS_FINDINGS" cat $JOURNAL/running.json
	[ "$(stat -c %a $JOURNAL $JOURNAL/running.json | xargs)" = "700 600" ]
	cp $JOURNAL/running.json first

	short_run
	grep -x 'The last run stopped while waiting for .*, on the GPU at 0000:03:00.0.' out
	grep "kept in $JOURNAL/stopped-1.json" out
	short_run
	[ "$(grep -c 'last run' out)" = 0 ]

	stopped_run TERM
	holds ".[0] | $HAS_FINDINGS and .unfinished.signal == 15" cat report
	short_run --json
	grep '^The last run was interrupted while waiting' err
	holds ".[0].stopped_runs | map(.file) == [\"stopped-2.json\", \"stopped-1.json\"] and
		all(.restarted_since == false and (.report | $HAS_FINDINGS and .boot_id == null))" cat out
	cmp first $JOURNAL/stopped-1.json
}

# P is the sync of the parent directory; F, R and D are the file's sync, its renaming and the
# directory's sync; o is an open of an event.  The set-up and the load alone open none.
journal_is_synced_before_the_step()
{
	local steps

	rm -rf $JOURNAL
	ASAN_OPTIONS=detect_leaks=0 FAKE_LOST=100 strace -y -o trace \
		-e trace=fsync,renameat,renameat2,eventfd2 amdgpu-gl2 doctor || true
	sed -nE "s|^fsync.*<$JOURNAL/new>.*|F|p; s|^rename.*\"new\".*|R|p; s|^fsync.*<$JOURNAL>.*|D|p
		 s|^fsync.*</var/lib>.*|P|p; s|^eventfd2.*|o|p" trace | tr -d '\n' > order
	# Each of the eight main blocks is read at rest and at work.
	steps=$((2 + 2 * 8))
	grep -Ex "P(FRD){2}(FRDo+){$steps}FRD" order
}

step_that_hung_is_left_out_once()
{
	rm -rf $JOURNAL
	stopped_run KILL
	jq '.boot_id = "earlier" | .unfinished.step = "reading sq at rest"' $JOURNAL/running.json > edited
	cp edited $JOURNAL/running.json
	amdgpu-gl2 doctor > out
	cat out
	grep '^The machine has restarted since' out
	grep '^  warning  *last_run  *it never got past reading sq at rest' out
	[ "$(grep -c '^  [a-z]*  *grbm ' out)" = 0 ]
	grep '^  Not tried:  *gl2c grbm ' out
	amdgpu-gl2 doctor --blocks none | grep '^  ok  *grbm '
}

# The screen may have frozen, so that nobody saw the end of that run.
gpu_hang_is_a_stop()
{
	rm -rf $JOURNAL
	refuses "Verdict: failed" env FAKE_COUNTED=100 FAKE_HANG=3 amdgpu-gl2 doctor
	short_run --json
	grep '^The last run stopped while reading gl2c under load' err
	holds '.[0].stopped_runs[0].report | .verdict == "failed" and .gpu_fault.step != null' cat out
}

second_doctor_waits()
{
	rm -rf $JOURNAL
	start_waiting_run
	trap 'kill $doctor; wait' EXIT
	short_run --json &
	eventually grep -s "waiting for another doctor, process $doctor, which is waiting for" err
	[ "$(echo $JOURNAL/*.json)" = $JOURNAL/running.json ]
	trap - EXIT
	kill $doctor
	wait $!
	holds '.[0].verdict == "failed"' cat out
}

failing_load_beside_another_user()
{
	status=/sys/bus/event_source/devices/amdgpu_gl2_0/status
	before=$(< $status)
	trap 'put $status "$before"' EXIT
	put $status idle
	refuses "counting is not the cause" env FAKE_COUNTED=100 FAKE_WRONG=1 amdgpu-gl2 doctor
	put $status counting
	refuses "end that program" env FAKE_COUNTED=100 FAKE_WRONG=1 amdgpu-gl2 doctor
}

# goes_on_without WHY
goes_on_without()
{
	short_run
	grep "^No journal is kept.*$1" out
	tail -n 1 out | grep '^Verdict: '
	short_run --json
	holds ".[0].journal_problem | contains(\"$1\")" cat out
}

unsafe_journal_is_not_used()
{
	rm -rf $JOURNAL
	mkdir elsewhere
	ln -s "$work/elsewhere" $JOURNAL
	goes_on_without "cannot use"
	[ "$(ls elsewhere)" = "" ]

	rm $JOURNAL
	mkdir -m 777 $JOURNAL
	goes_on_without "others than root"
	[ "$(ls $JOURNAL)" = "" ]

	chmod 700 $JOURNAL
	echo '{"unfinished": {"step": "precious"}}' | tee kept > copy
	ln -s "$work/kept" $JOURNAL/new
	ln -s "$work/kept" $JOURNAL/running.json
	short_run --json
	cmp kept copy
	[ "$(cat out err | grep -c precious)" = 0 ]
}

read_only_journal_is_still_read()
{
	rm -rf $JOURNAL
	stopped_run KILL
	mount --bind -o ro $JOURNAL $JOURNAL
	trap 'umount $JOURNAL' EXIT
	goes_on_without "Read-only file system"
	grep "kept in $JOURNAL/running.json" err
	holds ".[0].stopped_runs[0].report | $HAS_FINDINGS" cat out
}

damaged_journal_stays_text()
{
	rm -rf $JOURNAL
	mkdir -m 700 $JOURNAL
	echo '{"unfinished": {"step": "a\u001b[2Jb"}}' > $JOURNAL/running.json
	short_run
	grep -Fx 'The last run stopped while a?[2Jb.' out
	echo '{"unfinished": {"st' > $JOURNAL/running.json
	short_run --json
	grep 'a step that its journal does not show' err
	holds '.[0].stopped_runs[0] | .file == "stopped-2.json" and .report == null' cat out
}

# Drafts are for a file of its own.  Anything else gets one report, after what it held.
other_outputs_get_one_report()
{
	export FAKE_ERRNO=$EBUSY
	{ amdgpu-gl2 doctor --json || true; } | holds 'map(.verdict) == ["failed"]' cat
	echo 1 > out
	amdgpu-gl2 doctor --json >> out || true
	holds '.[0] == 1 and .[1].verdict == "failed" and length == 2' cat out
	{ echo 1; amdgpu-gl2 doctor --json || true; } > out
	holds '.[0] == 1 and .[1].verdict == "failed" and length == 2' cat out
	{ amdgpu-gl2 doctor --json || true; echo 1; } > out
	holds '.[0].verdict == "failed" and .[1] == 1 and length == 2' cat out
}

report_has_firmware_and_log()
{
	put $CARD/vbios_version $'113-\e[2J\xff"'
	put $CARD/fw_version/mes_fw_version 0x00000081
	cat > kmsg <<-'END'
		6,1,1500000,-;amdgpu_gl2: 0000:03:00.0: gfx1201 is amdgpu_gl2_0
		 DEVICE=+pci:0000:03:00.0
		6,2,1600000,-;amdgpu: process secret hung
		12,3,1700000,-;amdgpu_gl2: a secret that user space wrote
		4,4,2000000,-;amdgpu_gl2: 0000:04:00.0: left alone: no layout; run /home/secret/rebuild.sh
	END
	mount --bind kmsg /dev/kmsg
	trap 'umount /dev/kmsg' EXIT
	short_run --json
	holds '.[0] | .gpus[0].facts.firmware == {vbios_version: "113-?[2J?\"", mes_fw_version: "0x00000081"}
		and .log == ["[1.500000] amdgpu_gl2: 0000:03:00.0: gfx1201 is amdgpu_gl2_0",
		"[2.000000] amdgpu_gl2: 0000:04:00.0: left alone: no layout; run .../rebuild.sh"]' cat out
}

# load_logs LINE: a run whose load adds this to the kernel's log.
load_logs()
{
	amdgpu-gl2 doctor --json -- sh -c 'echo "6,9,9000000,-;$0" >> kmsg' "$1" > out ||
		[ $? = 1 ]
}

# The module says nothing of a reset while no event is open.  amdgpu's words are 6.12's and 7.3's.
only_amdgpu_logs_a_reset()
{
	echo '6,1,1000000,-;amdgpu 0000:03:00.0: amdgpu: GPU reset begin!' > kmsg
	mount --bind kmsg /dev/kmsg
	trap 'umount /dev/kmsg; rm -rf $JOURNAL' EXIT
	load_logs 'amdgpu 0000:04:00.0: amdgpu: GPU reset begin!'
	holds '.[0].gpu_fault == null' cat out
	for words in 'amdgpu: GPU reset begin!' 'GPU reset begin!. Source:  1'; do
		load_logs "amdgpu 0000:03:00.0: $words"
		holds '.[0] | .gpu_fault != null and .log[-1] == "[9.000000] amdgpu 0000:03:00.0: GPU reset begin!"
			and (.gpus[0] | .checks[-1].name == "reset" and .verdict == "failed")' cat out
	done
}

what_the_module_learnt_is_answered()
{
	put $HARDWARE/index_reads_back no
	put $HARDWARE/counters_latch yes
	put $HARDWARE/state_reads_back unknown
	put $HARDWARE/select_change reset
	trap 'rm -r $HARDWARE' EXIT
	holds '.[0] | .verdict == "undecided" and (.gpus[0] | .facts.hardware.select_change == "reset" and
		(.questions | map_values(.answer) | .index_reads_back == "no" and .counters_latch == "yes" and
		.state_reads_back == "unknown" and .selects_change_running == "no"))' amdgpu-gl2 doctor --json
}

older_gpu_is_skipped()
{
	old=/sys/bus/pci/devices/0000:0e:00.0

	cp -r $CARD $old
	trap 'rm -r $old' EXIT
	put /sys/bus/pci/drivers/amdgpu/0000:0e:00.0 ""
	put $old/ip_discovery/die/0/GC/0/major 10
	amdgpu-gl2 doctor > out
	cat out
	grep '^  skipped  *gpu ' out
	[ "$(grep -c -e ' failed  ' -e Remedy out)" = 0 ]
	tail -n 1 out | grep -x 'Verdict: undecided (0000:03:00.0: .*; 0000:0e:00.0: skipped)'
	refuses "Verdict: failed (0000:0e:00.0: gpu failed)" amdgpu-gl2 doctor --gpu 0e:00.0
}

without_vulkan()
{
	amdgpu-gl2 doctor > out
	cat out
	grep '^  skipped  *load  *there is no fake Vulkan; set FAKE_COUNTED' out
	grep '^  ok  *read_cost ' out
	grep 'For the built-in load, set FAKE_COUNTED' out
	says 2 "not both" doctor --no-load -- true
}

counting_machine
check "a killed run leaves evidence, which later runs tell of and keep" killed_run_leaves_evidence
check "the journal and its directory are synced before each step" journal_is_synced_before_the_step
check "a step that took the machine down is left out once" step_that_hung_is_left_out_once
check "a run in which the GPU hung is kept as one that stopped" gpu_hang_is_a_stop
check "a second doctor waits for the first" second_doctor_waits
check "counting is cleared of a failing load only if nobody counts" failing_load_beside_another_user
check "the journal follows no link, and is only root's" unsafe_journal_is_not_used
check "a read-only journal is still read" read_only_journal_is_still_read
check "a damaged journal is kept, and stays text" damaged_journal_stays_text
check "a pipe or a shared file gets one report" other_outputs_get_one_report
if [ -e /dev/kmsg ]; then
	check "the report has the firmware and the module's log, but no name" report_has_firmware_and_log
	check "a reset that only amdgpu logs ends the run" only_amdgpu_logs_a_reset
else
	check "a reset that only amdgpu logs ends the run # SKIP there is no /dev/kmsg to cover" true
	check "the report has the firmware and the module's log # SKIP there is no /dev/kmsg to cover" true
fi
check "what the module learnt is answered, and is no failure" what_the_module_learnt_is_answered
check "an older GPU is skipped, unless it is the one asked for" older_gpu_is_skipped
check "without Vulkan it says what to install, and goes on" without_vulkan

start_case near FAKE_COUNTED=104 FAKE_SLOWER=3
start_case off FAKE_COUNTED=80 FAKE_SLOWER=25
start_case compressed FAKE_COUNTED=50
start_case double FAKE_COUNTED=200
start_case zero FAKE_COUNTED=0
start_case crowded FAKE_COUNTED=100 FAKE_BUSY=1
start_case wrong-alone FAKE_COUNTED=100 FAKE_WRONG=1
start_case wrong FAKE_COUNTED=100 FAKE_WRONG=4
start_case hang FAKE_COUNTED=100 FAKE_HANG=3
start_case pinned FAKE_COUNTED=100 FAKE_PINNED=1
wait

check "a count 4% over the truth passes, with its figures" gives near '
	[$is.true_reads, $is.true_writes, $is.true_waves, $is.slowdown, $is.results] == [range(5) | "ok"]
	and (.facts.true_reads | .counted == .true / 100 * 104) and (.facts.slowdown.percent | round) == 3
	and .facts.full_speed.reads > 1000 and $says.counts_true == "yes" and $says.rendering_correct == "yes"'
check "a count 20% short, and a load 25% slower, are warnings" gives off '
	$is.true_writes == "warning" and $is.slowdown == "warning" and $says.counts_true == "no"'
check "bytes that came as compressed requests are no error" gives compressed '
	$is.true_reads == "ok" and $is.read_bytes_compressed == "ok" and $is.true_waves == "failed"'
check "a count that is double fails" gives double '
	$is.true_reads == "failed" and (.remedy | contains("do not trust read_bytes"))'
check "a silent zero under a known load fails" gives zero '
	$is.gl2c == "warning" and $is.true_reads == "failed" and (.remedy | contains("profile_standard"))'
check "other work on the GPU leaves the truth undecided" gives crowded '
	$is.true_waves == "undecided" and .facts.true_waves.at_rest > 0 and $says.counts_true == "unknown"'
check "a load that is wrong by itself is not blamed on counting" gives wrong-alone '
	.checks[-1].name == "load" and $is.load == "failed" and $says.rendering_correct == "unknown"'
check "wrong results end the run, and name the step" gives wrong '
	(.checks[-1] | .name == "results" and (.detail | contains("while reading sq under load")))
	and $says.rendering_correct == "no" and (.remedy | contains("rmmod"))'
check "a hung load ends the run, and names the step" gives hang '
	.checks[-1] == {name: "results", verdict: "failed",
			detail: "while reading gl2c under load, the fake GPU hung"}'
check "events that get no counter give no figure" gives pinned '
	$is.true_reads == "undecided" and $is.read_cost == "undecided" and .facts.read_ns == {}'
finish
