#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run a command that prints TAP, and show its results as they come.
#
#   run-tap.sh LABEL DIR COMMAND...
#
# DIR gets the whole output (output.log), the failures and skips (notable) and,
# last of all, the numbers passed, failed and skipped (counts).  A command that
# prints no result, breaks its plan or exits non-zero has failed.

set -u
label=$1 dir=$2
shift 2
passed=0 failed=0 skipped=0 planned=0 plans=0 results=0 explanation=()

# report VERDICT TEXT
report()
{
	local line

	printf -v line '%-4s  %s: %s' "$1" "$label" "$2"
	echo "$line"
	case $1 in
	ok)	passed=$((passed + 1)); return ;;
	FAIL)	failed=$((failed + 1)) ;;
	skip)	skipped=$((skipped + 1)) ;;
	esac
	echo "$line" >> "$dir/notable"
}

# The summary repeats the last lines about each failure, since CI may keep only the end of a log.
keep_explanation()
{
	[ ${#explanation[@]} = 0 ] ||
		printf '%s\n' "${explanation[@]}" | tail -n 6 >> "$dir/notable"
	explanation=()
}

read_tap()
{
	local result='^(not )?ok( +[0-9]+)?( +-)?( +(.*))?$' skip='^(.*)# *[Ss][Kk][Ii][Pp] *(.*)'
	local line name verdict=

	while IFS= read -r line || [ -n "$line" ]; do
		if [[ $line =~ $result ]]; then
			keep_explanation
			results=$((results + 1))
			name=${BASH_REMATCH[5]}
			verdict=ok
			# No test is expected to fail, but the harness takes exit 2 or 3 for that.
			if [[ -n ${BASH_REMATCH[1]} || $name == *'# X'[FP]A* ]]; then
				verdict=FAIL
			elif [[ $name =~ $skip ]]; then
				verdict=skip
				name="${BASH_REMATCH[1]}(${BASH_REMATCH[2]:-no reason given})"
			fi
			report "$verdict" "$name"
		elif [[ $line =~ ^1\.\.([0-9]+) ]]; then
			# Several programs may follow each other, each with its plan.
			plans=$((plans + 1))
			planned=$((planned + 10#${BASH_REMATCH[1]}))
			if [[ $line == 1..0* && $line =~ $skip ]]; then
				report skip "everything (${BASH_REMATCH[2]:-no reason given})"
			fi
		elif [[ $line == 'Bail out!'* ]]; then
			keep_explanation
			report FAIL "$line"
		elif [[ $verdict == FAIL && $line == '#'* ]]; then
			echo "      $line"
			explanation+=("      $line")
		fi
	done
	keep_explanation
}

mkdir -p "$dir"
echo "==> $label"
shopt -s lastpipe
"$@" 2>&1 < /dev/null | tee "$dir/output.log" | read_tap
status=${PIPESTATUS[0]}

problem=
if [ "$status" != 0 ] && { [ $failed = 0 ] || [ $plans = 0 ]; }; then
	problem="ended with status $status"
elif [ $plans = 0 ]; then
	problem="printed no plan"
elif [ $planned != $results ]; then
	problem="planned $planned tests and ran $results"
elif [ $((passed + failed + skipped)) = 0 ]; then
	problem="ran no test"
fi
if [ -n "$problem" ]; then
	report FAIL "$problem"
	grep -Ev '^(not )?ok' "$dir/output.log" | tail -n 40 | sed 's/^/      /'
fi

echo "==> $label took $SECONDS s"
echo "$passed $failed $skipped" > "$dir/counts"
