// SPDX-License-Identifier: GPL-2.0
/*
 * Keep what is known of whether each windowed block counts its work, and record the time of
 * one that does not as lost.  watch.c makes the looks.  Nothing here touches a register.
 *
 * A busy block may have nothing for its witness for a while, as in one long draw.  So a single
 * miss means nothing, and misses are forgiven if a witness moves before anybody asks.
 */
#include <linux/minmax.h>

#include "counters/state.h"

/* Misses this far apart put in doubt a block that has never been seen to count. */
#define SUSPECT_NS	(10 * NSEC_PER_MSEC)
/* So many misses, over so long, show that the window is closed. */
#define CLOSED_MISSES	5
#define CLOSED_NS	(250 * NSEC_PER_MSEC)
/* Misses that no other follows within this time are forgotten. */
#define FORGET_NS	NSEC_PER_SEC

/* The only function that changes a window's state. */
static void set_state(struct gl2_counters *c, struct gl2_block *block, enum gl2_window_state state)
{
	bool was_closed = block->window.state == GL2_WINDOW_CLOSED;
	bool closed = state == GL2_WINDOW_CLOSED;

	gl2_assert_locked(c->gpu);

	WRITE_ONCE(block->window.state, state);
	if (closed != was_closed)
		gl2_lost_set_down(&c->lost, GL2_DOWN_CLOSED,
				  c->lost.down[GL2_DOWN_CLOSED] ^ gl2_block_bit(block), gl2_now());
}

static void forget_movement(struct gl2_window *window)
{
	window->witnessed = false;
	window->work_moved = false;
	window->moved = 0;
}

static void forget_evidence(struct gl2_window *window)
{
	forget_movement(window);
	window->evicted_still = false;
	window->moved_since = gl2_now();
	window->misses = 0;
}

static void forget_halves(struct gl2_window *window)
{
	window->lower_half_moved = false;
	window->upper_half_moved = false;
}

/* An event may share a witness's counter, so the witness must have that event's flags. */
void gl2_window_init(struct gl2_block *block, const struct gl2_catalog *catalog)
{
	u64 config = FIELD_PREP(GL2_CONFIG_BLOCK, block->id);
	struct gl2_event_spec spec;
	unsigned int w;

	for (w = 0; w < block->desc->witnesses; w++) {
		gl2_catalog_decode(catalog, config | block->desc->witness[w], &spec);
		block->window.key[w] = spec.key[0];
	}
}

/* An event has been opened in the block, and the old excuse does not cover its zeros. */
void gl2_window_opened(struct gl2_counters *c, struct gl2_block *block)
{
	if (block->opens == 1) {
		forget_evidence(&block->window);
		forget_halves(&block->window);
		block->window.checked_until = block->window.moved_since;
	}
	if (block->window.state == GL2_WINDOW_EXCUSED)
		set_state(c, block, GL2_WINDOW_UNKNOWN);
}

/* The block's last event has been closed.  Any client may open or close the window after this. */
void gl2_window_closed(struct gl2_counters *c, struct gl2_block *block)
{
	if (block->window.witnessed)
		gl2_window_record(c, block, GL2_SAW_WITNESS);
	gl2_window_drop_witness(block);
	set_state(c, block, GL2_WINDOW_UNKNOWN);
}

/* The block's counters have fallen, as CB's may when a client's packet closes the window. */
void gl2_window_doubt(struct gl2_counters *c, struct gl2_block *block)
{
	forget_movement(&block->window);
	if (block->window.state != GL2_WINDOW_CLOSED)
		set_state(c, block, GL2_WINDOW_UNKNOWN);
}

void gl2_windows_forget(struct gl2_counters *c)
{
	struct gl2_block *block;

	gl2_assert_locked(c->gpu);

	c->windows = (struct gl2_gpu_windows){};
	gl2_for_each_block(block, c, c->blocks.created) {
		WRITE_ONCE(block->window.index_works, false);
		forget_halves(&block->window);
	}
}

bool gl2_is_resident_witness(const struct gl2_block *block, u16 select)
{
	return block->desc->witnesses && select == block->desc->witness[block->window.resident];
}

/* Give up the resident witness's slot, unless an open event has the same select. */
void gl2_window_drop_witness(struct gl2_block *block)
{
	u16 select = block->desc->witness[block->window.resident];

	if (block->desc->witnesses && !block->select_opens[select])
		gl2_slots_forget(&block->slots, select);
}

/* Make this the resident witness, and give it a slot if one is empty.  Any event may evict it. */
void gl2_window_place_witness(struct gl2_block *block, unsigned int witness)
{
	struct gl2_request request = { 1, { block->window.key[witness] } };

	if (!block->desc->witnesses)
		return;
	if (witness != block->window.resident)
		gl2_window_drop_witness(block);
	block->window.resident = witness;
	gl2_slots_place(&block->slots, &request, GL2_PLACE_EMPTY);
}

/* Counts on instances below this one are no evidence. */
unsigned int gl2_window_lowest_position(const struct gl2_block *block)
{
	if (block->desc->index_in_doubt && !READ_ONCE(block->window.index_works))
		return block->positions / 2;
	return 0;
}

/* Counter @n has added to its total at @position. */
void gl2_window_note_count(struct gl2_block *block, unsigned int n, unsigned int position)
{
	struct gl2_key key = block->counter[n].programmed;
	struct gl2_window *window = &block->window;
	unsigned int w;

	if (position < gl2_window_lowest_position(block)) {
		window->lower_half_moved = true;
		return;
	}

	window->upper_half_moved = true;
	window->moved |= BIT(n);
	window->work_moved |= !(key.flags & GL2_NEEDS_CLOCK);
	window->witnessed |= block->desc->may_only_stream;
	for (w = 0; w < block->desc->witnesses; w++)
		window->witnessed |= key.select == block->desc->witness[w];
}

/* Counter @n is about to follow its slot to another select, or to none. */
void gl2_window_note_eviction(struct gl2_block *block, unsigned int n)
{
	if (gl2_is_programmed(block, n) && !(block->window.moved & BIT(n)) &&
	    block->select_opens[block->counter[n].programmed.select])
		block->window.evicted_still = true;
	block->window.moved &= ~BIT(n);
}

/* What the updates so far show: a witness, no zero, or nothing. */
enum gl2_sight gl2_window_evidence(const struct gl2_block *block)
{
	const struct gl2_window *window = &block->window;
	unsigned long in_use = gl2_block_in_use(block);

	if (window->witnessed)
		return GL2_SAW_WITNESS;
	if (window->state != GL2_WINDOW_CLOSED && in_use && !(in_use & ~window->moved) &&
	    !window->evicted_still)
		return GL2_SAW_NO_ZERO;
	return GL2_SAW_NOTHING;
}

/* Is the block to be looked at often? */
bool gl2_window_is_unsettled(const struct gl2_block *block)
{
	const struct gl2_window *window = &block->window;

	return gl2_is_windowed(block->desc) &&
	       (window->state == GL2_WINDOW_UNKNOWN ||
		(window->state == GL2_WINDOW_OPEN && window->misses));
}

/* Are the block's counts not to be believed, although its window is not known to be closed? */
bool gl2_window_is_suspect(const struct gl2_block *block)
{
	const struct gl2_window *window = &block->window;
	bool missed = window->misses && window->last_miss - window->first_miss >= SUSPECT_NS;
	/* A sum of half the instances looks plausible, so the doubt cannot wait for misses. */
	bool halved = window->lower_half_moved && !window->upper_half_moved;

	if (window->state != GL2_WINDOW_UNKNOWN ||
	    !(block->desc->may_only_stream || missed || halved))
		return false;
	return gl2_window_evidence(block) == GL2_SAW_NOTHING;
}

void gl2_window_lose_unchecked(struct gl2_counters *c, struct gl2_block *block)
{
	u64 now = gl2_now();

	gl2_assert_locked(c->gpu);

	gl2_lost_add(&c->lost, gl2_block_bit(block), block->window.checked_until, now);
	block->window.checked_until = now;
}

static void record_miss(struct gl2_counters *c, struct gl2_block *block)
{
	struct gl2_window *window = &block->window;

	if (window->state == GL2_WINDOW_CLOSED)
		return;
	if (window->state == GL2_WINDOW_EXCUSED)
		set_state(c, block, GL2_WINDOW_UNKNOWN);

	window->last_miss = gl2_now();
	if (!window->misses++)
		window->first_miss = window->last_miss;
	if (window->misses < CLOSED_MISSES || window->last_miss - window->first_miss < CLOSED_NS)
		return;

	gl2_window_lose_unchecked(c, block);
	set_state(c, block, GL2_WINDOW_CLOSED);
	c->windows.closed |= gl2_block_bit(block);
	c->windows.open &= ~gl2_block_bit(block);
	gl2_log(c->gpu, GL2_LOG_WINDOW);
}

static void forget_old_misses(struct gl2_counters *c, struct gl2_block *block)
{
	if (!block->window.misses || gl2_now() - block->window.last_miss < FORGET_NS)
		return;
	if (gl2_window_is_suspect(block))
		gl2_window_lose_unchecked(c, block);
	block->window.misses = 0;
}

/* The window may have closed just after the last movement, so that clears no later time. */
static void record_movement(struct gl2_counters *c, struct gl2_block *block, bool of_witness)
{
	struct gl2_window *window = &block->window;

	window->checked_until = window->state == GL2_WINDOW_CLOSED ?
				gl2_now() : max(window->checked_until, window->moved_since);
	forget_evidence(window);
	window->saw_witness = of_witness;

	if (of_witness) {
		WRITE_ONCE(window->index_works, true);
		set_state(c, block, GL2_WINDOW_OPEN);
		c->windows.open |= gl2_block_bit(block);
		c->windows.closed &= ~gl2_block_bit(block);
	} else if (window->state == GL2_WINDOW_UNKNOWN) {
		set_state(c, block, GL2_WINDOW_EXCUSED);
	}
}

void gl2_window_record(struct gl2_counters *c, struct gl2_block *block, enum gl2_sight sight)
{
	gl2_assert_locked(c->gpu);

	if (sight == GL2_SAW_NOTHING)
		forget_old_misses(c, block);
	else if (sight == GL2_SAW_MISS)
		record_miss(c, block);
	else
		record_movement(c, block, sight == GL2_SAW_WITNESS);
}
