// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "counter.h"

#define WAVES	"sqg_waves"

/* A name that the user gave needs the peak.  Those of the summary or a group do without. */
static void find_peak(struct counter *c, const struct gl2_gpu *gpu)
{
	const struct names *names = &c->opt->names;
	struct gl2_plan *plan = names_make_plan(names, gpu, (struct gl2_plan_options){ .peak = 1 });
	const struct name *needy = NULL;

	for (int i = gl2_plan_nr_quantities(plan) - 1; i >= 0; i--) {
		const struct gl2_quantity *quantity = gl2_plan_quantity(plan, i);

		c->wants_peak |= quantity->uses_peak;
		if (quantity->uses_peak && !names_find(names, quantity->name)->optional)
			needy = names_find(names, quantity->name);
	}
	gl2_plan_free(plan);

	if (c->wants_peak)
		peak_find(&c->peak, gpu, c->opt->peak);
	if (needy && !c->peak.bandwidth && !c->peak.asleep)
		die_usage("%s needs --peak GB/s for %s: %s", needy->text, gl2_gpu_pci_address(gpu),
			  c->peak.source);
}

bool plan_has_filtered_value(const struct gl2_plan *plan)
{
	for (int i = 0; i < gl2_plan_nr_quantities(plan); i++)
		if (gl2_plan_quantity(plan, i)->filtered)
			return true;
	return false;
}

static int open_plan(struct counter *c, const struct gl2_gpu *gpu, unsigned int flags,
		     bool with_waves)
{
	/* A plan that is read more often than this has no turns to shorten. */
	u64 interval = c->interval ? max_u64(c->interval, MIN_INTERVAL_MS * NSEC_PER_MSEC) : 0;
	struct gl2_plan_options options = { flags, interval, c->peak.bandwidth };
	struct gl2_plan *plan;

	/* We stand in for a command that is yet to start, and do no work on the GPU. */
	options.pid = c->opt->filter.own ? getpid() : c->opt->filter.pid;
	plan = names_make_plan(&c->opt->names, gpu, options);
	busy_clock_plan(&c->clock, plan);
	if (c->opt->summary)
		figures_plan(&c->figures, plan, !(flags & GL2_PLAN_PARTIAL));
	c->waves = -1;
	if (with_waves)
		c->waves = plan_has_filtered_value(plan) ? gl2_plan_add_formula(plan, WAVES) :
							   gl2_plan_add_unfiltered(plan, WAVES);
	return counting_open(&c->counting, plan);
}

/* Count waves too, to compare the runs of --replay by, unless that fails or takes another run. */
static void try_waves(struct counter *c, const struct gl2_gpu *gpu, unsigned int flags)
{
	struct counting without = c->counting;

	if (!open_plan(c, gpu, flags, true) &&
	    gl2_plan_nr_turns(c->counting.plan) <= gl2_plan_nr_turns(without.plan)) {
		counting_close(&without);
		return;
	}
	counting_close(&c->counting);
	c->counting = without;
	c->waves = -1;
}

/* A block that refuses costs the summary only the rows and figures that need it. */
static int open_events(struct counter *c, const struct gl2_gpu *gpu)
{
	unsigned int flags = 0;
	int err = open_plan(c, gpu, flags, false);

	if (err == -EIO && c->opt->summary) {
		flags = GL2_PLAN_PARTIAL;
		counting_close(&c->counting);
		err = open_plan(c, gpu, flags, false);
	}
	if (!err && c->opt->replay && gl2_plan_nr_turns(c->counting.plan) > 1)
		try_waves(c, gpu, flags);
	return err;
}

static void fail(struct counter *c, int err)
{
	const struct gl2_gpu *gpu = gl2_plan_gpu(c->plan);

	c->failure = gl2_explain_error(gpu, err);
	complain("%s: %s", gl2_gpu_pci_address(gpu), c->failure);
}

/* @interval is how often the counter will be read; or 0.  It starts disabled. */
void counter_open(struct counter *c, const struct stat_options *opt, const struct gl2_gpu *gpu,
		  u64 interval)
{
	int err, turns;

	*c = (struct counter){ .opt = opt, .interval = interval, .nr_passes = 1 };
	find_peak(c, gpu);
	err = gl2_gpu_check_permission(gpu);
	if (err)
		die("%s", gl2_explain_error(gpu, err));
	err = open_events(c, gpu);

	/* Counting has woken the GPU, so now it can be asked, and the plan made with its peak. */
	if (!err && c->peak.asleep) {
		struct counting first = c->counting;

		find_peak(c, gpu);
		err = open_events(c, gpu);
		counting_close(&first);
	}
	c->plan = c->counting.plan;
	record_init(&c->record, err ? NULL : c->plan);
	if (err)
		return fail(c, err);

	turns = gl2_plan_nr_turns(c->plan);
	if (turns && interval && interval < MIN_INTERVAL_MS * NSEC_PER_MSEC)
		die_usage("-I under %d ms needs names that fit one pass, and on %s these take %d; "
			  "name fewer, such as -m l2_hit_rate", MIN_INTERVAL_MS, gl2_gpu_chip(gpu),
			  turns);
	if (opt->replay && turns)
		c->nr_passes = turns;
}

/* The whole plan outlasts a run. */
static void close_run(const struct counter *c, struct counting *counting)
{
	if (counting->plan == c->plan)
		counting->plan = NULL;
	counting_close(counting);
}

void counter_close(struct counter *c)
{
	sampler_free(c->sampler);
	usages_clear(&c->usages);
	usages_clear(&c->worst_usages);
	usages_clear(&c->all_usages);
	record_free(&c->record);
	close_run(c, &c->counting);
	gl2_plan_free(c->plan);
}

/* The last run's events are closed only afterwards, so that the GPU stays awake. */
static void open_run(struct counter *c, int pass)
{
	struct counting before = c->counting;
	struct gl2_plan *plan = c->plan;
	int err;

	if (c->nr_passes > 1)
		ok_or_die(gl2_plan_new_pass(c->plan, pass, &plan));
	err = counting_open(&c->counting, plan);
	close_run(c, &before);
	if (err)
		fail(c, err);
}

/* A GPU with fewer passes than another sits out the last runs of a repeat. */
void counter_begin_run(struct counter *c, int pass)
{
	c->counts = false;
	c->followed = 0;
	sampler_free(c->sampler);
	c->sampler = NULL;
	if (!counter_was_opened(c) || pass >= c->nr_passes || (pass && c->failure))
		return;

	if (c->end_time || c->nr_passes > 1) {
		c->failure = NULL;
		open_run(c, pass);
	}
	c->counts = !c->failure;
	if (c->counts)
		c->sampler = sampler_new(gl2_gpu_pci_address(gl2_plan_gpu(c->plan)), c->interval);
}

void counter_enable(struct counter *c, bool enable)
{
	struct gl2_session *session = c->counting.session;

	if (!c->counts)
		return;
	counting_or_die(&c->counting,
			enable ? gl2_session_start(session) : gl2_session_stop(session));
	sampler_enable(c->sampler, enable);
}

/* Returns true if the filter has moved.  A process may end first, or not be the user's. */
bool counter_follow(struct counter *c, pid_t pid)
{
	int err;

	if (!c->counts || !pid || pid == c->followed)
		return false;
	c->followed = pid;
	err = gl2_session_follow(c->counting.session, pid);
	if (err && err != -ESRCH) {
		const struct gl2_gpu *gpu = gl2_plan_gpu(c->plan);

		complain("%s: cannot count process %d: %s", gl2_gpu_pci_address(gpu), pid,
			 gl2_explain_error(gpu, err));
	}
	return !err;
}

/* @interval is of the whole plan. */
static void make_report(const struct counter *c, const struct gl2_interval *interval,
			const struct readings *readings, const struct usages *usages,
			struct report *report)
{
	if (c->failure) {
		report_fill_failed(report, &c->opt->names, c->plan, 0, c->failure);
	} else {
		double hz = busy_clock_hz(&c->clock, interval, readings);

		gl2_plan_set_clock(c->plan, hz);
		report_fill(report, &c->opt->names, interval, 0);
		busy_clock_drop_rates(&c->clock, interval, hz, report);
	}
	report->peak = c->wants_peak ? &c->peak : NULL;
	report->readings = *readings;
	report->processes = (struct processes){ c->opt->filter, *usages };
	if (!c->failure)
		processes_allow_for_uncounted(report);
}

static void judge(const struct counter *c, const struct gl2_interval *interval,
		  struct report *report)
{
	if (c->opt->summary)
		figures_judge(&c->figures, c->failure ? NULL : interval, report);
}

/* The first interval begins at @origin.  Without @report, this only reads the counters. */
void counter_end_interval(struct counter *c, u64 origin, struct report *report)
{
	struct readings readings;

	if (c->counts)
		counting_or_die(&c->counting, counting_read(&c->counting));
	c->end_time = c->counts ? gl2_interval_end(c->counting.interval) : now_ns();
	c->status = c->counts ? gl2_interval_status(c->counting.interval) :
				gl2_gpu_status(gl2_plan_gpu(c->plan));
	if (!report)
		return;
	sampler_end_interval(c->sampler, &readings);
	make_report(c, c->counting.interval, &readings, &c->usages, report);
	judge(c, c->counting.interval, report);
	report->start = c->last_time ?: origin;
	c->last_time = report->end;
}

static double uncounted_in(const struct counter *c, const struct usages *usages)
{
	return processes_uncounted_share(&(struct processes){ c->opt->filter, *usages });
}

/*
 * Add all the run's intervals to the repeat.  @usages are of the whole run.  A filtered value
 * is from one run, so the work that the filter missed is not averaged over the others.
 */
void counter_keep_run(struct counter *c, const struct usages *usages)
{
	struct readings readings;

	if (c->counts || c->failure) {
		usages_add(&c->all_usages, usages);
		usages_sort(&c->all_usages);
	}
	if (!c->counts)
		return;
	counting_since_start(&c->counting);
	record_add_run(&c->record, c->counting.interval, c->waves);
	sampler_total(c->sampler, &readings);
	readings_add(&c->repeat_readings, &readings);
	readings_add(&c->all_readings, &readings);
	if (uncounted_in(c, usages) > uncounted_in(c, &c->worst_usages)) {
		usages_clear(&c->worst_usages);
		usages_add(&c->worst_usages, usages);
	}
}

/* A report of the repeat under way, from the counter's own @record or a region's. */
void counter_report_record(const struct counter *c, const struct record *record,
			   struct report *report)
{
	make_report(c, record->interval, &c->repeat_readings, &c->worst_usages, report);
	report->end = c->end_time;
	report->status = c->status;
	if (!c->failure)
		record_explain_unrun(record, c->nr_passes, report);
	if (c->opt->replay)
		record_judge_runs(record, c->nr_passes, report);
}

void counter_report_repeat(const struct counter *c, struct report *report)
{
	counter_report_record(c, &c->record, report);
	judge(c, c->record.interval, report);
}

/* @report is from counter_report_repeat(). */
void counter_end_repeat(struct counter *c, int repeat, const struct report *report)
{
	record_end_repeat(&c->record, repeat, report);
	c->repeat_readings = (struct readings){};
	usages_clear(&c->worst_usages);
}

/* The means of the repeats that have ended, or if none has, the repeat under way. */
void counter_report_all(const struct counter *c, struct report *report)
{
	counter_report_repeat(c, report);
	record_take_means(&c->record, report);
	report->readings = c->all_readings;
	report->processes.usages = c->all_usages;
}
