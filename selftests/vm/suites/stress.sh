# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# "make stress".  With "# cmdline: seed=N seconds=N" here, it repeats or shortens a run.
# gpus: navi44
# timeout: 1500
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

stress()
{
	{ /selftests/stress "${seconds:-600}" "$seed" 2>&1 || touch /tmp/failed; } |
		awk '{ print "# " $0; fflush() }' | tee "$RESULTS"
	[ ! -e /tmp/failed ]
}

: "${seed:=$(date +%s)}"
load_amdgpu
load_module_on_cpu1
check "random use and random faults, with seed $seed" stress
check "amdgpu still works" amdgpu_works
finish
