#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# amdgpu-gl2 compare on made-up and recorded files: ../compare_*.py and ../results/.

# shellcheck source=selftests/cli/host.lib
. "$(dirname "$0")/../host.lib"

"$TOP/scripts/install-packages.sh" python3:python3
build_programs
PATH=$BIN:$PATH
cd "$work" || exit

VALUES=(python3 -B "$TOP/selftests/cli/compare_values.py")
FILES=(python3 -B "$TOP/selftests/cli/compare_files.py")

check "the table shows each value, its change and the noise" "${VALUES[@]}" table
check "p-values and intervals are SciPy's" "${VALUES[@]}" agrees_with_scipy
check "an unchanged value exceeds the noise 5% of the time" "${VALUES[@]}" false_alarms
check "a single run cannot tell" "${VALUES[@]}" single_runs
check "the noise is at least the error bars" "${VALUES[@]}" error_bars
check "zeros, negative values and 64-bit counts are exact" "${VALUES[@]}" extreme_values
check "missing and unlike values get no change" "${VALUES[@]}" no_change_is_made_up
check "AMD's spellings match ours" "${VALUES[@]}" spellings
check "GPUs are paired, and other chips get a warning" "${VALUES[@]}" gpus
check "intervals make one run" "${VALUES[@]}" intervals
check "older releases' lines are told apart by their times" "${VALUES[@]}" unmarked_lines
check "regions and frames are compared" "${VALUES[@]}" regions
check "a total over other calls than before says so" "${VALUES[@]}" unlike_calls
check "rules are relative, in points or in the value's unit" "${VALUES[@]}" rule_limits
check "a rule that cannot be decided does not pass" "${VALUES[@]}" rule_doubts
check "nor does one on a command that failed" "${VALUES[@]}" failed_commands
check "rules are read as people type them" "${VALUES[@]}" rule_spellings
check "the files of 75c3998 are read" "${FILES[@]}" first_release
check "files are read as people save them" "${FILES[@]}" as_saved
check "a damaged file is refused by name and line" "${FILES[@]}" damaged
check "input past a limit is refused" "${FILES[@]}" limits
check "names stay text in every output" "${FILES[@]}" names_stay_text
check "a bad option gets one line" "${FILES[@]}" bad_options
finish
