# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# gpus: navi44
# timeout: 1500
# long
# amdgpu-gl2 doctor, against every switch of the emulated GPU.  host/tool-setup
# fails if one is left out.

# shellcheck source=selftests/vm/suites/tool.lib
. /suites/tool.lib

# with SWITCH=VALUE COMMAND...: run it under load, with the switch set meanwhile.
with()
{
	switch=${1%=*}
	before=$(gpuctl get "$switch")
	trap 'gpuctl set "$switch" "$before"; gpuctl stop; rmmod amdgpu_gl2; load_module' EXIT
	gpuctl set "$switch" "${1#*=}"
	gpuctl load mixed ms=600000
	shift
	"$@"
}

passes()
{
	exits 0 amdgpu-gl2 doctor
	verdicts read_cost=ok
	grep -x 'Every check passed.' /tmp/out
}

# finds STATUS REMEDY NAME=VERDICT...
finds()
{
	exits "$1" amdgpu-gl2 doctor
	grep "^Remedy for .*$2" /tmp/out
	shift 2
	verdicts "$@"
}

# answers FILTER: it must hold of the answers to the hardware questions.
answers()
{
	amdgpu-gl2 doctor --json > /tmp/out || true
	cat /tmp/out
	holds ".[0].gpus[0].questions | map_values(.answer) | $1"
}

needs_profile()
{
	answers '.counts_without_profile_level == "no"'
	finds 1 profile_standard gl2c=failed
	set_performance_level profile_standard
	answers '.mmio_counts == "yes" and .counts_without_profile_level == "unknown"'
	passes
	set_performance_level auto
}

other_numbering()
{
	finds 1 gfx12_selects=soc24 select_map=failed
	rmmod amdgpu_gl2
	load_module gfx12_selects=soc24
	passes
	gpuctl set numbering amd
	finds 1 gfx12_selects=amd select_map=failed
}

# rebound COMMAND...: for the switches that take effect at a bind.
rebound()
{
	unbind_gpu
	bind_gpu
	wait_for_ring_tests
	gpuctl load mixed ms=600000
	"$@"
}

has_instances()
{
	passes
	grep "gl2c_instances  *$1 of $1 count" /tmp/out
}

# The driver may recover from a lost index, or book the time; it must never be fooled.
passes_or_shows_loss()
{
	amdgpu-gl2 doctor > /tmp/out || true
	cat /tmp/out
	grep -E '^Every check passed|^Try again|^Remedy for .*dmesg' /tmp/out
}

moved_index_is_reported()
{
	answers '.index_undisturbed == "unknown"'
	gpuctl set index_glitch 2
	answers '.index_undisturbed == "no"'
	rmmod amdgpu_gl2
	load_module
	answers '.index_undisturbed == "unknown"'
}

stuck_in_gfxoff()
{
	eventually gfxoff_is 1
	finds 1 dmesg permissions=ok counters=failed
	gpuctl set gfxoff_stuck 0
	passes
}

foreign_profiler()
{
	gpuctl foreign start
	finds 1 takeover counters=failed
	answers 'all(. == "unknown")'
	gpuctl foreign stop
}

load_goes_wrong()
{
	exits 1 amdgpu-gl2 doctor -- false
	verdicts load=failed
	exits 0 amdgpu-gl2 doctor -- gpuctl load spin ms=600000
	gpuctl stop
	verdicts gl2c=ok select_map=undecided l2_work=warning
}

interrupt_ends_the_load()
{
	# shellcheck disable=SC2016 # for the inner shell
	exits 130 amdgpu-gl2 doctor -- sh -c 'trap "" TERM; kill -INT $PPID; sleep 601; :'
	[ "$(pgrep -f 'sleep 60[1]')" = "" ]
}

load_amdgpu
wait_for_ring_tests
load_module

for setting in width=48 sq_overflow=saturate sq_write_counting=0 select_clears=1 \
	       select_disturbs=1 select_deferred=1 stale_read=1 stale_read=engine \
	       broadcast_read=zero broadcast_read=sum absent_gl2c=alias gl2c_window=always \
	       perfmon_clock=0 preset=0xfffff000 index_glitch=2; do
	check "$setting does no harm" with "$setting" passes
done
check "shared_index passes or shows a loss" with shared_index=20 passes_or_shows_loss
check "a passing index_glitch is in the report" with index_glitch=0 moved_index_is_reported
check "a lasting index_glitch fails" with index_glitch=1000000 finds 1 dmesg
check "gated names profile_standard" with gated=1 finds 1 profile_standard gl2c=failed sq=failed
check "gated_blocks names the block" with gated_blocks=0x4 \
	finds 1 profile_standard gl2c=ok sq=failed sqg=ok
check "needs_profile fails until the remedy is applied" with needs_profile=1 needs_profile
check "ignore_strobe names profile_standard" with ignore_strobe=1 finds 1 profile_standard
check "ignore_writes answers the MMIO question" with ignore_writes=1 answers '.mmio_counts == "no"'
check "all_ones fails" with all_ones=1 finds 1 dmesg counters=failed
check "all_ones=everywhere fails" with all_ones=everywhere finds 1 dmesg counters=failed
check "gfxoff_stuck fails, until the firmware relents" with gfxoff_stuck=1 stuck_in_gfxoff
check "gl2c_window=opt_in is a warning" with gl2c_window=opt_in finds 0 "report a bug" l2_work=warning
check "sq_window=opt_in is a warning" with sq_window=opt_in finds 0 "report a bug" shader_work=warning
check "either numbering is told from the other" with numbering=soc24 other_numbering
check "another profiler is found" foreign_profiler
check "a load that fails, or makes no traffic, is said to" load_goes_wrong
check "an interrupt ends the load" interrupt_ends_the_load
check "gl2c_fused leaves holes" with gl2c_fused=0x12 rebound has_instances 14
check "arrays_fused does no harm" with arrays_fused=0x2 rebound has_instances 16
check "discovery_gl2c is followed" with discovery_gl2c=8 rebound has_instances 8
