// SPDX-License-Identifier: GPL-2.0
/*
 * The set-up that all blocks share: take it over, check that it is still ours,
 * and put it back.  Every function here that touches a register needs a usable
 * lease, and leaves the index at broadcast.
 */
#include <linux/bitfield.h>

#include "counters/internal.h"

#define SQ_CTRL_EVERY_STAGE	(SQ_CTRL_PS_EN | SQ_CTRL_GS_EN | SQ_CTRL_HS_EN | SQ_CTRL_CS_EN)

#define SQ_CTRL2_EVERY_QUEUE	(SQ_CTRL2_FORCE_EN | SQ_CTRL2_VMID_EN)

#define CP_PERFMON_STATES	(CP_PERFMON_STATE | CP_PERFMON_SPM_STATE)

/* Without these, only work from queues that opted in is counted, even by GL2C. */
static const struct control {
	enum gl2_block_id block;
	u32 reg;
	u32 value;
	u32 reset;
} controls[GL2_NR_CONTROLS] = {
	[GL2_SQ_CTRL]	= { GL2_SQ,  SQ_PERFCOUNTER_CTRL, SQ_CTRL_EVERY_STAGE },
	[GL2_SQG_CTRL]	= { GL2_SQG, SQG_PERFCOUNTER_CTRL, SQ_CTRL_EVERY_STAGE },
	[GL2_SQ_CTRL2]	= { GL2_SQ,  SQ_PERFCOUNTER_CTRL2, SQ_CTRL2_EVERY_QUEUE, SQ_CTRL2_VMID_EN },
	[GL2_SQG_CTRL2]	= { GL2_SQG, SQG_PERFCOUNTER_CTRL2, SQ_CTRL2_EVERY_QUEUE,
			    SQ_CTRL2_VMID_EN },
};

/* Describe the registers that we write.  This touches none of them. */
void gl2_setup_init(struct gl2_counters *c)
{
	struct gl2_block *bank;
	unsigned int i;

	for (i = 0; i < GL2_NR_CONTROLS; i++) {
		c->control[i] = (struct gl2_shadow){
			.reg = controls[i].reg,
			.index = &c->bank[controls[i].block].first_index,
			.mask = controls[i].value,
			.reset = controls[i].reset,
		};
	}
	for_each_bank(bank, c) {
		for (i = 0; i < bank->block->counters; i++) {
			bank->counter[i].select = (struct gl2_shadow){
				.reg = GL2_REG(1, bank->block->select[i]),
				.index = &bank->first_index,
				.mask = bank->block->select_mask,
				.reset = bank->block->select_reset[i],
			};
		}
	}
}

static void broadcast(struct gl2_counters *c)
{
	gl2_write(c->lease.dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
}

/*
 * Returns whether the register is as we wrote it.  With @adopt, one that is not
 * stops being ours: a GPU reset or another profiler has set what is to be put back.
 */
static bool survey_one(struct gl2_counters *c, struct gl2_shadow *shadow, bool in_use, bool adopt)
{
	if (in_use ? gl2_shadow_matches(c, shadow) : !gl2_shadow_overwritten(c, shadow))
		return true;
	if (adopt)
		shadow->written = false;
	return adopt || gl2_shadow_intact(c, shadow);
}

static bool has_written_selects(const struct gl2_block *bank)
{
	unsigned int n;

	for (n = 0; n < bank->block->counters; n++)
		if (bank->counter[n].select.written)
			return true;
	return false;
}

/* Look at the controls, and at the selects that we have written in these @blocks. */
static enum gl2_status survey(struct gl2_counters *c, u8 blocks, bool adopt)
{
	struct gl2_block *bank;
	bool same = true;
	unsigned int i;

	for (i = 0; same && i < GL2_NR_CONTROLS; i++) {
		if (!c->control[i].written)
			continue;
		gl2_write(c->lease.dev, GRBM_GFX_INDEX, *c->control[i].index);
		same = survey_one(c, &c->control[i], true, adopt);
	}
	for_each_bank(bank, c) {
		if (!same || !(blocks & BIT(bank->id)) || !has_written_selects(bank))
			continue;
		gl2_write(c->lease.dev, GRBM_GFX_INDEX, bank->first_index);
		for (i = 0; same && i < bank->block->counters; i++)
			same = survey_one(c, &bank->counter[i].select, bank->opens, adopt);
	}
	broadcast(c);
	if (same)
		return GL2_OK;
	return gl2_gpu_answers(c) ? GL2_PREEMPTED : GL2_UNRESPONSIVE;
}

static bool state_reads_back(const struct gl2_counters *c)
{
	return c->answer[GL2_STATE_READS_BACK] == GL2_YES;
}

/* Is CP_PERFMON_CNTL as we set it?  Where it cannot be read: does the GPU answer? */
enum gl2_status gl2_setup_state(struct gl2_counters *c)
{
	if (state_reads_back(c)) {
		u32 state = gl2_read(c->lease.dev, CP_PERFMON_CNTL);

		if (state == U32_MAX)
			return GL2_UNRESPONSIVE;
		/* Whoever starts them next, it will not have been us. */
		if ((state & CP_PERFMON_STATES) != CP_PERFMON_COUNT)
			c->started = false;
	} else if (!gl2_gpu_answers(c)) {
		return GL2_UNRESPONSIVE;
	}
	return c->started ? GL2_OK : GL2_PREEMPTED;
}

/* Is the shared set-up as we left it, and are the selects of these @blocks? */
enum gl2_status gl2_setup_verify(struct gl2_counters *c, u8 blocks)
{
	enum gl2_status status = gl2_setup_state(c);

	if (status)
		return status;
	return gl2_device_has_profiler(c->lease.dev) ? GL2_PREEMPTED : survey(c, blocks, false);
}

/* CP_PERFMON_CNTL, or the reset state if it cannot be read. */
static u32 read_state(struct gl2_counters *c)
{
	u32 state;

	if (c->answer[GL2_STATE_READS_BACK] == GL2_NO)
		return CP_PERFMON_RESET;
	state = gl2_read(c->lease.dev, CP_PERFMON_CNTL);
	return state == U32_MAX ? CP_PERFMON_RESET : state;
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
	       (running(read_state(c)) && gl2_setup_verify(c, GL2_LOST_ALL) == GL2_PREEMPTED);
}

/* Returns false if the write is known to have been lost. */
static bool set_state(struct gl2_counters *c, u32 state)
{
	gl2_write(c->lease.dev, CP_PERFMON_CNTL, state);
	return !state_reads_back(c) ||
	       (gl2_read(c->lease.dev, CP_PERFMON_CNTL) & CP_PERFMON_STATES) == state;
}

/* The enables must follow the write that resets the counters. */
static void write_controls(struct gl2_counters *c)
{
	unsigned int i;

	for (i = 0; i < GL2_NR_CONTROLS; i++)
		gl2_shadow_write(c, &c->control[i], controls[i].value);
}

/* Reset every counter, as AMD's drivers do before they write selects. */
void gl2_setup_reset(struct gl2_counters *c)
{
	gl2_write(c->lease.dev, CP_PERFMON_CNTL, CP_PERFMON_RESET);
	write_controls(c);
}

/* Start the counters.  Returns false if that, or an enable, is known to have been lost. */
static bool start(struct gl2_counters *c)
{
	bool counts, landed = true;
	int i;

	c->started = true;
	if (!set_state(c, CP_PERFMON_COUNT))
		return false;
	counts = state_reads_back(c) || (read_state(c) & CP_PERFMON_STATES) == CP_PERFMON_COUNT;

	/* The CTRL2s come first: only they, with a reset value that is not zero, show a loss. */
	for (i = GL2_NR_CONTROLS - 1; landed && i >= 0; i--)
		landed = gl2_shadow_landed(c, &c->control[i], false);
	broadcast(c);

	if (landed && c->answer[GL2_STATE_READS_BACK] == GL2_UNTESTED && gl2_gpu_answers(c))
		c->answer[GL2_STATE_READS_BACK] = counts ? GL2_YES : GL2_NO;
	return landed;
}

/* Reset every counter and start them.  The selects are left to the caller. */
enum gl2_status gl2_setup_claim(struct gl2_counters *c, bool takeover)
{
	enum gl2_status status;
	unsigned int i;
	u32 state;

	if (!gl2_gpu_answers(c))
		return GL2_UNRESPONSIVE;
	/* KFD drops its lock when the holder dies, so there is no stale one to take over. */
	if (gl2_device_has_profiler(c->lease.dev))
		return GL2_PREEMPTED;

	/* Counters that run are ours only if we started them and all is as we left it. */
	state = read_state(c);
	if (!takeover && running(state))
		status = gl2_setup_verify(c, GL2_LOST_ALL);
	else
		status = survey(c, GL2_LOST_ALL, true);
	if (status)
		return status;
	c->found_state = running(state) ? CP_PERFMON_RESET : state & ~CP_PERFMON_SAMPLE;

	gl2_test_index(c);
	for (i = 0; i < GL2_NR_CONTROLS; i++)
		gl2_shadow_save(c, &c->control[i]);
	broadcast(c);

	if (!set_state(c, CP_PERFMON_RESET))
		return GL2_UNRESPONSIVE;
	write_controls(c);
	if (start(c))
		return GL2_OK;

	/* Left running with half our set-up, they would pass for another profiler's. */
	gl2_setup_release(c);
	return GL2_UNRESPONSIVE;
}

/* Stop counting and put everything back.  It must just have been seen to be ours. */
void gl2_setup_release(struct gl2_counters *c)
{
	struct gl2_device *dev = c->lease.dev;
	struct gl2_block *bank;
	unsigned int i;

	gl2_write(dev, CP_PERFMON_CNTL, CP_PERFMON_STOP);
	/* If they will not stop, remember that they are ours. */
	if (!set_state(c, CP_PERFMON_RESET))
		return;
	for (i = 0; i < GL2_NR_CONTROLS; i++)
		gl2_shadow_restore(c, &c->control[i]);
	for_each_bank(bank, c)
		for (i = 0; i < bank->block->counters; i++)
			gl2_shadow_restore(c, &bank->counter[i].select);
	if (state_reads_back(c))
		gl2_write(dev, CP_PERFMON_CNTL, c->found_state);
	c->started = false;

	/* The writes must land before GFXOFF is allowed again. */
	gl2_read(dev, GRBM_STATUS);
}
