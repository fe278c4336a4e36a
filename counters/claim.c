// SPDX-License-Identifier: GPL-2.0
/* Losing the counters and getting them back, and making the time between visible. */
#include <linux/minmax.h>
#include <linux/printk.h>

#include "counters/internal.h"

/* Past this, a yield is no longer a small error at the edge of a measurement. */
#define ROUTINE_YIELD_NS	(100 * NSEC_PER_MSEC)

static const char * const notice_text[GL2_NR_NOTICES] = {
	[GL2_NOTICE_GATED] =
		"counters stand still on a busy GPU; write profile_standard to power_dpm_force_performance_level",
	[GL2_NOTICE_PREEMPTED] =
		"another profiler has the counters; wait for it to end, or if it died set takeover=1 and open an event",
	[GL2_NOTICE_UNRESPONSIVE] =
		"the GPU does not answer as it should; look for errors from amdgpu in this log",
	[GL2_NOTICE_RESETTING] =
		"the GPU is being reset; counting resumes afterwards",
	[GL2_NOTICE_SUSPENDED] =
		"the GPU is suspended; counting resumes when it wakes",
	[GL2_NOTICE_UNBOUND] =
		"amdgpu was unbound with events open; counting resumes if it is bound again",
	[GL2_NOTICE_RESTARTED] =
		"something else reset the counters; stop other profilers, and see lost_ns",
	[GL2_NOTICE_CLOCK] =
		"the perfmon clock was turned off and we restarted it; see lost_ns",
	[GL2_NOTICE_OVERFLOW] =
		"a counter overflowed before it could be read; see lost_ns",
	[GL2_NOTICE_INDEX] =
		"GRBM_GFX_INDEX moved while we held its mutex; every read now checks it; please report this",
	[GL2_NOTICE_HARVEST] =
		"cannot read which instances are fused off, so all are counted; on a cut-down chip, sums may be too high; please report this",
};

static const enum gl2_notice fault_notice[] = {
	[GL2_PREEMPTED]		= GL2_NOTICE_PREEMPTED,
	[GL2_UNRESPONSIVE]	= GL2_NOTICE_UNRESPONSIVE,
	[GL2_RESETTING]		= GL2_NOTICE_RESETTING,
	[GL2_SUSPENDED]		= GL2_NOTICE_SUSPENDED,
	[GL2_UNBOUND]		= GL2_NOTICE_UNBOUND,
};

/* perf may call us under the scheduler's locks, so the printing is left for later. */
void gl2_notice(struct gl2_counters *c, enum gl2_notice notice)
{
	set_bit(notice, &c->notices);
}

/* Call without the lock. */
void gl2_log_notices(struct gl2_counters *c)
{
	unsigned long notices = READ_ONCE(c->notices) ? xchg(&c->notices, 0) : 0;
	unsigned int i;

	for_each_set_bit(i, &notices, GL2_NR_NOTICES)
		if (__ratelimit(&c->notice_limit[i]))
			pr_warn("%s: %s\n", c->address, notice_text[i]);
}

u8 gl2_open_blocks(struct gl2_counters *c)
{
	struct gl2_block *bank;
	u8 blocks = 0;

	for_each_bank(bank, c)
		if (bank->opens)
			blocks |= BIT(bank->id);
	return blocks;
}

/* Counters on which an event is being counted now. */
unsigned long gl2_tapped_counters(const struct gl2_block *bank)
{
	unsigned long counters = 0;
	unsigned int n;

	for (n = 0; n < bank->block->counters; n++)
		if (bank->counter[n].taps)
			counters |= BIT(n);
	return counters;
}

u8 gl2_tapped_blocks(struct gl2_counters *c)
{
	struct gl2_block *bank;
	u8 blocks = 0;

	for_each_bank(bank, c)
		if (gl2_tapped_counters(bank))
			blocks |= BIT(bank->id);
	return blocks;
}

/* Call whenever the fault, the dead blocks or the open ones change. */
void gl2_update_down(struct gl2_counters *c)
{
	gl2_lost_set_down(&c->lost, c->fault ? GL2_LOST_ALL : c->dead & gl2_open_blocks(c),
			  gl2_now());
}

/* The counter's next sample cannot be compared with its last: the time since then is lost. */
void gl2_unbase(struct gl2_counters *c, struct gl2_block *bank, unsigned int n)
{
	struct gl2_counter *counter = &bank->counter[n];
	u64 now = gl2_now(), from = now;
	unsigned int i;

	for (i = 0; i < GL2_MAX_INSTANCES; i++) {
		struct gl2_total *cell = &counter->cells[i];

		cell->based = false;
		if (!cell->taps || !test_bit(i, bank->instances.present))
			cell->stamp = 0;
		if (cell->stamp) {
			from = min(from, cell->stamp);
			cell->stamp = now;
		}
	}
	gl2_lost_add(&c->lost, BIT(bank->id), from, now);
}

void gl2_unbase_all(struct gl2_counters *c)
{
	struct gl2_block *bank;
	unsigned int n;

	for_each_bank(bank, c)
		for (n = 0; n < bank->block->counters; n++)
			if (bank->counter[n].counts.flags)
				gl2_unbase(c, bank, n);
	c->due.fold = 0;
}

/* Stand back from the counters.  Totals keep what was counted before. */
void gl2_fault(struct gl2_counters *c, enum gl2_status reason)
{
	if (c->claimed) {
		gl2_unbase_all(c);
		c->claimed = false;
		c->due.claim = 0;
	}
	if (c->fault == reason)
		return;

	c->fault = reason;
	gl2_update_down(c);
	if (c->opens)
		gl2_notice(c, fault_notice[reason]);
}

/* Book an outage now, so that a read or a stop need not wait for the keeper to see it. */
void gl2_follow_outage(struct gl2_counters *c)
{
	enum gl2_status outage;

	if (!c->claimed)
		return;
	outage = c->lease.dev ? gl2_device_outage(c->lease.dev) : GL2_UNBOUND;
	if (outage)
		gl2_fault(c, outage);
}

/* Likewise for a perfmon clock that amdgpu has turned off since the keeper last looked. */
void gl2_follow_clock(struct gl2_counters *c)
{
	u64 since = gl2_lease_clock_doubted(&c->lease);

	if (since)
		gl2_lost_add(&c->lost, GL2_LOST_ALL, since, gl2_now());
}

/* Has amdgpu kept the lease from us for so long that our last sweep will not do? */
bool gl2_long_yield(struct gl2_counters *c)
{
	return !c->lease.held && gl2_now() - c->lease.given_up > ROUTINE_YIELD_NS;
}

/*
 * A read in a long yield comes out short, and the first one after it makes that
 * up.  Both are wrong, so once lost_ns has looked, book the yield to its end.
 */
void gl2_follow_yield(struct gl2_counters *c)
{
	if (!c->claimed)
		return;
	if (gl2_long_yield(c))
		c->yield_lost |= gl2_tapped_blocks(c);
	gl2_lost_add(&c->lost, c->yield_lost, c->lease.given_up, gl2_now());
	if (c->lease.held)
		c->yield_lost = 0;
}

/**
 * gl2_claim() - set the counters up and start them, with the selects of the open events
 * @c: a GPU with a usable lease
 * @takeover: even from another profiler
 *
 * Return: 0, -EBUSY if another profiler has them, or -EIO if they will not start.
 */
int gl2_claim(struct gl2_counters *c, bool takeover)
{
	enum gl2_status status = GL2_UNRESPONSIVE;
	struct gl2_block *bank;
	unsigned int n;

	if (c->harvest_known || gl2_read_harvest(c))
		status = gl2_setup_claim(c, takeover);
	if (status) {
		gl2_fault(c, status);
		return status == GL2_PREEMPTED ? -EBUSY : -EIO;
	}

	/* Close the books on the outage, or the new baselines would book it again. */
	gl2_update_down(c);
	gl2_unbase_all(c);

	c->claimed = true;
	c->fault = GL2_OK;
	gl2_forget_life(c);
	c->yield_lost = 0;
	c->zeroing_works = false;
	c->checked = gl2_now();
	gl2_update_down(c);

	for_each_bank(bank, c) {
		bank->trusted = c->checked;
		bank->enabled = 0;
		bank->probing = 0;
		gl2_clear_stale(bank, GL2_EVERY_COUNTER);
		for (n = 0; n < bank->block->counters; n++)
			__assign_bit(n, &bank->dirty, bank->counter[n].counts.flags);
	}
	return 0;
}
