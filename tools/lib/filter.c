// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "filter.h"

/* How the names begin of events that no single wave causes.  They may ignore a filter. */
static const char *const ownerless[] = {
	"sq_cycles", "sq_busy_cycles", "sqc_",
	"sqg_cycles", "sqg_busy_cycles", "sqg_refclks", "sqg_level_wgp_active", "sqg_ttrace_",
};

static bool is_ownerless_name(const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(ownerless); i++)
		if (starts_with(name, ownerless[i]))
			return true;
	return false;
}

static bool is_ownerless(const struct gl2_gpu *gpu, const struct input *input)
{
	const struct event_text *text;
	struct event event;

	if (!strchr(input->name, ':'))
		return is_ownerless_name(input->name);
	for (int i = 0; (text = catalog_at(gpu->generation, i)); i++)
		if (is_ownerless_name(text->name) && event_find(gpu, text->name, &event) &&
		    event.config == input->event.config)
			return true;
	return false;
}

/* Only if every event can be: one process's work over everybody's would mean nothing. */
bool can_filter(const struct gl2_gpu *gpu, const struct quantity *quantity)
{
	if (!quantity->blocks || quantity->blocks & ~gpu->filterable_blocks)
		return false;
	for_each_input(input, quantity)
		if (is_ownerless(gpu, input))
			return false;
	return true;
}
