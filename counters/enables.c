// SPDX-License-Identifier: GPL-2.0
/*
 * Enable counting for every shader stage and queue, and unless a filter has its turn, for every
 * VMID.  Without these enables, only work from queues that opted in is counted, even by GL2C.
 */
#include <linux/bitfield.h>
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

/* Each mask's place in the table. */
#define CTRL2_OF(mask)	(GL2_SQ_CTRL2 + (mask))
static_assert(CTRL2_OF(GL2_SQG_MASK) == GL2_SQG_CTRL2);

#define for_each_mask(m)	for ((m) = 0; (m) < GL2_NR_MASKS; (m)++)

static u32 index_of(struct gl2_gpu *gpu, unsigned int i)
{
	return gl2_index_of_first(gpu, table[i].block);
}

/* Have the next gl2_enables_write() let every VMID through. */
void gl2_enables_reset_masks(struct gl2_enables *enables)
{
	enum gl2_mask_id m;

	for_each_mask(m)
		enables->vmids[m] = GL2_EVERY_VMID;
}

void gl2_enables_init(struct gl2_enables *enables)
{
	unsigned int i;

	for (i = 0; i < GL2_NR_ENABLES; i++)
		gl2_saved_init(&enables->reg[i], table[i].reg, table[i].value, table[i].reset);
	gl2_enables_reset_masks(enables);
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
		gl2_saved_save(gpu, &enables->reg[i], index_of(gpu, i));
}

static void write_mask(struct gl2_gpu *gpu, struct gl2_enables *enables, enum gl2_mask_id m)
{
	gl2_saved_write(gpu, &enables->reg[CTRL2_OF(m)],
			SQ_CTRL2_FORCE_EN | FIELD_PREP(SQ_CTRL2_VMID_EN, enables->vmids[m]));
}

/* The enables must be written again after each write that resets the counters. */
void gl2_enables_write(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	unsigned int i;

	for (i = 0; i < CTRL2_OF(0); i++)
		gl2_saved_write(gpu, &enables->reg[i], table[i].value);
	for_each_mask(i)
		write_mask(gpu, enables, i);
}

/* Write both masks, and read them back.  Returns 0, or -ECOMM if a write was lost. */
int gl2_enables_set_masks(struct gl2_gpu *gpu, struct gl2_enables *enables, u16 sq, u16 sqg)
{
	enum gl2_mask_id m;
	int err = 0;

	enables->vmids[GL2_SQ_MASK] = sq;
	enables->vmids[GL2_SQG_MASK] = sqg;
	gl2_index_broadcast(gpu);
	for_each_mask(m)
		write_mask(gpu, enables, m);

	for_each_mask(m) {
		struct gl2_saved_reg *ctrl2 = &enables->reg[CTRL2_OF(m)];

		if (!gl2_saved_landed(gpu, ctrl2, index_of(gpu, CTRL2_OF(m)), false)) {
			gl2_saved_doubt(gpu, ctrl2);
			err = -ECOMM;
		}
	}
	gl2_index_broadcast(gpu);
	return err;
}

static bool mask_is_ours(struct gl2_gpu *gpu, struct gl2_enables *enables, enum gl2_mask_id m)
{
	u32 index = index_of(gpu, CTRL2_OF(m));

	gl2_index_select(gpu, index);
	return gl2_saved_verify(gpu, &enables->reg[CTRL2_OF(m)], index, true, false);
}

/* Are both masks as we wrote them?  Returns 0, -EBUSY or -EIO. */
int gl2_enables_verify_masks(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	bool ours = mask_is_ours(gpu, enables, GL2_SQ_MASK) &&
		    mask_is_ours(gpu, enables, GL2_SQG_MASK);

	gl2_index_broadcast(gpu);
	if (ours)
		return 0;
	return gl2_gpu_answers(gpu) ? -EBUSY : -EIO;
}

/* For counters that are no longer ours: let every VMID through a mask that still is. */
void gl2_enables_widen_masks(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	enum gl2_mask_id m;

	for_each_mask(m) {
		bool ours;

		if (enables->vmids[m] == GL2_EVERY_VMID)
			continue;
		ours = mask_is_ours(gpu, enables, m);
		gl2_index_broadcast(gpu);
		enables->vmids[m] = GL2_EVERY_VMID;
		if (ours && gl2_saved_is_written(&enables->reg[CTRL2_OF(m)]))
			write_mask(gpu, enables, m);
	}
}

/* Returns false if a write is known to have been lost. */
bool gl2_enables_landed(struct gl2_gpu *gpu, struct gl2_enables *enables)
{
	unsigned int i = GL2_NR_ENABLES;

	/* The CTRL2s come first: only they, with a reset value that is not zero, show a loss. */
	while (i--)
		if (!gl2_saved_landed(gpu, &enables->reg[i], index_of(gpu, i), false))
			return false;
	return true;
}

/* As gl2_saved_verify(), for all the enables. */
bool gl2_enables_verify(struct gl2_gpu *gpu, struct gl2_enables *enables, bool disown)
{
	unsigned int i;

	for (i = 0; i < GL2_NR_ENABLES; i++) {
		u32 index = index_of(gpu, i);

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
