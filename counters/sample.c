// SPDX-License-Identifier: GPL-2.0
/*
 * Read counters, instance by instance, into their cells' staging field.  Nothing
 * reaches a total from here, so a sample that fails its checks does no harm.
 */
#include <linux/minmax.h>

#include "counters/internal.h"

/* The command processor may share the index with us, and no lock covers that. */
#define ATTEMPTS	3
/* Steps this small are alike, whatever their ratio. */
#define STEP_NOISE	8

struct sample {
	struct gl2_counters *c;
	struct gl2_device *dev;
	unsigned int flags;
	struct gl2_moment *when;
};

/* Returns whether it took a plausible step forwards. */
static bool read_counter(struct sample *s, struct gl2_bank *bank, unsigned int n,
			 struct gl2_cell *cell)
{
	u32 reg = GL2_REG(1, bank->block->low[n]);
	u16 flags = bank->counter[n].counts.flags;
	u32 low = gl2_read(s->dev, reg);

	if (s->flags & GL2_SAMPLE_ZERO) {
		gl2_write(s->dev, reg, 0);
		s->when->zeroed = gl2_now();
	}
	if (gl2_cell_stage_low(cell, low, flags, s->when->strobe))
		return true;

	/* Both halves are latches, so they cannot tear. */
	cell->next = low;
	if (bank->block->width != GL2_SHORT)
		cell->next |= (u64)gl2_read(s->dev, reg + 1) << 32;
	return cell->next >= cell->raw &&
	       gl2_cell_judge(cell, bank->block->width, flags, s->when->strobe) == GL2_STEP_COUNTED;
}

/* Did two instances take steps of about one size?  Most loads are spread evenly. */
static bool in_step(const struct gl2_cell *a, const struct gl2_cell *b)
{
	u64 step_a = a->next - a->raw, step_b = b->next - b->raw;

	return max(step_a, step_b) / 2 <= min(step_a, step_b) + STEP_NOISE;
}

/* Has another instance shown the same low half, where one of the two moved? */
static bool has_twin(const struct gl2_cell *cells, const unsigned long *instances,
		     unsigned int position)
{
	const struct gl2_cell *cell = &cells[position];
	unsigned int i;

	for_each_set_bit(i, instances, position)
		if ((u32)cells[i].next == (u32)cell->next &&
		    (cell->next != cell->raw || cells[i].next != cells[i].raw))
			return true;
	return false;
}

/*
 * Reading the index back on every instance would double the cost of a read.  But
 * under a wrong index a counter takes a step unlike its neighbour's, or shows what
 * another instance does.  So where all instances are read, the first and last index
 * serve for all unless one of those signs appears.
 *
 * Returns GL2_AGAIN to ask for a careful sample.
 */
static enum gl2_status sample_bank(struct sample *s, struct gl2_bank *bank,
				   const struct gl2_want_block *want)
{
	unsigned int first = find_first_bit(want->instances, GL2_MAX_INSTANCES), i, n;
	unsigned int last = find_last_bit(want->instances, GL2_MAX_INSTANCES), previous = first;
	bool careful = s->flags & GL2_SAMPLE_CAREFUL, skipped = false;
	bool every = bitmap_equal(want->instances, bank->instances.present, GL2_MAX_INSTANCES);

	for_each_set_bit(i, want->instances, GL2_MAX_INSTANCES) {
		bool intact = true, skip = !careful && every && i != first && i != last;
		bool twin = false;

		gl2_write(s->dev, GRBM_GFX_INDEX, bank->instances.index[i]);

		/* The first read in an engine may overtake the strobe, and return an old sample. */
		if (i == first || !gl2_same_engine(&bank->instances, i, previous))
			gl2_read(s->dev, GL2_REG(1, bank->block->low[__ffs(want->counters)]));

		for_each_set_bit(n, &want->counters, GL2_MAX_COUNTERS) {
			struct gl2_cell *cells = bank->counter[n].cells;

			skip &= read_counter(s, bank, n, &cells[i]) &&
				in_step(&cells[i], &cells[previous]);
			twin |= (skip || skipped) && has_twin(cells, want->instances, i);
			/* Another profiler's events must never appear under our names. */
			if (i == last || (careful && !cells[i].based))
				intact &= gl2_setup_select_intact(s->c, bank, n);
		}

		/* This also catches a dead device, from which everything reads as ones. */
		if ((!skip || twin) && !gl2_index_is(s->c, bank->instances.index[i]))
			return GL2_UNRESPONSIVE;
		if (!intact)
			return GL2_PREEMPTED;
		if (twin && skipped)
			return GL2_AGAIN;
		skipped |= skip && !twin;
		previous = i;
	}
	return GL2_OK;
}

static enum gl2_status sample_once(struct sample *s, const struct gl2_want *want)
{
	enum gl2_status status;
	struct gl2_bank *bank;

	/* The strobe sets the state too, so it would restart counters that another has stopped. */
	status = gl2_setup_state(s->c);
	if (status)
		return status;

	gl2_write(s->dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	s->when->strobe = gl2_now();
	gl2_write(s->dev, CP_PERFMON_CNTL, CP_PERFMON_COUNT | CP_PERFMON_SAMPLE);

	for_each_bank(bank, s->c)
		if (status == GL2_OK && want->block[bank->id].counters)
			status = sample_bank(s, bank, &want->block[bank->id]);

	gl2_write(s->dev, GRBM_GFX_INDEX, GRBM_INDEX_BROADCAST);
	return status;
}

/**
 * gl2_sample() - latch every counter at one instant, and read some of them
 * @c: a GPU for which gl2_ready() holds
 * @want: the cells; all the instances must be present
 * @flags: GL2_SAMPLE_CAREFUL and GL2_SAMPLE_ZERO
 * @when: set on success
 *
 * Return: GL2_OK if the staged values can be believed, or else the fault.
 */
enum gl2_status gl2_sample(struct gl2_counters *c, const struct gl2_want *want,
			   unsigned int flags, struct gl2_moment *when)
{
	struct sample s = { .c = c, .dev = c->lease.dev, .flags = flags, .when = when };
	int attempts = flags & GL2_SAMPLE_ZERO ? 1 : ATTEMPTS;
	enum gl2_status status;

	if (c->index_shared || flags & GL2_SAMPLE_ZERO)
		s.flags |= GL2_SAMPLE_CAREFUL;
	do {
		status = sample_once(&s, want);
		s.flags |= GL2_SAMPLE_CAREFUL;
	} while ((status == GL2_AGAIN || status == GL2_UNRESPONSIVE) && --attempts);
	return status;
}
