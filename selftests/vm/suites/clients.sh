# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The guest's clients of amdgpu, which other suites rely on: the stock driver must know them.
# gpus: navi48|navi31
# gpus: strix-halo
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

FOR_EVER=ms=3600000

true_waves()
{
	gpuctl truth sq WAVES "$1"
}

# fdinfo PID KEY
fdinfo()
{
	cat /proc/"$1"/fdinfo/* | awk -v key="$2:" '$1 == key { print $2; exit }'
}

# Succeed if amdgpu lists an address space for the process with this PID and name.
amdgpu_knows()
{
	grep -E "pid:$1[[:space:]]+Process:$2 " "$(gpu_debug_dir)/amdgpu_vm_info"
}

has_engine_time()
{
	[ "$(fdinfo "$1" drm-engine-gfx)" -gt "$2" ]
}

# runs_in MASK: a client's copy is counted for its PASID, and for a VMID in the mask.
runs_in()
{
	local vmids before

	vmids=$1
	shift
	before=$(true_waves "vmids=$vmids")
	"$@" -r /tmp/pasid copy waves=1234 ms=100
	same 1234 "$(true_waves "pasid=$(cat /tmp/pasid)")"
	same 1234 $(($(true_waves "vmids=$vmids") - before))
	rm /tmp/pasid
}

is_known_to_amdgpu()
{
	start_client -n painter spin $FOR_EVER
	amdgpu_knows "$CLIENT_PID" painter
	same "$CLIENT_PASID" "$(fdinfo "$CLIENT_PID" pasid)"
	eventually has_engine_time "$CLIENT_PID" 700000000
	stop_client "$CLIENT_PID"
	same 0 "$(gpuctl get busy)"
}

is_known_to_kfd()
{
	gpuctl set mes_clears 1
	start_client -K -n solver spin $FOR_EVER
	amdgpu_knows "$CLIENT_PID" solver
	[ -d "/sys/class/kfd/kfd/proc/$CLIENT_PID/queues/0" ]
	stop_client "$CLIENT_PID"
	eventually has_no_vmid "$CLIENT_PASID"
	gpuctl set mes_clears 0
}

has_no_vmid()
{
	[ "$(gpuctl get vmids "$1")" = 0x0 ]
}

# amdgpu's own reading of slot 0 in the first SIMD: its type, STATUS, PC_LO, PC_HI, EXEC_LO,
# EXEC_HI, HW_ID1 and HW_ID2.  It leaves GFXOFF to the caller, and a forced level prevents that.
amdgpu_finds_the_wave()
{
	gpuctl set wave_answers always
	start_client -w "slots=50 0x7f1234567800" spin $FOR_EVER
	set_performance_level profile_standard
	# shellcheck disable=SC2046 # a list of words
	set -- $(dd if="$(gpu_debug_dir)/amdgpu_wave" bs=32 count=1 status=none | od -An -v -tx4)
	set_performance_level auto
	same "1 7f12 34567800" "$((0x$2 >> 16 & 1)) ${4#0000} $3"
	same $((1 << (0x$8 >> 24 & 15))) $(($(gpuctl get vmids "$CLIENT_PASID")))
	stop_client "$CLIENT_PID"
}

has_worked()
{
	[ "$(true_waves "pasid=$1")" -gt "$2" ]
}

nine_take_turns()
{
	local pids="" pasids="" pid pasid moves

	for _ in $(seq 9); do
		start_client spin $FOR_EVER
		pids="$pids $CLIENT_PID" pasids="$pasids $CLIENT_PASID"
	done
	moves=$(gpuctl get vmid_moves)
	for pasid in $pasids; do
		eventually has_worked "$pasid" "$(true_waves "pasid=$pasid")"
	done
	[ "$(gpuctl get vmid_moves)" -gt "$moves" ]
	for pid in $pids; do
		stop_client "$pid"
	done
}

outlives_a_reset()
{
	start_client
	reset_gpu
	has_no_vmid "$CLIENT_PASID"
	gpuctl load spin $FOR_EVER "pasid=$CLIENT_PASID"
	eventually has_worked "$CLIENT_PASID" 0
	stop_client "$CLIENT_PID"
}

allow_kfd
load_amdgpu

check "a client's work runs in a VMID that amdgpu has granted" runs_in 0xfe gpu-client
check "so does that of a user with no rights" runs_in 0xfe su user -s /bin/gpu-client --
check "so does that of a PID namespace's first process" runs_in 0xfe unshare -pf gpu-client
check "with -k, the VMID is one of MES's" runs_in 0xff00 gpu-client -k
check "so is it with -K" runs_in 0xff00 gpu-client -K
check "KFD knows its client, which loses its VMID when it exits" is_known_to_kfd
check "amdgpu's debugfs finds a client's wave" amdgpu_finds_the_wave
check "amdgpu knows a client's name, PASID and engine time" is_known_to_amdgpu
check "nine clients take turns in seven VMIDs" nine_take_turns
check "a client gets a VMID again after a reset" outlives_a_reset
finish
