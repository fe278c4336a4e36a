// SPDX-License-Identifier: GPL-2.0
/*
 * How far a mask of VMIDs reaches.  Each event is counted under the same load with no filter,
 * and then under an empty mask.  The module relies on no answer, so every answer passes.
 */
#include <math.h>
#include <string.h>

#include "doctor.h"

#define COMPARE_MS	120
/* An event that happens less often than this in a run may miss the next by chance. */
#define FEW		20
/* Shares of an event's rate that get through. */
#define HIDDEN		0.05
#define UNTOUCHED	0.5

enum obedience { OBEYS, OBEYS_PARTLY, IGNORES, UNTOLD, NR_OBEDIENCES };

/* For JSON, and for people. */
static const struct {
	const char *word, *heading;
} obediences[] = {
	[OBEYS] = { "yes", "obeyed by" },
	[OBEYS_PARTLY] = { "partly", "partly obeyed by" },
	[IGNORES] = { "no", "ignored by" },
	[UNTOLD] = { "unknown", "unknown for" },
};

/* An event of work in each main block that has no mask of its own.  GRBM takes no filter. */
static const struct {
	const char *block, *event;
} main_events[] = {
	{ "gl2c", "req" }, { "gl2a", "gl2a_req_gl2c0" }, { "gl1c", "gl1c_req" },
	{ "tcp", "tcp_req" }, { "ta", "ta_total_wavefronts" },
};

/* Events that no single wave causes, and the check of their block's mask. */
static const struct {
	const char *mask, *event;
} cycle_events[] = {
	{ "sq_mask", "sq_cycles" }, { "sq_mask", "sq_busy_cycles" },
	{ "sq_mask", "sqc_icache_req" }, { "sq_mask", "sqc_dcache_req" },
	{ "sqg_mask", "sqg_cycles" }, { "sqg_mask", "sqg_busy_cycles" },
};

#define MAX_EVENTS	(GL2_BLOCK_LIMIT + ARRAY_SIZE(cycle_events))

/* What is counted under one kind of load, all at once. */
struct trial {
	const char *event[MAX_EVENTS + 1];	/* ends with NULL */
	const char *block[MAX_EVENTS];		/* NULL for one of cycle_events */
	int count;
};

/* What one run of a trial found. */
struct rates {
	double of_event[MAX_EVENTS];		/* per second */
	double of_passes;			/* of the load, per second */
};

static void add_event(const struct report *report, struct trial *trial, const char *block,
		      const char *event)
{
	if (!event || !has_event(report, event))
		return;
	trial->block[trial->count] = block;
	trial->event[trial->count++] = event;
}

static const char *event_of(struct report *report, int block)
{
	if (!is_main_block(block))
		return event_that_counted(report, block);
	for (int i = 0; i < ARRAY_SIZE(main_events); i++)
		if (!strcmp(main_events[i].block, block_of(report, block)->name))
			return main_events[i].event;
	return NULL;
}

/* The kind of load under which the block was seen to count. */
static enum load_kind kind_of(const struct report *report, int block)
{
	enum load_kind kind = probe_of(report, block)->kind;

	return own_load_has(report->work, kind) ? kind : LOAD_COMPUTE;
}

static void choose_events(struct report *report, enum load_kind kind, struct trial *trial)
{
	*trial = (struct trial){};
	for_each_block(block, report)
		if (report->state[block] == BLOCK_COUNTS && kind_of(report, block) == kind)
			add_event(report, trial, block_of(report, block)->name,
				  event_of(report, block));
	for (int i = 0; i < ARRAY_SIZE(cycle_events) && kind == LOAD_COMPUTE; i++)
		if (report_verdict_of(report, cycle_events[i].mask) == PASSED)
			add_event(report, trial, NULL, cycle_events[i].event);
}

/* Is there anything to count under this kind of load? */
bool reach_needs(struct report *report, enum load_kind kind)
{
	struct trial trial;

	choose_events(report, kind, &trial);
	return trial.count;
}

/* A rate is NAN if it missed time, or if it is too rare unfiltered.  False after a fault. */
static bool count_rates(struct report *report, const struct trial *trial, unsigned int flags,
			struct rates *rates)
{
	struct measurement m;
	bool usable;

	measure(report, &m, trial->event, COMPARE_MS, flags);
	work_check(report);
	usable = !is_halted(report) &&
		 (!measurement_met_fault(&m) || measured(report, &m, "mask_reach"));
	for (int i = 0; i < trial->count; i++) {
		bool tells = flags & OF_NOBODY ? measurement_is_whole(&m, i) :
						 measurement_value(&m, i) >= FEW;

		rates->of_event[i] = tells ? measurement_rate(&m, i) : NAN;
	}
	rates->of_passes = 1e9 * report->work->own.last.passes / m.enabled_ns;
	measurement_free(&m);
	return usable;
}

/*
 * The load's pace varies from run to run.  Some events follow that pace and others the clock,
 * so the mask is credited only with the change that neither explains.
 */
static double share_through(const struct rates *unfiltered, const struct rates *masked, int i)
{
	double by_time = masked->of_event[i] / unfiltered->of_event[i];
	double by_work = by_time * unfiltered->of_passes / masked->of_passes;

	return fabs(by_work - 1) < fabs(by_time - 1) ? by_work : by_time;
}

static enum obedience obedience_of(double share)
{
	if (isnan(share))
		return UNTOLD;
	return share <= HIDDEN ? OBEYS : share < UNTOUCHED ? OBEYS_PARTLY : IGNORES;
}

/* Returns false, with a check recorded, if the events could not be counted. */
bool try_reach(struct report *report, enum load_kind kind)
{
	struct rates unfiltered, masked;
	struct trial trial;
	bool usable;

	choose_events(report, kind, &trial);
	own_load_choose(report->work, kind);
	usable = count_rates(report, &trial, 0, &unfiltered) &&
		 count_rates(report, &trial, OF_NOBODY, &masked);
	own_load_choose(report->work, LOAD_COMPUTE);

	for (int i = 0; i < trial.count && usable; i++) {
		const char *fact = trial.block[i] ? "mask_reach" : "mask_cycles";
		struct json_object *rows = json_member(report->facts, fact);
		struct json_object *row = json_add_object(rows, trial.block[i] ?: trial.event[i]);
		double share = share_through(&unfiltered, &masked, i);

		json_add_string(row, "obeys", obediences[obedience_of(share)].word);
		json_add_string(row, "event", trial.event[i]);
		json_add_string(row, "load", load_kind_name(kind));
		json_add_real(row, "per_second", unfiltered.of_event[i]);
		json_add_real(row, "share", share);
	}
	return usable;
}

/* Returns false if no row has that answer. */
static bool list_rows(char *text, size_t size, struct json_object *rows, enum obedience obedience)
{
	struct json_object_iter row;
	bool any = false;

	json_object_object_foreachC(rows, row) {
		if (strcmp(json_object_get_string(json_object_object_get(row.val, "obeys")),
			   obediences[obedience].word))
			continue;
		if (!any)
			append_to(text, size, "%s%s", *text ? "; " : "",
				  obediences[obedience].heading);
		append_to(text, size, " %s", row.key);
		any = true;
	}
	return any;
}

static void record_rows(struct report *report, const char *name, const char *subject)
{
	struct json_object *rows = json_member(report->facts, name);
	char text[2 * TEXT_MAX] = "";
	bool told = false;

	for (int obedience = 0; obedience < NR_OBEDIENCES; obedience++)
		told |= list_rows(text, sizeof(text), rows, obedience) && obedience != UNTOLD;
	if (told)
		report_record(report, name, PASSED, "%s %s", subject, text);
	else
		work_advise(report, report_record(report, name, UNDECIDED,
						  "no event could be compared"), "such events");
}

void check_reach(struct report *report)
{
	record_rows(report, "mask_reach", "SQ's mask is");
	record_rows(report, "mask_cycles", "the masks are");
}
