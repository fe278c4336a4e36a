// SPDX-License-Identifier: GPL-2.0
/* Which of a GPU's blocks exist, and which are in use.  Nothing here touches a register. */
#include "counters/state.h"

/* The block, which is created if this is its first use.  NULL if memory runs out. */
struct gl2_block *gl2_blocks_get_unlocked(struct gl2_counters *c, enum gl2_block_id id)
{
	unsigned long flags = gl2_lock(c->gpu);
	struct gl2_block *block = c->blocks.block[id], *fresh;
	unsigned int positions;

	positions = gl2_positions(&c->gpu->harvest.topology, &c->gpu->chip->gen->blocks[id]);
	gl2_unlock(c->gpu, flags);
	if (block)
		return block;

	fresh = gl2_block_create(c->gpu, id, positions);
	if (!fresh)
		return NULL;
	gl2_window_init(fresh, &c->catalog);

	/* Another open may have created the block meanwhile. */
	flags = gl2_lock(c->gpu);
	if (!c->blocks.block[id]) {
		gl2_block_locate(fresh);
		c->blocks.block[id] = fresh;
		c->blocks.created |= BIT_ULL(id);
	}
	block = c->blocks.block[id];
	gl2_unlock(c->gpu, flags);

	if (block != fresh)
		gl2_block_destroy(fresh);
	return block;
}

/* The lock orders the set after the creation of its blocks. */
u64 gl2_open_blocks_unlocked(struct gl2_counters *c)
{
	unsigned long flags = gl2_lock(c->gpu);
	u64 open = c->blocks.open;

	gl2_unlock(c->gpu, flags);
	return open;
}

void gl2_blocks_destroy(struct gl2_blocks *blocks)
{
	unsigned int id;

	for (id = 0; id < GL2_NR_BLOCKS; id++)
		gl2_block_destroy(blocks->block[id]);
}

/* Call whenever more may have been learnt of the harvest, while the counters are not claimed. */
void gl2_blocks_follow_topology(struct gl2_counters *c)
{
	struct gl2_block *block;

	gl2_assert_locked(c->gpu);

	if (c->blocks.topology_version == c->gpu->harvest.version)
		return;
	c->blocks.topology_version = c->gpu->harvest.version;
	gl2_for_each_block(block, c, c->blocks.created)
		gl2_block_locate(block);
}

/* An event has been opened.  Its block, unless it is lost_ns, has been created. */
void gl2_blocks_open(struct gl2_counters *c, const struct gl2_event_spec *spec)
{
	gl2_assert_locked(c->gpu);

	c->blocks.events++;
	if (!spec->terms)
		return;

	gl2_block_open(c->blocks.block[spec->block], spec);
	WRITE_ONCE(c->blocks.open, c->blocks.open | BIT_ULL(spec->block));
	c->blocks.active |= BIT_ULL(spec->block);
}

void gl2_blocks_close(struct gl2_counters *c, const struct gl2_event_spec *spec)
{
	struct gl2_block *block = c->blocks.block[spec->block];

	gl2_assert_locked(c->gpu);

	c->blocks.events--;
	if (!spec->terms)
		return;

	gl2_block_close(block, spec);
	if (!block->opens)
		WRITE_ONCE(c->blocks.open, c->blocks.open & ~gl2_block_bit(block));
}

/* Call when every counter has followed its slot, so that no closed block has a select left. */
void gl2_blocks_retire_closed(struct gl2_counters *c)
{
	gl2_assert_locked(c->gpu);
	c->blocks.active = c->blocks.open;
}

/* The blocks in which an event is running. */
u64 gl2_blocks_in_use(struct gl2_counters *c)
{
	struct gl2_block *block;
	u64 blocks = 0;

	gl2_assert_locked(c->gpu);

	gl2_for_each_block(block, c, c->blocks.open)
		if (gl2_block_in_use(block))
			blocks |= gl2_block_bit(block);
	return blocks;
}

/* The counter's next value cannot be compared with its last, so the time since then is lost. */
void gl2_drop_baselines(struct gl2_counters *c, struct gl2_block *block, unsigned int n)
{
	u64 now = gl2_now();

	gl2_lost_add(&c->lost, gl2_block_bit(block), gl2_block_drop_baselines(block, n, now), now);
}

/* The same for every counter of the block. */
void gl2_drop_block_baselines(struct gl2_counters *c, struct gl2_block *block)
{
	unsigned int n;

	for (n = 0; n < block->desc->counters; n++)
		if (gl2_is_programmed(block, n))
			gl2_drop_baselines(c, block, n);
}

/* The same for every block.  The lease thread takes new baselines at its next poll. */
void gl2_drop_all_baselines(struct gl2_counters *c)
{
	struct gl2_block *block;

	gl2_assert_locked(c->gpu);

	gl2_for_each_block(block, c, c->blocks.active)
		gl2_drop_block_baselines(c, block);
	gl2_deadline_disarm(&c->poll.update);
}

/* Call after each read or new select.  A block that has a style is stopped for those. */
void gl2_lose_stopped(struct gl2_counters *c, struct gl2_block *block)
{
	u64 ns = block->desc->style ? gl2_control_take_stopped(block) : 0;

	if (ns && gl2_block_in_use(block)) {
		u64 now = gl2_now();

		gl2_lost_add(&c->lost, gl2_block_bit(block), now - ns, now);
	}
}
