# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi44 navi33
# long
# amdgpu-gl2 on two GPUs: choosing among them, and exporting while one will not wake.

# shellcheck source=selftests/cli/guest/tool.lib
. /suites/tool.lib

# 64 MiB in requests of 256 B, and the two more that a real stream was seen to make.
STREAM="work $GPU0 stream mib=64 ms=100"
STREAM_READS=262146

drm_node()
{
	basename "/sys/bus/pci/devices/$1/drm/$2"*
}

gpus_are_chosen_by_drm_node()
{
	exits 0 amdgpu-gl2 stat -j --gpu "$(drm_node "$GPU1" card)" -e miss true
	holds "map(.pci_address) == [\"$GPU1\"]"
	# shellcheck disable=SC2086 # a list of words
	exits 0 amdgpu-gl2 stat -aj --gpu "/dev/dri/$(drm_node "$GPU0" renderD)" --gpu 1 \
		-e amdgpu_gl2_0/miss/ --pmc GL2C_MISS_sum $STREAM
	holds "map([.events[].value]) == [[$STREAM_READS, $STREAM_READS], [0]]"
}

# The module waits 15 s for the GPU.  A scrape that waited with it would be cut off.
page_has()
{
	timeout 8 wget -q -O /tmp/page http://127.0.0.1:9742/metrics || touch /tmp/scrape-failed
	grep -q "^amdgpu_gl2_$1{pci_address=\"$2\".*$3\$" /tmp/page
}

stuck_gpu_holds_nothing_up()
{
	eventually in_gfxoff "$GPU1"
	gpuctl -g "$GPU1" set gfxoff_stuck 1
	amdgpu-gl2 export --listen :9742 --idle 0 -e miss 2> /tmp/log &
	trap 'gpuctl -g "$GPU1" set gfxoff_stuck 0; kill $!; wait; cat /tmp/log /tmp/page' EXIT
	eventually grep -q serving /tmp/log
	eventually page_has state "$GPU0" '"counting"} 1'

	$STREAM
	eventually page_has miss_total "$GPU0" " $STREAM_READS"
	eventually page_has state "$GPU1" '"unresponsive"} 1'
	# Long enough to meet the next open, if one has just failed.
	for _ in 1 2 3 4 5 6; do
		sleep 1
		page_has state "$GPU1" '"unresponsive"} 1'
	done
	page_has lost_seconds_total "$GPU0" ' 0.000000000'
	page_has lost_seconds_total "$GPU1" ' [1-9].*'

	gpuctl -g "$GPU1" set gfxoff_stuck 0
	eventually page_has state "$GPU1" '"counting"} 1'
	[ ! -e /tmp/scrape-failed ]
}

in_gfxoff()
{
	[ "$(gpuctl -g "$1" get gfxoff)" = 1 ]
}

ip link set lo up
make_work
load_amdgpu
wait_for_ring_tests
load_module
check "GPUs are chosen by DRM node, and each is counted" gpus_are_chosen_by_drm_node
check "a GPU stuck in GFXOFF holds up neither a scrape nor the other GPU" stuck_gpu_holds_nothing_up
