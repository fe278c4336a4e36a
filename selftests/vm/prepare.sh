# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Building what a guest needs.  Source scripts/lib.sh first.
#
# What is slow to make is kept in the build directory and changed only under
# its lock.  Each run then takes copies into a directory of its own, RUN_DIR.

# shellcheck source=scripts/guest-kernel.sh
. "$TOP/scripts/guest-kernel.sh"

VM=$TOP/selftests/vm
SUITE_DIRS=("$VM/suites" "$TOP/selftests/cli/guest")
TOOL=$BUILD/guest/tool/amdgpu-gl2
RUNS_KEPT=10

# Print a short name that changes whenever standard input does.
digest()
{
	sha256sum | cut -c 1-12
}

# Make RUN_DIR, and drop the oldest of the runs that have ended.
new_run_dir()
{
	local old

	mkdir -p "$BUILD/runs"
	RUN_DIR=$(mktemp -d "$BUILD/runs/$(date +%Y%m%d-%H%M%S)-XXX")
	export RUN_DIR
	# The lock marks the run as going on.  Only its logs outlast it.
	exec 8< "$RUN_DIR"
	flock 8
	trap 'rm -rf "$RUN_DIR/scratch"' EXIT
	mkdir "$RUN_DIR/scratch"
	ln -sfn "${RUN_DIR##*/}" "$BUILD/runs/latest"

	printf '%s\n' "$BUILD"/runs/[0-9]* | head -n -$RUNS_KEPT | while read -r old; do
		flock -n "$old" rm -rf "$old" || true
	done
}

# Print the shared libraries that these programs need.
libraries_of()
{
	{ ldd "$@" 2> /dev/null || true; } | sed -nE 's|^[^/]*(/[^ ]+) \(0x.*|\1|p' | sort -u
}

# Copy the libraries that these programs need to the same paths under this directory.
add_libraries()
{
	libraries_of "$@" | xargs -r cp -L --parents -t .
}

# Copy a program into ./bin, with its libraries.
add_program()
{
	cp "$1" bin/
	add_libraries "$1"
}

# Unpack a module of the guest's kernel into ./mod, after all that it depends on,
# and append it to ./mod/order.  Decompressing in the guest would be slow.
add_kernel_module()
{
	local name=${1//-/_} file dependency

	[ ! -e "mod/$name.ko" ] || return 0
	file=$(find "$GUEST_ROOT/lib/modules/$GUEST_RELEASE/" -name "${name//_/[-_]}.ko*" \
	       -print -quit)
	case $file in
	*.ko)	cat "$file" ;;
	*.xz)	xz -dc "$file" ;;
	*.zst)	zstd -qdc "$file" ;;
	*.gz)	gzip -dc "$file" ;;
	*)	die "Linux $GUEST_RELEASE in $GUEST_ROOT has no module $name" ;;
	esac > "mod/$name.ko"
	for dependency in $(modinfo -F depends "mod/$name.ko" | tr , ' '); do
		add_kernel_module "$dependency"
	done
	echo "$name" >> mod/order
}

# Write the current directory to standard output as an initramfs.
pack()
{
	chmod -R a+rX .
	find . | cpio --quiet -o -H newc -R 0:0
}

# The part of the initramfs that does not come from this tree.
build_base()
{
	local program

	say "Packing busybox, perf, jq and the amdgpu of Linux $GUEST_RELEASE"
	mkdir -p root/{bin,mod}
	(
		cd root || exit
		for program; do
			add_program "$program"
		done
		add_libraries "$TOOL"
		add_kernel_module amdgpu
		pack > ../base.cpio
	)
	mv root/mod/amdgpu.ko .
	rm -rf root
}

# Put the module under test at $1.
build_module()
{
	local from dir toolchain

	from=$(realpath -m "${MODULE:-$TOP}")
	if [[ -f $from && $from == *.ko ]]; then
		cp "$from" "$1"
		return
	fi
	[ -f "$from/Kbuild" ] || die "$from is neither a .ko file nor a directory with a Kbuild"

	say "Building the module for Linux $GUEST_RELEASE"
	dir=$BUILD/guest/module-$(digest <<< "$from $GUEST_KDIR")
	link_module_sources "$from" "$dir"
	mapfile -t toolchain < <("$TOP/scripts/module/toolchain.sh" "$GUEST_KDIR")
	quietly make -C "$GUEST_KDIR" M="$dir" "${toolchain[@]}" -j "$(nproc)" modules
	cp "$dir/amdgpu_gl2.ko" "$1"
}

# Put the stand-in for Vulkan into the tree at $1, beside the C library, where dlopen() looks.
add_vulkan()
{
	local out=$BUILD/guest/load libc

	quietly make -C "$TOP/selftests/cli/load" O="$out" "$out/emulated/libvulkan.so.1"
	libc=$(libraries_of "$TOOL" | grep '/libc\.so')
	install -Ds -t "$1${libc%/*}" "$out/emulated/libvulkan.so.1"
}

# Put the stand-in for a ROCm program into the tree at $1, with its code objects.
add_rocr()
{
	local out=$BUILD/guest/rocr

	quietly make -C "$TOP/selftests/cli/rocr" O="$out" -j "$(nproc)"
	cp "$out"/{rocr-standin,libhsa-runtime64.so.1} "$1/bin/"
	install -D -m 644 -t "$1/rocr" "$out"/*.hsaco
}

# build_guest [KERNEL_SOURCE]
# Leave RUN_DIR ready for boot.sh.  Given a source tree to take the harness from,
# the guest gets the selftests too.  Call it through "locked".
build_guest()
{
	local scratch=$RUN_DIR/scratch root=$RUN_DIR/scratch/root programs base

	mkdir -p "$root"/{bin,dev,etc,lib/firmware/amdgpu,mod,proc,run,selftests,suites,sys,tmp}
	build_module "$root/mod/amdgpu_gl2.ko"

	say "Building the emulated GPU"
	mkdir -p "$BUILD/guest/gpu"
	quietly make -C "$VM/gpu" O="$BUILD/guest/gpu" -j "$(nproc)"
	cp "$BUILD/guest/gpu/emulated-gpu" "$scratch/"
	"$scratch/emulated-gpu" --firmware "$root/lib/firmware/amdgpu"
	gcc -O2 -Wall -Wextra -o "$scratch/tsc-khz" "$VM/tsc-khz.c"
	quietly make -C "$VM/guest" O="$BUILD/guest/programs" -j "$(nproc)"
	cp "$BUILD"/guest/programs/{gpuctl,gpu-client} "$root/bin/"

	say "Building the amdgpu-gl2 command"
	quietly make -C "$TOP/tools" O="${TOOL%/*}" -j "$(nproc)"
	install -s "$TOOL" "$root/bin/"
	add_vulkan "$root"
	add_rocr "$root"

	if [ $# != 0 ]; then
		ln -s ../selftests/region "$root/bin/"
		say "Building the selftests"
		mkdir -p "$BUILD/guest/selftests"
		quietly make -C "$TOP/selftests" O="$BUILD/guest/selftests" \
			HARNESS="$1/tools/testing/selftests" LIBRARY="${TOOL%/*}" -j "$(nproc)"
		mkdir -p "$BUILD/guest/selftests/bin"
		cp -r "$BUILD/guest/selftests/bin/." "$root/selftests/"
	fi

	cp "$VM"/guest/{init,lib.sh} "$TOP/selftests/lib/tap.sh" "$root/"
	cp "$VM"/guest/{passwd,group} "$root/etc/"
	find "${SUITE_DIRS[@]}" -name '*.lib' -exec cp -t "$root/suites" {} +

	mapfile -t programs < <(type -P busybox perf jq)
	base=$BUILD/guest/base-$(libraries_of "$TOOL" | xargs stat -Lc '%n %s %Y' \
				 "${programs[@]}" "$GUEST_IMAGE" "$VM/prepare.sh" | digest)
	cached "$base" build_base "${programs[@]}"
	ln -s "$base/amdgpu.ko" "$scratch/"
	(cd "$root" && pack) | cat "$base/base.cpio" - > "$scratch/initramfs"
}
