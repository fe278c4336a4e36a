// SPDX-License-Identifier: GPL-2.0
/*
 * Read counters, instance by instance, and stage their values in the totals.  Nothing is
 * added to a count from here, so a read that fails its checks does no harm.
 */
#include "counters/read.h"

/* The command processor may share the index with us, and no lock covers that. */
#define ATTEMPTS	3
#define STROBE_POLLS	48

/**
 * struct reader - one strobe, and the register reads that follow it
 * @c: the counters
 * @gpu: their GPU
 * @flags: as for gl2_read_counters()
 * @times: likewise
 * @engines_latched: the engines whose SQG is known to have passed the strobe on
 * @strobe_stuck: an SQG has not, so it may already show what a new toggle would wait for
 * @stop_ignored: in the last attempt, a block that has a style did not stop when it was told to
 * @saw_ones: a read has returned all ones, as every read of a dead device does
 */
struct reader {
	struct gl2_counters *c;
	struct gl2_gpu *gpu;
	unsigned int flags;
	struct gl2_read_times *times;
	unsigned long engines_latched;
	bool strobe_stuck;
	bool stop_ignored;
	bool saw_ones;
};

static u32 read_reg(struct reader *r, u32 reg)
{
	u32 value = gl2_read(r->gpu, reg);

	r->saw_ones |= value == U32_MAX;
	return value;
}

/* In a block that has a style, this stops the instance. */
static u32 read_low(struct reader *r, struct gl2_block *block, unsigned int n,
		    unsigned int position)
{
	if (block->desc->style)
		gl2_control_show(block, n);
	return read_reg(r, gl2_low_reg(block->desc, n, position));
}

/* Above the count, a PERFCOUNTER_HI that several counters share has a value to compare with. */
static u32 read_high(struct reader *r, const struct gl2_block *block, unsigned int n,
		     unsigned int position)
{
	u32 high = read_reg(r, gl2_high_reg(block->desc, n, position));

	return block->desc->style ? high & GENMASK(block->desc->bits - 33, 0) : high;
}

/* How far a counter can have run on since the strobe: not at all, if a latch is what we read. */
static u64 drift(struct reader *r, u16 flags)
{
	if (r->c->reselect.latches == GL2_YES)
		return 0;
	return gl2_most_in(flags, gl2_now() - r->times->strobe);
}

static void read_counter(struct reader *r, struct gl2_block *block, unsigned int n,
			 unsigned int position)
{
	struct gl2_total *total = &block->counter[n].totals[position];
	u16 flags = block->counter[n].programmed.flags;
	u32 low = read_low(r, block, n, position), high = 0;

	if (gl2_total_stage_low(total, low, flags, r->times->strobe))
		return;

	if (block->desc->high != GL2_HIGH_NONE) {
		high = read_high(r, block, n, position);
		/* Without a latch, the low half may have carried between the two reads. */
		if (U32_MAX - low < drift(r, flags)) {
			u32 again = read_low(r, block, n, position);

			if (again < low) {
				low = again;
				high = read_high(r, block, n, position);
			}
		}
	}
	gl2_total_stage(total, (u64)high << 32 | low);
}

/* Does the instance that the index now names show the value that was staged for @position? */
static bool reads_the_same(struct reader *r, struct gl2_block *block, unsigned int n,
			   unsigned int position)
{
	u32 gain = read_low(r, block, n, position) - (u32)block->counter[n].totals[position].staged;

	return gain <= drift(r, block->counter[n].programmed.flags);
}

/*
 * Did the index stay on this instance while its counters were read?  Where the index cannot
 * be read back, write it again and repeat the last read that could have shown a move.
 */
static bool confirm_instance(struct reader *r, const struct gl2_read_part *part,
			     unsigned int position)
{
	struct gl2_block *block = part->block;
	bool selected = false;
	unsigned int n;

	if (r->gpu->index.reads_back == GL2_YES)
		return gl2_index_is(r->gpu, block->index[position]);

	for (n = block->desc->counters; n--;) {
		const struct gl2_total *total = &block->counter[n].totals[position];

		if (!(part->counters & BIT(n)) ||
		    (total->has_baseline && total->staged == total->baseline))
			continue;
		if (!selected)
			gl2_index_select(r->gpu, block->index[position]);
		selected = true;
		if (!reads_the_same(r, block, n, position))
			return false;
		/* Any other instance may show zero too. */
		if (total->staged)
			break;
	}
	return true;
}

static bool confirm_value(struct reader *r, struct gl2_block *block, unsigned int n,
			  unsigned int position)
{
	if (position == GL2_MAX_INSTANCES)
		return true;
	gl2_index_select(r->gpu, block->index[position]);
	return reads_the_same(r, block, n, position);
}

/*
 * An index that was moved is most likely at broadcast.  A read then returns zero or
 * a sum, which makes the largest step, or else the first instance's value.
 */
static bool confirm_counter(struct reader *r, struct gl2_block *block, unsigned int n)
{
	unsigned int largest = GL2_MAX_INSTANCES, repeat = GL2_MAX_INSTANCES;
	const struct gl2_total *totals = block->counter[n].totals;
	unsigned int first = gl2_first_position(block), i;
	u64 largest_step = 0;

	for_each_set_bit(i, block->present, GL2_MAX_INSTANCES) {
		/* A step backwards comes out larger than any forwards. */
		u64 step = totals[i].staged - totals[i].baseline;

		if (step > largest_step) {
			largest_step = step;
			largest = i;
		}
		if (step && i != first && (u32)totals[i].staged == (u32)totals[first].staged)
			repeat = min(repeat, i);
	}
	return confirm_value(r, block, n, largest) && confirm_value(r, block, n, repeat);
}

/* Is this a read of all the block's instances, each of which has a baseline to compare with? */
static bool is_plain(struct reader *r, const struct gl2_read_part *part)
{
	unsigned int n, i;

	if (r->flags & GL2_READ_CAREFUL || r->gpu->index.moved == GL2_YES ||
	    !bitmap_equal(part->instances, part->block->present, GL2_MAX_INSTANCES))
		return false;
	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS)
		for_each_set_bit(i, part->instances, GL2_MAX_INSTANCES)
			if (!part->block->counter[n].totals[i].has_baseline)
				return false;
	return true;
}

/* Wait until the SQG of the engine in @index has passed the strobe on. */
static int await_strobe(struct reader *r, u32 index)
{
	int polls = STROBE_POLLS;

	if (__test_and_set_bit(FIELD_GET(GRBM_INDEX_SE, index), &r->engines_latched))
		return 0;

	gl2_index_select(r->gpu, (index & GRBM_INDEX_SE) | GRBM_INDEX_SA_BROADCAST |
				 GRBM_INDEX_INSTANCE_BROADCAST);
	while (polls--)
		if (gl2_enables_show_toggle(&r->c->enables, read_reg(r, SQG_PERFCOUNTER_CTRL)))
			return 0;

	r->strobe_stuck = true;
	return r->saw_ones ? -EIO : -ECOMM;
}

/* Another profiler's events must never appear under our names. */
static int check_saved(struct reader *r, const struct gl2_saved_reg *saved, u32 index)
{
	if (gl2_saved_matches(r->gpu, saved))
		return 0;

	gl2_index_select(r->gpu, index);
	if (gl2_saved_matches(r->gpu, saved))
		return -EAGAIN;
	return gl2_gpu_answers(r->gpu) ? -EBUSY : -EIO;
}

/* Is the select ours on the first instance, although an index that is in doubt shows another? */
static bool is_only_unreached(struct reader *r, struct gl2_block *block, unsigned int n,
			      unsigned int position)
{
	bool ours;

	if (!gl2_window_lowest_position(block))
		return false;

	gl2_index_select(r->gpu, block->first_index);
	ours = gl2_saved_matches(r->gpu, gl2_select_at(block, n, position));
	gl2_index_select(r->gpu, block->index[position]);
	return ours;
}

/* Check a counter's select if @always, or if the read is careful and takes a first baseline. */
static int check_select(struct reader *r, struct gl2_block *block, unsigned int n,
			unsigned int position, bool always)
{
	int err;

	if (!always &&
	    !(r->flags & GL2_READ_CAREFUL && !block->counter[n].totals[position].has_baseline))
		return 0;
	err = check_saved(r, gl2_select_at(block, n, position), block->index[position]);
	return err == -EBUSY && is_only_unreached(r, block, n, position) ? 0 : err;
}

/* Returns false if the index is seen to have moved, so that other instances may have been hit. */
static bool zero_counters(struct reader *r, const struct gl2_read_part *part, unsigned int position)
{
	unsigned int n;

	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS)
		gl2_write(r->gpu, gl2_low_reg(part->block->desc, n, position), 0);
	r->times->zeroed = gl2_now();
	return r->gpu->index.reads_back != GL2_YES || confirm_instance(r, part, position);
}

/*
 * Select the instance at @position, and see to it that its counters show the last strobe.
 * @previous is the instance that was read before, or @position itself if none was.
 */
static int visit(struct reader *r, const struct gl2_read_part *part, unsigned int position,
		 unsigned int previous)
{
	struct gl2_block *block = part->block;
	int err;

	if (gl2_awaits_strobe(&r->c->enables, block->desc)) {
		err = await_strobe(r, block->index[position]);
		if (err)
			return err;
	}
	gl2_index_select(r->gpu, block->index[position]);

	/* The first read in an engine may overtake the strobe, and return an old value. */
	if (position == previous || !gl2_same_engine(block, position, previous))
		gl2_read(r->gpu, gl2_low_reg(block->desc, __ffs(part->counters), position));
	return 0;
}

/*
 * Confirming every instance would double the cost of a read.  So the rule is: a plain
 * read of a whole block confirms two values of each counter, its largest step and the
 * first that repeats the first instance's, and any other read confirms every instance.
 *
 * Returns -EAGAIN to ask for a careful read.
 */
static int read_block(struct reader *r, const struct gl2_read_part *part)
{
	unsigned int previous = find_first_bit(part->instances, GL2_MAX_INSTANCES), i, n;
	unsigned int last = find_last_bit(part->instances, GL2_MAX_INSTANCES);
	struct gl2_block *block = part->block;
	bool plain = is_plain(r, part);
	int err;

	for_each_set_bit(i, part->instances, GL2_MAX_INSTANCES) {
		err = visit(r, part, i, previous);
		if (err)
			return err;
		previous = i;

		for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS) {
			read_counter(r, block, n, i);
			err = check_select(r, block, n, i, i == last);
			if (err)
				return err;
		}
		if ((!plain && !confirm_instance(r, part, i)) ||
		    (r->flags & GL2_READ_ZERO && !zero_counters(r, part, i)))
			return gl2_index_note_move(r->gpu);
	}

	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS)
		if (plain && !confirm_counter(r, block, n))
			return gl2_index_note_move(r->gpu);
	return 0;
}

/* The registers are checked first, so that we never stop another profiler's counters. */
static int stop_and_read_instance(struct reader *r, const struct gl2_read_part *part,
				  unsigned int position, bool first)
{
	struct gl2_block *block = part->block;
	bool confirmed, stopped;
	unsigned int n;
	int err = 0;

	gl2_index_select(r->gpu, block->index[position]);
	if (first)
		err = check_saved(r, &block->control.reg, block->index[position]);
	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS)
		err = err ?: check_select(r, block, n, position, first);
	if (err)
		return err;

	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS)
		read_counter(r, block, n, position);
	/* If the control register ignores writes, the values are another counter's. */
	stopped = !first || gl2_saved_matches(r->gpu, &block->control.reg);
	confirmed = confirm_instance(r, part, position);
	gl2_control_run(block);

	if (!confirmed)
		return gl2_index_note_move(r->gpu);
	r->stop_ignored |= !stopped;
	return stopped ? 0 : -EAGAIN;
}

/*
 * Read a block that has a style, and so no strobe.  Each instance is stopped for no longer
 * than its own reads take.  If the index has moved, any instance may have been left stopped.
 */
static int stop_and_read_block(struct reader *r, const struct gl2_read_part *part)
{
	unsigned int first = find_first_bit(part->instances, GL2_MAX_INSTANCES), i;
	u64 began = gl2_now();
	int err = 0;

	for_each_set_bit(i, part->instances, GL2_MAX_INSTANCES)
		err = err ?: stop_and_read_instance(r, part, i, i == first);
	if (err == -EBUSY)
		return err;
	return gl2_control_run_all(part->block, err ? began : gl2_now()) ?: err;
}

/* Latch every counter, for a read of these parts. */
static void strobe(struct reader *r, const struct gl2_read_part *parts, unsigned int count)
{
	bool awaited = false;

	while (count--)
		awaited |= gl2_awaits_strobe(&r->c->enables, parts[count].block->desc);

	gl2_index_broadcast(r->gpu);
	r->times->strobe = gl2_now();
	gl2_perfmon_strobe(r->gpu);
	if (awaited)
		gl2_enables_toggle(r->gpu, &r->c->enables);
	r->engines_latched = 0;
}

static int read_once(struct reader *r, const struct gl2_read_set *set)
{
	const struct gl2_read_part *part;
	int err = 0;

	if (!(r->flags & GL2_READ_LATCHED)) {
		/* The strobe sets the state too, and would restart what another has stopped. */
		err = gl2_perfmon_check(r->gpu);
		if (err)
			return err;
		strobe(r, set->part, set->count);
	}

	r->stop_ignored = false;
	r->saw_ones = false;
	gl2_for_each_part(part, set)
		err = err ?: part->block->desc->style ? stop_and_read_block(r, part) :
							read_block(r, part);
	gl2_index_broadcast(r->gpu);

	return r->saw_ones && !gl2_gpu_answers(r->gpu) ? -EIO : err;
}

/**
 * gl2_read_counters() - latch every counter at one instant, and read some of them
 * @c: counters for which gl2_ready() holds
 * @set: what to read; no part may be empty, and all the instances must be present
 * @flags: any of GL2_READ_*
 * @times: set on success.  With GL2_READ_LATCHED, pass what was set for that strobe
 *
 * Return: 0 if the staged values can be believed; otherwise -EBUSY, -EIO or -ECOMM.
 */
int gl2_read_counters(struct gl2_counters *c, const struct gl2_read_set *set, unsigned int flags,
		      struct gl2_read_times *times)
{
	struct reader r = { .c = c, .gpu = c->gpu, .flags = flags, .times = times };
	int attempts = flags & GL2_READ_ZERO ? 1 : ATTEMPTS, err;

	gl2_assert_locked(c->gpu);

	do {
		err = read_once(&r, set);
		r.flags |= GL2_READ_CAREFUL;
	} while ((err == -EAGAIN || err == -EIO) && !r.strobe_stuck && --attempts);

	if (!err)
		gl2_index_note_steady(c->gpu);
	if (err == -EAGAIN)
		return r.stop_ignored ? -ECOMM : -EIO;
	return err;
}

/* The same for one part, in a test that only compares the staged values with each other. */
int gl2_read_part(struct gl2_counters *c, struct gl2_read_part *part, unsigned int flags)
{
	struct gl2_read_times times = { .strobe = gl2_now() };
	struct gl2_read_set set = gl2_set_of(part);

	return gl2_read_counters(c, &set, flags, &times);
}

/* Visit the part's first instance in each engine. */
static int reach_engines(struct reader *r, const struct gl2_read_part *part)
{
	unsigned int previous = find_first_bit(part->instances, GL2_MAX_INSTANCES), i;
	int err;

	for_each_set_bit(i, part->instances, GL2_MAX_INSTANCES) {
		if (i != previous && gl2_same_engine(part->block, i, previous))
			continue;
		err = visit(r, part, i, previous);
		if (err)
			return err;
		previous = i;
	}
	return 0;
}

/*
 * Send the strobe for a read of @set with GL2_READ_LATCHED, and return once the strobe has
 * reached these @blocks.  The counters must just have been seen to be ours.
 */
int gl2_latch(struct gl2_counters *c, const struct gl2_read_set *set, u64 blocks,
	      struct gl2_read_times *times)
{
	struct reader r = { .c = c, .gpu = c->gpu, .times = times };
	const struct gl2_read_part *part;
	int err = 0;

	strobe(&r, set->part, set->count);
	gl2_for_each_part(part, set)
		if (!err && blocks & gl2_block_bit(part->block))
			err = reach_engines(&r, part);
	gl2_index_broadcast(c->gpu);
	return err;
}

/*
 * Strobe again straight after a read, and look at the part's first instance.  That takes two
 * register reads if the first counter has moved.  The block must have no style.
 *
 * Returns 1 if a counter has moved on from its staged value; otherwise 0, -EIO or -ECOMM.
 */
int gl2_read_again(struct gl2_counters *c, const struct gl2_read_part *part)
{
	unsigned int position = find_first_bit(part->instances, GL2_MAX_INSTANCES), n;
	struct gl2_read_times times;
	struct reader r = { .c = c, .gpu = c->gpu, .times = &times };
	struct gl2_block *block = part->block;
	int ret;

	strobe(&r, part, 1);
	ret = visit(&r, part, position, position);
	for_each_set_bit(n, &part->counters, GL2_MAX_COUNTERS)
		ret = ret ?: read_low(&r, block, n, position) !=
			     (u32)block->counter[n].totals[position].staged;
	gl2_index_broadcast(c->gpu);
	return r.saw_ones ? -EIO : ret;
}
