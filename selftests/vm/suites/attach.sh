# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Each allocation of an attach fails in turn.  This needs the kernel of "make test-debug".
# gpus: navi44
# timeout: 1500
# long

# shellcheck source=selftests/vm/suites/common.lib
. /suites/common.lib

FAILSLAB=/sys/kernel/debug/failslab
# The first few dozen allocations all differ.  The thousands after them are sysfs files.
ONE_BY_ONE=45

# Load the module with its Nth allocation failing.  Fails if it made fewer than that.
load_failing()
{
	/selftests/load_failing /mod/amdgpu_gl2.ko "$1"
}

references()
{
	cat /sys/module/amdgpu/refcnt "$(gpu_dir)/power/runtime_usage" 2> /dev/null | xargs
}

# Reading BTF allocates for each page, which would hide the later steps.
spare_reads()
{
	local range

	range=$(grep -A 1 ' kernel_read$' /proc/kallsyms | sed 's/^/0x/; s/ .*//' | xargs)
	echo "${range% *}" > $FAILSLAB/reject-start
	echo "${range#* }" > $FAILSLAB/reject-end
}

each_step_fails()
{
	local n=1 before

	before=$(references)
	while load_failing $n; do
		if [ -d /sys/module/amdgpu_gl2 ]; then
			if [ -z "$(pmus)" ]; then
				same 1 "$(module_log | grep -c 'left alone')"
				module_log | cut -d: -f5- >> /tmp/reasons
			fi
			rmmod amdgpu_gl2
		fi
		same "" "$(pmus)"
		same "$before" "$(references)"
		find_trouble | fails grep .
		! grep -qs 'cannot read' /tmp/reasons || spare_reads
		n=$((n < ONE_BY_ONE ? n + 1 : n * 3 / 2))
	done
	sort /tmp/reasons | uniq -c | sed 's/^/# /' > "$RESULTS"
	grep 'out of memory' /tmp/reasons
	grep 'cannot register' /tmp/reasons
	counts_exactly hit "gl2c HIT"
	eventually gfx_is_off
}

if [ ! -e $FAILSLAB/require-start ]; then
	skip "each step of attach fails in turn" "it needs the kernel of make test-debug"
	exit 0
fi

# Only allocations that are made on behalf of a module.
echo 0xffffffffa0000000 > $FAILSLAB/require-start
echo 0xffffffffff000000 > $FAILSLAB/require-end
echo 32 > $FAILSLAB/stacktrace-depth
echo 0 > $FAILSLAB/verbose
echo N > $FAILSLAB/ignore-gfp-wait

load_amdgpu
check "each step of attach fails in turn" each_step_fails
finish
