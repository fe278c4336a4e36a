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

check "the peak is within 1% of what is published for nine products" peaks_are_as_published
check "figures that are known to mislead give no peak" misleading_figures_give_no_peak
check "an unknown peak is said to be, and --peak overrides it" unknown_peak_is_said
check "the sensors are shown, but for those that the GPU lacks" sensors_are_shown
check "the sensors cover the run, and not its end" sensors_cover_the_run
check "all ones is no reading, however amdgpu scales it" all_ones_are_left_out
check "a sensor that never answers holds up neither turns nor exit" stuck_sensor_holds_nothing_up
check "a sleeping GPU is asked for neither its peak nor its sensors" sleeping_gpu_is_not_asked
finish
