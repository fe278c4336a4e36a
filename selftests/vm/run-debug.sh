#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run suites on the debug kernel; by default, those that exercise the module.
#
#   run-debug.sh [NAME...]

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

[ $# != 0 ] || set -- counting faults chips binding perf attach waves
# Under KASAN and lockdep, a suite takes about ten times as long.
export TIMEOUT_FACTOR=${TIMEOUT_FACTOR:-3}
GUEST_ROOT=$("$TOP/scripts/build-kernel.sh" debug) exec "$TOP/selftests/vm/run-tests.sh" "$@"
