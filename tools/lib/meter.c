// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "explain.h"
#include "meter.h"
#include "sys.h"
#include "values.h"

/* A block that loses this much at more than the routine rate has a fault, however long the run. */
#define SERIOUS_NS	(10 * NSEC_PER_MSEC)
/* A group cannot start while amdgpu has its locks back, which routinely takes up to 100 ms. */
#define START_TRIES	20
#define START_PAUSE_MS	10

static int add_member(struct meter *m, const struct member *member)
{
	m->members.member[m->members.count] = *member;
	return m->members.count++;
}

static void map_columns(struct meter *m)
{
	const struct gl2_plan *plan = m->plan;
	int column = 0;

	for (int index = 0; index < plan->nr_given; index++) {
		m->first_column[index] = column;
		for_each_input(input, &plan->quantity[index]) {
			const u8 *position = plan->gpu->block[input->event.block].info.position;

			for (int i = 0; i < input_columns(plan, input); i++)
				m->member_of[column++] =
					member_find(&m->members, input->event.config,
						    i ? position[i - 1] : GL2_ALL_INSTANCES);
		}
	}
}

/* The plan must be arranged.  A failure leaves the meter fit only to be freed. */
static int lay_out(struct meter *m)
{
	const struct member_list *events = &m->plan->pass[STEADY].members, *lost = &m->plan->lost;
	int columns = 1;

	for (int index = 0; index < m->plan->nr_given; index++)
		columns += quantity_columns(m->plan, index);
	m->nr_words = sizeof(struct counts) / sizeof(u64) + events->count + 2 * lost->count;
	m->total = calloc(m->nr_words, sizeof(u64));
	m->step = calloc(m->nr_words, sizeof(u64));
	m->member_of = calloc(columns, sizeof(*m->member_of));
	m->members.member = calloc(events->count + lost->count, sizeof(struct member));
	if (!m->total || !m->step || !m->member_of || !m->members.member)
		return -ENOMEM;

	for (int i = 0; i < events->count; i++)
		add_member(m, &events->member[i]);
	for (int i = 0; i < lost->count; i++)
		m->lost_word[lost->member[i].block] = add_member(m, &lost->member[i]);
	map_columns(m);
	return 0;
}

/* Is the card still there, but with a PMU in which the plan's configs mean something else? */
static bool was_reloaded(const struct gl2_gpu *gpu)
{
	struct gl2_gpu copy = *gpu;

	return gpu_refresh(&copy) == -ENODEV && !gl2_gpu_reload(&copy);
}

static int refuse_open(const struct meter *m, int err, struct gl2_error *error)
{
	if (err == -E2BIG)
		return refuse(error, err, -1,
			      "perf cannot read so many events at once; use fewer max() and min()");
	if ((err == -ENODEV || err == -ENOENT) && was_reloaded(m->plan->gpu))
		return refuse(error, -ENODEV, -1,
			      "the module was reloaded with other numbers; open the regions anew, or restart the program");
	return refuse(error, err, -1, "%s", gl2_explain_error(m->plan->gpu, err));
}

static int open_members(struct meter *m, struct gl2_error *error)
{
	const struct gl2_gpu *gpu = m->plan->gpu;
	int err = group_init(&m->group, gpu, &m->members, plan_is(m->plan, GL2_PLAN_PINNED));

	m->is_open = true;
	for (int i = 0; i < m->members.count && !err; i++) {
		int block = m->members.member[i].block;

		err = group_open(&m->group, i);
		if (err == -EIO && gpu_closed_windows(gpu) & BIT_ULL(block))
			return refuse(error, err, -1,
				      "%s has work but counts none: its window is closed; leave its events out",
				      gpu->block[block].info.name);
	}
	return err ? refuse_open(m, err, error) : 0;
}

/* The first read that works is the baseline.  One that fails enables the group again. */
static int start(struct meter *m, struct gl2_error *error)
{
	const char *remedy;

	group_enable(&m->group, true);
	for (int tries = 0; tries < START_TRIES && !m->group.error; tries++) {
		if (group_read(&m->group))
			return 0;
		sys_sleep_ms(START_PAUSE_MS);
	}
	if (m->group.error)
		return refuse_open(m, m->group.error, error);
	remedy = remedy_for_fault(gl2_gpu_status(m->plan->gpu));
	return refuse(error, -EBUSY, -1, "%s", remedy ?:
		      "other pinned events have the counters, perhaps another set of regions; close or pause those, or count the same events");
}

int meter_open(struct meter *m, struct gl2_error *error)
{
	int wake = open_wake_event(m->plan->gpu), err;

	if (wake < 0)
		return refuse_open(m, wake, error);
	err = plan_arrange(m->plan);
	if (!err && !m->total)
		err = lay_out(m);
	err = err ? refuse_open(m, err, error) : open_members(m, error);
	sys_perf_close(wake);

	err = err ?: start(m, error);
	if (err)
		meter_close(m);
	return err;
}

/* To disable the group first would stop it for the parent too, in a child of fork(). */
void meter_close(struct meter *m)
{
	if (m->is_open)
		group_close(&m->group);
	m->is_open = false;
	m->is_blind = false;
	memset(m->streak, 0, sizeof(m->streak));
}

void meter_free(struct meter *m)
{
	meter_close(m);
	free(m->members.member);
	free(m->member_of);
	free(m->step);
	free(m->total);
	gl2_plan_free(m->plan);
}

static int serious_word(const struct meter *m, int block)
{
	return m->lost_word[block] + m->plan->lost.count;
}

u64 meter_lost(const struct meter *m, const struct counts *counts, int block)
{
	return counts->word[m->lost_word[block]];
}

/* Did a block's loss in the latest step begin before that step? */
bool meter_loss_is_late(const struct meter *m, int block)
{
	return meter_lost(m, m->step, block) > m->step->enabled;
}

/* Add a part of what a block lost in the latest step.  Returns whether that loss is serious. */
bool meter_add_loss(const struct meter *m, struct counts *counts, int block, u64 ns)
{
	bool serious = m->step->word[serious_word(m, block)];

	counts->word[m->lost_word[block]] += ns;
	counts->word[serious_word(m, block)] += serious ? ns : 0;
	return serious;
}

static void note_fault(struct meter *m)
{
	m->fault = gl2_gpu_status(m->plan->gpu);
	m->closed = m->fault == GL2_STATUS_GATED ? gpu_closed_windows(m->plan->gpu) : 0;
}

/* The status is read once, as a block's loss becomes serious. */
static void judge_losses(struct meter *m)
{
	for_each_block(block, m->plan->blocks) {
		u64 lost = meter_lost(m, m->step, block), before = m->streak[block];

		if (lost < routine_loss(m->plan->gpu, block) * m->step->enabled)
			m->streak[block] = 0;
		else
			m->streak[block] += lost;
		if (m->streak[block] < SERIOUS_NS)
			continue;
		m->step->word[serious_word(m, block)] = lost;
		if (before < SERIOUS_NS)
			note_fault(m);
	}
}

/* perf stops a pinned group's clock too, so there is no telling how long the group was off. */
static void note_gap(struct meter *m)
{
	enum gl2_status status = gl2_gpu_status(m->plan->gpu);

	m->gap_is_outage = gl2_status_is_fault(status) && status != GL2_STATUS_GATED;
	if (m->gap_is_outage) {
		m->fault = status;
		m->closed = 0;
	}
}

/* Set @m->step to all since the last read, and add that to @m->total. */
void meter_read(struct meter *m)
{
	const struct group_delta *delta = &m->group.delta;
	bool worked = group_read(&m->group), was_blind = m->is_blind;

	/* A failed read enabled the group again, so a second one may give the next step a start. */
	m->is_blind = !worked && !group_read(&m->group);

	memset(m->step, 0, m->nr_words * sizeof(u64));
	m->step->enabled = delta->enabled;
	m->step->waited = delta->enabled - min(delta->running, delta->enabled);
	memcpy(m->step->word, delta->count, m->members.count * sizeof(u64));
	if (!worked)
		note_gap(m);
	if (!worked || was_blind) {
		m->step->outages = m->gap_is_outage;
		m->step->evictions = !m->gap_is_outage;
	}
	judge_losses(m);
	counts_add(m, m->total, m->step);
}

struct evaluation {
	const struct meter *meter;
	const struct counts *counts;
	int index;
};

static long double count_in_column(const void *context, int column)
{
	const struct evaluation *e = context;

	return e->counts->word[e->meter->member_of[e->meter->first_column[e->index] + column]];
}

static long double value_of_event(void *context, int input, enum reduction how)
{
	const struct evaluation *e = context;

	return reduce_columns(e->meter->plan, e->index, input, how, count_in_column, e);
}

/* Set @value->lost_ns, and return why too much was lost, if it was. */
static enum gl2_missing check_losses(const struct meter *m, const struct counts *counts, u64 blocks,
				     struct gl2_value *value)
{
	enum gl2_missing missing = GL2_NOT_MISSING;

	for_each_block(block, blocks) {
		u64 lost = min(meter_lost(m, counts, block), counts->enabled);
		bool serious = counts->word[serious_word(m, block)] || counts->outages;

		value->lost_ns = max(value->lost_ns, lost);
		if (missing ||
		    (!serious && lost <= routine_loss(m->plan->gpu, block) * counts->enabled))
			continue;
		missing = GL2_MISSING_LOST;
		value->block = block;
		value->missed_ns = lost;
		value->fault = serious ? m->fault : GL2_STATUS_IDLE;
		value->window_closed = serious && m->closed & BIT_ULL(block);
	}
	if (blocks && !missing && (counts->waited || counts->evictions)) {
		missing = GL2_MISSING_CROWDED_OUT;
		value->missed_ns = counts->waited;
		value->lost_ns = min(value->lost_ns + counts->waited, counts->enabled);
	}
	return missing;
}

/* Returns @value->missing.  @value->number is of what was counted, even if that was not all. */
enum gl2_missing meter_evaluate(const struct meter *m, const struct counts *counts, int index,
				struct gl2_value *value)
{
	const struct quantity *quantity = &m->plan->quantity[index];
	struct evaluation evaluation = { m, counts, index };
	struct formula_values values = { value_of_event, &evaluation };
	enum gl2_missing of_formula;

	*value = (struct gl2_value) {
		.enabled_ns = counts->enabled,
		.missing = GL2_MISSING_UNAVAILABLE,
	};
	if (!quantity->info.available)
		return value->missing;
	plan_set_variables(m->plan, counts->enabled, &values);
	of_formula = take_result(formula_evaluate(&quantity->formula, &values), value);
	value->missing = check_losses(m, counts, quantity->blocks, value) ?: of_formula;
	return value->missing;
}

static void explain_loss(const struct meter *m, const struct counts *counts,
			 const struct gl2_value *value, char *text)
{
	const char *remedy = remedy_for_fault(value->fault);

	if (counts->outages)
		format_to(text, GL2_TEXT_SIZE, "counting stopped (%s)",
			  gl2_status_name(value->fault));
	if (value->window_closed)
		remedy = "leave its events out";
	else if (!remedy)
		remedy = remedy_for_fault(gl2_gpu_status(m->plan->gpu));
	append_text(text, "; %s", remedy ?: "measure again, and see dmesg if it recurs");
}

/* As gl2_explain_missing(), with a remedy where there is one. */
void meter_explain(const struct meter *m, const struct counts *counts,
		   const struct gl2_value *value, char text[GL2_TEXT_SIZE])
{
	gl2_explain_missing(m->plan, value, text);
	if (value->missing == GL2_MISSING_LOST)
		explain_loss(m, counts, value, text);
	else if (value->missing == GL2_MISSING_CROWDED_OUT && counts->evictions)
		format_to(text, GL2_TEXT_SIZE,
			  "other pinned events took the counters; measure again without them");
	else if (value->missing == GL2_MISSING_CROWDED_OUT)
		append_text(text, "; stop that program, or do not share the counters");
}
