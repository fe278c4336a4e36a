// SPDX-License-Identifier: GPL-2.0
/* perf may call us under the scheduler's locks, so messages are noted there and printed later. */
#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/printk.h>

#include "gpu/gpu.h"

#define MESSAGE_INTERVAL	(5 * HZ)

static const char * const texts[GL2_NR_MESSAGES] = {
	[GL2_LOG_GATED] =
		"counters stand still on a busy GPU; write profile_standard to power_dpm_force_performance_level",
	[GL2_LOG_WINDOW] =
		"a block does not count the work that it has; see hardware/windows_closed and lost_ns",
	[GL2_LOG_PREEMPTED] =
		"another profiler has the counters; wait for it to end, or if it died set takeover=1 and open an event",
	[GL2_LOG_UNRESPONSIVE] =
		"the GPU does not answer as it should; look for errors from amdgpu in this log",
	[GL2_LOG_RESETTING] =
		"the GPU is being reset; counting resumes afterwards",
	[GL2_LOG_SUSPENDED] =
		"the GPU is suspended; counting resumes when it wakes",
	[GL2_LOG_UNBOUND] =
		"amdgpu was unbound with events open; counting resumes if it is bound again",
	[GL2_LOG_RESTARTED] =
		"something else reset the counters; stop other profilers, and see lost_ns",
	[GL2_LOG_CLOCK] =
		"the perfmon clock was turned off and we restarted it; see lost_ns",
	[GL2_LOG_OVERFLOW] =
		"a counter overflowed before it could be read; see lost_ns",
	[GL2_LOG_MASK_IGNORED] =
		"a block ignores its mask of VMIDs, so its events cannot take vmid= or pid=; please report this",
	[GL2_LOG_MASK_UNCHECKED] =
		"work began before the mask of VMIDs could be checked, so a filtered event missed some; see lost_ns",
	[GL2_LOG_VMIDS] =
		"a filtered process lost a VMID to another, so some of its counts were dropped; see lost_ns",
	[GL2_LOG_INDEX] =
		"GRBM_GFX_INDEX moved while we held its mutex; every read now checks it; please report this",
	[GL2_LOG_HARVEST] =
		"cannot read which instances are fused off, so all are counted; on a cut-down chip, sums may be too high; please report this",
	[GL2_LOG_TICKS] =
		"waves could not be sampled for a time; see lost_ns",
	[GL2_LOG_SILENT_SLOTS] =
		"some wave slots do not say whether they hold a wave; see lost_ns",
	[GL2_LOG_NO_OWNERS] =
		"cannot find this amdgpu's clients, so wave samples name no process; please report this",
};

void gl2_log_init(struct gl2_log *log)
{
	unsigned int i;

	for (i = 0; i < GL2_NR_MESSAGES; i++) {
		ratelimit_state_init(&log->limit[i], MESSAGE_INTERVAL, 1);
		ratelimit_set_flags(&log->limit[i], RATELIMIT_MSG_ON_RELEASE);
	}
}

/* Have the next gl2_log_flush() print a message.  Safe in any context. */
void gl2_log(struct gl2_gpu *gpu, enum gl2_message message)
{
	set_bit(message, &gpu->log.pending);
}

/* For task context, without the lock. */
void gl2_log_flush(struct gl2_gpu *gpu)
{
	struct gl2_log *log = &gpu->log;
	unsigned long pending = READ_ONCE(log->pending) ? xchg(&log->pending, 0) : 0;
	unsigned int i;

	for_each_set_bit(i, &pending, GL2_NR_MESSAGES)
		if (__ratelimit(&log->limit[i]))
			pr_warn("%s: %s\n", gpu->address, texts[i]);
}
