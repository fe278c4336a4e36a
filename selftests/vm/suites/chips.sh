# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Several GPUs in one guest, with amdgpu bound to them all.  The RX 9070 lacks a whole shader
# engine, one more array and an SDMA engine.
# gpus: rx7900xt unsupported rx9070,arrays_fused=0x2c,sdma_engines=1|navi33 strix-halo|navi32
# timeout: 1500

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

kernel_memory_kb()
{
	awk '/^(Slab|VmallocUsed):/ { sum += $2 } END { print sum }' /proc/meminfo
}

numbered_in_address_order()
{
	load_module
	same "amdgpu_gl2_0 amdgpu_gl2_1 amdgpu_gl2_2" "$(pmus)"
	same "$(gpus | sed 2d | xargs)" "$(cat "$DEVICES"/amdgpu_gl2_*/pci_address | xargs)"
	same 1 "$(module_log | grep -c "$(gpus | sed -n 2p)")"
	module_log | grep "$(gpus | sed -n 2p): left alone: graphics core 10.3.7 is not supported"
}

# The figure includes a share of the module itself, and would include BTF that was not freed.
# keeps_under KIB [PARAMS]
keeps_under()
{
	local limit="$1" before each

	shift
	rmmod amdgpu_gl2
	before=$(kernel_memory_kb)
	load_module "$@"
	each=$((($(kernel_memory_kb) - before) / 3))
	echo "# $each KiB for each GPU" > "$RESULTS"
	same 3 "$(pmus | wc -w)"
	[ $each -gt 0 ]
	[ $each -lt "$limit" ]
}

only_its_own_card()
{
	local gpu before

	gpu=$(cat $DEVICES/amdgpu_gl2_1/pci_address)
	before=$(gpuctl -g "$gpu" truth gl2c HIT)
	perf stat -x, -o /tmp/out -a -e amdgpu_gl2_0/hit/,amdgpu_gl2_1/hit/,amdgpu_gl2_2/hit/ \
		/run/load "$gpu"
	same "0 $(($(gpuctl -g "$gpu" truth gl2c HIT) - before)) 0" \
		"$(grep hit /tmp/out | cut -d, -f1 | xargs)"
	grep '^[1-9].*amdgpu_gl2_1/hit/' /tmp/out
}

soc24_leaves_gfx11_alone()
{
	local second=amd

	reload_module gfx12_selects=soc24
	! grep -q gfx12 $DEVICES/amdgpu_gl2_1/identifier || second=soc24
	same "amd $second amd" "$(cat "$DEVICES"/amdgpu_gl2_*/caps/select_map | xargs)"
	same event=0x2a "$(cat $DEVICES/amdgpu_gl2_0/events/hit)"
}

all_events_lists_more()
{
	fails test -e $DEVICES/amdgpu_gl2_0/events/spi_gs_crawler_stall
	reload_module all_events=1
	same event=0x3,block=0x8 "$(cat $DEVICES/amdgpu_gl2_0/events/spi_gs_crawler_stall)"
}

keeps_its_number()
{
	local rotated

	rotated=$(cat "$DEVICES"/amdgpu_gl2_[12]/identifier $DEVICES/amdgpu_gl2_0/identifier)
	unbind_gpu
	reload_module
	bind_gpu
	unbind_gpu "$(gpus | sed -n 3p)"
	bind_gpu "$(gpus | sed -n 3p)"
	same "$rotated" "$(cat "$DEVICES"/amdgpu_gl2_*/identifier)"
	counts_exactly hit "gl2c HIT"
}

# The GPU behaves as cards have been seen to.  Its counter order and ungated events do by default.
counts_on_a_card_as_reported()
{
	local gpu before

	gpu=$(cat "$DEVICES/$1/pci_address")
	gpuctl -g "$gpu" set index_readback 0
	gpuctl -g "$gpu" set idle_queue 1
	gpuctl -g "$gpu" set resting_cycles 0
	same "ascending reported" \
		"$(gpuctl -g "$gpu" get counter_order) $(gpuctl -g "$gpu" get ungated)"
	reload_module

	before=$(gpuctl -g "$gpu" truth gl2c EA_RDREQ_32B)
	(eventually pidof sleep && /run/load "$gpu") &
	perf stat -x, -o /tmp/out -e "$1/ea_rdreq_32b/" -a sleep 5
	wait $!
	same $(($(gpuctl -g "$gpu" truth gl2c EA_RDREQ_32B) - before)) \
		"$(grep ea_rdreq /tmp/out | cut -d, -f1)"
	grep '^[1-9].*ea_rdreq_32b.*,100.00,' /tmp/out
	same no "$(cat "$DEVICES/$1/hardware/index_reads_back")"
}

load_amdgpu
check "PMUs are numbered in address order, and an unsupported GPU is left alone" \
	numbered_in_address_order
if [ -e /sys/kernel/debug/kmemleak ]; then
	skip "under 2 MiB is kept for each GPU" "the debug kernel's allocations are larger"
else
	check "under 5 MiB is kept for each GPU with all_events=1" keeps_under 5120 all_events=1
	check "under 2 MiB is kept for each GPU" keeps_under 2048
fi
check "each PMU counts only its own card" only_its_own_card

# The first GPU stands for gfx11.  every-chip runs all the selftests on the others too.
for GL2_PMU in $(pmus); do
	export GL2_PMU
	chip=$(gpuctl -g "$(cat "$DEVICES/$GL2_PMU/pci_address")" get chip)
	if [ "$GL2_PMU" = $PMU ]; then
		run_counting_selftests "$chip"
	else
		run_selftests "$chip" sysfs_test
		run_selftests "$chip" open_test -t absent_instances
		run_selftests "$chip" blocks_test
		run_selftests "$chip" every_block_test -t a_lone_event_counts_all_instances
	fi
done
export GL2_PMU=amdgpu_gl2_0 GL2_OTHER_PMU=amdgpu_gl2_1
run_selftests "two GPUs" group_test -t no_member_from_another_hardware_pmu

for pmu in amdgpu_gl2_0 amdgpu_gl2_1; do
	check "the first command is exact on a $(cat $DEVICES/$pmu/identifier) like those reported" \
		counts_on_a_card_as_reported $pmu
done
check "only all_events=1 lists an event with no description" all_events_lists_more
for GL2_PMU in amdgpu_gl2_0 amdgpu_gl2_1; do
	run_selftests "all_events=1 on $GL2_PMU" sysfs_test -t lists_exactly_the_pinned_events
done
check "gfx12_selects changes nothing on gfx11" soc24_leaves_gfx11_alone
check "a late GPU gets the next number, and a rebound one its old" keeps_its_number
finish
