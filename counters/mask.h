/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_MASK_H
#define GL2_MASK_H

#include <linux/minmax.h>

#include "counters/enables.h"
#include "counters/event.h"

/* GRBM sees no wave, so no mask of VMIDs can reach it.  Any other block might obey one. */
#define GL2_MASKABLE_BLOCKS	(GL2_ALL_BLOCKS & ~BIT_ULL(GL2_GRBM))

/* A wave may outlive those of a trial, so the masks settle for this many times their lag. */
#define GL2_LAG_MARGIN		2

/* Whose work do the maskable blocks count? */
enum gl2_mask_state {
	GL2_MASK_WIDE,		/* everybody's, as no filter has the turn */
	GL2_MASK_UNCHECKED,	/* everybody's, as the filter that has the turn has to wait */
	GL2_MASK_ON_TRIAL,	/* a trial is changing one of the masks */
	GL2_MASK_SETTLING,	/* the masks are not written yet, or older waves may be resident */
	GL2_MASK_NARROW,	/* that of the filter's VMIDs */
};

/**
 * struct gl2_mask - the masks of VMIDs in SQ and SQG, which are set together
 * @state: what the counts mean
 * @filter: the one that has the turn.  Its process is only compared, and holds no reference
 * @vmids: the VMIDs that @filter stands for now
 * @settled_at: when the waves that were launched under earlier masks will have ended
 * @wide_since: since when @state has hidden nobody's work
 * @tried: on trial, the block whose mask that is
 * @emptied_at: on trial, when that mask was last emptied; 0 if it has not been
 * @opens: for each mask, the open events that rely on it
 * @pinned_opens: the open events that are pinned, and that a mask might reach
 * @lag_ns: for each mask, how long it took to act in its trial; 0 if it acted at once
 * @honoured: the blocks whose mask has passed a trial since amdgpu was bound
 * @ignored: those whose mask has failed one
 * @checked: those of @honoured that need no new trial
 * @level: the performance level at which they were seen to count
 */
struct gl2_mask {
	enum gl2_mask_state state;
	struct gl2_filter filter;
	u16 vmids;
	u64 settled_at;
	u64 wide_since;
	enum gl2_block_id tried;
	u64 emptied_at;
	u32 opens[GL2_NR_MASKS];
	u32 pinned_opens;
	u64 lag_ns[GL2_NR_MASKS];
	u64 honoured;
	u64 ignored;
	u64 checked;
	u32 level;
};

void gl2_mask_opened(struct gl2_counters *c, const struct gl2_event *event);
void gl2_mask_closed(struct gl2_counters *c, const struct gl2_event *event);
void gl2_mask_claimed(struct gl2_counters *c);
void gl2_mask_forget(struct gl2_counters *c);

/* What the masks should be.  gl2_mask_follow() writes them, and returns 0 or -ECOMM. */
void gl2_mask_set_filter(struct gl2_counters *c, const struct gl2_filter *filter);
void gl2_mask_set_vmids(struct gl2_counters *c, u16 vmids);
void gl2_mask_doubt(struct gl2_counters *c);
int gl2_mask_follow(struct gl2_counters *c);
void gl2_mask_update_lost(struct gl2_counters *c);

/* For mask_trial.c. */
u64 gl2_mask_untried(const struct gl2_mask *mask);
void gl2_mask_begin_trial(struct gl2_counters *c, const struct gl2_block *block);
int gl2_mask_try(struct gl2_counters *c, u16 vmids);
void gl2_mask_end_trial(struct gl2_counters *c, enum gl2_answer honoured, bool at_once);

/* What the masks mean for the rest of counters/. */
u64 gl2_masked_blocks(struct gl2_counters *c);
bool gl2_mask_discards(struct gl2_counters *c, const struct gl2_block *block);
bool gl2_mask_hides(struct gl2_counters *c, const struct gl2_block *block, u64 since);
enum gl2_answer gl2_mask_works(const struct gl2_mask *mask, enum gl2_block_id id);
enum gl2_answer gl2_mask_acts_at_once(const struct gl2_mask *mask);

/* The block whose mask filters an event of block @id. */
static inline enum gl2_block_id gl2_mask_block(enum gl2_block_id id)
{
	return id == GL2_SQG ? GL2_SQG : GL2_SQ;
}

/* How long a change of the masks takes to settle. */
static inline u64 gl2_mask_settling_ns(const struct gl2_mask *mask)
{
	return GL2_LAG_MARGIN * max(mask->lag_ns[GL2_SQ_MASK], mask->lag_ns[GL2_SQG_MASK]);
}

/* Do the counts mean nothing, with or without a filter? */
static inline bool gl2_mask_in_flux(const struct gl2_mask *mask)
{
	return mask->state == GL2_MASK_ON_TRIAL || mask->state == GL2_MASK_SETTLING;
}

/* A pinned event may start at any moment, and could not wait for the masks to settle. */
static inline bool gl2_mask_must_stay_wide(const struct gl2_mask *mask)
{
	return mask->pinned_opens && gl2_mask_settling_ns(mask);
}

#endif
