# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The selftests of counting, and its cost.
# gpus: navi48|navi31
# timeout: 1500

# shellcheck source=selftests/vm/suites/counting.lib
. /suites/counting.lib
