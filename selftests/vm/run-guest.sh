#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Boot a guest for a person to watch or to use.
#
#   run-guest.sh demo | shell | bench

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"
# shellcheck source=selftests/vm/prepare.sh
. "$TOP/selftests/vm/prepare.sh"

SHELL_TIMEOUT=$((12 * 60 * 60))

case ${1:-} in
demo)
	gpus=(navi48)
	options=()
	;;
bench)
	gpus=(navi48)
	options=(-t 900)
	;;
shell)
	[ -t 0 ] || die "the guest's shell needs a terminal"
	read -ra gpus <<< "${GPUS:-navi48}"
	options=(-i -t "$SHELL_TIMEOUT" -a "TERM=${TERM:-vt100} size=$(stty size | tr ' ' x)")
	;;
*)
	die "usage: $0 demo | shell | bench"
	;;
esac

"$TOP/scripts/install-packages.sh" guest
find_guest_kernel
new_run_dir
if [ "$1" = bench ]; then
	source_tree=$("$TOP/scripts/fetch-kernel.sh" tools)
fi
locked build_guest ${source_tree:+"$source_tree"}

say "Booting Linux $GUEST_RELEASE in QEMU with an emulated ${gpus[*]}"
"$VM/boot.sh" "${options[@]}" "$RUN_DIR/$1" "$VM/guest/$1.sh" "${gpus[@]}"
if [ "$1" = bench ]; then
	say "Booting again, with five"
	"$VM/boot.sh" "${options[@]}" "$RUN_DIR/gpus" "$VM/guest/bench-gpus.sh" \
		navi48 navi48 navi48 navi48 navi48
	say "Booting again, to sample waves on a whole chip and on two harvested ones"
	"$VM/boot.sh" "${options[@]}" "$RUN_DIR/waves" "$VM/guest/bench-waves.sh" \
		navi48 rx9070 rx7900xt
	say "Booting again, to weigh the module"
	"$VM/boot.sh" "${options[@]}" "$RUN_DIR/memory" "$VM/guest/bench-memory.sh" navi48
fi
