#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Naming GPU addresses from ROCr's list and RADV's log, and showing a kernel's instructions.

# shellcheck source=selftests/cli/names.lib
. "$(dirname "$0")/../names.lib"

every_function()
{
	local pattern name

	start_target
	target file $A 0 0 "$1"
	trouble_is "no trouble"
	while read -r pattern name; do
		symbol "$1" "$pattern"
		name=$(printf '%s %#x %d' "$name" $((A + at)) $size)
		[ "$(ask find $((A + at + size)))" != "$name" ]
		[ "$(ask find $((A + at + size - 4)))" = "$name" ]
		[ "$(ask find $((A + at)))" = "$name" ]
		is_named $((A + at - 4)) none
	done <<-END
		silu silu
		soft_max soft_max
		type12 mul_mat_vec_q<(ggml_type)12, 1>
		type14 mul_mat_vec_q<(ggml_type)14, 1>
		flash flash_attn_vec<128, _Float16>
		rms rms_norm_f32<1024>
	END
	[ "$(ask origin $((A + at)))" = "_Z12rms_norm_f32ILi1024EEvPKfPf file://$1" ]
	is_named "$at" none
}

inside_a_library()
{
	local library="$work/lib ü#1?&100%.so"

	{ head -c 4099 /dev/zero; cat "$GFX12" "$GFX11"; } > "$library"
	start_target
	target file $A 4099 "$(stat -c %s "$GFX12")" "$library"
	has_soft_max "$GFX12"
	ask origin $((A + at)) | grep -F '/lib%20%C3%BC%231%3F%26100%25.so#offset=4099&size='
}

other_uris()
{
	cd "$work"
	start_target
	target memory $A 0 "$GFX11"
	has_soft_max "$GFX11"
	target file $B 0 0 "./${GFX12##*/}"
	has_soft_max "$GFX12" $B
	target uri 0 "file://$GFX11?offset=0x0&size=$(stat -c %s "$GFX11")"
	has_soft_max "$GFX11" 0
}

stripped()
{
	llvm-strip-19 -o "$work/stripped" "$GFX12"
	start_target
	target file $A 0 0 "$work/stripped"
	has_soft_max "$GFX12"
}

no_sizes()
{
	assemble tensile <<-END
		.type Cijk_first, @function
		.type Cijk_second, @function
		Cijk_first: s_nop 0
		label_loop: s_endpgm
		Cijk_second: s_endpgm
	END
	symbol "$work/tensile.hsaco" Cijk_first
	start_target
	target file $A 0 0 "$work/tensile.hsaco"
	gets_name $((A + at + 4)) Cijk_first
	is_named $((A + at + 8)) Cijk_second
	is_named $((A + at + 12)) none
}

# demangles_to MANGLED NAME
demangles_to()
{
	one_kernel "$1"
	start_target
	target file $A 0 0 "$work/one.hsaco"
	gets_name $((A + at)) "$2"
}

# Unlike a find, this leaves alone the symbol that "same" compares with.
refresh_lists()
{
	ask refresh
	[ "$(ask origin "$1")" != none ]
}

loaded_later()
{
	start_target
	target file $A 0 0 "$GFX11"
	has_soft_max "$GFX11"
	is_named $((B + at)) none
	target file $B 0 0 "$GFX11"
	has_soft_max "$GFX11" $B
	[ "$(ask same $((A + at)))" = no ]
	is_named $((A + at)) soft_max
	target file 0 0 0 "$GFX11"
	eventually refresh_lists $at
	[ "$(ask same $((A + at)))" = yes ]
}

address_reused()
{
	local one

	one_kernel second
	one=$at
	start_target
	target file $A 0 0 "$GFX11"
	has_soft_max "$GFX11"
	target unload
	trouble_is "no trouble"
	is_named $((A + at)) soft_max
	target file $((A + at - one)) 0 0 "$work/one.hsaco"
	gets_name $((A + at)) second
	target unload
	target file $A 0 0 "$work/absent"
	gets_name $((A + at)) none
}

after_exit()
{
	start_target
	target memory $A 0 "$GFX11"
	target file $B 0 0 "$GFX12"
	trouble_is "no trouble"
	end_target
	has_soft_max "$GFX11"
	has_soft_max "$GFX12" $B
	refresh_says "no trouble"
}

after_exec()
{
	start_target
	target file $A 0 0 "$GFX11"
	has_soft_max "$GFX11"
	target exec
	target file $B 0 0 "$GFX11"
	has_soft_max "$GFX11" $B
	is_named $((A + at)) none
}

runtime_upgraded()
{
	mkdir "$work/old"
	cp "$work"/{rocr-standin,libhsa-runtime64.so.1} "$work/old"
	start_target "$work/old/rocr-standin"
	rm "$work/old/libhsa-runtime64.so.1"
	target file $A 0 0 "$GFX11"
	has_soft_max "$GFX11"
}

no_runtime()
{
	start_target sh -c 'echo ready; exec cat'
	case $(ask refresh) in
	*RADV_DEBUG=pso_history) ;;
	# Yama keeps us from a process that has not allowed it.
	*"use sudo") [ $EUID != 0 ] ;;
	*) false ;;
	esac
	is_named $A none
}

# Start a target whose /tmp is a new directory, $tmp.
start_with_own_tmp()
{
	tmp=$(mktemp -d -p "$work")
	cp "$work"/{rocr-standin,libhsa-runtime64.so.1} "$tmp"
	start_target "${UNSHARE[@]}" sh -c "mount --bind '$tmp' /tmp && exec /tmp/rocr-standin"
}

# log_shader HASH START END STAGE: as Mesa's radv_print_pso_history() does.
log_shader()
{
	target log "$(printf 'pipeline_hash=%016x, VA=%016x-%016x, stage=%s' "$@")"
}

radv()
{
	start_with_own_tmp
	log_shader 0xfe0123456789abcd 0x800000010000 0x800000010100 compute
	log_shader 0 0x800000010100 0x800000010140 "tessellation control"
	gets_name 0x800000010100 "shader at 0x800000010100 (tessellation control)"
	[ "$(ask find 0x8000000100fc)" = "pipeline fe0123456789abcd (compute) 0x800000010000 256" ]
	is_named 0x800000010140 none

	log_shader 2 0x800000010080 0x8000000100c0 fragment
	gets_name 0x800000010080 "pipeline 0000000000000002 (fragment)"
	ask annotate 0x800000010080:1 | grep "only ROCm's kernels"

	target log
	log_shader 3 0x800000010080 0x8000000100c0 vertex
	gets_name 0x800000010080 "pipeline 0000000000000003 (vertex)"
}

radv_log_of_another()
{
	local line="pipeline_hash=0000000000000bad, VA=0000800000020000-0000800000020100, stage=compute"

	start_with_own_tmp
	echo "$line" > "$tmp/radv_pso_history.log"
	trouble_is "no trouble"
	is_named 0x800000020000 none

	log_shader 1 0x800000010000 0x800000010100 compute
	log_shader 2 0x800000010100 0x800000010200 compute
	gets_name 0x800000010100 "pipeline 0000000000000002 (compute)"
	echo "$line" > "$tmp/radv_pso_history.log"
	trouble_is "another Vulkan instance"
	# The log is again as long as the target thinks.
	log_shader 3 0x800000010200 0x800000010300 compute
	trouble_is "another Vulkan instance"
	is_named 0x800000020000 none
	is_named 0x800000010000 "pipeline 0000000000000001 (compute)"
}

radv_log_with_hole()
{
	start_with_own_tmp
	log_shader 1 0x800000010000 0x800000010100 compute
	log_shader 2 0x800000010100 0x800000010200 compute
	echo "pipeline_hash=0000000000000bad, VA=0000800000020000-0000800000020100, stage=compute" \
		> "$tmp/radv_pso_history.log"
	log_shader 3 0x800000010200 0x800000010300 compute
	trouble_is "another Vulkan instance"
	is_named 0x800000020000 none
}

# instruction OBJECT PATTERN: set "offset" and "text" to those of the first match after "at".
instruction()
{
	local line

	line=$(llvm-objdump-19 -d --start-address="$at" "$1" | grep "$2" | sed -n 1p)
	[[ $line =~ ^.(.*[^ ])\ *//\ ([0-9A-F]+): ]]
	text=${BASH_REMATCH[1]} offset=$((0x${BASH_REMATCH[2]} - at))
}

# annotates OBJECT HOW_TO_LIST WAIT_INSTRUCTION
annotates()
{
	local load_offset load_text output

	symbol "$1" type14
	instruction "$1" global_load
	load_offset=$offset load_text=$text
	instruction "$1" "$3"
	start_target
	target "$2" "$1"
	trouble_is "no trouble"
	end_target
	output=$(ask annotate $((A + at + load_offset)):2 $((A + at + load_offset + 4)):1 \
		 $((A + at + offset)):9)
	grep -E '^ +[0-9.]+%' <<< "$output" | tr -s ' ' | diff - <(printf ' %s +%#x %s\n' \
		"25.0% 3" $load_offset "$load_text" "75.0% 9" $offset "$text")
	[ "$(grep -c '^ *\.\.\.$' <<< "$output")" -ge 2 ]
	[ "$(wc -l <<< "$output")" -le 18 ]
}

# annotate_with SCRIPT: print what happens if that is the only llvm-objdump on the path.
annotate_with()
{
	mkdir -p "$work/path"
	printf '#!/bin/sh\nPATH=%s\n%s\n' "$PATH" "$1" > "$work/path/llvm-objdump"
	chmod -R a+rx "$work/path"
	ASK_AS=(env "PATH=$work/path")
	start_target
	target file $A 0 0 "$GFX12"
	has_soft_max "$GFX12"
	ask annotate $((A + at)):1
}

objdump_is_confined()
{
	local output

	# shellcheck disable=SC2016 # for the script
	output=$(annotate_with 'printf "\t\033[2J $(id -u) $* // 0: 0\n"')
	grep -F "?[2J $((EUID ? EUID : 65534)) --disassemble" <<< "$output"
}

objdump_too_old()
{
	annotate_with 'exit 1' | grep "instructions of soft_max: .* llvm-objdump that knows gfx1201"
}

require "the programs build" build_programs
require "the stand-in and its code objects build" build_standin

check "every function of a gfx11 code object has its name and bounds" every_function "$GFX11"
check "every function of a gfx12 code object has its name and bounds" every_function "$GFX12"
check "a code object is found inside a library with an odd name" inside_a_library
check "a code object is found in memory, by a relative path, and with a query" other_uris
check "a stripped code object names its kernels" stripped
check "a kernel with no size runs up to the next" no_sizes
check "bfloat16 is demangled" demangles_to _Z4gemmIDF16bEvv "gemm<std::bfloat16_t>"
check "a name of over 1024 bytes is demangled" demangles_to \
	"_Z1kI$(printf 'i%.0s' {1..1100})Evv" "k<$(printf 'int, %.0s' {1..1100} | head -c 4093)"
check "a name that is badly mangled is left alone" demangles_to _Z99short _Z99short
check "a code object that is loaded later is named, and symbols stay put" loaded_later
check "a reused address has the newest name, or none" address_reused
check "names outlast the process" after_exit
check "a process that runs another program gets that one's names" after_exec
check "ROCr is found after its file was removed" runtime_upgraded
check "a process without ROCr is told about RADV's log" no_runtime

UNSHARE=(unshare -m)
[ $EUID = 0 ] || UNSHARE+=(-r)
if "${UNSHARE[@]}" true 2> /dev/null; then
	check "RADV's shaders are named from the log in the process's own /tmp" radv
	check "a log of RADV's that another process wrote is not believed" radv_log_of_another
	check "nor is one that both wrote before it was read" radv_log_with_hole
else
	skip "RADV's log" "this user cannot create a mount namespace here"
fi

check "a gfx11 kernel in a file is annotated after the exit" \
	annotates "$GFX11" "file $A 0 0" "s_waitcnt vmcnt"
check "a gfx12 kernel in memory is annotated after the exit" \
	annotates "$GFX12" "memory $A 0" s_wait_loadcnt
check "llvm-objdump does not run as root, and its output stays text" objdump_is_confined
if [ -e /opt/rocm/llvm/bin/llvm-objdump ]; then
	skip "an llvm-objdump that fails is explained" "ROCm's would be used"
else
	check "an llvm-objdump that fails is explained" objdump_too_old
fi
finish
