# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The counting-worst suite, on the other generation.
# gpus: navi31,worst=1
# timeout: 1500
# long

# shellcheck source=selftests/vm/suites/counting.lib
. /suites/counting.lib
