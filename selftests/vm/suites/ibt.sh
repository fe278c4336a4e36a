# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The module counts, and its call into amdgpu is safe under indirect branch
# tracking.  QEMU does not enforce that, so read the code as the kernel loaded it.
# gpus: navi48|navi31
# long

# shellcheck source=selftests/vm/suites/install.lib
. /suites/install.lib

CALLER=gl2_driver_allow_gfx_off
CALLEE=amdgpu_gfx_off_ctrl
ENDBR64="f3 0f 1e fa"

grep_symbols()
{
	grep -E "$@" /tmp/symbols
}

# The shell's numbers are signed, so an address is kept as its distance below 2^64.
signed()
{
	echo $((0x${1#ffffffff} - (1 << 32)))
}

address_of()
{
	signed "$(grep_symbols " $1	" | cut -d ' ' -f 1)"
}

size_of()
{
	local next

	next=$(grep_symbols -A 1 " $1	" | tail -n 1 | cut -d ' ' -f 1)
	echo $(($(signed "$next") - $(address_of "$1")))
}

# kcore_bytes OFFSET COUNT
kcore_bytes()
{
	dd if=/proc/kcore bs=1 skip="$1" count="$2" 2> /dev/null
}

# Print a function's bytes in hexadecimal.
code_of()
{
	local address headers offset_lo offset_hi start_lo start_hi size

	address=$(address_of "$1")
	headers=$(kcore_bytes 56 2 | od -An -tu2)
	kcore_bytes 64 $((headers * 56)) | od -An -v -tu4 -w56 |
	while read -r _ _ offset_lo offset_hi start_lo start_hi _ _ size _; do
		start_lo=$((start_lo - (1 << 32)))
		if [ "$start_hi" = $((0xffffffff)) ] && [ "$address" -ge $start_lo ] &&
		   [ "$address" -lt $((start_lo + size)) ]; then
			kcore_bytes $(((offset_hi << 32) + offset_lo + address - start_lo)) \
				"$(size_of "$1")" | od -An -v -tx1 | xargs
			break
		fi
	done | grep .
}

# Print where a function's direct calls and jumps go: opcodes e8 and e9, each
# followed by a signed distance from the next instruction.
direct_targets()
{
	local at code

	at=$(address_of "$1")
	code=$(code_of "$1")
	echo "$1: $code" >&2
	# shellcheck disable=SC2086 # a list of bytes
	set -- $code
	while [ $# -ge 5 ]; do
		case $1 in
		e8 | e9) echo $((at + 5 + (0x$5$4$3$2 ^ (1 << 31)) - (1 << 31))) ;;
		esac
		at=$((at + 1))
		shift
	done
}

# A function whose address is taken keeps its landing pad, which shows that the
# kernel has them and that we read the right bytes.
callee_is_sealed()
{
	local code

	code_of amdgpu_pci_probe | grep "^$ENDBR64"
	code=$(code_of $CALLEE)
	echo "$CALLEE: $code"
	[ "${code#"$ENDBR64"}" = "$code" ]
}

call_is_direct()
{
	direct_targets $CALLER > /tmp/targets
	grep -x -e "$(address_of $CALLEE)" /tmp/targets
}

call_is_gone()
{
	unbind_gpu
	direct_targets $CALLER > /tmp/targets
	[ "$(grep -cx -e "$(address_of $CALLEE)" /tmp/targets)" = 0 ]
}

load_amdgpu
load_module
grep -E ' [tT] .*\[amdgpu(_gl2)?\]' /proc/kallsyms | sort > /tmp/symbols

check "$(perf --version) counts exactly on Linux $(uname -r)" perf_counts_exactly
if [ ! -e /proc/kcore ]; then
	skip "the call into amdgpu is direct" "this kernel has no /proc/kcore"
	exit 0
fi
if grep -qw ibt_save /proc/kallsyms; then
	check "$CALLEE is sealed against indirect calls" callee_is_sealed
else
	skip "$CALLEE is sealed" "this kernel is built without indirect branch tracking"
fi
check "the loaded code calls $CALLEE directly" call_is_direct
check "the call is patched out when the last GPU goes" call_is_gone
