# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The counting suite, with every unknown that can be survived at its worst.
# gpus: navi48,worst=1
# timeout: 1500
# long

# shellcheck source=selftests/vm/suites/counting.lib
. /suites/counting.lib
