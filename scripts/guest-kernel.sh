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

# Write the guest's kernel, decompressed, to the file given.
extract_vmlinux()
{
	local setup_sectors payload decompress

	# The x86 boot protocol's header says where the compressed kernel starts.
	setup_sectors=$(od -An -tu1 -j $((0x1f1)) -N 1 "$GUEST_IMAGE")
	payload=$(od -An -tu4 -j $((0x248)) -N 4 "$GUEST_IMAGE")
	payload=$((payload + (setup_sectors + 1) * 512))
	for decompress in xz zstd gzip; do
		# Even the right one complains, of the bytes that follow the stream.
		tail -c +$((payload + 1)) "$GUEST_IMAGE" |
			$decompress -dc > "$1" 2> /dev/null || true
		[ ! -s "$1" ] || break
	done
}

# Succeed if the guest's own amdgpu drives this chip, whose options are ignored.
drives_chip()
{
	local since

	case ${1%%[,:]*} in
	gc11.5.[46] | gc11.7.*)			since=7.3 ;;
	gc11.5.3)				since=6.15 ;;
	navi48 | navi44 | rx9070 | krackan)	since=6.11 ;;
	strix-halo)				since=6.10 ;;
	# Around their graphics cores, the emulated Phoenixes have Strix's blocks.
	strix | phoenix*)			since=6.7 ;;
	*)					since=6.1 ;;
	esac
	printf '%s\n' $since "$GUEST_RELEASE" | sort -CV
}

# For each word, such as "navi48|navi31", print the first chip that the guest's
# amdgpu drives.  Fail if a word has none.
choose_gpus()
{
	local word chip chips chosen=()

	for word; do
		IFS='|' read -ra chips <<< "$word"
		for chip in "${chips[@]}"; do
			if drives_chip "$chip"; then
				chosen+=("$chip")
				continue 2
			fi
		done
		return 1
	done
	echo "${chosen[*]}"
}
