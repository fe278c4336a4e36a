#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Fuzz the library's parser of formulas, the command's parsers of what names a kernel, and the
# module's parsers of BTF and of amdgpu's data.
#
#   fuzz.sh [SECONDS]
#
# The fuzzers share the time.  Each corpus is kept for the next run, beside any input that fails.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

has_libfuzzer()
{
	clang -fsanitize=fuzzer -x c - -o /dev/null 2> /dev/null <<< \
		'int LLVMFuzzerTestOneInput(const char *data, long size) { return 0; }'
}

# fuzz DIRECTORY SUBJECT
fuzz()
{
	local out=$BUILD/selftests/$1 third=$(((seconds + 2) / 3))

	say "Fuzzing $2 for $third s"
	make -s -C "$TOP/selftests/$1" O="$out" SECONDS=$third fuzz ||
		die "the fuzzer failed. To repeat a finding: $out/fuzz/fuzzer FILE"
}

seconds=${1:-600}
[[ $# -le 1 && $seconds =~ ^[1-9][0-9]{0,8}$ ]] || die "'$*' is not a number of seconds"

"$TOP/scripts/install-packages.sh" compile clang:clang libelf.h:libelf-dev code-objects
has_libfuzzer || "$TOP/scripts/install-packages.sh" libclang_rt.fuzzer.a:libclang-rt-dev

fuzz library "the parser of formulas"
fuzz cli/rocr "the parsers of code objects, their URIs and RADV's log"
fuzz unit "the module's parsers"
say "The fuzzers found nothing"
