# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# amdgpu-gl2 export and top, Python and PAPI, in the guest of host/tool-live.sh.

# shellcheck source=selftests/cli/guest/tool.lib
. /suites/tool.lib
# shellcheck source=selftests/bindings/in-guest.lib
. /suites/bindings.lib

STREAM="stream mib=64 ms=100"
STREAM_READS=262146

scrape()
{
	wget -q -O /tmp/page http://127.0.0.1:9742/metrics
}

# series NAME: print GPU 0's value in the last page.
series()
{
	sed -n "s/^amdgpu_gl2_$1{pci_address=\"$GPU0\",chip=\"gfx1200\"} //p" /tmp/page
}

# state_is WORD [PCI]
state_is()
{
	scrape && grep -q "^amdgpu_gl2_state{pci_address=\"${2:-$GPU0}\".*state=\"$1\"} 1" /tmp/page
}

misses_are()
{
	scrape && [ "$(series miss_total)" = "$1" ]
}

# start_exporter OPTION...: it runs until the test ends.
start_exporter()
{
	amdgpu-gl2 export -I 200 "$@" &
	exporter=$!
	trap 'kill $exporter; wait' EXIT
	eventually scrape
}

# counts_a_stream: the series must rise by just that.
counts_a_stream()
{
	local before

	eventually state_is counting
	before=$(series miss_total)
	# shellcheck disable=SC2086 # a list of words
	work "$GPU0" $STREAM
	eventually misses_are $((before + STREAM_READS))
}

# loses_time COMMAND...
loses_time()
{
	local before

	scrape
	before=$(series lost_seconds_total)
	"$@"
	eventually state_is counting
	[ "$(series lost_seconds_total)" != "$before" ]
}

rebind()
{
	unbind_gpu
	eventually state_is unbound
	bind_gpu
	wake_gpu
	wait_for_ring_tests
}

pause_for_a_profiler()
{
	kill -USR1 "$exporter"
	eventually state_is paused
	pmu_is idle
	gpuctl foreign start
	kill -USR2 "$exporter"
	eventually state_is preempted
	gpuctl foreign stop
}

reload_module()
{
	kill -USR1 "$exporter"
	eventually state_is paused
	eventually state_is paused "$GPU1"
	rmmod amdgpu_gl2
	load_module
	kill -USR2 "$exporter"
}

series_survive()
{
	local fault

	start_exporter --idle 0
	counts_a_stream
	for fault in reset_gpu rebind pause_for_a_profiler reload_module; do
		loses_time $fault
		counts_a_stream
	done
	misses_are $((5 * STREAM_READS))
	[ "$(series mem_read_bytes_total)" = $((5 * 256 * STREAM_READS)) ]
}

idle_gpu_is_let_go()
{
	start_exporter --idle 1 --gpu 0
	eventually state_is idle
	eventually gfxoff_is 1
	eventually pmu_is idle

	gpuctl load mixed ms=600000
	eventually state_is counting
	sleep 2
	state_is counting
	[ "$(series hit_total)" -gt 0 ]
	[ "$(series released_seconds_total)" != 0.000000000 ]

	# A fault that lasts is no reason to hold on.
	gpuctl stop
	gpuctl foreign start
	eventually state_is preempted
	eventually pmu_is idle
	gpuctl foreign stop
	eventually state_is idle
}

shows()
{
	tmux capture-pane -p > /tmp/screen
	grep -E -e "$1" /tmp/screen
}

# start_top OPTION...
start_top()
{
	trap 'cat /tmp/screen; tmux kill-server; rm -r /tmp/tmux-*' EXIT
	tmux -f /tmp/tmux.conf new-session -d -x 80 -y 24 "stty -g > /tmp/modes; amdgpu-gl2 top $*
		stty -g | cmp /tmp/modes - && echo restored; sleep 600"
}

top_shows_the_load()
{
	gpuctl load mixed ms=600000 instances=0x20
	gpuctl -g "$GPU1" load mixed ms=600000
	start_top
	eventually shows 'busiest: 5 at 16.00x the mean'
	eventually shows 'L2 hit rate +67.4 %'
	eventually shows 'Read sizes +32B +4.1% +64B +5.3% +96B +2.4% +128B +88.2%'
	eventually shows 'gfx1102.* [0-9]+% of peak 288 GB/s'
	eventually shows '^ 2500 MHz  250 W  70 C  VRAM .* memory controller [0-9]+% busy'
	tmux resize-window -x 80 -y 16
	eventually shows "^> 0 $GPU0"

	tmux send-keys p
	eventually shows 'Paused'
	eventually pmu_is idle
	tmux send-keys p
	eventually shows 'busiest: 5'

	kill -TERM "$(pidof amdgpu-gl2)"
	eventually shows '^restored'
	gpuctl stop
	gpuctl -g "$GPU1" stop
}

sleeping_gpu_is_left_asleep()
{
	local sleeps

	# top reads this client's fdinfo.
	sleep 600 8< "/dev/dri/$(basename "$(gpu_dir)"/drm/renderD*)" &
	holder=$!
	wait_until_asleep
	sleeps=$(gpuctl get sleeps)
	start_top --idle 1 --gpu 0
	start_exporter --idle 1 --gpu 0
	trap 'kill $exporter $holder; tmux kill-server; wait; wake_gpu' EXIT
	eventually shows Asleep
	eventually shows " $holder  sleep "
	sleep 3
	state_is asleep
	[ "$(gpuctl get asleep) $(gpuctl get sleeps)" = "1 $sleeps" ]

	wake_gpu
	gpuctl load mixed ms=600000
	eventually state_is counting
	eventually shows 'GPU busy +100.0 %'

	# The autosuspend delay is longer than the time between looks at a GPU that cannot sleep.
	echo 3000 > "$(gpu_dir)/power/autosuspend_delay_ms"
	echo auto > "$(gpu_dir)/power/control"
	gpuctl stop
	eventually state_is asleep
	eventually shows Asleep
}

export LANG=C.UTF-8 TERM=screen
ip link set lo up
mkdir /dev/pts
mount -t devpts devpts /dev/pts
echo "set -g default-terminal screen" > /tmp/tmux.conf
make_work
load_amdgpu runpm=1
wake_gpu "$GPU0"
wake_gpu "$GPU1"
wait_for_ring_tests
load_module

check_bindings
check "series survive a reset, a rebind, a pause and a reload" series_survive
check "an idle GPU is let go, and taken again when it works" idle_gpu_is_let_go
check "top shows the load, resizes, pauses and restores the terminal" top_shows_the_load
check "top and export leave a GPU asleep, and let it fall asleep" sleeping_gpu_is_left_asleep
