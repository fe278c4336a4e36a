// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "estimate.h"
#include "prometheus.h"

#define PREFIX	"amdgpu_gl2_"

/* How long to gather turns in the hope of a usable estimate, and if they are too few. */
#define PATIENCE_NS		(2 * NSEC_PER_SEC)
#define FEW_TURNS_PATIENCE_NS	(10 * NSEC_PER_SEC)

static const char *const states[] = {
	"counting", "idle", "asleep", "paused", "stopped", "gated", "preempted", "unresponsive",
	"resetting", "suspended", "unbound", "refused", "waiting",
};

/* A colon, as in a raw event, is kept for recording rules. */
static void series_name(char *name, const struct item *item)
{
	char *colon;

	put_text(name, NAME_LEN, "%s", item->input->name);
	colon = strchr(name, ':');
	if (colon)
		*colon = '_';
}

static int find_series(const struct totals *totals, const char *name)
{
	for (int i = 0; i < totals->count; i++)
		if (!strcmp(totals->series[i].name, name))
			return i;
	return -1;
}

/* The names must be events.  Each that the GPU has gets a series, which starts at zero. */
void totals_init(struct totals *totals, const struct gpu *gpu, const struct names *names)
{
	*totals = (struct totals){ .gpu = gpu };

	for (int i = 0; i < names->count; i++) {
		struct series *series = &totals->series[totals->count];
		struct item item;

		if (!item_resolve(&item, gpu, &names->name[i]) || !item.inputs)
			continue;
		series_name(series->name, &item);
		series->description = item.description;
		totals->count += find_series(totals, series->name) < 0;
	}
}

static bool may_improve(const struct tally *tally, enum doubt doubt)
{
	bool few = doubt == DOUBT_NO_TURN || doubt == DOUBT_FEW_TURNS;

	return tally->enabled < (few ? FEW_TURNS_PATIENCE_NS : PATIENCE_NS);
}

/* A counter cannot be missing.  So where stat's value would be, the skipped time is lost. */
static void scale_pending(struct series *series, const struct span *span, int item)
{
	long double added;
	const struct tally *tally = series->pending;
	u64 skipped = tally->skipped > 0 ? tally->skipped : 0, lost = 0;
	struct estimate estimate;

	estimate_item(span->plan, item, tally, &estimate);
	if (skipped && estimate.doubt && span->to->counting && may_improve(tally, estimate.doubt))
		return;

	if (estimate.doubt) {
		lost = estimate.doubt == DOUBT_BLIND ? min_u64(tally->blind, skipped) : skipped;
	} else if (skipped) {
		added = fmaxl(estimate.result.value -
			      tally_count(tally, tally_columns(span->plan, item), 0), 0);
		series->total += added;
		series->error += estimate.error;
		series->scaled_per_ns = added / skipped;
	}
	/* A wait has become a long one after its start was scaled, and a total cannot fall. */
	if (tally->skipped < 0)
		series->error += -tally->skipped * series->scaled_per_ns;
	series->lost += lost;
	series->estimated += skipped - lost;
	free(series->pending);
	series->pending = NULL;
}

static void series_add(struct series *series, const struct span *span, int item)
{
	int columns = tally_columns(span->plan, item);
	struct tally *tally = span_tally(span, item);
	u64 lost = tally->lost + tally->slight + tally->crowded_out + tally->stopped;

	series->total += tally_count(tally, columns, 0);
	series->counted += min_u64(tally_running(tally, columns),
				   tally->enabled - min_u64(lost, tally->enabled));
	series->lost += lost;
	free(tally);

	if (!series->pending)
		series->pending = tally_new(span->plan, item);
	tally_add(series->pending, span->plan, item, span->from, span->to);
	scale_pending(series, span, item);
}

/* Events that take turns are scaled up.  Lost time never is: it has a series of its own. */
void totals_add(struct totals *totals, const struct span *span)
{
	bool added[MAX_NAMES] = {};

	totals->lost_in_spans += span_lost(span);
	for (int i = 0; i < span->plan->items; i++) {
		const struct item *item = &span->plan->item[i];
		char name[NAME_LEN];
		int n;

		series_name(name, item);
		n = find_series(totals, name);
		/* Two spellings of an event make one series. */
		if (!item->inputs || n < 0 || added[n])
			continue;
		added[n] = true;
		series_add(&totals->series[n], span, i);
	}
}

/* A pause, or a fault that closed the events, is lost to every series. */
static u64 lost_to(const struct totals *totals, const struct series *series)
{
	return series->lost + totals->lost - min_u64(totals->lost_in_spans, totals->lost);
}

static u64 most_lost(const struct totals *totals)
{
	u64 lost = totals->lost;

	for (const struct series *s = totals->series; s < totals->series + totals->count; s++)
		lost = lost_to(totals, s) > lost ? lost_to(totals, s) : lost;
	return lost;
}

static void print_escaped(FILE *out, const char *text, bool quoted)
{
	for (; *text; text++) {
		if (*text == '\\' || *text == '\n' || (quoted && *text == '"'))
			fputc('\\', out);
		fputc(*text == '\n' ? 'n' : *text, out);
	}
}

static void print_family(FILE *out, const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP " PREFIX "%s ", name);
	print_escaped(out, help, false);
	fprintf(out, "\n# TYPE " PREFIX "%s %s\n", name, type);
}

static void print_label(FILE *out, char before, const char *label, const char *value)
{
	fprintf(out, "%c%s=\"", before, label);
	print_escaped(out, value, true);
	fputc('"', out);
}

/* All of a line but its value.  @label is one more, or NULL. */
static void print_series(FILE *out, const char *name, const struct totals *totals,
			 const char *label, const char *value)
{
	fprintf(out, PREFIX "%s", name);
	print_label(out, '{', "pci_address", totals->gpu->address);
	print_label(out, ',', "chip", totals->gpu->chip);
	if (label)
		print_label(out, ',', label, value);
	fputs("} ", out);
}

static void print_seconds(FILE *out, u64 ns)
{
	fprintf(out, "%llu.%09llu\n", ns / NSEC_PER_SEC, ns % NSEC_PER_SEC);
}

/* A family's lines must be together, so it is printed for the first GPU that has it. */
static void print_event(FILE *out, const struct totals *gpus, int count, int first,
			const struct series *series)
{
	char name[2 * NAME_LEN];

	for (int g = 0; g < first; g++)
		if (find_series(&gpus[g], series->name) >= 0)
			return;

	put_text(name, sizeof(name), "%s_total", series->name);
	print_family(out, name, "counter",
		     *series->description ? series->description : "An undescribed event");
	for (int g = first; g < count; g++) {
		int n = find_series(&gpus[g], series->name);

		if (n < 0)
			continue;
		print_series(out, name, &gpus[g], NULL, NULL);
		fprintf(out, "%.0Lf\n", gpus[g].series[n].total);
	}
}

enum account { COUNTED, ESTIMATED, LOST, ERROR, NR_ACCOUNTS };

/* One family, with a series for each event. */
static void print_account(FILE *out, const struct totals *gpus, int count, enum account account)
{
	static const struct {
		const char *name, *help;
	} families[NR_ACCOUNTS] = {
		{ "counted_seconds_total",
		  "Time for which an event had a counter and nothing was lost" },
		{ "estimated_seconds_total",
		  "Time between an event's turns on the counters, across which it is scaled up" },
		{ "event_lost_seconds_total",
		  "Time for which an event was neither counted nor estimated, on a GPU in use" },
		{ "estimate_error_total",
		  "How far scaling may have put an event's total out, either way" },
	};

	print_family(out, families[account].name, "counter", families[account].help);
	for (const struct totals *t = gpus; t < gpus + count; t++) {
		for (const struct series *s = t->series; s < t->series + t->count; s++) {
			print_series(out, families[account].name, t, "event", s->name);
			if (account == ERROR)
				fprintf(out, "%.0Lf\n", s->error);
			else
				print_seconds(out, account == COUNTED ? s->counted :
						   account == LOST ? lost_to(t, s) : s->estimated);
		}
	}
}

static void print_times(FILE *out, const struct totals *gpus, int count)
{
	const struct totals *t, *end = gpus + count;

	for (enum account account = 0; account < NR_ACCOUNTS; account++)
		print_account(out, gpus, count, account);

	print_family(out, "lost_seconds_total", "counter",
		     "Time not counted because of a fault, a pause or a long wait for counters");
	for (t = gpus; t < end; t++) {
		print_series(out, "lost_seconds_total", t, NULL, NULL);
		print_seconds(out, most_lost(t));
	}

	print_family(out, "released_seconds_total", "counter",
		     "Time not counted because the GPU, though awake, had gone idle");
	for (t = gpus; t < end; t++) {
		print_series(out, "released_seconds_total", t, NULL, NULL);
		print_seconds(out, t->released);
	}
}

void prometheus_print(FILE *out, const struct totals *gpus, int count)
{
	print_family(out, "info", "gauge", "The numbering behind the names of events");
	for (int g = 0; g < count; g++) {
		print_series(out, "info", &gpus[g], "select_map", gpus[g].gpu->select_map);
		fputs("1\n", out);
	}

	print_family(out, "state", "gauge", "Whether the GPU is being counted, or why not");
	for (int g = 0; g < count; g++) {
		for (int i = 0; i < ARRAY_SIZE(states); i++) {
			print_series(out, "state", &gpus[g], "state", states[i]);
			fprintf(out, "%d\n", !strcmp(gpus[g].state, states[i]));
		}
	}

	print_times(out, gpus, count);
	for (int g = 0; g < count; g++)
		for (int i = 0; i < gpus[g].count; i++)
			print_event(out, gpus, count, g, &gpus[g].series[i]);
}
