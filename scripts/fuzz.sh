#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Fuzz the module's parsers of BTF and of amdgpu's data, in user space.
#
#   fuzz.sh [SECONDS]
#
# The corpus is kept for the next run, beside any input that fails.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

has_libfuzzer()
{
	clang -fsanitize=fuzzer -x c - -o /dev/null 2> /dev/null <<< \
		'int LLVMFuzzerTestOneInput(const char *data, long size) { return 0; }'
}

seconds=${1:-600}
[[ $# -le 1 && $seconds =~ ^[1-9][0-9]{0,8}$ ]] || die "'$*' is not a number of seconds"

"$TOP/scripts/install-packages.sh" compile clang:clang
has_libfuzzer || "$TOP/scripts/install-packages.sh" libclang_rt.fuzzer.a:libclang-rt-dev

out=$BUILD/selftests/unit
say "Fuzzing for $seconds s"
make -s -C "$TOP/selftests/unit" O="$out" SECONDS="$seconds" fuzz ||
	die "the fuzzer failed. To repeat a finding: $out/fuzz/fuzzer FILE"
say "The fuzzer found nothing"
