#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The summary of stat: the peak, the sensors and the rules of the verdict.

# shellcheck source=selftests/cli/sysfs.lib
. "$(dirname "$0")/../sysfs.lib"

enter_own_sysfs
PATH=$BIN/fake:$PATH

HWMON=$CARD/hwmon/hwmon7
declare -A VRAM_TYPES=([unknown]=0 [HBM]=6 [GDDR6]=9 [DDR5]=10 [LPDDR5]=12)

# command.rst says where each of these was reported.  The last figure is the published GB/s.
peaks_are_as_published()
{
	local chip type bits mhz gl2cs published product products=0

	while read -r chip type bits mhz gl2cs published product; do
		"$BIN/rules" peak "$chip" "${VRAM_TYPES[$type]}" "$bits" "$mhz" "$gl2cs" |
			awk -v want="$published" '{ print; exit ($1 / want - 1) ^ 2 > 0.01 ^ 2 }'
		grep -E "^$product +$type +$bits +$mhz .* $published\$" \
			"$TOP/Documentation/user/command.rst"
		products=$((products + 1))
	done <<-END
		gfx1201 GDDR6  256 1258 32  640 RX 9070 XT
		gfx1100 GDDR6  384 1249 24  960 RX 7900 XTX
		gfx1101 GDDR6  256 1218 16  624 RX 7800 XT
		gfx1102 GDDR6  128 1124  8  288 RX 7600
		gfx1102 GDDR6  128 1000  8  256 RX 7600S
		gfx1151 LPDDR5 256 1000  8  256 Strix Halo, LPDDR5X-8000
		gfx1150 LPDDR5 128  937  4  120 Strix Point, LPDDR5X-7500
		gfx1103 LPDDR5 128  937  4  120 Phoenix, LPDDR5X-7500
		gfx1036 DDR5   128 2400  2 76.8 Raphael, DDR5-4800
	END
	[ $products = 9 ]
	# A card with a part of its die's bus: the RX 7900 GRE.
	"$BIN/rules" peak gfx1100 9 256 1125 24 | grep -x '576 256-bit GDDR6 at 1125 MHz'
}

misleading_figures_give_no_peak()
{
	local chip type bits mhz gl2cs

	while read -r chip type bits mhz gl2cs _; do
		"$BIN/rules" peak "$chip" "${VRAM_TYPES[$type]}" "$bits" "$mhz" "$gl2cs" |
			grep '^0 amdgpu reports'
	done <<-END
		gfx1103 LPDDR5  256  800  4 an older kernel doubles LPDDR5
		gfx1151 LPDDR5  512 1000  8 the same
		gfx1102 GDDR6   256 1124  8 an older kernel misreads the channel: wider
		gfx1100 GDDR6   192 1249 24 and narrower
		gfx1201 GDDR6     0 1258 32 no table in the VBIOS
		gfx1103 DDR5      0 2800  4 the same
		gfx1201 GDDR6   256  500 32 the clock at boot
		gfx1201 GDDR6   256    0 32 no answer from the firmware
		gfx1201 GDDR6   256 2518 32 the clock as Windows gives it
		gfx1150 LPDDR5  128 3750  4 LPDDR5's data clock
		gfx1150 unknown 128  937  4 memory that the kernel does not know
		gfx1201 HBM     256 1258 32 memory that no RDNA3 or RDNA4 GPU has
	END
}

unknown_peak_is_said()
{
	machine module pmu
	holds '.[0] | .peak == {value: null, unit: "GB/s", reason: "the GPU has no render node"}
	       and (.metrics | has("read_percent_of_peak") | not)' amdgpu-gl2 stat --json true
	amdgpu-gl2 stat true | grep -x '  no peak: the GPU has no render node; give --peak'
	put $CARD/drm/renderD999 ""
	says 2 "needs --peak GB/s for 0000:03:00.0: cannot open /dev/dri/renderD999" \
		stat -m read_percent_of_peak true
	holds '.[0].peak == {value: 1200, unit: "GB/s", source: "--peak"}' \
		amdgpu-gl2 stat --json --peak 1.2TB/s true
}

add_sensors()
{
	put $CARD/gpu_busy_percent 100
	put $CARD/mem_busy_percent 62
	put $CARD/mem_info_vram_total $((16 << 30))
	put $CARD/mem_info_vram_used $((12 << 30))
	put $HWMON/freq1_input 2970000000
	put $HWMON/power1_average 304000000
	put $HWMON/power1_input 311000000
	put $HWMON/temp1_input 61000
}

# For the command of stat: "sampled" returns when stat has read every sensor once more.
# It is a FIFO that stands for the last file, so it also holds the sampler up in between.
# shellcheck disable=SC2016 # for the inner shell
SAMPLED='sampled() { for _ in 1 2; do echo 62 > '$CARD'/mem_busy_percent; sleep 0.05; done; }'

# sensors_hold FILTER [SCRIPT]: FILTER gets each sensor's value from a run of the script.
sensors_hold()
{
	rm -f $CARD/mem_busy_percent
	mkfifo $CARD/mem_busy_percent
	holds ".[0].sensors | map_values(.value) | $1" \
		timeout 60 amdgpu-gl2 stat --json -e hit sh -c "$SAMPLED; ${2:-sampled}"
}

sensors_are_shown()
{
	machine module pmu sensors
	sensors_hold '. == {gpu_busy: 100, clock: 2970, power: 304, temperature: 61,
		vram_total: 17179869184, vram_used: 12884901888, memory_busy: 62}'
	amdgpu-gl2 stat sh -c "$SAMPLED; sampled" |
		grep -x '  2970 MHz  304 W  61 C  VRAM 12.0 of 16.0 GiB  memory controller 62% busy'
	rm $HWMON/{power1_average,temp1_input}
	sensors_hold '.power == 311 and (has("temperature") | not)'
}

# The end of the run is idle, and so is the GPU when stat prints.
sensors_cover_the_run()
{
	machine module pmu sensors
	sensors_hold '(.clock | . > 2900 and . <= 2970) and .temperature == 61 and
		.vram_used == 12884901888 and (.power | . > 10 and . < 304)' "sampled
		echo 0 > $CARD/gpu_busy_percent; echo 4096 > $CARD/mem_info_vram_used
		echo 31000000 > $HWMON/freq1_input; echo 10000000 > $HWMON/power1_average
		echo 40000 > $HWMON/temp1_input; sampled"
}

# Opening the FIFO waits for the sampler, which has by then read that the GPU is busy.
idle_clock_is_not_taken_for_busy()
{
	machine module pmu sensors
	mkfifo fifo
	echo 31000000 > idle_clock
	sensors_hold '.clock > 2900' "sampled; mv fifo $HWMON/freq1_input
		echo 62 > $CARD/mem_busy_percent &
		{ echo 0 > $CARD/gpu_busy_percent; mv idle_clock $HWMON/freq1_input
		  echo 31000000; } > $HWMON/freq1_input; sampled"
}

# What amdgpu makes of 16 and 32 bits of ones, on cards and on APUs.
all_ones_are_left_out()
{
	local clock power temperature busy

	machine module pmu sensors
	while read -r clock power temperature busy; do
		put $HWMON/freq1_input "$clock"
		put $HWMON/power1_average "$power"
		put $HWMON/temp1_input "$temperature"
		put $CARD/gpu_busy_percent "$busy"
		put $CARD/mem_info_vram_used 18446744073709551615
		sensors_hold 'keys == ["memory_busy", "vram_total"]'
	done <<-END
		1110490560 1110490560 65535000 65535
		65535000000 65535000000 655000 655
		4293967296 65136000 -1000 -1
		4294967295 65535000 255000 255
	END
}

stuck_sensor_holds_nothing_up()
{
	machine module pmu sensors
	rm $HWMON/temp1_input
	mkfifo $HWMON/temp1_input
	FAKE_BUSY=1 holds '.[0] | .metrics.read_bandwidth.value > 0 and (has("sensors") | not)' \
		timeout 60 amdgpu-gl2 stat --json sleep 1.5
}

sleeping_gpu_is_not_asked()
{
	machine module pmu sensors
	put $CARD/power/runtime_status suspended
	put $CARD/drm/renderD999 ""
	holds '.[0] | .peak.reason == "the GPU is asleep" and (has("sensors") | not)' \
		amdgpu-gl2 stat --json sleep 0.5
}

# Each line of standard input is "TEXT | FIGURES".  The verdict must begin with TEXT, and fit
# two lines of a screen.  The arguments are the figures that a line need not give.
verdicts_are()
{
	local text figures

	while IFS='|' read -r text figures; do
		# shellcheck disable=SC2086 # a list of words
		"$BIN/rules" verdict "$@" $figures > out
		tr -s '\n ' ' ' < out | grep -F " Likely limit: $text"
		[ "$(wc -L < out)" -le 80 ]
		[ "$(wc -l < out)" -le 3 ]
	done
}

QUIET=(busy=100 memory=10 alu=10 lds=10 occupancy=80 waiting=60)

saturated_unit_is_the_limit()
{
	verdicts_are "${QUIET[@]}" <<-END
		memory bandwidth traffic 88% of peak, ALUs 10% busy, LDS 10% busy | memory=88
		memory bandwidth traffic 70% of peak, memory controller 60% busy, | memory=70 controller=60
		ALU ALUs 92% busy, traffic 10% of peak, LDS 10% busy | alu=92
		LDS LDS 90% busy, bank conflicts 50% of that, | lds=90 conflicts=50
		ALU ALUs 95% | alu=95 memory=75
		ALU ALUs 80% | alu=80 occupancy=10 waiting=90
		unclear; two units are near their limits | alu=85 memory=80
		unclear; two units are near their limits | alu=95 memory=108
		unclear; no unit is near its limit traffic 69% of peak, | memory=69
	END
}

infinity_cache_is_not_memory()
{
	verdicts_are "${QUIET[@]}" <<-END
		unclear; the Infinity Cache serves much of the traffic traffic 200% | memory=200
		unclear; the Infinity Cache | memory=200 controller=30
		unclear; the Infinity Cache | memory=90 controller=5 occupancy=10
		memory bandwidth traffic 130% of peak, memory controller 80% | memory=130 controller=80
		memory bandwidth | memory=90 controller=0
		ALU ALUs 90% | memory=200 alu=90
		unclear; the Infinity Cache | memory=200 alu=75
	END
}

latency_names_its_limiter()
{
	local latency="latency at low occupancy"

	verdicts_are "${QUIET[@]}" occupancy=12 waiting=90 no_{vgprs,lds,scratch,barriers,workgroups}=2 <<-END
		$latency, limited by VGPRs occupancy 12%, waves waiting 90%, short of VGPRs 80% | no_vgprs=80
		$latency, limited by LDS space | no_lds=60 no_vgprs=20
		$latency, limited by scratch space | no_scratch=30
		$latency, limited by barriers | no_barriers=30
		$latency, limited by workgroup slots | no_workgroups=100 waiting=100
		$latency, limited by wave slots | no_wave_slots=30
		$latency, limited by too few waves launched occupancy 12%, |
		$latency; -M occupancy may say why | no_vgprs=9+-5
		$latency; -M occupancy may say why | no_vgprs=50 no_barriers=1500
		unclear; no unit is near its limit | occupancy=35
		unclear; no unit is near its limit | waiting=49
		unclear; no unit is near its limit | alu=50
	END
	verdicts_are "${QUIET[@]}" <<< "$latency; -M occupancy | occupancy=12"
}

idle_gpu_waits_for_work()
{
	verdicts_are "${QUIET[@]}" <<-END
		GPU waiting for work shaders busy 49% of time, traffic 10% of peak, | busy=49
		GPU waiting for work; while busy, memory bandwidth shaders busy 30% | busy=30 memory=100 controller=100
		GPU waiting for work; while busy, latency at low occupancy | busy=12 occupancy=5
		GPU waiting for work shaders busy 0% | busy=0.2 alu=90
		ALU ALUs 90% | busy=50 alu=90
	END
}

doubt_is_unclear()
{
	verdicts_are <<-END
		unclear; figures are missing |
		unclear; figures are missing | alu=95 memory=10 lds=10
		unclear; figures are missing | busy=100 memory=75 lds=10
		unclear; figures are missing | busy=100 memory=10 lds=10 occupancy=5 waiting=90
		unclear; figures are missing | busy=100 memory=10 alu=10 lds=10 waiting=90
		unclear; the peak is unknown | no_peak busy=100 alu=10 lds=10 occupancy=5 waiting=90
		unclear; the peak is unknown | no_peak busy=100 alu=80 lds=10
		ALU ALUs 90% busy, LDS 10% busy, shaders busy 100% | no_peak busy=100 alu=90 lds=10
		GPU waiting for work | no_peak busy=10
	END
	verdicts_are "${QUIET[@]}" <<-END
		unclear; the figures are too uncertain | memory=75+-10
		unclear; the figures are too uncertain | memory=75 alu=60+-20
		unclear; the figures are too uncertain | occupancy=30+-10
		unclear; the figures are too uncertain | occupancy=10 waiting=55+-10
	END
}

# judged FILTER SETTING...: FILTER gets the verdict on a second of made-up counts.  The clock is
# 800 Hz and the peak 50 GB/s, and the GPU has 32 SIMDs and 512 wave slots.
judged()
{
	[ -d gfx12_0 ] || make_pmu gfx12_0 gfx1201 gfx12 0000:03:00.0 0xf
	holds ".[0].verdict | $1" "$BIN/replay" json gfx12_0 default "${@:2}" \
		grbm_count=800 grbm_gui_active=800 sqg_busy_cycles@0=800
}

STREAMING=(read_bytes=36000000000 write_bytes=9000000000 sq_inst_cycles_valu=3200)
FEW_WAVES=(read_bytes=5000000000 sq_wave_cycles=51200 sq_wait_any=46080
	   'spi_csn_busy@0=800' spi_ra_vgpr_simd_full_csn=19200)

counts_give_the_figures()
{
	judged '.limit == "memory_bandwidth" and .text == "memory bandwidth" and
		.evidence == {traffic_of_peak: 90, alu_busy: 12.5, lds_busy: 0}' "${STREAMING[@]}"
	judged '.limit == "latency" and .occupancy_limiter == "VGPRs" and
		.evidence == {occupancy: 12.5, waves_waiting: 90, short_of_vgprs: 75}' "${FEW_WAVES[@]}"
	# An idle queue keeps the GPU busy, but the shaders run for a quarter of the time.
	judged '.limit == "waiting_for_work" and .while_busy == "memory_bandwidth" and
		.evidence == {shaders_busy: 25, traffic_of_peak: 80, alu_busy: 0}' \
		read_bytes=10000000000 sqg_busy_cycles@0=200
}

lost_counts_decide_nothing()
{
	local unclear='.limit == "unclear" and .reason == "figures are missing"' block

	judged "$unclear"' and (.evidence | has("traffic_of_peak") | not)' \
		"${STREAMING[@]}" gl2c.lost=500
	for block in gl2c sq sqg grbm; do
		judged "$unclear" "${FEW_WAVES[@]}" $block.lost=500
	done
	judged '.limit == "latency" and .occupancy_limiter == null' "${FEW_WAVES[@]}" spi.lost=500
}

# The GPU may have been idle for most of the time, with its clock stopped.
no_clock_gives_only_bounds()
{
	export NO_CLOCK=1
	judged '.limit == "unclear" and .evidence.traffic_of_peak_at_least == 10' "${FEW_WAVES[@]}"
	judged '.limit == "memory_bandwidth"' "${STREAMING[@]}"
	judged '.limit == "waiting_for_work" and .evidence.shaders_busy_at_most == 25' \
		grbm_gui_active=200 sqg_busy_cycles@0=200
	"$BIN/replay" summary gfx12_0 default read_bytes=5000000000 grbm_count=800 \
		grbm_gui_active=200 > out
	grep -x '  While busy        missing: amdgpu gave no reading of the clock' out
	grep -x '  shaders busy <=25% of time, traffic >=40% of peak' out
}

check "the peak is within 1% of what is published for nine products" peaks_are_as_published
check "figures that are known to mislead give no peak" misleading_figures_give_no_peak
check "an unknown peak is said to be, and --peak overrides it" unknown_peak_is_said
check "the sensors are shown, but for those that the GPU lacks" sensors_are_shown
check "the sensors cover the run, and not its end" sensors_cover_the_run
check "the clock of a GPU that has just fallen idle is not its clock while busy" \
	idle_clock_is_not_taken_for_busy
check "all ones is no reading, however amdgpu scales it" all_ones_are_left_out
check "a sensor that never answers holds up neither turns nor exit" stuck_sensor_holds_nothing_up
check "a sleeping GPU is asked for neither its peak nor its sensors" sleeping_gpu_is_not_asked
check "a saturated unit is the limit" saturated_unit_is_the_limit
check "traffic that the Infinity Cache serves is not the memory's" infinity_cache_is_not_memory
check "latency at low occupancy names what limits that" latency_names_its_limiter
check "a GPU that is mostly idle waits for work" idle_gpu_waits_for_work
check "missing or uncertain figures leave it unclear" doubt_is_unclear
check "the verdict's figures come from the counts" counts_give_the_figures
check "counts that were lost decide nothing" lost_counts_decide_nothing
check "without a clock, the busy time and the traffic are only bounds" no_clock_gives_only_bounds
finish
