// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "counter.h"
#include "messages.h"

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

static int open_plan(struct counter *c, const struct gl2_gpu *gpu, u64 interval, unsigned int flags)
{
	struct gl2_plan_options options = { flags, interval, c->peak.bandwidth };
	struct gl2_plan *plan;

	/* We stand in for a command that is yet to start, and do no work on the GPU. */
	options.pid = c->opt->filter.own ? getpid() : c->opt->filter.pid;
	plan = names_make_plan(&c->opt->names, gpu, options);
	busy_clock_plan(&c->clock, plan);
	if (c->opt->summary)
		figures_plan(&c->figures, plan, !(flags & GL2_PLAN_PARTIAL));
	return counting_open(&c->counting, plan);
}

/* A block that refuses costs the summary only the rows and figures that need it. */
static int open_events(struct counter *c, const struct gl2_gpu *gpu, u64 interval)
{
	int err = open_plan(c, gpu, interval, 0);

	if (err != -EIO || !c->opt->summary)
		return err;
	counting_close(&c->counting);
	return open_plan(c, gpu, interval, GL2_PLAN_PARTIAL);
}

/* @interval is how often the counter will be read; or 0.  It starts disabled. */
void counter_open(struct counter *c, const struct stat_options *opt, const struct gl2_gpu *gpu,
		  u64 interval)
{
	int err;

	*c = (struct counter){ .opt = opt };
	find_peak(c, gpu);
	err = gl2_gpu_check_permission(gpu);
	if (err)
		die("%s", explain_open_error(gpu, err));
	err = open_events(c, gpu, interval);

	/* Counting has woken the GPU, so now it can be asked, and the plan made with its peak. */
	if (!err && c->peak.asleep) {
		struct counting first = c->counting;

		find_peak(c, gpu);
		err = open_events(c, gpu, interval);
		counting_close(&first);
	}
	if (err) {
		c->failure = explain_open_error(gpu, err);
		complain("%s: %s", gl2_gpu_pci_address(gpu), c->failure);
	} else {
		c->sampler = sampler_new(gl2_gpu_pci_address(gpu), interval);
	}
}

void counter_close(struct counter *c)
{
	sampler_free(c->sampler);
	usages_clear(&c->usages);
	counting_close(&c->counting);
}

void counter_enable(struct counter *c, bool enable)
{
	struct gl2_session *session = c->counting.session;

	if (c->failure)
		return;
	counting_or_die(&c->counting,
			enable ? gl2_session_start(session) : gl2_session_stop(session));
	sampler_enable(c->sampler, enable);
}

/* Returns true if the filter has moved.  A process may end first, or not be the user's. */
bool counter_follow(struct counter *c, pid_t pid)
{
	int err;

	if (c->failure || !pid || pid == c->followed)
		return false;
	c->followed = pid;
	err = gl2_session_follow(c->counting.session, pid);
	if (err && err != -ESRCH) {
		const struct gl2_gpu *gpu = gl2_plan_gpu(c->counting.plan);

		complain("%s: cannot count process %d: %s", gl2_gpu_pci_address(gpu), pid,
			 explain_open_error(gpu, err));
	}
	return !err;
}

static void make_report(struct counter *c, u64 start, const struct readings *readings,
			struct report *report)
{
	const struct gl2_interval *interval = c->counting.interval;

	if (c->failure) {
		report_fill_failed(report, &c->opt->names, c->counting.plan, start, c->failure);
	} else {
		double hz = busy_clock_hz(&c->clock, interval, readings);

		gl2_plan_set_clock(c->counting.plan, hz);
		report_fill(report, &c->opt->names, interval, start);
		busy_clock_drop_rates(&c->clock, interval, hz, report);
	}
	report->peak = c->wants_peak ? &c->peak : NULL;
	report->readings = *readings;
	report->processes = (struct processes){ c->opt->filter, c->usages };
	if (!c->failure)
		processes_allow_for_uncounted(report);
	if (c->opt->summary)
		figures_judge(&c->figures, c->failure ? NULL : interval, report);
}

/* The first interval begins at @origin. */
void counter_end_interval(struct counter *c, u64 origin, struct report *report)
{
	struct readings readings;

	if (!c->failure)
		counting_or_die(&c->counting, counting_read(&c->counting));
	sampler_end_interval(c->sampler, &readings);
	make_report(c, c->last_time ?: origin, &readings, report);
	c->last_time = report->end;
}

/* All the intervals that have ended, together. */
void counter_total(struct counter *c, u64 origin, struct report *report)
{
	struct readings readings;

	if (!c->failure)
		counting_since_start(&c->counting);
	sampler_total(c->sampler, &readings);
	make_report(c, origin, &readings, report);
}
