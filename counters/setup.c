// SPDX-License-Identifier: GPL-2.0
/*
 * The control and select registers: take them over, check that they are still
 * ours, and put them back.  Every function here needs a usable lease, leaves
 * the index at broadcast, and returns GL2_OK or the fault that it met.
 */
#include <linux/bitfield.h>

#include "counters/internal.h"

#define SQG_PERFCOUNTER_CTRL	GL2_REG(1, 0x39d8)
#define SQ_PERFCOUNTER_CTRL	GL2_REG(1, 0x39e0)
#define SQ_CTRL_PS_EN		BIT(0)
#define SQ_CTRL_GS_EN		BIT(2)
#define SQ_CTRL_HS_EN		BIT(4)
#define SQ_CTRL_CS_EN		BIT(6)
#define SQ_CTRL_EVERY_STAGE	(SQ_CTRL_PS_EN | SQ_CTRL_GS_EN | SQ_CTRL_HS_EN | SQ_CTRL_CS_EN)

#define SQG_PERFCOUNTER_CTRL2	GL2_REG(1, 0x39da)
#define SQ_PERFCOUNTER_CTRL2	GL2_REG(1, 0x39e2)
#define SQ_CTRL2_FORCE_EN	BIT(0)
#define SQ_CTRL2_VMID_EN	GENMASK(16, 1)
#define SQ_CTRL2_EVERY_QUEUE	(SQ_CTRL2_FORCE_EN | SQ_CTRL2_VMID_EN)

/* Without these, only work from queues that opted in is counted, even by GL2C. */
static const struct control {
	enum gl2_block_id block;
	u32 reg;
	u32 value;
} controls[GL2_NR_CONTROLS] = {
	{ GL2_SQ,  SQ_PERFCOUNTER_CTRL, SQ_CTRL_EVERY_STAGE },
	{ GL2_SQG, SQG_PERFCOUNTER_CTRL, SQ_CTRL_EVERY_STAGE },
	{ GL2_SQ,  SQ_PERFCOUNTER_CTRL2, SQ_CTRL2_EVERY_QUEUE },
	{ GL2_SQG, SQG_PERFCOUNTER_CTRL2, SQ_CTRL2_EVERY_QUEUE },
};

static u32 select_reg(const struct gl2_bank *bank, unsigned int n)
{
	return GL2_REG(1, bank->block->select[n]);
}

/* Does the index still read as we wrote it?  Once it has not, no sample takes it on trust. */
bool gl2_index_is(struct gl2_counters *c, u32 index)
{
	u32 value = gl2_read(c->lease.dev, GRBM_GFX_INDEX);

	if (value != index && value != U32_MAX && !c->index_shared) {
		c->index_shared = true;
		gl2_notice(c, GL2_NOTICE_INDEX);
	}
	return value == index;
}

/* Only the bits in @mask are compared with what we wrote: others may be read-only. */
static bool as_left(const struct gl2_shadow *shadow, u32 value, u32 mask)
{
	return shadow->written ? !((value ^ shadow->ours) & mask) : value == shadow->found;
}

static void write_shadowed(struct gl2_counters *c, struct gl2_shadow *shadow, u32 reg, u32 value)
{
	gl2_write(c->lease.dev, reg, value);
	shadow->ours = value;
	shadow->written = true;
}

static void restore_shadowed(struct gl2_counters *c, struct gl2_shadow *shadow, u32 reg)
{
	if (shadow->written)
		gl2_write(c->lease.dev, reg, shadow->found);
	shadow->written = false;
}

/* Returns whether it is as we left it.  With @adopt, what it holds otherwise is to be put back. */
static bool survey_one(struct gl2_counters *c, struct gl2_shadow *shadow, u32 reg, u32 mask,
		       bool adopt)
{
	u32 value = gl2_read(c->lease.dev, reg);

	if (as_left(shadow, value, mask))
		return true;
	if (adopt && value != U32_MAX)
		*shadow = (struct gl2_shadow){ .found = value };
	return false;
}

/* What a read under a broadcast index returns is unknown, so ask the block's first instance. */
static enum gl2_status survey_bank(struct gl2_counters *c, struct gl2_bank *bank, bool adopt)
{
	unsigned int first = find_first_bit(bank->instances.present, GL2_MAX_INSTANCES), i;
	struct gl2_device *dev = c->lease.dev;
	bool same = true;

	if (first == GL2_MAX_INSTANCES)
		return GL2_OK;

	gl2_write(dev, GRBM_GFX_INDEX, bank->instances.index[first]);
	for (i = 0; i < bank->block->counters; i++)
		same &= survey_one(c, &bank->counter[i].select, select_reg(bank, i),
				   bank->block->select_mask, adopt);
	for (i = 0; i < GL2_NR_CONTROLS; i++)
		if (controls[i].block == bank->id)
			same &= survey_one(c, &c->control[i], controls[i].reg, controls[i].value,
					   adopt);

	if (!gl2_index_is(c, bank->instances.index[first]))
		return GL2_UNRESPONSIVE;
	return same || adopt ? GL2_OK : GL2_PREEMPTED;
}

static enum gl2_status survey(struct gl2_counters *c, bool adopt)
{
	enum gl2_status status = GL2_OK;
	struct gl2_bank *bank;

	for_each_bank(bank, c) {
		status = survey_bank(c, bank, adopt);
		if (status == GL2_UNRESPONSIVE)		/* somebody moved the index? */
			status = survey_bank(c, bank, adopt);
		if (status)
			break;
	}
	gl2_write(c->lease.dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	return status;
}

/* Is CP_PERFMON_CNTL as we set it? */
enum gl2_status gl2_setup_state(struct gl2_counters *c)
{
	u32 state = gl2_read(c->lease.dev, CP_PERFMON_CNTL);

	if (state == U32_MAX)
		return GL2_UNRESPONSIVE;
	state &= CP_PERFMON_STATE | CP_PERFMON_SPM_STATE;
	return c->started && state == CP_PERFMON_COUNT ? GL2_OK : GL2_PREEMPTED;
}

/* Is the whole set-up as we left it? */
enum gl2_status gl2_setup_verify(struct gl2_counters *c)
{
	enum gl2_status status = gl2_setup_state(c);

	if (status)
		return status;
	return gl2_device_has_profiler(c->lease.dev) ? GL2_PREEMPTED : survey(c, false);
}

/* Is this counter's select, on the instance that the index names, the one we wrote? */
bool gl2_setup_select_intact(struct gl2_counters *c, struct gl2_bank *bank, unsigned int n)
{
	return survey_one(c, &bank->counter[n].select, select_reg(bank, n),
			  bank->block->select_mask, false);
}

static bool running(u32 state)
{
	return FIELD_GET(CP_PERFMON_STATE, state) == CP_PERFMON_COUNT ||
	       FIELD_GET(CP_PERFMON_SPM_STATE, state) == CP_PERFMON_COUNT;
}

/* Does somebody else have the counters? */
bool gl2_setup_foreign(struct gl2_counters *c)
{
	return gl2_device_has_profiler(c->lease.dev) ||
	       (running(gl2_read(c->lease.dev, CP_PERFMON_CNTL)) &&
		gl2_setup_verify(c) == GL2_PREEMPTED);
}

static bool set_state(struct gl2_counters *c, u32 state)
{
	gl2_write(c->lease.dev, CP_PERFMON_CNTL, state);
	return (gl2_read(c->lease.dev, CP_PERFMON_CNTL) &
		(CP_PERFMON_STATE | CP_PERFMON_SPM_STATE)) == state;
}

/* Reset every counter and start them.  The selects are left to the caller. */
enum gl2_status gl2_setup_claim(struct gl2_counters *c, bool takeover)
{
	u32 state = gl2_read(c->lease.dev, CP_PERFMON_CNTL);
	enum gl2_status status;
	unsigned int i;

	if (state == U32_MAX)
		return GL2_UNRESPONSIVE;
	/* KFD drops its lock when the holder dies, so there is no stale one to take over. */
	if (gl2_device_has_profiler(c->lease.dev))
		return GL2_PREEMPTED;

	/* Counters that run are ours only if we started them and all is as we left it. */
	if (!takeover && running(state))
		status = gl2_setup_verify(c);
	else
		status = survey(c, true);
	if (status)
		return status;
	c->found_state = running(state) ? CP_PERFMON_RESET : state & ~CP_PERFMON_SAMPLE;

	/* The enables must follow the first write of the state. */
	if (!set_state(c, CP_PERFMON_RESET))
		return GL2_UNRESPONSIVE;
	for (i = 0; i < GL2_NR_CONTROLS; i++)
		write_shadowed(c, &c->control[i], controls[i].reg, controls[i].value);
	c->started = true;
	return set_state(c, CP_PERFMON_COUNT) ? GL2_OK : GL2_UNRESPONSIVE;
}

/* Returns the counters whose selects are not what we wrote, or -1 if the index will not stay. */
static long check_selects(struct gl2_counters *c, struct gl2_bank *bank, unsigned long counters)
{
	unsigned int first = find_first_bit(bank->instances.present, GL2_MAX_INSTANCES), n;
	long wrong = 0;

	gl2_write(c->lease.dev, GRBM_GFX_INDEX, bank->instances.index[first]);
	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		if (!gl2_setup_select_intact(c, bank, n))
			wrong |= BIT(n);
	if (wrong && !gl2_index_is(c, bank->instances.index[first]))
		wrong = -1;
	gl2_write(c->lease.dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	return wrong;
}

/* Give each of these @counters its entry of @selects, on every instance. */
enum gl2_status gl2_setup_selects(struct gl2_counters *c, struct gl2_bank *bank,
				  unsigned long counters, const u16 *selects)
{
	bool stop = c->reselect != GL2_RESELECT_LIVE, broadcast;
	struct gl2_shadow before[GL2_MAX_COUNTERS];
	enum gl2_status status = gl2_setup_state(c);
	struct gl2_device *dev = c->lease.dev;
	u64 start = gl2_now();
	unsigned int n;
	long wrong;

	if (status != GL2_OK || bitmap_empty(bank->instances.present, GL2_MAX_INSTANCES))
		return status;

	gl2_write(dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	if (stop)
		gl2_write(dev, CP_PERFMON_CNTL, CP_PERFMON_STOP);
	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS) {
		before[n] = bank->counter[n].select;
		write_shadowed(c, &bank->counter[n].select, select_reg(bank, n),
			       selects[n] & bank->block->select_mask);
		/* It may have stuck under its last select. */
		if (bank->block->width == GL2_SHORT)
			gl2_write(dev, GL2_REG(1, bank->block->low[n]), 0);
	}
	if (stop)
		gl2_write(dev, CP_PERFMON_CNTL, CP_PERFMON_COUNT);
	broadcast = gl2_index_is(c, GRBM_INDEX_BROADCAST);
	if (stop)
		gl2_lost_add(&c->lost, gl2_tapped_blocks(c), start, gl2_now());

	wrong = check_selects(c, bank, counters);
	/* Strobes were ignored too, then, and sweeps have shown nothing new. */
	if (wrong > 0)
		gl2_lose_untrusted(c, gl2_open_blocks(c));
	/* A write that was ignored must not later pass for another profiler's. */
	for (n = 0; wrong > 0 && n < GL2_MAX_COUNTERS; n++)
		if (wrong & BIT(n))
			bank->counter[n].select = before[n];
	return broadcast && !wrong ? GL2_OK : GL2_UNRESPONSIVE;
}

/* Stop counting and put everything back.  It must just have been verified as ours. */
void gl2_setup_release(struct gl2_counters *c)
{
	struct gl2_device *dev = c->lease.dev;
	struct gl2_bank *bank;
	unsigned int i;

	gl2_write(dev, CP_PERFMON_CNTL, CP_PERFMON_STOP);
	/* If they will not stop, remember that they are ours. */
	if (!set_state(c, CP_PERFMON_RESET))
		return;
	for (i = 0; i < GL2_NR_CONTROLS; i++)
		restore_shadowed(c, &c->control[i], controls[i].reg);
	for_each_bank(bank, c)
		for (i = 0; i < bank->block->counters; i++)
			restore_shadowed(c, &bank->counter[i].select, select_reg(bank, i));
	gl2_write(dev, CP_PERFMON_CNTL, c->found_state);
	c->started = false;

	/* The writes must land before GFXOFF is allowed again. */
	gl2_read(dev, CP_PERFMON_CNTL);
}
