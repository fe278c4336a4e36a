/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of counters/ share.  The lease's spinlock guards all that can
 * change here, and each function needs it unless its comment says otherwise.
 */
#ifndef GL2_INTERNAL_H
#define GL2_INTERNAL_H

#include <linux/bitmap.h>
#include <linux/ratelimit.h>

#include "binding/lease.h"
#include "counters/cell.h"
#include "counters/counters.h"
#include "counters/lost.h"

#define GL2_NR_CONTROLS		4

/* Sets of blocks are kept in a u8, and those of counters are counted as one. */
static_assert(GL2_ALL_BLOCKS == GENMASK(GL2_NR_BLOCKS - 1, 0) && GL2_ALL_BLOCKS <= U8_MAX);
static_assert(GL2_MAX_COUNTERS <= BITS_PER_BYTE);
/* Any select that a config can hold indexes select_opens. */
static_assert(GL2_CONFIG_EVENT < GL2_MAX_SELECTS);

/**
 * struct gl2_shadow - a register that we set up, and must put back
 * @found: its value before we wrote it
 * @ours: what we wrote, if @written
 * @written: we have written it
 */
struct gl2_shadow {
	u32 found;
	u32 ours;
	bool written;
};

/**
 * struct gl2_counter - one counter, on every instance of its block
 * @counts: the select that @cells belong to; it follows the slot at the end of a batch
 * @select: its select register
 * @taps: live taps that read it, and so are owed its counts
 * @cells: by position
 */
struct gl2_counter {
	struct gl2_need counts;
	struct gl2_shadow select;
	u32 taps;
	struct gl2_cell *cells;
};

/**
 * struct gl2_bank - one block of one GPU
 * @id: which
 * @block: its description
 * @instances: those that this GPU has
 * @slots: which counter has which select
 * @counter: the counters
 * @dirty: counters whose select has yet to be written
 * @opens: open events in this block
 * @fast_opens: those of them that may add more than a few per clock
 * @select_opens: open events that need each select
 * @trusted: until when its counts are known not to have stood still wrongly
 */
struct gl2_bank {
	enum gl2_block_id id;
	const struct gl2_block *block;
	struct gl2_instances instances;
	struct gl2_slots slots;
	struct gl2_counter counter[GL2_MAX_COUNTERS];
	unsigned long dirty;
	u32 opens;
	u32 fast_opens;
	u32 select_opens[GL2_MAX_SELECTS];
	u64 trusted;
};

/* Can one counter be given a new select while the others run? */
enum gl2_reselect {
	GL2_RESELECT_UNTRIED,
	GL2_RESELECT_LIVE,
	GL2_RESELECT_STOPPED,
};

/* What is logged: mostly, causes of lost time. */
enum gl2_notice {
	GL2_NOTICE_GATED,
	GL2_NOTICE_PREEMPTED,
	GL2_NOTICE_UNRESPONSIVE,
	GL2_NOTICE_RESETTING,
	GL2_NOTICE_SUSPENDED,
	GL2_NOTICE_UNBOUND,
	GL2_NOTICE_RESTARTED,
	GL2_NOTICE_CLOCK,
	GL2_NOTICE_OVERFLOW,
	GL2_NOTICE_INDEX,
	GL2_NR_NOTICES
};

/**
 * struct gl2_counters - one GPU; this outlives amdgpu's binding to it
 * @lease: the lock, and the device while there is one
 * @catalog: its events
 * @address: its PCI address
 * @bank: its blocks
 * @harvest_known: the instances are exact, not just the most there can be
 * @opens: open events
 * @batch: taps added or deleted since the last commit
 * @sampled_ns: how long a sampling interrupt takes to sweep for every tap
 * @defer: whether the batch goes on whatever perf says, since when, and whether
 *	perf has meant other taps to count meanwhile
 * @claimed: the counters run with our set-up
 * @started: we put CP_PERFMON_CNTL in its counting state, and have not undone that
 * @found_state: what it held before
 * @control: the SQ and SQG enables
 * @reselect: what this GPU has been seen to do
 * @index_shared: the index has been seen to change while we held its mutex
 * @fault: why we have no claim although events are open, or GL2_OK
 * @advanced: blocks in which a counter has moved since the last check
 * @proven: blocks seen alive since their first event was opened
 * @dead: blocks seen to stand still on a busy GPU
 * @stale: blocks for which the present yield is being booked as lost
 * @level: the performance level for which @proven and @dead hold
 * @lost: time that was not counted
 * @due: when the keeper next does each of its jobs
 * @folded: when it last finished sweeping every counter
 * @checked: when it last checked the set-up
 * @notices: what is waiting to be logged
 * @notice_limit: keeps each from filling the log
 * @cells: those of every counter
 */
struct gl2_counters {
	struct gl2_lease lease;
	struct gl2_catalog catalog;
	char address[sizeof("ffffffff:ff:1f.7")];
	struct gl2_bank bank[GL2_NR_BLOCKS];
	bool harvest_known;
	u32 opens;
	struct list_head batch;
	u64 sampled_ns;
	struct {
		bool on, upset;
		u64 since;
	} defer;

	bool claimed;
	bool started;
	u32 found_state;
	struct gl2_shadow control[GL2_NR_CONTROLS];

	enum gl2_reselect reselect;
	bool index_shared;
	enum gl2_status fault;
	u8 advanced;
	u8 proven;
	u8 dead;
	u8 stale;
	u32 level;
	struct gl2_lost lost;

	struct {
		u64 claim, foreign, fold, fold_short, fold_fast, check, check_unproven;
	} due;
	u64 folded;
	u64 checked;

	unsigned long notices;
	struct ratelimit_state notice_limit[GL2_NR_NOTICES];

	struct gl2_cell cells[];
};

#define for_each_bank(b, c)	for ((b) = (c)->bank; (b) < &(c)->bank[GL2_NR_BLOCKS]; (b)++)

/* The cells to sample: in each block, these counters on these instances. */
struct gl2_want {
	struct gl2_want_block {
		unsigned long counters;
		DECLARE_BITMAP(instances, GL2_MAX_INSTANCES);
	} block[GL2_NR_BLOCKS];
};

/* Read the index back on every instance, and the select too on each that has no baseline. */
#define GL2_SAMPLE_CAREFUL	BIT(0)
/* Set each counter to zero as soon as it is read. */
#define GL2_SAMPLE_ZERO		BIT(1)

/* When a sample was taken, and with GL2_SAMPLE_ZERO when the last zero was written. */
struct gl2_moment {
	u64 strobe;
	u64 zeroed;
};

/* counters.c */
bool gl2_read_harvest(struct gl2_counters *c);

/* setup.c */
bool gl2_index_is(struct gl2_counters *c, u32 index);
enum gl2_status gl2_setup_claim(struct gl2_counters *c, bool takeover);
enum gl2_status gl2_setup_verify(struct gl2_counters *c);
enum gl2_status gl2_setup_state(struct gl2_counters *c);
bool gl2_setup_foreign(struct gl2_counters *c);
bool gl2_setup_select_intact(struct gl2_counters *c, struct gl2_bank *bank, unsigned int n);
enum gl2_status gl2_setup_selects(struct gl2_counters *c, struct gl2_bank *bank,
				  unsigned long counters, const u16 *selects);
void gl2_setup_release(struct gl2_counters *c);

/* sample.c */
enum gl2_status gl2_sample(struct gl2_counters *c, const struct gl2_want *want,
			   unsigned int flags, struct gl2_moment *when);

/* sweep.c */
unsigned long gl2_readable(const struct gl2_bank *bank);
void gl2_program(struct gl2_counters *c, struct gl2_bank *bank);
bool gl2_sample_and_accept(struct gl2_counters *c, const struct gl2_want *want, unsigned int flags,
			   struct gl2_moment *when);
void gl2_accept(struct gl2_counters *c, struct gl2_bank *bank, const struct gl2_want_block *want,
		u64 now);
void gl2_sweep(struct gl2_counters *c, struct gl2_want *want, unsigned int flags);

/* fold.c */
#define GL2_EVERY_COUNTER	GENMASK(GL2_MAX_COUNTERS - 1, 0)
void gl2_fold(struct gl2_counters *c, struct gl2_bank *bank, unsigned long counters);

/* faults.c */
int gl2_claim(struct gl2_counters *c, bool takeover);
void gl2_fault(struct gl2_counters *c, enum gl2_status why);
void gl2_follow_outage(struct gl2_counters *c);
bool gl2_long_yield(struct gl2_counters *c);
void gl2_follow_yield(struct gl2_counters *c);
void gl2_unbase(struct gl2_counters *c, struct gl2_bank *bank, unsigned int n);
void gl2_unbase_all(struct gl2_counters *c);
u8 gl2_open_blocks(struct gl2_counters *c);
unsigned long gl2_tapped_counters(const struct gl2_bank *bank);
u8 gl2_tapped_blocks(struct gl2_counters *c);
void gl2_update_down(struct gl2_counters *c);
void gl2_notice(struct gl2_counters *c, enum gl2_notice notice);
void gl2_log_notices(struct gl2_counters *c);

/* liveness.c */
void gl2_follow_level(struct gl2_counters *c);
void gl2_lose_untrusted(struct gl2_counters *c, u8 blocks);
void gl2_check_alive(struct gl2_counters *c, u8 blocks, bool swept);

/* reselect.c */
int gl2_try_reselect(struct gl2_lease *lease, void *unused);

/* taps.c */
void gl2_adopt_slots(struct gl2_counters *c);
void gl2_commit(struct gl2_counters *c);

/* upkeep.c */
extern const struct gl2_lease_ops gl2_upkeep_ops;

/* May the counters be programmed and read now? */
static inline bool gl2_ready(struct gl2_counters *c)
{
	return c->claimed && gl2_lease_usable(&c->lease);
}

#endif
