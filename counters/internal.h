/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of counters/ share.  The lease's spinlock guards all that can
 * change here, and each function needs it unless its comment says otherwise.
 */
#ifndef GL2_INTERNAL_H
#define GL2_INTERNAL_H

#include <linux/bitmap.h>
#include <linux/ratelimit.h>

#include "gpu/lease.h"
#include "counters/total.h"
#include "counters/counters.h"
#include "counters/lost.h"

#define GL2_MAX_SELECTS	1024

struct gl2_instances {
	DECLARE_BITMAP(present, GL2_MAX_INSTANCES);
	u32 index[GL2_MAX_INSTANCES];
};

static inline bool gl2_same_engine(const struct gl2_instances *instances, unsigned int a,
				   unsigned int b)
{
	return !((instances->index[a] ^ instances->index[b]) & GRBM_INDEX_SE);
}

enum { GL2_SQ_CTRL, GL2_SQG_CTRL, GL2_SQ_CTRL2, GL2_SQG_CTRL2, GL2_NR_CONTROLS };

/* Sets of blocks are kept in a u8, and those of counters are counted as one. */
static_assert(GL2_LOST_ALL == GENMASK(GL2_NR_BLOCKS - 1, 0) && GL2_LOST_ALL <= U8_MAX);
static_assert(GL2_MAX_COUNTERS <= BITS_PER_BYTE);
/* Any select that a config can hold indexes select_opens. */
static_assert(GL2_CONFIG_EVENT < GL2_MAX_SELECTS);

/**
 * struct gl2_shadow - a register that we set up, and must put back
 * @reg: which
 * @index: the GRBM_GFX_INDEX under which it is read: its block's first_index
 * @mask: the bits that are compared with what we wrote; others may be read-only
 * @reset: its value after a GPU reset, which is put back if @found cannot be read
 * @found: its value before we wrote it
 * @ours: what we wrote, if @written
 * @written: we have written it
 * @unsure: that write was not seen to land, so what the register holds proves nothing
 * @reads_back: whether a read returns what was written
 */
struct gl2_shadow {
	u32 reg;
	const u32 *index;
	u32 mask;
	u32 reset;
	u32 found;
	u32 ours;
	bool written;
	bool unsure;
	enum gl2_answer reads_back;
};

/**
 * struct gl2_counter - one counter, on every instance of its block
 * @counts: the select that @cells belong to; it follows the slot at the end of a batch
 * @select: its select register
 * @taps: live taps that read it, and so are owed its counts
 * @cells: by position
 */
struct gl2_counter {
	struct gl2_key counts;
	struct gl2_shadow select;
	u32 taps;
	struct gl2_total *cells;
};

/**
 * struct gl2_block - one block of one GPU
 * @id: which
 * @block: its description
 * @instances: those that this GPU has
 * @slots: which counter has which select
 * @first_index: the GRBM_GFX_INDEX of the first instance
 * @counter: the counters
 * @dirty: counters whose select has yet to be written
 * @enabled: counters that have had a real select since the claim, with no hole below
 * @probing: the counter, if any, that holds the witness for a probe
 * @moved: counters that have moved since the block was last judged
 * @evicted_still: since then, a select has left its counter without having moved
 * @hands_over: whether one latch can end a counter's old select and start its new one
 * @has_stale: some of its cells may be stale
 * @opens: open events in this block
 * @select_opens: open events that need each select
 * @trusted: until when its counts are known not to have stood still wrongly
 */
struct gl2_block {
	enum gl2_block_id id;
	const struct gl2_block_desc *block;
	struct gl2_instances instances;
	struct gl2_slots slots;
	u32 first_index;
	struct gl2_counter counter[GL2_MAX_COUNTERS];
	unsigned long dirty;
	unsigned long enabled;
	unsigned long probing;
	unsigned long moved;
	bool evicted_still;
	enum gl2_answer hands_over;
	bool has_stale;
	u32 opens;
	u32 select_opens[GL2_MAX_SELECTS];
	u64 trusted;
};

/* What became of judging whether a block counts. */
enum gl2_verdict {
	GL2_NO_VERDICT,		/* not now; nothing is learnt or forgotten */
	GL2_RESTING,		/* no shader runs, so its zeros prove nothing */
	GL2_EXCUSED,		/* nothing proves it alive, but it has no zero to suspect */
	GL2_ALIVE,
	GL2_STILL,		/* its witness stood still under its busy bit */
	GL2_PROBE_FAILED,	/* with a fault, which has been booked */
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
	GL2_NOTICE_HARVEST,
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
 * @reselect: what it takes to change a select on this GPU
 * @answer: what else it has been seen to do since amdgpu was bound to it; the
 *	answers for the controls, the selects, the blocks and the clock bit are kept with those
 * @zeroing_works: since the claim, a short counter has taken a zero while it ran
 * @fault: why we have no claim although events are open, or GL2_OK
 * @probe_mutex: one probe at a time; outside the lock, and the keeper only tries it
 * @advanced: blocks in which an event that needs the clock has moved since the last check
 * @proven: blocks seen alive since their first event was opened
 * @excused: blocks that need no proof, because they have no zero to suspect
 * @dead: blocks seen to stand still while they had work
 * @yield_lost: blocks for which the present yield is being booked as lost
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
	struct gl2_block bank[GL2_NR_BLOCKS];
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
	enum gl2_answer answer[GL2_NR_QUESTIONS];
	bool zeroing_works;
	enum gl2_status fault;
	struct mutex probe_mutex;	/* held while a block is probed */
	u8 advanced;
	u8 proven;
	u8 excused;
	u8 dead;
	u8 yield_lost;
	u32 level;
	struct gl2_lost lost;

	struct {
		u64 claim, foreign, fold, fold_short, fold_fast, check, check_unproven;
	} due;
	u64 folded;
	u64 checked;

	unsigned long notices;
	struct ratelimit_state notice_limit[GL2_NR_NOTICES];

	struct gl2_total cells[];
};

#define for_each_bank(b, c)	for ((b) = (c)->bank; (b) < &(c)->bank[GL2_NR_BLOCKS]; (b)++)

/* The cells to sample: in each block, these counters on these instances. */
struct gl2_want {
	struct gl2_want_block {
		unsigned long counters;
		DECLARE_BITMAP(instances, GL2_MAX_INSTANCES);
	} block[GL2_NR_BLOCKS];
};

/* Confirm every instance, and read the select back on each that has no baseline. */
#define GL2_SAMPLE_CAREFUL	BIT(0)
/* Set each counter to zero as soon as its value is confirmed. */
#define GL2_SAMPLE_ZERO		BIT(1)
/* Read what the last strobe latched, and send no other. */
#define GL2_SAMPLE_LATCHED	BIT(2)

/* When a sample was taken, and with GL2_SAMPLE_ZERO when the last zero was written. */
struct gl2_moment {
	u64 strobe;
	u64 zeroed;
};

/* harvest.c */
void gl2_harvest_bind(struct gl2_counters *c, const struct gl2_device *dev, const u32 *values);
bool gl2_read_harvest(struct gl2_counters *c);

/* readback.c */
bool gl2_gpu_answers(struct gl2_counters *c);
void gl2_test_index(struct gl2_counters *c);
enum gl2_status gl2_index_moved(struct gl2_counters *c);
void gl2_shadow_save(struct gl2_counters *c, struct gl2_shadow *shadow);
void gl2_shadow_write(struct gl2_counters *c, struct gl2_shadow *shadow, u32 value);
bool gl2_shadow_landed(struct gl2_counters *c, struct gl2_shadow *shadow, bool sibling_reads_back);
bool gl2_shadow_matches(struct gl2_counters *c, const struct gl2_shadow *shadow);
bool gl2_shadow_intact(struct gl2_counters *c, const struct gl2_shadow *shadow);
bool gl2_shadow_overwritten(struct gl2_counters *c, const struct gl2_shadow *shadow);
void gl2_shadow_restore(struct gl2_counters *c, struct gl2_shadow *shadow);

/* setup.c */
void gl2_setup_init(struct gl2_counters *c);
enum gl2_status gl2_setup_claim(struct gl2_counters *c, bool takeover);
enum gl2_status gl2_setup_verify(struct gl2_counters *c, u8 blocks);
enum gl2_status gl2_setup_state(struct gl2_counters *c);
bool gl2_setup_foreign(struct gl2_counters *c);
void gl2_setup_reset(struct gl2_counters *c);
void gl2_setup_release(struct gl2_counters *c);

/* selects.c */
enum gl2_status gl2_write_selects(struct gl2_counters *c, struct gl2_block *bank,
				  unsigned long counters, const u16 *selects);
enum gl2_status gl2_check_selects(struct gl2_counters *c, struct gl2_block *bank,
				  unsigned long counters);
bool gl2_holds_witness(const struct gl2_block *bank, unsigned int n);
unsigned int gl2_spare_counter(const struct gl2_block *bank);
void gl2_program(struct gl2_counters *c, struct gl2_block *bank);

/* sample.c */
enum gl2_status gl2_latch(struct gl2_counters *c, const struct gl2_want *want, u8 blocks,
			  struct gl2_moment *when);
bool gl2_still_moving(struct gl2_counters *c, struct gl2_block *bank,
		      const struct gl2_want_block *want);
enum gl2_status gl2_sample(struct gl2_counters *c, const struct gl2_want *want,
			   unsigned int flags, struct gl2_moment *when);

/* sweep.c */
unsigned long gl2_readable(const struct gl2_block *bank);
bool gl2_trim(struct gl2_counters *c, struct gl2_want *want);
bool gl2_sample_and_accept(struct gl2_counters *c, const struct gl2_want *want, unsigned int flags,
			   struct gl2_moment *when);
void gl2_accept(struct gl2_counters *c, struct gl2_block *bank, const struct gl2_want_block *want,
		u64 now);
void gl2_sweep(struct gl2_counters *c, struct gl2_want *want, unsigned int flags);
void gl2_sweep_all(struct gl2_counters *c);

/* fold.c */
#define GL2_EVERY_COUNTER	GENMASK(GL2_MAX_COUNTERS - 1, 0)
void gl2_fold(struct gl2_counters *c, struct gl2_block *bank, unsigned long counters);
void gl2_fold_all(struct gl2_counters *c);

/* faults.c */
int gl2_claim(struct gl2_counters *c, bool takeover);
void gl2_fault(struct gl2_counters *c, enum gl2_status reason);
void gl2_follow_outage(struct gl2_counters *c);
void gl2_follow_clock(struct gl2_counters *c);
bool gl2_long_yield(struct gl2_counters *c);
void gl2_follow_yield(struct gl2_counters *c);
void gl2_unbase(struct gl2_counters *c, struct gl2_block *bank, unsigned int n);
void gl2_unbase_all(struct gl2_counters *c);
u8 gl2_open_blocks(struct gl2_counters *c);
unsigned long gl2_tapped_counters(const struct gl2_block *bank);
u8 gl2_tapped_blocks(struct gl2_counters *c);
void gl2_update_down(struct gl2_counters *c);
void gl2_notice(struct gl2_counters *c, enum gl2_notice notice);
void gl2_log_notices(struct gl2_counters *c);

/* liveness.c */
void gl2_forget_life(struct gl2_counters *c);
void gl2_follow_level(struct gl2_counters *c);
void gl2_lose_untrusted(struct gl2_counters *c, u8 blocks);
void gl2_check_alive(struct gl2_counters *c, u8 blocks);

/* probe.c */
bool gl2_shaders_busy(struct gl2_counters *c);
bool gl2_block_busy(struct gl2_counters *c, const struct gl2_block *bank);
bool gl2_probe_costs_time(const struct gl2_counters *c, const struct gl2_block *bank);
enum gl2_verdict gl2_probe(struct gl2_counters *c, struct gl2_block *bank);
void gl2_end_probe(struct gl2_counters *c, struct gl2_block *bank, bool moved);

/* witness.c */
bool gl2_clock_runs(struct gl2_counters *c);
bool gl2_clock_stands_still(struct gl2_counters *c);
void gl2_place_clock_witness(struct gl2_counters *c);
void gl2_mark_stale(struct gl2_block *bank, const struct gl2_want_block *want);
void gl2_clear_stale(struct gl2_block *bank, unsigned long counters);
void gl2_check_stale(struct gl2_counters *c, struct gl2_block *bank);
void gl2_check_baselines(struct gl2_counters *c, const struct gl2_want *want);

/* handover.c */
bool gl2_hand_over(struct gl2_counters *c, struct gl2_want *want);
void gl2_try_handover(struct gl2_counters *c, struct gl2_block *bank);

/* reselect.c */
int gl2_try_reselect(struct gl2_lease *lease, void *unused);
void gl2_retry_reselect(struct gl2_counters *c);

/* taps.c */
void gl2_want_tap(struct gl2_want *want, const struct gl2_tap *tap, const u8 *slots);
u64 gl2_tap_total(struct gl2_counters *c, const struct gl2_tap *tap);
void gl2_tap_settle(struct gl2_counters *c, struct gl2_tap *tap);
void gl2_look_for_losses(struct gl2_counters *c, const struct gl2_tap *tap);

/* commit.c */
void gl2_adopt_slots(struct gl2_counters *c);
void gl2_commit(struct gl2_counters *c);

/* upkeep.c */
extern const struct gl2_lease_ops gl2_upkeep_ops;

static inline struct gl2_counter *gl2_tap_counter(struct gl2_counters *c, const struct gl2_tap *tap,
						  u8 slot)
{
	return &c->bank[tap->recipe.block].counter[slot];
}

/* Does a new select reset every counter?  Until less has been seen to work, it does. */
static inline bool gl2_selects_reset(const struct gl2_counters *c)
{
	return c->reselect != GL2_RESELECT_LIVE && c->reselect != GL2_RESELECT_STOPPED;
}

/* Must a sample of this block wait until each engine's SQG has passed the strobe on? */
static inline bool gl2_awaits_strobe(const struct gl2_counters *c, enum gl2_block_id id)
{
	return c->catalog.chip->gen->blocks[id].strobe_stalls &&
	       c->control[GL2_SQG_CTRL].reads_back == GL2_YES;
}

/* May the counters be programmed and read now? */
static inline bool gl2_ready(struct gl2_counters *c)
{
	return c->claimed && gl2_lease_usable(&c->lease);
}

#endif
