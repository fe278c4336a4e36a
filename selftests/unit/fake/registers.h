/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The registers of a fake GPU, whose counters run at known rates with the shim's clock.
 *
 * The addresses come from hw/, so this model tests the module's logic and says nothing about
 * any card.  It ends the test at an access that could do harm on one.
 */
#ifndef FAKE_REGISTERS_H
#define FAKE_REGISTERS_H

#include "counters/enables.h"
#include "counters/reselect.h"

/* ACCUM_PREV counts this many times what the level on the counter before does. */
#define FAKE_LEVEL_FACTOR	2

/* Everything that the module must put back. */
struct fake_settings {
	u32 state;
	u32 clock_on;
	u32 enables[GL2_NR_ENABLES];
	u32 selects[GL2_NR_BLOCKS][GL2_MAX_COUNTERS];
	u32 controls[GL2_NR_BLOCKS];
};

/* Kinds of register, as bits. */
enum {
	FAKE_INDEX = 1, FAKE_STATE = 2, FAKE_ENABLES = 4, FAKE_SELECTS = 8, FAKE_RESULTS = 16,
	FAKE_CONTROLS = 32,
};

/**
 * struct fake_gpu - the GPU.  A test may change any member from @busy on, at any time
 * @chip: which GPU it is
 * @die: the topology that amdgpu reports
 * @fused: the value of the first harvest register, which takes instances out of @die
 * @settings: the registers that the module must put back
 * @index: GRBM_GFX_INDEX
 * @accesses: reads and writes so far
 * @changes: writes so far, apart from those to the index
 * @block_accesses: reads and writes of each block's own registers
 * @busy: the GPU has work.  Without any, only GRBM's clock reference counts
 * @resting: blocks that have no work even so
 * @resting_instances: likewise the instances, in every block
 * @access_ns: how long each read or write takes
 * @gated: blocks whose counters stand still although the perfmon clock runs
 * @closed: blocks whose window is closed, so that they count nothing
 * @busy_counts: their clock references count all the same
 * @never_latched: blocks that no strobe reaches
 * @unreached_ports: instances of GCEA_SE whose registers read as zero
 * @dead: every read gives all ones, and writes are lost
 * @ignores_writes: kinds of register that lose writes
 * @ignores_strobes: counters are not latched
 * @write_only: kinds of register that read as zero
 * @reselect: the state that counters must be in for a new select to take effect
 * @no_latch: reads give the running counter
 * @select_clears: a write to a select sets its counter to zero
 * @wraps: counters wrap even in a block that may saturate
 * @moves_index_in: if not 0, firmware sets the index to broadcast before the read of a counter
 *	that lies this far ahead
 * @always_moves_index: firmware does so before every such read
 * @broadcast_reads_zero: a counter then reads as zero, and not as the first instance's
 * @on_access: called after each access
 */
struct fake_gpu {
	const struct gl2_chip *chip;
	struct gl2_topology die;
	u32 fused;
	struct fake_settings settings;
	u32 index;
	u64 accesses;
	u64 changes;
	u64 block_accesses[GL2_NR_BLOCKS];

	bool busy;
	u64 resting;
	u64 resting_instances;
	u64 access_ns;
	u64 gated;
	u64 closed;
	bool busy_counts;
	u64 never_latched;
	u32 unreached_ports;
	bool dead;
	unsigned int ignores_writes;
	bool ignores_strobes;
	unsigned int write_only;
	enum gl2_reselect_way reselect;
	bool no_latch;
	bool select_clears;
	bool wraps;
	unsigned int moves_index_in;
	bool always_moves_index;
	bool broadcast_reads_zero;
	void (*on_access)(bool write, u32 reg, u32 value);
};

extern struct fake_gpu gpu;

void fake_build(const struct gl2_chip *chip, u32 fused);
void fake_lose_state(void);
void fake_count(u64 ns);
u32 fake_read(u32 reg);
void fake_write(u32 reg, u32 value);

/* What an event adds in a nanosecond now: from 1 to 13 on each instance, times its scale. */
u64 fake_rate(enum gl2_block_id id, u16 select, const unsigned long *instances);
void fake_set_scale(enum gl2_block_id id, u16 select, unsigned int scale);
void fake_set_counters(enum gl2_block_id id, u64 value);
/* Does every instance of a block that has a control register run? */
bool fake_is_running(enum gl2_block_id id);

/* Another profiler resets the counters, gives every one the same select, and starts them. */
void fake_start_profiler(u16 select);

#endif
