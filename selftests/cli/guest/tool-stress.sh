# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# "make stress".  With "# cmdline: seed=N seconds=N" here, it repeats or shortens a run.
# gpus: navi44
# timeout: 1500
# long

# shellcheck source=selftests/cli/guest/tool-property.lib
. /suites/tool-property.lib

: "${seed:=$(date +%s)}"
make_work
load_amdgpu
wait_for_ring_tests
load_module
check "the command under random use and faults, with seed $seed" \
	holds_at_random "$seed" "seconds=${seconds:-600}"
