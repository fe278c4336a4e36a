# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Choosing the guest's kernel.  Source lib.sh first.

# Set and export GUEST_ROOT, GUEST_RELEASE, GUEST_IMAGE and GUEST_KDIR, and see
# that the compiler which built that kernel is installed.
find_guest_kernel()
{
	local images compiler

	[ "$(uname -m)" = x86_64 ] ||
		die "the guest runs this machine's programs, so it needs an x86-64 host"
	GUEST_ROOT=${GUEST_ROOT:-$("$TOP/scripts/fetch-kernel.sh" binary "${GUEST_KERNEL:-6.12}")}
	GUEST_ROOT=$(realpath -m "$GUEST_ROOT")

	if [ -z "${GUEST_RELEASE:-}" ]; then
		images=("$GUEST_ROOT"/boot/vmlinuz-*)
		[ ${#images[@]} != 0 ] || die "there is no boot/vmlinuz-* in $GUEST_ROOT"
		GUEST_RELEASE=$(printf '%s\n' "${images[@]##*/vmlinuz-}" | sort -V | tail -n 1)
	fi
	GUEST_IMAGE=$GUEST_ROOT/boot/vmlinuz-$GUEST_RELEASE
	[ -r "$GUEST_IMAGE" ] || die "cannot read $GUEST_IMAGE"

	GUEST_KDIR=$GUEST_ROOT/usr/src/linux-headers-$GUEST_RELEASE
	[ -d "$GUEST_KDIR" ] || GUEST_KDIR=$GUEST_ROOT/lib/modules/$GUEST_RELEASE/build
	[ -f "$GUEST_KDIR/.config" ] || die "$GUEST_ROOT has no headers for Linux $GUEST_RELEASE"
	export GUEST_ROOT GUEST_RELEASE GUEST_IMAGE GUEST_KDIR

	compiler=$(sed -nE 's/^CONFIG_CC_VERSION_TEXT="[^ ]*(gcc-[0-9]+) .*/\1/p' \
		   "$GUEST_KDIR/.config")
	[ -z "$compiler" ] || "$TOP/scripts/install-packages.sh" "$compiler:$compiler"
}
