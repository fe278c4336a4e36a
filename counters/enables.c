// SPDX-License-Identifier: GPL-2.0
/*
 * Enable counting for every shader stage, queue and VMID.  Without these enables, only
 * work from queues that opted in is counted, even by GL2C.
 */
#include <linux/minmax.h>

#include "counters/enables.h"

#define EVERY_STAGE	(SQ_CTRL_PS_EN | SQ_CTRL_GS_EN | SQ_CTRL_HS_EN | SQ_CTRL_CS_EN)
#define EVERY_QUEUE	(SQ_CTRL2_FORCE_EN | SQ_CTRL2_VMID_EN)

/* AMD's PAL toggles this bit and polls it.  gfx12 has no such pipe, so it disables nothing. */
#define TOGGLE		SQG_CTRL_DISABLE_ME1PIPE3_PERF

static const struct {
	enum gl2_block_id block;
	u32 reg;
	u32 value;
	u32 reset;
} table[GL2_NR_ENABLES] = {
	[GL2_SQ_CTRL]	= { GL2_SQ,  SQ_PERFCOUNTER_CTRL,   EVERY_STAGE },
	[GL2_SQG_CTRL]	= { GL2_SQG, SQG_PERFCOUNTER_CTRL,  EVERY_STAGE },
	[GL2_SQ_CTRL2]	= { GL2_SQ,  SQ_PERFCOUNTER_CTRL2,  EVERY_QUEUE, SQ_CTRL2_VMID_EN },
	[GL2_SQG_CTRL2]	= { GL2_SQG, SQG_PERFCOUNTER_CTRL2, EVERY_QUEUE, SQ_CTRL2_VMID_EN },
};

void gl2_enables_init(struct gl2_enables *enables)
{
	unsigned int i;

	for (i = 0; i < GL2_NR_ENABLES; i++)
		gl2_saved_init(&enables->reg[i], table[i].reg, table[i].value, table[i].reset);
}

void gl2_enables_forget_tests(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	unsigned int i;

	gl2_assert_locked(gpu);

	for (i = 0; i < GL2_NR_ENABLES; i++)
		gl2_saved_forget_tests(&enables->reg[i]);
}

enum gl2_answer gl2_enables_read_back(struct gl2_gpu *gpu, const struct gl2_enables *enables)
{
	enum gl2_answer answer = GL2_UNTESTED;
	unsigned int i;

	gl2_assert_locked(gpu);

	for (i = 0; i < GL2_NR_ENABLES; i++)
		answer = max(answer, enables->reg[i].reads_back);
	return answer;
}

void gl2_enables_save(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	unsigned int i;

	for (i = 0; i < GL2_NR_ENABLES; i++)
		gl2_saved_save(gpu, &enables->reg[i], gl2_index_of_first(gpu, table[i].block));
}

/* The enables must be written again after each write that resets the counters. */
void gl2_enables_write(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	unsigned int i;

	for (i = 0; i < GL2_NR_ENABLES; i++)
		gl2_saved_write(gpu, &enables->reg[i], table[i].value);
}

/* Returns false if a write is known to have been lost. */
bool gl2_enables_landed(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	unsigned int i = GL2_NR_ENABLES;

	/* The CTRL2s come first: only they, with a reset value that is not zero, show a loss. */
	while (i--)
		if (!gl2_saved_landed(gpu, &enables->reg[i],
				      gl2_index_of_first(gpu, table[i].block), false))
			return false;
	return true;
}

/* As gl2_saved_verify(), for all the enables. */
bool gl2_enables_verify(struct gl2_gpu *gpu, struct gl2_enables *enables, bool disown)
{
	unsigned int i;

	for (i = 0; i < GL2_NR_ENABLES; i++) {
		u32 index = gl2_index_of_first(gpu, table[i].block);

		if (!gl2_saved_is_written(&enables->reg[i]))
			continue;
		gl2_index_select(gpu, index);
		if (!gl2_saved_verify(gpu, &enables->reg[i], index, true, disown))
			return false;
	}
	return true;
}

void gl2_enables_restore(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	unsigned int i;

	for (i = 0; i < GL2_NR_ENABLES; i++)
		gl2_saved_restore(gpu, &enables->reg[i]);
}

/* SQG takes writes in order, so once it shows a toggle, it has taken the strobe before it. */
void gl2_enables_toggle(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	struct gl2_saved_reg *ctrl = &enables->reg[GL2_SQG_CTRL];

	gl2_saved_write(gpu, ctrl, ctrl->ours ^ TOGGLE);
}

/* Does this value of SQG_PERFCOUNTER_CTRL show the last toggle? */
bool gl2_enables_show_toggle(const struct gl2_enables *enables, u32 sqg_ctrl)
{
	return !((sqg_ctrl ^ enables->reg[GL2_SQG_CTRL].ours) & TOGGLE);
}
