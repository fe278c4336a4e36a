// SPDX-License-Identifier: GPL-2.0
/* From an interval to the numbers that top shows. */
#include <math.h>
#include <string.h>

#include "messages.h"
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

/* Returns the quantity's index, or a negative errno if the chip lacks it. */
static int value_named(const struct gl2_interval *interval, const char *name,
		       struct gl2_value *value, char reason[TEXT_MAX])
{
	const struct gl2_plan *plan = gl2_interval_plan(interval);
	int index = gl2_plan_find(plan, name);

	gl2_interval_value(interval, index, value);
	explain_missing(reason, plan, value);
	return index;
}

static void fill_mix(struct mix *mix, const struct gl2_interval *interval, const char *direction)
{
	char name[GL2_NAME_SIZE], reason[TEXT_MAX];
	double error = 0, largest = 0;
	bool estimate = false;
	struct gl2_value value;

	*mix = (struct mix){};
	for (int i = 0; i < NR_SIZES; i++) {
		format_to(name, sizeof(name), "%s_%db_share", direction, request_sizes[i]);
		mix->share[i] = -1;
		if (value_named(interval, name, &value, reason) < 0)
			continue;
		mix->share[i] = value.number;
		if (value.missing)
			format_to(mix->reason, TEXT_MAX, "%s", shorten_reason(&value, reason));
		estimate |= value.estimate;
		error = fmax(error, value.error);
		largest = fmax(largest, value.number);
	}
	format_error(mix->error, WORD_MAX, estimate, error, largest);
}

static void fill_channels(struct panel *panel, const struct gl2_interval *interval)
{
	const struct gl2_gpu *gpu = gl2_plan_gpu(gl2_interval_plan(interval));
	const struct gl2_block_info *gl2c = gl2_gpu_block(gpu, gl2_gpu_find_block(gpu, "gl2c"));
	struct gl2_value value;
	int index = value_named(interval, "channel_imbalance", &value, panel->channels_reason);
	double mean;

	if (value.missing)
		return;

	format_error(panel->channels_error, WORD_MAX, value.estimate, value.error, value.number);
	mean = 1.0 * gl2_interval_count(interval, index, GL2_ALL_INSTANCES) / gl2c->nr_instances;
	for (int i = 0; i < gl2c->nr_instances; i++) {
		u64 requests = gl2_interval_count(interval, index, gl2c->position[i]);

		while (panel->channels < gl2c->position[i])
			panel->channel[panel->channels++] = -1;
		panel->channel[panel->channels++] = requests / mean;
	}
}

void panel_set_heading(struct panel *panel, const struct gl2_gpu *gpu, const char *state,
		       const char *note, u64 lost_ns)
{
	panel->gpu = gpu;
	panel->state = state;
	panel->note = note;
	panel->lost_seconds = 1.0 * lost_ns / NSEC_PER_SEC;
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
	*panel->sensors = '\0';
	panel->history = min_u64(panel->history + 1, HISTORY);
	panel->reads = (struct mix){ .reason = "-" };
	panel->writes = panel->reads;
	format_to(panel->channels_reason, TEXT_MAX, "-");
	panel->channels = 0;
}

/* The interval's plan has panel_names. */
void panel_add(struct panel *panel, const struct gl2_interval *interval)
{
	struct gl2_value value;

	panel_skip(panel);
	for (int i = 0; i < NR_GRAPHS; i++) {
		value_named(interval, graph_names[i], &value, panel->graph[i].reason);
		panel->graph[i].value[0] = value.missing ? NAN : value.number;
		format_error(panel->graph[i].error, WORD_MAX, value.estimate, value.error,
			     value.number);
		panel->shared |= value.shared;
	}
	fill_mix(&panel->reads, interval, "read");
	fill_mix(&panel->writes, interval, "write");
	fill_channels(panel, interval);
}

/* Call after panel_add(), with the readings of the same interval. */
void panel_set_sensors(struct panel *panel, const struct readings *readings, double peak)
{
	readings_format(panel->sensors, readings);
	panel->peak = peak;
}
