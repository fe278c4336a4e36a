/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_ENABLES_H
#define GL2_ENABLES_H

#include "counters/saved_reg.h"

enum { GL2_SQ_CTRL, GL2_SQG_CTRL, GL2_SQ_CTRL2, GL2_SQG_CTRL2, GL2_NR_ENABLES };

enum gl2_mask_id { GL2_SQ_MASK, GL2_SQG_MASK, GL2_NR_MASKS };

/**
 * struct gl2_enables - the control registers that choose whose work every block counts
 * @reg: those of SQ and SQG
 * @vmids: the mask of VMIDs in each CTRL2
 */
struct gl2_enables {
	struct gl2_saved_reg reg[GL2_NR_ENABLES];
	u16 vmids[GL2_NR_MASKS];
};

void gl2_enables_init(struct gl2_enables *enables);
void gl2_enables_forget_tests(struct gl2_gpu *gpu, struct gl2_enables *enables);
enum gl2_answer gl2_enables_read_back(struct gl2_gpu *gpu, const struct gl2_enables *enables);

/* With the index at broadcast. */
void gl2_enables_write(struct gl2_gpu *gpu, struct gl2_enables *enables);
void gl2_enables_restore(struct gl2_gpu *gpu, struct gl2_enables *enables);
void gl2_enables_toggle(struct gl2_gpu *gpu, struct gl2_enables *enables);

/* These leave it to the caller to restore broadcast. */
void gl2_enables_save(struct gl2_gpu *gpu, struct gl2_enables *enables);
bool gl2_enables_landed(struct gl2_gpu *gpu, struct gl2_enables *enables);
bool gl2_enables_verify(struct gl2_gpu *gpu, struct gl2_enables *enables, bool disown);

/* These leave the index at broadcast. */
int gl2_enables_set_masks(struct gl2_gpu *gpu, struct gl2_enables *enables, u16 sq, u16 sqg);
int gl2_enables_verify_masks(struct gl2_gpu *gpu, struct gl2_enables *enables);
void gl2_enables_widen_masks(struct gl2_gpu *gpu, struct gl2_enables *enables);

/* What gl2_enables_verify_masks() takes, if the masks are as we wrote them. */
#define GL2_VERIFY_MASKS_ACCESSES	(2 * GL2_NR_MASKS + 1)

void gl2_enables_reset_masks(struct gl2_enables *enables);
bool gl2_enables_show_toggle(const struct gl2_enables *enables, u32 sqg_ctrl);

static inline bool gl2_enables_have_masks(const struct gl2_enables *enables, u16 vmids)
{
	return enables->vmids[GL2_SQ_MASK] == vmids && enables->vmids[GL2_SQG_MASK] == vmids;
}

/* Must a read of such a block wait until each engine's SQG has passed the strobe on? */
static inline bool gl2_awaits_strobe(const struct gl2_enables *enables,
				     const struct gl2_block_desc *desc)
{
	return desc->strobe_stalls && enables->reg[GL2_SQG_CTRL].reads_back == GL2_YES;
}

#endif
