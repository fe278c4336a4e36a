// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "prometheus.h"

#define PREFIX	"amdgpu_gl2_"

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

/* Events that take turns are scaled up.  Lost time never is: it has a series of its own. */
void totals_add(struct totals *totals, const struct span *span)
{
	u64 enabled = span_enabled(span), lost = min_u64(span_lost(span), enabled);
	bool added[MAX_NAMES] = {};

	for (int i = 0; enabled && i < span->plan->items; i++) {
		const struct item *item = &span->plan->item[i];
		u64 running = span_running(span, i);
		struct series *series;
		char name[NAME_LEN];
		int n;

		series_name(name, item);
		n = find_series(totals, name);
		/* Two spellings of an event make one series. */
		if (!item->inputs || n < 0 || added[n])
			continue;
		added[n] = true;

		series = &totals->series[n];
		series->owed += enabled - lost;
		if (!running)
			continue;
		/* A fault may have cut into the running time, or have passed inside it. */
		running = min_u64(running, series->owed);
		series->total += span_count(span, i, 0, ALL_INSTANCES) *
				 (running ? (long double)series->owed / running : 1);
		series->counted += running;
		series->owed = 0;
	}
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

static void print_times(FILE *out, const struct totals *gpus, int count)
{
	const struct totals *t, *end = gpus + count;

	print_family(out, "counted_seconds_total", "counter",
		     "Time for which an event had a counter and nothing was lost");
	for (t = gpus; t < end; t++) {
		for (int i = 0; i < t->count; i++) {
			print_series(out, "counted_seconds_total", t, "event", t->series[i].name);
			print_seconds(out, t->series[i].counted);
		}
	}

	print_family(out, "lost_seconds_total", "counter",
		     "Time not counted because of a fault or a pause");
	for (t = gpus; t < end; t++) {
		print_series(out, "lost_seconds_total", t, NULL, NULL);
		print_seconds(out, t->lost);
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
