#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run tests on each of Debian's kernels, with a perf of its own age.
#
#   test-kernels.sh [NAME...]
#
# The names are those of run-tests.sh, of which host/compile alone boots
# nothing.  KERNELS picks some of the kernels, or names others that Debian has.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

ALL_KERNELS="6.1 6.12 6.12-rt newest"

suite_of()
{
	case $1 in
	6.1 | 6.1[.-]*)		echo bookworm ;;
	6.12 | 6.12[.-]*)	echo trixie ;;
	*)			echo trixie-backports ;;
	esac
}

# run_on KERNEL NAME...
run_on()
{
	local run=(env -u GUEST_ROOT -u GUEST_RELEASE "GUEST_KERNEL=$1"
		   "$TOP/selftests/vm/run-tests.sh" "${@:2}")

	# Debian 12 and 13 both have 6.12, and compiling takes no perf.
	if [[ ${1%-rt} == 6.12 && ${*:2} == host/compile ]]; then
		"${run[@]}"
	else
		"$TOP/scripts/on-debian.sh" "$(suite_of "$1")" "${run[@]}"
	fi
}

read -ra kernels <<< "${KERNELS:-$ALL_KERNELS}"
for kernel in "${kernels[@]}"; do
	[[ $kernel =~ ^([0-9]+(\.[0-9]+){1,2}|newest)(-rt)?$ ]] ||
		die "KERNELS takes $ALL_KERNELS, or a version such as 7.2, not '$kernel'"
done

log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0 failed=0 skipped=0 lines=()
for kernel in "${kernels[@]}"; do
	say "Kernel $kernel"
	status=0
	run_on "$kernel" "$@" | tee "$log" || status=$?
	read -r p f s < <(totals "$log" $status)
	lines+=("$(printf '%-8s %s passed, %s failed, %s skipped' "$kernel:" "$p" "$f" "$s")")
	passed=$((passed + p)) failed=$((failed + f)) skipped=$((skipped + s))
done

printf '%s\n' "" "${lines[@]}" "$passed passed, $failed failed, $skipped skipped"
[ $failed = 0 ]
