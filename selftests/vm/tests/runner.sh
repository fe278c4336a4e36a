#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The runner must notice every way in which a guest can fail.
# long
# timeout: 600

# shellcheck source=selftests/lib/host.lib
. "$(dirname "$0")/../../lib/host.lib"

# ends_with TOTALS TEXT SUITE_LINE...: run such a suite, which must fail saying TEXT.
ends_with()
{
	local totals=$1 text=$2

	shift 2
	printf '%s\n' "# gpus: navi48" "check first true" "$@" > "$work/suite.sh"
	if "$TOP/selftests/vm/run-tests.sh" "$work/suite.sh" > "$work/output"; then
		return 1
	fi
	cat "$work/output"
	[ "$(tail -n 1 "$work/output")" = "$totals" ]
	grep -F -e "$text" "$work/output"
}

# counts_as "PASSED FAILED SKIPPED" SHELL_COMMAND
counts_as()
{
	"$TOP/scripts/run-tap.sh" label "$work/tap" sh -c "$2"
	[ "$(cat "$work/tap/counts")" = "$1" ]
}

keeps_the_cause_for_the_summary()
{
	rm -rf "$work/tap"
	counts_as "1 2 0" 'printf "1..3\nnot ok 1 a\n# one\nok 2\n# two\nnot ok 3 c\n# three\n"'
	[ "$(xargs < "$work/tap/notable")" = "FAIL label: a # one FAIL label: c # three" ]
}

sets_a_trap()
{
	trap 'touch "$work/trapped"' EXIT
	sleep 0
}

BUILD=$work/build
export MODULE=${RUN_DIR:?}/scratch/root/mod/amdgpu_gl2.ko
ONE_FAILURE="1 passed, 1 failed, 0 skipped"

check "a skip is not a pass" counts_as "1 0 1" 'echo 1..2; echo ok 1; echo "ok 2 # SKIP why"'
check "not ok fails" counts_as "0 1 0" 'echo 1..1; echo not ok 1'
check "an expected failure fails" counts_as "0 1 0" 'echo 1..1; echo "ok 1 a # XFAIL"'
check "a missing plan fails" counts_as "1 1 0" 'echo ok 1'
check "a short plan fails" counts_as "1 1 0" 'echo 1..2; echo ok 1'
check "an empty plan fails" counts_as "0 1 0" 'echo 1..0'
check "a bad exit status fails" counts_as "1 1 0" 'echo 1..1; echo ok 1; exit 3'
check "the summary says why a test failed" keeps_the_cause_for_the_summary
check "a test may end with an external command" sets_a_trap
check "its EXIT trap runs all the same" test -e "$work/trapped"

check "a hang fails" ends_with "$ONE_FAILURE" "still running" "# timeout: 45" "sleep 1000"
check "a panic fails" ends_with "$ONE_FAILURE" "Kernel panic" "echo c > /proc/sysrq-trigger"
check "a plan without the word of success fails" ends_with "$ONE_FAILURE" "without succeeding" \
	"echo 1..1 > /dev/ttyS2; sleep 1; poweroff -f"
check "the guest's helpers report each kind of failure" \
	ends_with "3 passed, 6 failed, 1 skipped" "violations on" \
	"midway() { false; true; }; if check midway midway; then :; fi" \
	"check warning sh -c 'echo WARNING: pretended > /dev/kmsg'" \
	"violate() { cd /sys/bus/pci/devices/\$(gpus); echo 1 > enable;
		devmem \$((\$(sed -n '6s/ .*//p' resource) + 0xc200 * 4)) 32 1; sleep 3; }" \
	"check violation violate" \
	"run_selftests short sh -c 'echo 1..2; echo ok 1 a'" \
	"run_selftests crash sh -c 'echo 1..1; echo ok 1 a; kill -SEGV \$\$'" \
	"skip skipped why" \
	"false"
finish
