# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Loading, refusing a GPU, the two select maps, and runtime power management.
# gpus: navi44|navi33
# timeout: 1500

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

before_amdgpu()
{
	load_module
	same "" "$(pmus)"
	load_amdgpu runpm=1
	wake_gpu
	counts_exactly ea_rdreq_32b "gl2c EA_RDREQ_32B"
}

bad_select_map()
{
	rmmod amdgpu_gl2
	for value in "" pal SOC24 amd,soc24; do
		fails load_module "gfx12_selects=$value"
		module_log | grep 'gfx12_selects must be amd or soc24'
		find_trouble | fails grep .
	done
	same "" "$(pmus)"
}

# refused REASON: one line gives the reason, no PMU appears, and no register is touched.
refused()
{
	local writes

	[ ! -d /sys/module/amdgpu_gl2 ] || rmmod amdgpu_gl2
	eventually gfx_is_off
	writes=$(gpuctl get writes)
	find_trouble | fails grep .
	load_module
	same "" "$(pmus)"
	same 1 "$(module_log | wc -l)"
	module_log | grep "$(gpus): left alone: .*$1"
	same "$writes" "$(gpuctl get writes)"
}

# with_btf SOURCE TARGET REASON
with_btf()
{
	mount -o bind "$1" "/sys/kernel/btf/$2"
	# shellcheck disable=SC2064 # the argument is gone by then
	trap "umount /sys/kernel/btf/$2" EXIT
	refused "$3"
}

implausible_topology()
{
	local gl2cs

	gl2cs=$(gpuctl get discovery_gl2c)
	rmmod amdgpu_gl2
	unbind_gpu
	gpuctl set discovery_gl2c 40
	bind_gpu
	gpuctl set discovery_gl2c "$gl2cs"
	# amdgpu's ring tests and its runtime suspend write registers too.
	wake_gpu
	wait_for_ring_tests
	refused "implausible"
}

# rebind_as SWITCH VALUE
rebind_as()
{
	unbind_gpu
	gpuctl set "$1" "$2"
	bind_gpu
	wake_gpu
}

soc24_map()
{
	reload_module gfx12_selects=soc24
	same 1 "$(module_log | grep -c 'published measurements disagree')"
	cd $DEVICES/$PMU || return
	same "soc24 event=0x27 event=0x5e" \
		"$(cat caps/select_map events/hit events/ea_rdreq_32b | xargs)"
	[ ! -e events/ea_rdreq_256b ]
}

default_map()
{
	reload_module
	same 0 "$(module_log | grep -c disagree)"
	cd $DEVICES/$PMU || return
	same "amd event=0x29 event=0x92" \
		"$(cat caps/select_map events/hit events/ea_rdreq_32b | xargs)"
}

# The silicon has the other numbering: the test must fail, and name the remedy.
mismatch()
{
	fails /selftests/numbering_test -t the_gpu_follows_the_loaded_map > /tmp/out 2>&1
	grep "this GPU follows the $1 numbering" /tmp/out
	grep "load the module with gfx12_selects=$1" /tmp/out
	/selftests/numbering_test -t hit_is_the_loaded_maps_select
}

is_asleep()
{
	[ "$(gpuctl get asleep)" = 1 ]
}

stays_asleep()
{
	local sleeps

	rmmod amdgpu_gl2
	wait_until_asleep
	sleeps=$(gpuctl get sleeps)
	load_module
	perf list > /dev/null
	cat $DEVICES/$PMU/caps/* $DEVICES/$PMU/events/hit > /dev/null
	same "idle unknown" "$(cat $DEVICES/$PMU/status $DEVICES/$PMU/caps/gl2c_instances | xargs)"
	perf stat -a -e $PMU/block=63/ true 2>&1 | grep -E 'not supported|Invalid argument'
	is_asleep
	same "$sleeps" "$(gpuctl get sleeps)"
}

wakes_and_sleeps_again()
{
	is_asleep
	counts_exactly hit "gl2c HIT"
	same 0xff7e "$(cat $DEVICES/$PMU/caps/gl2c_instances)"
	eventually is_asleep
}

stays_awake_while_counting()
{
	same 0 "$(perf stat -o /dev/null -a -e $PMU/hit/ sh -c 'sleep 2; gpuctl get asleep')"
	eventually is_asleep
}

check "the module can be loaded before amdgpu" before_amdgpu
check "a bad gfx12_selects fails the load" bad_select_map

mkdir /tmp/empty
cp /sys/kernel/btf/amdgpu /tmp/btf
check "no BTF: no PMU" with_btf /tmp/empty "" "BTF"
check "BTF that is not the kernel's: no PMU" with_btf /tmp/btf amdgpu "not on sysfs"
check "another module's BTF: no PMU" with_btf /sys/kernel/btf/ttm amdgpu "lacks amdgpu_device"
check "an implausible topology: no PMU" implausible_topology

# From here on, two GL2Cs are fused off and answer with a neighbour's count.
gpuctl set absent_gl2c alias
rebind_as gl2c_fused 0x81

if [ "$(gpuctl get chip)" = navi44 ]; then
	check "gfx12_selects=soc24" soc24_map
	check "soc24 loaded, amd silicon" mismatch amd
	gpuctl set numbering soc24
	run_selftests "soc24 loaded, soc24 silicon" numbering_test
	run_selftests "soc24 loaded, soc24 silicon" sysfs_test
	run_selftests "soc24 loaded, soc24 silicon" count_test -t totals_are_exact
	check "gfx12_selects=amd is the default" default_map
	check "amd loaded, soc24 silicon" mismatch soc24
	gpuctl set numbering amd
	run_selftests "amd loaded, amd silicon" numbering_test
else
	skip "the two select maps" "only gfx12 has them"
	reload_module
fi
run_selftests "harvested GL2Cs" open_test -t absent_instances
run_selftests "harvested GL2Cs" count_test -t totals_are_exact

if can_sleep; then
	check "loading, perf list, sysfs and a refused open leave the GPU asleep" stays_asleep
	check "counting wakes the GPU, which then sleeps again" wakes_and_sleeps_again
	check "the GPU stays awake while an event is open" stays_awake_while_counting
else
	skip "runtime power management" "$CANNOT_SLEEP"
fi
finish
