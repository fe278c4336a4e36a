/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_ENABLES_H
#define GL2_ENABLES_H

#include "counters/saved_reg.h"

enum { GL2_SQ_CTRL, GL2_SQG_CTRL, GL2_SQ_CTRL2, GL2_SQG_CTRL2, GL2_NR_ENABLES };

/* The control registers of SQ and SQG, which choose whose work every block counts. */
struct gl2_enables {
	struct gl2_saved_reg reg[GL2_NR_ENABLES];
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

bool gl2_enables_show_toggle(const struct gl2_enables *enables, u32 sqg_ctrl);

/* Must a read of such a block wait until each engine's SQG has passed the strobe on? */
static inline bool gl2_awaits_strobe(const struct gl2_enables *enables,
				     const struct gl2_block_desc *desc)
{
	return desc->strobe_stalls && enables->reg[GL2_SQG_CTRL].reads_back == GL2_YES;
}

#endif
