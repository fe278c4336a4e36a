// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "prometheus.h"

#define PREFIX	"amdgpu_gl2_"

static const char *const states[] = {
	"counting", "idle", "asleep", "paused", "stopped", "gated", "preempted", "unresponsive",
	"resetting", "suspended", "unbound", "refused", "waiting",
};

/* A colon, as in a raw event, is kept for recording rules. */
static void series_name(char *name, const struct gl2_quantity *quantity)
{
	char *colon;

	format_to(name, GL2_NAME_SIZE, "%s", quantity->event);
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
void totals_init(struct totals *totals, const struct gl2_gpu *gpu, const struct names *names)
{
	*totals = (struct totals){ .gpu = gpu };

	for (int i = 0; i < names->count; i++) {
		struct series *series = &totals->series[totals->count];
		struct gl2_quantity quantity;

		gl2_resolve(gpu, names->name[i].text, &quantity);
		series_name(series->name, &quantity);
		if (!name_is_for(&names->name[i], gpu) || !*series->name ||
		    find_series(totals, series->name) >= 0)
			continue;
		series->description = quantity.description;
		ok_or_die(gl2_total_new(&series->total));
		totals->count++;
	}
}

/* Events that take turns are scaled up.  Lost time never is: it has a series of its own. */
void totals_add(struct totals *totals, const struct gl2_interval *interval)
{
	const struct gl2_plan *plan = gl2_interval_plan(interval);
	bool added[MAX_NAMES] = {};

	totals->lost_while_open += gl2_interval_lost_ns(interval);
	for (int i = 0; i < gl2_plan_nr_quantities(plan); i++) {
		char name[GL2_NAME_SIZE];
		int n;

		series_name(name, gl2_plan_quantity(plan, i));
		n = find_series(totals, name);
		/* Two spellings of an event make one series. */
		if (n >= 0 && !added[n])
			added[n] = !gl2_total_add(totals->series[n].total, interval, i);
	}
}

/* A pause, or a fault that closed the events, is lost to every series. */
static u64 lost_to(const struct totals *totals, const struct series *series)
{
	return gl2_total_value(series->total)->lost_ns + totals->now.lost -
	       min_u64(totals->lost_while_open, totals->now.lost);
}

static u64 most_lost(const struct totals *totals)
{
	u64 lost = totals->now.lost;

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
	print_label(out, '{', "pci_address", gl2_gpu_pci_address(totals->gpu));
	print_label(out, ',', "chip", gl2_gpu_chip(totals->gpu));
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
	char name[2 * GL2_NAME_SIZE];

	for (int g = 0; g < first; g++)
		if (find_series(&gpus[g], series->name) >= 0)
			return;

	format_to(name, sizeof(name), "%s_total", series->name);
	print_family(out, name, "counter",
		     *series->description ? series->description : "An undescribed event");
	for (int g = first; g < count; g++) {
		int n = find_series(&gpus[g], series->name);

		if (n < 0)
			continue;
		print_series(out, name, &gpus[g], NULL, NULL);
		fprintf(out, "%.0Lf\n", gl2_total_value(gpus[g].series[n].total)->count);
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
			const struct gl2_total_value *value = gl2_total_value(s->total);

			print_series(out, families[account].name, t, "event", s->name);
			if (account == ERROR)
				fprintf(out, "%.0Lf\n", value->error);
			else if (account == LOST)
				print_seconds(out, lost_to(t, s));
			else if (account == COUNTED)
				print_seconds(out, value->counted_ns);
			else
				print_seconds(out, value->estimated_ns);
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
		print_seconds(out, t->now.released);
	}

	print_family(out, "asleep_seconds_total", "counter",
		     "Time for which the GPU was in runtime suspend, and had nothing to count");
	for (t = gpus; t < end; t++) {
		print_series(out, "asleep_seconds_total", t, NULL, NULL);
		print_seconds(out, t->now.asleep);
	}
}

/* An unknown peak has no series, so that a query which divides by it gives nothing. */
static void print_peaks(FILE *out, const struct totals *gpus, int count)
{
	print_family(out, "peak_bytes_per_second", "gauge",
		     "The peak bandwidth of the GPU's memory");
	for (const struct totals *t = gpus; t < gpus + count; t++) {
		if (!t->now.peak)
			continue;
		print_series(out, "peak_bytes_per_second", t, NULL, NULL);
		fprintf(out, "%.0f\n", t->now.peak * 1e9);
	}
}

void prometheus_print(FILE *out, const struct totals *gpus, int count)
{
	print_family(out, "info", "gauge", "The numbering behind the names of events");
	for (int g = 0; g < count; g++) {
		print_series(out, "info", &gpus[g], "select_map", gl2_gpu_select_map(gpus[g].gpu));
		fputs("1\n", out);
	}

	print_family(out, "state", "gauge", "Whether the GPU is being counted, or why not");
	for (int g = 0; g < count; g++) {
		for (int i = 0; i < ARRAY_SIZE(states); i++) {
			print_series(out, "state", &gpus[g], "state", states[i]);
			fprintf(out, "%d\n", !strcmp(gpus[g].now.state, states[i]));
		}
	}

	print_peaks(out, gpus, count);
	print_times(out, gpus, count);
	for (int g = 0; g < count; g++)
		for (int i = 0; i < gpus[g].count; i++)
			print_event(out, gpus, count, g, &gpus[g].series[i]);
}
