#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Write the file that binding/builtin_btf.c includes.  If the kernel's amdgpu has no
# BTF, make some from its debug information or its DKMS source.
#
#   derive-btf.sh RELEASE KDIR OUTPUT
#
# AMDGPU_KO names another amdgpu than the installed one, or is "none".  Only then is
# it an error to fail: a kernel upgrade must go on, and the module says at load what
# it lacks.

# shellcheck source=scripts/module/lib.sh
. "$(dirname "$0")/lib.sh"

release=$1 kdir=$2 output=$3

DKMS_TREE=/var/lib/dkms

# Between them, these define every type and function that binding/offsets.c names.
OBJECTS="amdgpu_device.o amdgpu_gfx.o %/kfd_device.o"
# These reach from the middle of struct amdgpu_device to near its end.
COMPARED_FUNCTIONS=(amdgpu_gfx_off_ctrl amdgpu_in_reset)

fail()
{
	echo "amdgpu-gl2: no layout for the amdgpu of Linux $release, which has no BTF: $*" >&2
	exit 1
}

find_debug_file()
{
	local file plain=${amdgpu%.ko*}.ko

	for file in "$work/amdgpu.ko" \
		    "/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug" \
		    /usr/lib/debug{,/usr}"$plain"{,.debug} \
		    "$kdir/drivers/gpu/drm/amd/amdgpu/amdgpu.ko"; do
		if has_section "$file" .debug_info && [ "$(build_id "$file")" = "$id" ]; then
			echo "$file"
			return
		fi
	done
}

# Print the version of amdgpu from which DKMS built this very module.
find_dkms_version()
{
	local file

	for file in "$DKMS_TREE"/amdgpu/*/"$release"/*/module/amdgpu.ko*; do
		unpack_module "$file" > "$work/candidate.ko"
		if [ "$(build_id "$work/candidate.ko")" = "$id" ]; then
			file=${file#"$DKMS_TREE/amdgpu/"}
			echo "${file%%/*}"
			return
		fi
	done
}

# AMD's build rewrites headers and runs configure, and the layout depends on both.
# So have DKMS repeat it in private, on a copy that compiles OBJECTS and stops.
compile_dkms_source()
{
	local copy=$work/src/amdgpu-$1 makefile kernel

	mkdir "$work/src" "$work/dkms"
	cp -a --reflink=auto "$DKMS_TREE/amdgpu/$1/source/." "$copy"
	[ -f "$copy/amd/amdgpu/Makefile" ] || fail "its DKMS source has no amd/amdgpu/Makefile"

	for makefile in "$copy"/{scheduler,ttm,amd/amdkcl,amd/amdxcp}/Makefile; do
		[ ! -f "$makefile" ] || sed -i '$a obj-m :=' "$makefile"
	done
	sed -i "\$r /dev/stdin" "$copy/amd/amdgpu/Makefile" <<- EOF

	amdgpu-y := \$(filter $OBJECTS,\$(amdgpu-y))
	ccflags-y += -g -fno-eliminate-unused-debug-types -fno-lto
	ccflags-y += \$(call cc-option,-gno-split-dwarf)
	ccflags-y += \$(call cc-option,-femit-struct-debug-detailed=any)
	OBJECT_FILES_NON_STANDARD := y
	always-y += gl2-stop
	\$(obj)/gl2-stop: \$(obj)/amdgpu.o ; cp \$< $work/objects.o && false
	EOF

	mapfile -t kernel < <(dkms_kernel_options "$release" "$kdir")
	# None of our variables may reach it: even TMPDIR changes what configure finds.
	# On Ubuntu, DKMS reports the stop as a crash of amdgpu-dkms, so divert that.
	env -i PATH="$PATH" APPORT_REPORT_DIR="$work" dkms build -m amdgpu -v "$1" \
		"${kernel[@]}" --sourcetree "$work/src" --dkmstree "$work/dkms" \
		< /dev/null &> "$work/dkms.log" || true
	# AMD's build goes through a link, which it removes only if it runs to the end.
	find /tmp/ -ignore_readdir_race -maxdepth 1 -lname "$work/*" -delete
	if [ ! -f "$work/objects.o" ]; then
		tail -qn 20 "$work/dkms.log" "$work"/dkms/amdgpu/*/build/make.log >&2
		fail "its DKMS source, version $1, did not compile"
	fi
}

# offsets_used ELF_FILE FUNCTION
# Print the large displacements in a function's code, which are members' offsets.
offsets_used()
{
	objdump --disassemble="$2" "$1" | grep -oP '(?<!-)0x[0-9a-f]{3,}(?=\(%r(?!ip|sp))' |
		sort -u
}

# The source, or the headers, may have changed since DKMS built the module.
check_against_module()
{
	local function ours

	for function in "${COMPARED_FUNCTIONS[@]}"; do
		ours=$(offsets_used "$work/objects.o" "$function") || continue
		[ "$ours" = "$(offsets_used "$work/amdgpu.ko" "$function")" ] ||
			fail "its DKMS source no longer gives the installed $function;" \
			     "rebuild amdgpu first"
		compared=true
	done
	${compared:-false} || fail "its DKMS source has none of ${COMPARED_FUNCTIONS[*]}"
}

derive()
{
	local from version

	[ -n "$id" ] || fail "it has no build ID"
	command -v pahole > /dev/null || fail "pahole is not installed"

	from=$(find_debug_file)
	if [ -z "$from" ]; then
		version=$(find_dkms_version)
		[ -n "$version" ] || fail "it has neither debug information nor a DKMS source"
		echo "amdgpu-gl2: taking amdgpu's layout from its DKMS source, version $version"
		compile_dkms_source "$version"
		check_against_module
		from=$work/objects.o
	else
		echo "amdgpu-gl2: taking amdgpu's layout from its debug information"
	fi
	pahole --skip_encoding_btf_vars --btf_encode_detached="$work/btf" "$from" ||
		fail "pahole cannot read its debug information"
	[ -s "$work/btf" ] || fail "its debug information has no types"
}

rebuild_command()
{
	if [[ $(realpath "$output") =~ /(amdgpu-gl2)/([[:alnum:].+~_-]+)/build/binding/ ]]; then
		echo "/usr/src/${BASH_REMATCH[1]}-${BASH_REMATCH[2]}/scripts/module/rebuild.sh"
	else
		echo "'make install' in its source tree"
	fi
}

# write_output BUILD_ID BTF_FILE
write_output()
{
	{
		echo "#define BUILD_ID \"$1\""
		echo "#define REBUILD_COMMAND \"$(rebuild_command)\""
		echo "#define BTF \\"
		od -An -v -tx1 -w64 "$2" | sed 's/ /\\x/g; s/.*/"&" \\/'
		echo '""'
	} > "$output.tmp"
	if cmp -s "$output.tmp" "$output"; then
		rm "$output.tmp"
	else
		mv "$output.tmp" "$output"
	fi
}

mkdir -p "$(dirname "$output")"
amdgpu=${AMDGPU_KO:-$(installed_amdgpu "$release")}
if [[ -z $amdgpu || $amdgpu = none ]]; then
	write_output "" /dev/null
	exit
fi

[ -r "$amdgpu" ] || [ -z "${AMDGPU_KO:-}" ] || {
	echo "amdgpu-gl2: cannot read AMDGPU_KO=$amdgpu; give its whole path" >&2
	exit 1
}

# Two copies of AMD's source take a gigabyte, and /tmp is often in memory.
work=$(mktemp -d -p "${TMPDIR:-/var/tmp}" amdgpu-gl2.XXXXXX)
trap 'rm -rf "$work"' EXIT
unpack_module "$amdgpu" > "$work/amdgpu.ko" || true
if has_section "$work/amdgpu.ko" .BTF; then
	write_output "" /dev/null
	exit
fi

id=$(build_id "$work/amdgpu.ko")
if [ -n "$id" ] && grep -qsxF "#define BUILD_ID \"$id\"" "$output"; then
	exit
fi

# Testing the subshell's status with || would switch set -e off inside it.
set +e
(
	set -e
	derive
)
status=$?
set -e
if [ $status = 0 ]; then
	write_output "$id" "$work/btf"
elif [ -z "${AMDGPU_KO:-}" ]; then
	write_output "" /dev/null
else
	exit 1
fi
