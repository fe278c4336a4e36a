#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run tests on each of Debian's kernels, with a perf of its own age.
#
#   test-kernels.sh [NAME...]
#
# The names are those of run-tests.sh, of which host/compile alone boots
# nothing.  KERNELS picks some of the kernels.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

ALL_KERNELS="6.1 6.12 6.12-rt newest"
declare -A SUITE_OF=([6.1]=bookworm [6.12]=trixie [6.12-rt]=trixie [newest]=trixie-backports)

# run_on KERNEL NAME...
run_on()
{
	local run=(env -u GUEST_ROOT -u GUEST_RELEASE "GUEST_KERNEL=$1"
		   "$TOP/selftests/vm/run-tests.sh" "${@:2}")

	# Debian 12 and 13 both have 6.12, and compiling takes no perf.
	if [[ $1 == 6.12* && ${*:2} == host/compile ]]; then
		"${run[@]}"
	else
		"$TOP/scripts/on-debian.sh" "${SUITE_OF[$1]}" "${run[@]}"
	fi
}

read -ra kernels <<< "${KERNELS:-$ALL_KERNELS}"
for kernel in "${kernels[@]}"; do
	[ -n "${SUITE_OF[$kernel]:-}" ] || die "KERNELS takes $ALL_KERNELS, not '$kernel'"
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
