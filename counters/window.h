/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_WINDOW_H
#define GL2_WINDOW_H

#include "hw/events.h"

struct gl2_block;
struct gl2_counters;

/* Does a windowed block count the work that it has? */
enum gl2_window_state {
	GL2_WINDOW_UNKNOWN,	/* no witness has moved since the block was opened */
	GL2_WINDOW_EXCUSED,	/* none has, but no event shows a zero */
	GL2_WINDOW_OPEN,	/* a witness has moved */
	GL2_WINDOW_CLOSED,	/* the witnesses have stood still through a long stretch of work */
};

/* What one look at a windowed block found. */
enum gl2_sight {
	GL2_SAW_NOTHING,	/* the block had no work, or the look was cut short */
	GL2_SAW_NO_ZERO,	/* the events moved, so there is nothing to doubt */
	GL2_SAW_WITNESS,	/* a witness moved */
	GL2_SAW_MISS,		/* the block had work, and no witness moved */
};

/**
 * struct gl2_window - whether one block's window is open
 * @state: the conclusion so far
 * @key: the block's witnesses
 * @resident: which of them is kept on a counter, while one is free
 * @witnessed: a witness has moved since @moved_since
 * @work_moved: so has an event other than a count of clocks
 * @moved: the counters that have
 * @evicted_still: since then, a select has left its counter without having moved
 * @moved_since: when a look last found a witness, or no zero
 * @saw_witness: that look found a witness
 * @index_works: a witness has moved since amdgpu was bound, which ends any doubt of the index
 * @lower_half_moved: during that doubt, and since the block was opened, a lower instance counted
 * @upper_half_moved: since the block was opened, an instance that is in no such doubt counted
 * @misses: how many looks since @moved_since have found work that no witness counted
 * @first_miss: when the first of them was
 * @last_miss: and the last
 * @checked_until: up to this time, the block's counts are right or recorded as lost
 */
struct gl2_window {
	enum gl2_window_state state;
	struct gl2_key key[GL2_MAX_WITNESSES];
	unsigned int resident;
	bool witnessed;
	bool work_moved;
	unsigned long moved;
	bool evicted_still;
	u64 moved_since;
	bool saw_witness;
	bool index_works;
	bool lower_half_moved;
	bool upper_half_moved;
	unsigned int misses;
	u64 first_miss;
	u64 last_miss;
	u64 checked_until;
};

/**
 * struct gl2_gpu_windows - what was last found of a GPU's windows, since amdgpu was bound
 * @open: the blocks whose window was open
 * @closed: those whose window was closed
 */
struct gl2_gpu_windows {
	u64 open;
	u64 closed;
};

void gl2_window_init(struct gl2_block *block, const struct gl2_catalog *catalog);
void gl2_window_opened(struct gl2_counters *c, struct gl2_block *block);
void gl2_window_closed(struct gl2_counters *c, struct gl2_block *block);
void gl2_window_doubt(struct gl2_counters *c, struct gl2_block *block);
void gl2_windows_forget(struct gl2_counters *c);

/* The witness that stays in a slot.  The caller makes the counters follow. */
bool gl2_is_resident_witness(const struct gl2_block *block, u16 select);
void gl2_window_drop_witness(struct gl2_block *block);
void gl2_window_place_witness(struct gl2_block *block, unsigned int witness);

/* Evidence. */
unsigned int gl2_window_lowest_position(const struct gl2_block *block);
void gl2_window_note_count(struct gl2_block *block, unsigned int n, unsigned int position);
void gl2_window_note_eviction(struct gl2_block *block, unsigned int n);
enum gl2_sight gl2_window_evidence(const struct gl2_block *block);
void gl2_window_record(struct gl2_counters *c, struct gl2_block *block, enum gl2_sight sight);

bool gl2_window_is_unsettled(const struct gl2_block *block);
bool gl2_window_is_suspect(const struct gl2_block *block);
void gl2_window_lose_unchecked(struct gl2_counters *c, struct gl2_block *block);

#endif
