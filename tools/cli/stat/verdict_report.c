// SPDX-License-Identifier: GPL-2.0
/* The verdict, for people and in JSON. */
#include <math.h>

#include "json.h"
#include "report.h"

static const struct {
	const char *name, *text;
} limits[] = {
	[LIMIT_UNCLEAR] = { "unclear", "unclear" },
	[LIMIT_WAITING] = { "waiting_for_work", "GPU waiting for work" },
	[LIMIT_MEMORY] = { "memory_bandwidth", "memory bandwidth" },
	[LIMIT_ALU] = { "alu", "ALU" },
	[LIMIT_LDS] = { "lds", "LDS" },
	[LIMIT_LATENCY] = { "latency", "latency at low occupancy" },
};

static const struct {
	const char *name, *before, *after;
} figures[NR_FIGURES] = {
	[FIGURE_BUSY] = { "shaders_busy", "shaders busy", " of time" },
	[FIGURE_MEMORY] = { "traffic_of_peak", "traffic", " of peak" },
	[FIGURE_ALU] = { "alu_busy", "ALUs", " busy" },
	[FIGURE_LDS] = { "lds_busy", "LDS", " busy" },
	[FIGURE_CONTROLLER] = { "memory_controller_busy", "memory controller", " busy" },
	[FIGURE_CONFLICTS] = { "lds_bank_conflicts", "bank conflicts", " of that" },
	[FIGURE_OCCUPANCY] = { "occupancy", "occupancy", "" },
	[FIGURE_WAITING] = { "waves_waiting", "waves waiting", "" },
	[FIGURE_NO_VGPRS] = { "short_of_vgprs", "short of VGPRs", "" },
	[FIGURE_NO_LDS] = { "short_of_lds", "short of LDS space", "" },
	[FIGURE_NO_SCRATCH] = { "short_of_scratch", "short of scratch space", "" },
	[FIGURE_NO_BARRIERS] = { "short_of_barriers", "short of barriers", "" },
	[FIGURE_NO_WORKGROUPS] = { "short_of_workgroup_slots", "short of workgroup slots", "" },
	[FIGURE_NO_WAVE_SLOTS] = { "short_of_wave_slots", "short of wave slots", "" },
};

/* A figure that lacks one of its inputs can still be a bound. */
struct bound {
	const char *sign, *suffix;
};

static struct bound bound_of(const struct verdict *v, enum figure_id id)
{
	if (id == FIGURE_BUSY && v->busy_is_at_most)
		return (struct bound){ "<=", "_at_most" };
	if (isinf(v->figure[id].high))
		return (struct bound){ ">=", "_at_least" };
	return (struct bound){ "", "" };
}

static void format_limit(char text[TEXT_MAX], const struct verdict *v)
{
	format_to(text, TEXT_MAX, "%s", limits[v->limit].text);
	if (v->limit == LIMIT_UNCLEAR)
		append_to(text, TEXT_MAX, "; %s", v->doubt);
	else if (v->limit == LIMIT_LATENCY && v->limiter)
		append_to(text, TEXT_MAX, ", limited by %s", v->limiter);
	else if (v->limit == LIMIT_LATENCY)
		append_to(text, TEXT_MAX, "; -M occupancy may say why");
	else if (v->limit == LIMIT_WAITING && v->while_busy != LIMIT_UNCLEAR)
		append_to(text, TEXT_MAX, "; while busy, %s", limits[v->while_busy].text);
}

void verdict_print(FILE *out, const struct verdict *v)
{
	char text[TEXT_MAX];

	format_limit(text, v);
	if (v->despite_filter)
		fputs("Whole GPU, with all its processes", out);
	fprintf(out, "\nLikely limit: %s\n", text);
	for (int i = 0; i < v->nr_evidence; i++) {
		enum figure_id id = v->evidence[i];

		fprintf(out, "%s%s %s%.0f%%%s", i ? ", " : "  ", figures[id].before,
			bound_of(v, id).sign, v->figure[id].value, figures[id].after);
	}
	if (v->nr_evidence)
		fputc('\n', out);
}

void verdict_add_json(struct json_object *to, const struct verdict *v)
{
	struct json_object *o = json_add_object(to, "verdict"), *evidence;
	char text[TEXT_MAX];

	format_limit(text, v);
	json_add_string(o, "limit", limits[v->limit].name);
	json_add_string(o, "while_busy", limits[v->while_busy].name);
	if (v->doubt)
		json_add_string(o, "reason", v->doubt);
	if (v->while_busy == LIMIT_LATENCY)
		json_add_string(o, "occupancy_limiter", v->limiter);
	json_add_string(o, "text", text);
	if (v->despite_filter)
		json_add_string(o, "scope", "gpu");

	evidence = json_add_object(o, "evidence");
	for (int i = 0; i < v->nr_evidence; i++) {
		enum figure_id id = v->evidence[i];

		format_to(text, sizeof(text), "%s%s", figures[id].name, bound_of(v, id).suffix);
		json_add_real(evidence, text, round(v->figure[id].value * 10) / 10);
	}
}
