// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Named regions over a meter.  The counters run all the time, and a call is the difference of
 * two reads.  All memory is allocated at the open, for the most regions that there may be, and
 * only the pages of those that are used are ever touched.
 */
#include "arithmetic.h"
#include "exact_plan.h"
#include "explain.h"
#include "meter.h"

/* The hash table is never more than half full. */
#define NR_SLOTS	(2 * GL2_REGION_LIMIT)
#define FNV_BASIS	2166136261U
#define FNV_PRIME	16777619U

/* One quantity's values in the calls of a region. */
struct series {
	struct gl2_spread spread;
	u64 ended_at;			/* of the latest call that is in @spread */
};

struct region {
	struct gl2_region_info info;
	u64 ended_at;			/* the meter's time at the end of the latest call */
	struct counts *sum, *last;
	struct series *series;		/* for each quantity */
};

struct gl2_regions {
	struct meter meter;
	int nr_regions;
	struct region since_open, region[GL2_REGION_LIMIT];
	u16 slot[NR_SLOTS];		/* a region's number plus one, or 0 */

	int depth;
	struct call {
		int region;
		struct counts *start;	/* the meter's total */
	} call[GL2_DEPTH_LIMIT];

	struct gl2_error misuse;
	u64 *words;			/* that the counts above are cut from */
	int nr_counts;			/* cut so far */
	struct series *series;
};

static struct counts *take_counts(struct gl2_regions *r)
{
	return (struct counts *)(r->words + r->nr_counts++ * r->meter.nr_words);
}

static int allocate(struct gl2_regions *r, struct gl2_error *error)
{
	r->words = calloc(1 + GL2_DEPTH_LIMIT + 2 * GL2_REGION_LIMIT,
			  r->meter.nr_words * sizeof(u64));
	r->series = calloc(GL2_REGION_LIMIT, r->meter.plan->nr_given * sizeof(*r->series));
	if (!r->words || !r->series)
		return refuse(error, -ENOMEM, -1, "%s", gl2_explain_error(NULL, -ENOMEM));

	r->since_open.info = (struct gl2_region_info){ "", GL2_SINCE_OPEN, -1, .calls = 1 };
	r->since_open.sum = take_counts(r);
	r->since_open.last = r->since_open.sum;
	for (int depth = 0; depth < GL2_DEPTH_LIMIT; depth++)
		r->call[depth].start = take_counts(r);
	return 0;
}

static int open_on(const struct gl2_gpu *gpu, const char *const *names,
		   const struct gl2_regions_options *options, struct gl2_regions **result,
		   struct gl2_error *error)
{
	struct gl2_regions *r = calloc(1, sizeof(*r));
	int err;

	if (!r)
		return refuse(error, -ENOMEM, -1, "%s", gl2_explain_error(gpu, -ENOMEM));
	err = exact_plan_new(gpu, names, options, &r->meter.plan, error) ?:
	      meter_open(&r->meter, error) ?: allocate(r, error);
	if (err)
		gl2_regions_close(r);
	else
		*result = r;
	return err;
}

int gl2_regions_open(const struct gl2_gpu *gpu, const char *const *names,
		     const struct gl2_regions_options *options, struct gl2_regions **result,
		     struct gl2_error *error)
{
	const struct gl2_regions_options defaults = {};
	struct gl2_gpu *first = NULL;
	struct gl2_error ignored;
	int err = gpu ? 1 : gl2_gpu_scan(&first, 1) ?: -ENODEV;

	error = error ?: &ignored;
	*error = (struct gl2_error){ .index = -1 };
	*result = NULL;
	if (err < 0)
		return refuse(error, err, -1, "%s", gl2_explain_error(NULL, err));
	err = open_on(gpu ?: first, names, options ?: &defaults, result, error);
	gl2_gpu_close(first);
	return err;
}

void gl2_regions_close(struct gl2_regions *r)
{
	if (!r)
		return;
	meter_free(&r->meter);
	free(r->series);
	free(r->words);
	free(r);
}

const struct gl2_plan *gl2_regions_plan(const struct gl2_regions *r)
{
	return r->meter.plan;
}

const char *gl2_regions_error(const struct gl2_regions *r)
{
	return r->misuse.text;
}

/*
 * The module can take a while to see that a block has stopped, and then reports all the time
 * since the block was last known to count.  So that loss may reach into calls that have ended.
 * One call cannot be taken out of a spread, so after a serious loss the spread starts afresh.
 */
static void charge_late_loss(struct gl2_regions *r, int block, u64 lost)
{
	const struct meter *m = &r->meter;
	u64 began = m->total->enabled - min(lost, m->total->enabled);

	for (struct region *region = r->region; region < r->region + r->nr_regions; region++) {
		if (!region->info.calls || region->ended_at <= began)
			continue;
		meter_add_loss(m, region->last, block,
			       min(region->ended_at - began, region->last->enabled));
		if (!meter_add_loss(m, region->sum, block,
				    min(region->ended_at - began, region->sum->enabled)))
			continue;
		for (int i = 0; i < m->plan->nr_given; i++)
			if (m->plan->quantity[i].blocks & BIT_ULL(block) &&
			    region->series[i].ended_at > began)
				region->series[i] = (struct series){};
	}
}

void gl2_regions_read(struct gl2_regions *r)
{
	struct meter *m = &r->meter;

	if (!m->is_open)
		return;
	meter_read(m);
	counts_add(m, r->since_open.sum, m->step);
	r->since_open.info.ns = r->since_open.sum->enabled;
	for_each_block(block, m->plan->blocks)
		if (meter_loss_is_late(m, block))
			charge_late_loss(r, block, meter_lost(m, m->step, block));
}

static int innermost(const struct gl2_regions *r)
{
	return r->depth ? r->call[r->depth - 1].region : GL2_SINCE_OPEN;
}

int gl2_regions_pause(struct gl2_regions *r)
{
	if (r->depth)
		return refuse(&r->misuse, -EINVAL, -1, "cannot pause: '%s' has not ended",
			      r->region[innermost(r)].info.name);
	gl2_regions_read(r);
	meter_close(&r->meter);
	return 0;
}

int gl2_regions_resume(struct gl2_regions *r, struct gl2_error *error)
{
	struct gl2_error ignored;

	error = error ?: &ignored;
	*error = (struct gl2_error){ .index = -1 };
	return r->meter.is_open ? 0 : meter_open(&r->meter, error);
}

static void forget_calls(struct gl2_regions *r, struct region *region)
{
	memset(region->sum, 0, r->meter.nr_words * sizeof(u64));
	memset(region->last, 0, r->meter.nr_words * sizeof(u64));
	region->info.ns = 0;
}

void gl2_regions_reset(struct gl2_regions *r)
{
	gl2_regions_read(r);
	forget_calls(r, &r->since_open);
	for (struct region *region = r->region; region < r->region + r->nr_regions; region++) {
		forget_calls(r, region);
		region->info.calls = 0;
	}
	memset(r->series, 0, r->nr_regions * r->meter.plan->nr_given * sizeof(*r->series));
}

/* The slot that has the region, or else the empty one where it belongs. */
static int find_slot(const struct gl2_regions *r, int parent, const char *name)
{
	u32 hash = (FNV_BASIS ^ parent) * FNV_PRIME;

	for (const char *c = name; *c; c++)
		hash = (hash ^ (u8)*c) * FNV_PRIME;
	for (hash ^= hash >> 16; r->slot[hash % NR_SLOTS]; hash++) {
		const struct gl2_region_info *info = &r->region[r->slot[hash % NR_SLOTS] - 1].info;

		if (info->parent == parent && !strcmp(info->name, name))
			break;
	}
	return hash % NR_SLOTS;
}

int gl2_region_find(const struct gl2_regions *r, int parent, const char *name)
{
	int found = name ? r->slot[find_slot(r, parent, name)] : 0;

	return found ? found - 1 : -ENOENT;
}

/* Returns the number of the region @name within the innermost one, which is made if need be. */
static int find_or_add(struct gl2_regions *r, const char *name)
{
	u16 *slot = &r->slot[find_slot(r, innermost(r), name)];
	struct region *region = r->region + r->nr_regions;

	if (*slot)
		return *slot - 1;
	if (r->nr_regions == GL2_REGION_LIMIT)
		return refuse(&r->misuse, -E2BIG, -1,
			      "cannot begin '%s': there are %d regions already; repeat a name rather than number it",
			      name, GL2_REGION_LIMIT);

	memcpy(region->info.name, name, strlen(name));
	region->info.parent = innermost(r);
	region->info.depth = r->depth;
	region->sum = take_counts(r);
	region->last = take_counts(r);
	region->series = r->series + r->nr_regions * r->meter.plan->nr_given;
	*slot = ++r->nr_regions;
	return *slot - 1;
}

static int check_name(struct gl2_regions *r, const char *name)
{
	if (!name || !*name)
		return refuse(&r->misuse, -EINVAL, -1, "a region needs a name");
	if (strnlen(name, GL2_NAME_SIZE) == GL2_NAME_SIZE)
		return refuse(&r->misuse, -E2BIG, -1,
			      "'%.*s...' is too long: a region's name has at most %d bytes",
			      GL2_WORD_SIZE, name, GL2_NAME_SIZE - 1);
	return 0;
}

/* The read comes last here and first in gl2_region_end(), so a call has the least of our time. */
int gl2_region_begin(struct gl2_regions *r, const char *name)
{
	int number = check_name(r, name);

	if (number)
		return number;
	if (!r->meter.is_open)
		return refuse(&r->misuse, -EINVAL, -1,
			      "cannot begin '%s': counting is paused; resume it first", name);
	if (r->depth == GL2_DEPTH_LIMIT)
		return refuse(&r->misuse, -E2BIG, -1,
			      "cannot begin '%s': %d regions are open already; is an end missing?",
			      name, GL2_DEPTH_LIMIT);
	number = find_or_add(r, name);
	if (number < 0)
		return number;

	gl2_regions_read(r);
	r->call[r->depth].region = number;
	memcpy(r->call[r->depth++].start, r->meter.total, r->meter.nr_words * sizeof(u64));
	return number;
}

static void add_call(const struct meter *m, struct region *region, const struct counts *start)
{
	struct gl2_value value;

	counts_subtract(m, region->last, start, m->total);
	counts_add(m, region->sum, region->last);
	region->info.calls++;
	region->info.ns = region->sum->enabled;
	region->ended_at = m->total->enabled;
	for (int i = 0; i < m->plan->nr_given; i++) {
		if (meter_evaluate(m, region->last, i, &value))
			continue;
		gl2_spread_add(&region->series[i].spread, value.number);
		region->series[i].ended_at = region->ended_at;
	}
}

int gl2_region_end(struct gl2_regions *r, const char *name)
{
	int err = check_name(r, name), number = innermost(r);

	if (err)
		return err;
	if (!r->depth)
		return refuse(&r->misuse, -EINVAL, -1, "cannot end '%s': no region has begun",
			      name);
	if (strcmp(name, r->region[number].info.name))
		return refuse(&r->misuse, -EINVAL, -1,
			      "cannot end '%s': the innermost region is '%s'; end that first", name,
			      r->region[number].info.name);

	gl2_regions_read(r);
	add_call(&r->meter, &r->region[number], r->call[--r->depth].start);
	return number;
}

int gl2_regions_count(const struct gl2_regions *r)
{
	return r->nr_regions;
}

static const struct region *region_at(const struct gl2_regions *r, int number)
{
	if (number == GL2_SINCE_OPEN)
		return &r->since_open;
	return number >= 0 && number < r->nr_regions ? &r->region[number] : NULL;
}

const struct gl2_region_info *gl2_region_get(const struct gl2_regions *r, int number)
{
	const struct region *region = region_at(r, number);

	return region ? &region->info : NULL;
}

static void set_spread(struct gl2_region_value *result, const struct gl2_spread *spread)
{
	result->calls = spread->n;
	result->mean = spread->n ? spread->mean : NAN;
	result->stddev = gl2_spread_stddev(spread);
	result->min = spread->n ? spread->min : NAN;
	result->max = spread->n ? spread->max : NAN;
}

static int get_value(const struct gl2_regions *r, int number, int index, bool all_calls,
		     struct gl2_region_value *result)
{
	const struct gl2_quantity *info = gl2_plan_quantity(r->meter.plan, index);
	const struct region *region = region_at(r, number);
	struct gl2_spread one_call = {};
	const struct counts *counts;
	struct gl2_value value;

	if (!region || !info)
		return -EINVAL;
	counts = all_calls ? region->sum : region->last;
	meter_evaluate(&r->meter, counts, index, &value);
	*result = (struct gl2_region_value) {
		.count = info->is_count ? value.number : 0,
		.ns = counts->enabled,
		.lost_ns = value.lost_ns,
		.missing = value.missing,
	};
	if (!region->info.calls && info->available) {
		result->missing = GL2_MISSING_NOT_STARTED;
		append_text(result->reason, "no call of the region has ended");
	} else {
		meter_explain(&r->meter, counts, &value, result->reason);
	}

	result->total = result->missing ? NAN : value.number;
	if (!result->missing)
		gl2_spread_add(&one_call, value.number);
	set_spread(result, all_calls && region->series ? &region->series[index].spread : &one_call);
	return 0;
}

int gl2_region_total(const struct gl2_regions *r, int region, int index,
		     struct gl2_region_value *value)
{
	return get_value(r, region, index, true, value);
}

int gl2_region_last(const struct gl2_regions *r, int region, int index,
		    struct gl2_region_value *value)
{
	return get_value(r, region, index, false, value);
}
