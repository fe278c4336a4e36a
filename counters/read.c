// SPDX-License-Identifier: GPL-2.0
/*
 * Read counters, instance by instance, into their cells' staging field.  Nothing
 * reaches a total from here, so a sample that fails its checks does no harm.
 */
#include <linux/bitfield.h>

#include "counters/internal.h"

/* The command processor may share the index with us, and no lock covers that. */
#define ATTEMPTS	3
/* AMD's PAL toggles this bit and polls it.  gfx12 has no such pipe, so it disables nothing. */
#define STROBE_POLLS	48

/**
 * struct sample - one strobe, and the reads that follow it
 * @c: the GPU
 * @dev: its registers
 * @flags: as for gl2_sample()
 * @when: likewise
 * @engines_latched: those whose SQG is known to have passed the strobe on
 * @strobe_stuck: one has not, so its bit may already show what a new toggle would wait for
 * @saw_ones: a read has returned all ones, as every read of a dead device does
 */
struct sample {
	struct gl2_counters *c;
	struct gl2_device *dev;
	unsigned int flags;
	struct gl2_moment *when;
	unsigned long engines_latched;
	bool strobe_stuck;
	bool saw_ones;
};

static u32 low_reg(const struct gl2_block *bank, unsigned int n)
{
	return GL2_REG(1, bank->block->low[n]);
}

static u32 read_half(struct sample *s, u32 reg)
{
	u32 value = gl2_read(s->dev, reg);

	s->saw_ones |= value == U32_MAX;
	return value;
}

/* How far a counter can have run on since the strobe: not at all, if a latch is what we read. */
static u64 drift(struct sample *s, u16 flags)
{
	if (s->c->answer[GL2_COUNTERS_LATCH] == GL2_YES)
		return 0;
	return gl2_most_in(flags, gl2_now() - s->when->strobe);
}

static void read_counter(struct sample *s, struct gl2_block *bank, unsigned int n,
			 struct gl2_total *cell)
{
	u16 flags = bank->counter[n].counts.flags;
	u32 reg = low_reg(bank, n), low = read_half(s, reg), high = 0;

	if (gl2_total_stage_low(cell, low, flags, s->when->strobe))
		return;

	if (bank->block->bits != 32) {
		high = read_half(s, reg + 1);
		/* Without a latch, the low half may have carried between the two reads. */
		if (U32_MAX - low < drift(s, flags)) {
			u32 again = read_half(s, reg);

			if (again < low) {
				low = again;
				high = read_half(s, reg + 1);
			}
		}
	}
	cell->next = (u64)high << 32 | low;
}

/* Does the instance that the index now names show the value that we staged for it? */
static bool reads_the_same(struct sample *s, struct gl2_block *bank, unsigned int n,
			   unsigned int position)
{
	u32 gain = read_half(s, low_reg(bank, n)) - (u32)bank->counter[n].cells[position].next;

	return gain <= drift(s, bank->counter[n].counts.flags);
}

static bool is_news(const struct gl2_total *cell)
{
	return !cell->based || cell->next != cell->raw;
}

/*
 * Did the index stay on this instance while its counters were read?  Where it cannot
 * be read back, write it again and repeat the last read that could have shown a move.
 */
static bool confirm_instance(struct sample *s, struct gl2_block *bank, unsigned long counters,
			     unsigned int position)
{
	u32 index = bank->instances.index[position];
	bool selected = false;
	unsigned int n;

	if (s->c->answer[GL2_INDEX_READS_BACK] == GL2_YES)
		return gl2_read(s->dev, GRBM_GFX_INDEX) == index;

	for (n = bank->block->counters; n--;) {
		const struct gl2_total *cell = &bank->counter[n].cells[position];

		if (!(counters & BIT(n)) || !is_news(cell))
			continue;
		if (!selected)
			gl2_write(s->dev, GRBM_GFX_INDEX, index);
		selected = true;
		if (!reads_the_same(s, bank, n, position))
			return false;
		/* Any other instance may show zero too. */
		if (cell->next)
			break;
	}
	return true;
}

static bool confirm_value(struct sample *s, struct gl2_block *bank, unsigned int n,
			  unsigned int position)
{
	if (position == GL2_MAX_INSTANCES)
		return true;
	gl2_write(s->dev, GRBM_GFX_INDEX, bank->instances.index[position]);
	return reads_the_same(s, bank, n, position);
}

/*
 * An index that was moved is most likely at broadcast.  A read then returns zero or
 * a sum, which makes the largest step, or else the first instance's value.
 */
static bool confirm_counter(struct sample *s, struct gl2_block *bank, unsigned int n)
{
	unsigned int first = find_first_bit(bank->instances.present, GL2_MAX_INSTANCES);
	unsigned int largest = GL2_MAX_INSTANCES, repeat = GL2_MAX_INSTANCES, i;
	const struct gl2_total *cells = bank->counter[n].cells;
	u64 largest_step = 0;

	for_each_set_bit(i, bank->instances.present, GL2_MAX_INSTANCES) {
		/* A step backwards comes out larger than any forwards. */
		u64 step = cells[i].next - cells[i].raw;

		if (step > largest_step) {
			largest_step = step;
			largest = i;
		}
		if (step && i != first && (u32)cells[i].next == (u32)cells[first].next)
			repeat = min(repeat, i);
	}
	return confirm_value(s, bank, n, largest) && confirm_value(s, bank, n, repeat);
}

/* Is this a read of all the block's instances, each of which has a baseline to compare with? */
static bool is_plain(struct sample *s, struct gl2_block *bank, const struct gl2_want_block *want)
{
	unsigned int n, i;

	if (s->flags & GL2_SAMPLE_CAREFUL || s->c->answer[GL2_INDEX_MOVED] == GL2_YES ||
	    !bitmap_equal(want->instances, bank->instances.present, GL2_MAX_INSTANCES))
		return false;
	for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS)
		for_each_set_bit(i, want->instances, GL2_MAX_INSTANCES)
			if (!bank->counter[n].cells[i].based)
				return false;
	return true;
}

/* SQG takes writes in order, so once it shows the one after the strobe, it has taken that too. */
static bool await_strobe(struct sample *s, u32 index)
{
	const struct gl2_shadow *control = &s->c->control[GL2_SQG_CTRL];
	int polls = STROBE_POLLS;
	u32 value;

	if (__test_and_set_bit(FIELD_GET(GRBM_INDEX_SE, index), &s->engines_latched))
		return true;

	gl2_write(s->dev, GRBM_GFX_INDEX, (index & GRBM_INDEX_SE) | GRBM_INDEX_SA_BROADCAST |
					  GRBM_INDEX_INSTANCE_BROADCAST);
	while (polls--) {
		value = read_half(s, control->reg);
		if (!((value ^ control->ours) & SQG_CTRL_DISABLE_ME1PIPE3_PERF))
			return true;
	}
	s->strobe_stuck = true;
	/* If writes are being ignored, so were the strobes of sweeps that showed nothing new. */
	if (!s->saw_ones)
		gl2_lose_untrusted(s->c, gl2_open_blocks(s->c));
	return false;
}

/* Another profiler's events must never appear under our names. */
static enum gl2_status check_select(struct sample *s, struct gl2_block *bank, unsigned int n,
				    unsigned int position)
{
	const struct gl2_shadow *select = &bank->counter[n].select;

	if (gl2_shadow_matches(s->c, select))
		return GL2_OK;

	gl2_write(s->dev, GRBM_GFX_INDEX, bank->instances.index[position]);
	if (gl2_shadow_matches(s->c, select))
		return GL2_AGAIN;
	return gl2_gpu_answers(s->c) ? GL2_PREEMPTED : GL2_UNRESPONSIVE;
}

/* Returns false if the index is seen to have moved, so that other instances may have been hit. */
static bool zero_counters(struct sample *s, struct gl2_block *bank, unsigned long counters,
			  unsigned int position)
{
	unsigned int n;

	for_each_set_bit(n, &counters, GL2_MAX_COUNTERS)
		gl2_write(s->dev, low_reg(bank, n), 0);
	s->when->zeroed = gl2_now();
	return s->c->answer[GL2_INDEX_READS_BACK] != GL2_YES ||
	       confirm_instance(s, bank, counters, position);
}

/*
 * Select the instance at @position, and see to it that its counters show the last strobe.
 * @previous is the one that was read before, or @position itself if none was.
 */
static bool visit(struct sample *s, struct gl2_block *bank, unsigned long counters,
		  unsigned int position, unsigned int previous)
{
	u32 index = bank->instances.index[position];

	if (gl2_awaits_strobe(s->c, bank->id) && !await_strobe(s, index))
		return false;
	gl2_write(s->dev, GRBM_GFX_INDEX, index);

	/* The first read in an engine may overtake the strobe, and return an old sample. */
	if (position == previous || !gl2_same_engine(&bank->instances, position, previous))
		gl2_read(s->dev, low_reg(bank, __ffs(counters)));
	return true;
}

/*
 * Confirming every instance would double the cost of a read.  So the rule is: a plain
 * read of a whole block confirms two values of each counter, its largest step and the
 * first that repeats the first instance's, and any other sample confirms every instance.
 *
 * Returns GL2_AGAIN to ask for a careful sample.
 */
static enum gl2_status sample_bank(struct sample *s, struct gl2_block *bank,
				   const struct gl2_want_block *want)
{
	unsigned int first = find_first_bit(want->instances, GL2_MAX_INSTANCES), i, n;
	unsigned int last = find_last_bit(want->instances, GL2_MAX_INSTANCES), previous = first;
	bool plain = is_plain(s, bank, want);
	enum gl2_status status;

	for_each_set_bit(i, want->instances, GL2_MAX_INSTANCES) {
		if (!visit(s, bank, want->counters, i, previous))
			return GL2_UNRESPONSIVE;
		previous = i;

		for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS) {
			struct gl2_total *cell = &bank->counter[n].cells[i];

			read_counter(s, bank, n, cell);
			if (i == last || (s->flags & GL2_SAMPLE_CAREFUL && !cell->based)) {
				status = check_select(s, bank, n, i);
				if (status)
					return status;
			}
		}
		if (!plain && !confirm_instance(s, bank, want->counters, i))
			return gl2_index_moved(s->c);
		if (s->flags & GL2_SAMPLE_ZERO && !zero_counters(s, bank, want->counters, i))
			return gl2_index_moved(s->c);
	}

	for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS)
		if (plain && !confirm_counter(s, bank, n))
			return gl2_index_moved(s->c);
	return GL2_OK;
}

static bool has_sq(const struct gl2_want *want)
{
	return want->block[GL2_SQ].counters || want->block[GL2_SQG].counters;
}

static void strobe(struct sample *s, bool for_sq)
{
	struct gl2_shadow *control = &s->c->control[GL2_SQG_CTRL];

	gl2_write(s->dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	s->when->strobe = gl2_now();
	gl2_write(s->dev, CP_PERFMON_CNTL, CP_PERFMON_COUNT | CP_PERFMON_SAMPLE);

	if (for_sq && gl2_awaits_strobe(s->c, GL2_SQG))
		gl2_shadow_write(s->c, control, control->ours ^ SQG_CTRL_DISABLE_ME1PIPE3_PERF);
	s->engines_latched = 0;
}

static enum gl2_status sample_once(struct sample *s, const struct gl2_want *want)
{
	enum gl2_status status = GL2_OK;
	struct gl2_block *bank;

	if (!(s->flags & GL2_SAMPLE_LATCHED)) {
		/* The strobe sets the state too, and would restart what another has stopped. */
		status = gl2_setup_state(s->c);
		if (status)
			return status;
		strobe(s, has_sq(want));
	}

	s->saw_ones = false;
	for_each_bank(bank, s->c)
		if (status == GL2_OK && want->block[bank->id].counters)
			status = sample_bank(s, bank, &want->block[bank->id]);
	gl2_write(s->dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);

	return s->saw_ones && !gl2_gpu_answers(s->c) ? GL2_UNRESPONSIVE : status;
}

/**
 * gl2_sample() - latch every counter at one instant, and read some of them
 * @c: a GPU for which gl2_ready() holds
 * @want: the cells; all the instances must be present
 * @flags: any of GL2_SAMPLE_*
 * @when: set on success; with GL2_SAMPLE_LATCHED, as it was set for that strobe
 *
 * Return: GL2_OK if the staged values can be believed, or else the fault.
 */
enum gl2_status gl2_sample(struct gl2_counters *c, const struct gl2_want *want,
			   unsigned int flags, struct gl2_moment *when)
{
	struct sample s = { .c = c, .dev = c->lease.dev, .flags = flags, .when = when };
	int attempts = flags & GL2_SAMPLE_ZERO ? 1 : ATTEMPTS;
	enum gl2_status status;

	do {
		status = sample_once(&s, want);
		s.flags |= GL2_SAMPLE_CAREFUL;
	} while ((status == GL2_AGAIN || status == GL2_UNRESPONSIVE) && !s.strobe_stuck &&
		 --attempts);

	if (status == GL2_OK && c->answer[GL2_INDEX_MOVED] == GL2_UNTESTED)
		c->answer[GL2_INDEX_MOVED] = GL2_NO;
	return status == GL2_AGAIN ? GL2_UNRESPONSIVE : status;
}

/*
 * Send the strobe for a sample of @want with GL2_SAMPLE_LATCHED, and return once it has
 * reached these @blocks.  The counters must just have been seen to be ours.
 */
enum gl2_status gl2_latch(struct gl2_counters *c, const struct gl2_want *want, u8 blocks,
			  struct gl2_moment *when)
{
	struct sample s = { .c = c, .dev = c->lease.dev, .when = when };
	struct gl2_block *bank;

	strobe(&s, has_sq(want));
	for_each_bank(bank, c) {
		const struct gl2_want_block *w = &want->block[bank->id];
		unsigned int previous = find_first_bit(w->instances, GL2_MAX_INSTANCES), i;

		if (!(blocks & BIT(bank->id)))
			continue;
		for_each_set_bit(i, w->instances, GL2_MAX_INSTANCES) {
			if (i != previous && gl2_same_engine(&bank->instances, i, previous))
				continue;
			if (s.strobe_stuck || !visit(&s, bank, w->counters, i, previous))
				break;
			previous = i;
		}
	}
	gl2_write(s.dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	return s.strobe_stuck ? GL2_UNRESPONSIVE : GL2_OK;
}

/*
 * Strobe again straight after a sample, and look at the first instance in @want.  Has one
 * of its counters moved on?  That takes two reads if the first counter has.
 */
bool gl2_still_moving(struct gl2_counters *c, struct gl2_block *bank,
		      const struct gl2_want_block *want)
{
	unsigned int position = find_first_bit(want->instances, GL2_MAX_INSTANCES), n;
	struct gl2_moment when;
	struct sample s = { .c = c, .dev = c->lease.dev, .when = &when };
	bool moved = false;

	strobe(&s, bank->id == GL2_SQ || bank->id == GL2_SQG);
	if (visit(&s, bank, want->counters, position, position))
		for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS)
			moved = moved || read_half(&s, low_reg(bank, n)) !=
					 (u32)bank->counter[n].cells[position].next;
	gl2_write(s.dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	return moved && !s.saw_ones;
}
