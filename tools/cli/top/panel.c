// SPDX-License-Identifier: GPL-2.0
/* From a span to the numbers that top shows. */
#include <math.h>
#include <string.h>

#include "view.h"

const char *const panel_names[] = {
	"read_bandwidth,write_bandwidth,l2_hit_rate,gpu_busy,channel_imbalance",
	"read_32b_share,read_64b_share,read_96b_share,read_128b_share,read_256b_share",
	"write_32b_share,write_64b_share,write_128b_share,write_256b_share",
	NULL
};

static const char *const graph_names[NR_GRAPHS] = {
	"read_bandwidth", "write_bandwidth", "l2_hit_rate", "gpu_busy"
};

const int request_sizes[NR_SIZES] = { 32, 64, 96, 128, 256 };

/* Returns the item's number, or -1 if the chip lacks it. */
static int value_named(const struct span *span, const char *name, struct value *value)
{
	int item = plan_find(span->plan, name);

	if (item >= 0)
		span_value(span, item, value);
	else
		*value = (struct value){ .reason = "this chip cannot count it" };
	return item;
}

static void fill_mix(struct mix *mix, const struct span *span, const char *direction)
{
	char name[NAME_LEN];
	double error = 0, largest = 0;
	bool estimate = false;
	struct value value;

	*mix = (struct mix){};
	for (int i = 0; i < NR_SIZES; i++) {
		put_text(name, sizeof(name), "%s_%db_share", direction, request_sizes[i]);
		mix->share[i] = -1;
		if (value_named(span, name, &value) < 0)
			continue;
		mix->share[i] = value.number;
		if (is_missing(&value))
			put_text(mix->reason, TEXT_MAX, "%s", short_reason(&value));
		estimate |= value.estimate;
		error = fmax(error, value.error);
		largest = fmax(largest, value.number);
	}
	format_error(mix->error, WORD_MAX, estimate, error, largest);
}

static void fill_channels(struct panel *panel, const struct span *span)
{
	const struct block *gl2c = &span->plan->gpu.block[BLOCK_GL2C];
	int item = value_named(span, "channel_imbalance", &panel->imbalance);
	double mean;

	panel->channels = 0;
	if (is_missing(&panel->imbalance))
		return;

	mean = 1.0 * span_count(span, item, 0, ALL_INSTANCES) / gl2c->instances;
	for (int i = 0; i < gl2c->instances; i++) {
		u64 requests = span_count(span, item, 0, gl2c->position[i]);

		while (panel->channels < gl2c->position[i])
			panel->channel[panel->channels++] = -1;
		panel->channel[panel->channels++] = requests / mean;
	}
}

/* Move the graphs on by an interval in which nothing was counted. */
void panel_skip(struct panel *panel)
{
	for (struct graph *g = panel->graph; g < panel->graph + NR_GRAPHS; g++) {
		memmove(g->value + 1, g->value, sizeof(g->value) - sizeof(*g->value));
		g->value[0] = NAN;
		*g->reason = '\0';
		*g->error = '\0';
	}
	panel->shared = false;
	panel->history = min_u64(panel->history + 1, HISTORY);
	panel->reads = (struct mix){ .reason = "-" };
	panel->writes = panel->reads;
	panel->imbalance = (struct value){ .reason = "-" };
	panel->channels = 0;
}

/* The span's plan has panel_names. */
void panel_add(struct panel *panel, const struct span *span)
{
	struct value value;

	panel_skip(panel);
	for (int i = 0; i < NR_GRAPHS; i++) {
		value_named(span, graph_names[i], &value);
		panel->graph[i].value[0] = is_missing(&value) ? NAN : value.number;
		memcpy(panel->graph[i].reason, value.reason, TEXT_MAX);
		format_error(panel->graph[i].error, WORD_MAX, value.estimate, value.error,
			     value.number);
		panel->shared |= value.shared;
	}
	fill_mix(&panel->reads, span, "read");
	fill_mix(&panel->writes, span, "write");
	fill_channels(panel, span);
}
