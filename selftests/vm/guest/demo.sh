# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The guest's side of "make demo".

PMU=amdgpu_gl2_0
LOAD="mixed ms=2000"

# Print how often a GL2C event has really happened since boot.
truth()
{
	local size bytes=0

	if [ "$1" != read_bytes ]; then
		gpuctl truth gl2c "$(echo "$1" | tr '[:lower:]' '[:upper:]')"
		return
	fi
	for size in 32 64 128 256; do
		bytes=$((bytes + size * $(gpuctl truth gl2c EA_RDREQ_${size}B)))
	done
	echo $bytes
}

# count EVENT...
# Show perf counting the events under the load, and compare with the truth.
count()
{
	local event list="" perf counted true verdict status=0

	for event; do
		list=${list:+$list,}$PMU/$event/
		truth "$event" > "/tmp/$event.before"
	done

	printf '\n[emulated GPU] # perf stat -e %s -a sleep 5\n' "$list"
	perf stat -e "$list" -a sleep 5 2> /tmp/perf.out &
	perf=$!
	# perf starts its command once the counters run.
	while [ -d "/proc/$perf" ] && ! pidof sleep > /dev/null; do
		usleep 20000
	done
	# shellcheck disable=SC2086 # a list of words
	gpuctl load $LOAD > /dev/null
	wait "$perf" || status=1
	cat /tmp/perf.out

	printf '    %-16s %16s %24s\n' event "perf counted" "emulated GPU's total"
	for event; do
		counted=$(awk -v name="$PMU/$event/" '$2 == name || $3 == name { print $1 }' /tmp/perf.out)
		true=$(($(truth "$event") - $(cat "/tmp/$event.before")))
		verdict=exact
		if [ "$counted" != "$true" ] || [ "$true" = 0 ]; then
			verdict=WRONG
			status=1
		fi
		printf '    %-16s %16s %24s   %s\n' "$event" "${counted:-nothing}" "$true" "$verdict"
	done
	return "$status"
}

exec > "$RESULTS" 2>&1

echo "==> Loading the kernel's own amdgpu (slow under emulation)"
load_amdgpu
echo "==> Loading amdgpu_gl2"
load_module wave_sampling=1
if [ ! -d "/sys/bus/event_source/devices/$PMU" ]; then
	echo "$PMU did not appear:"
	dmesg | grep amdgpu_gl2
	exit 1
fi
echo "==> Counting while the emulated GPU runs a mix of reads and writes"

count read_bytes
count ea_rdreq_32b

printf '\n==> Asking what limits a load that streams through memory\n'
printf '\n[emulated GPU] # amdgpu-gl2 stat -- sleep 3\n'
gpuctl load bandwidth ms=600000 > /dev/null
amdgpu-gl2 stat -o /tmp/stat.out -- sleep 3
gpuctl stop > /dev/null
cat /tmp/stat.out
if grep -q missing /tmp/stat.out || ! grep -qx 'Likely limit: memory bandwidth' /tmp/stat.out; then
	exit 1
fi

printf '\n==> Asking which processes and kernels occupy the GPU\n'
printf '\n[emulated GPU] # amdgpu-gl2 profile -- sleep 5\n'
start_client -n compositor -w "slots=8 0x800100002040:3:sample 0x800100002188:1:export" \
	spin ms=600000
rocr-standin -s 85 /rocr/llm-gfx1201.hsaco mul_mat_vec_qIL9ggml_type12+0x94:50:load \
	mul_mat_vec_qIL9ggml_type12+0x80:5 mul_mat_vec_qIL9ggml_type14+0x94:15:load \
	flash_attn+0x40:18:lds flash_attn+0x80:7 rms_norm:5 \
	-- -n llama-server -r /tmp/running spin ms=600000 &
llama=$!
eventually test -s /tmp/running
amdgpu-gl2 profile -o /tmp/profile.out -- sleep 5
stop_client "$llama"
stop_client "$CLIENT_PID"
cat /tmp/profile.out
grep -A 1 'Kernel$' /tmp/profile.out | grep -qF 'mul_mat_vec_q<(ggml_type)12, 1>' || exit 1

if find_trouble | grep .; then
	exit 1
fi
echo
echo "perf, amdgpu, the module and the command are real. The GPU is emulated, so these"
echo "numbers say nothing about a card. \"make shell\" gives you this guest to try."
