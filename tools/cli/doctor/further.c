// SPDX-License-Identifier: GPL-2.0
/*
 * Whether each block beyond the main ones counts work of its kind.
 *
 * Many of these blocks have a window, which AMD's profilers open with a packet in a queue.
 * While that is closed, a block's clock or busy event may count all the same.  So a block
 * passes on an event of its work, and the module's word that a window is closed comes first.
 */
#include <stdlib.h>
#include <string.h>

#include "doctor.h"

#define AT_REST_MS	10
/* Long enough for the module to look at a window several times, and so to doubt a closed one. */
#define WORKING_MS	120
#define MAX_EVENTS	8

enum {
	/* The load may well give the block no work, so a zero says nothing. */
	MAY_REST = 1,
	/* Its clock event counts whenever it has work, whether or not the window is open. */
	HAS_CLOCK = 2,
	/* The module also takes its window to be closed if the upper instances count nothing. */
	INDEX_IN_DOUBT = 4,
};

/*
 * From the safest to the riskiest: the blocks that AMD's compute profiler sets up by register
 * writes alone, the ports that all memory traffic crosses, the engines that amdgpu needs for
 * paging, the graphics blocks, and last those of address translation and power.
 */
static const struct probe probes[] = {
	{ "spi", LOAD_COMPUTE, HAS_CLOCK, { "spi_csgn_wave", "spi_csn_wave", "spi_ps0_wave" } },
	{ "grbm_se", LOAD_COMPUTE, HAS_CLOCK, { "grbm_se_spi_busy" } },
	{ "grbmh", LOAD_COMPUTE, HAS_CLOCK, { "grbmh_spi_busy" } },
	{ "td", LOAD_COMPUTE, 0, { "td_total_num_instr_with_perf_wdw" } },
	{ "gl1a", LOAD_COMPUTE, HAS_CLOCK, { "gl1a_arb_requests" } },
	{ "utcl1", LOAD_COMPUTE, 0, { "utcl1_hits" } },
	{ "cpf", LOAD_COMPUTE, HAS_CLOCK, { "cpf_stat_busy" } },
	{ "cpc", LOAD_ASYNC, HAS_CLOCK, { "cpc_stat_busy" } },
	{ "cha", LOAD_COMPUTE, HAS_CLOCK | MAY_REST, { "cha_arb_requests", "cha_busy" } },
	{ "chc", LOAD_COMPUTE, HAS_CLOCK | MAY_REST, { "chc_req" } },
	{ "chcg", LOAD_COMPUTE, MAY_REST, { "chcg_req" } },
	{ "gcr", LOAD_COMPUTE, MAY_REST, { "gcr_cpg_all_req", "gcr_cpc_all_req" } },

	{ "gcea", LOAD_COMPUTE, HAS_CLOCK, { "gcea_rdram_size_req" } },
	{ "gcea_se", LOAD_COMPUTE, INDEX_IN_DOUBT, { "gcea_se_rret_vld" } },
	{ "gcea_cpwd", LOAD_COMPUTE, MAY_REST, { "gcea_cpwd_rret_vld" } },
	/* SDMA has no window, and the generations share no event of its work. */
	{ "sdma", LOAD_COPY, HAS_CLOCK, { "sdma_cycle" } },

	{ "cpg", LOAD_DRAW, HAS_CLOCK, { "cpg_stat_busy" } },
	{ "gl1xa", LOAD_DRAW, HAS_CLOCK | MAY_REST, { "gl1xa_arb_requests" } },
	{ "gl1xc", LOAD_DRAW, HAS_CLOCK | MAY_REST, { "gl1xc_req" } },
	{ "ge1", LOAD_DRAW, 0, { "ge1_assembler_busy" } },
	{ "ge2_dist", LOAD_DRAW, 0, { "ge2_dist_distributer_busy" } },
	{ "ge2_se", LOAD_DRAW, 0, { "ge2_se_spi_esvert_valid" } },
	{ "pa_su", LOAD_DRAW, 0, { "pa_su_clpr_input_prim" } },
	{ "pa_ph", LOAD_DRAW, 0, { "pa_ph_sc0_srps_window_valid", "pa_ph_sc0_pa0_data_fifo_we" } },
	{ "pa_sc", LOAD_DRAW, 0, { "pa_sc_srps_window_valid" } },
	{ "pc", LOAD_DRAW, 0, { "pc_sc_num_waves", "pc_ge_gsdone" } },
	{ "sx", LOAD_DRAW, 0, { "sx_pa_pos", "sx_db0_pixels" } },
	{ "db", LOAD_DRAW, 0, { "db_sc_db_quad_quads" } },
	{ "cb", LOAD_DRAW, 0, { "cb_drawn_pixel" } },
	{ "gds", LOAD_DRAW, MAY_REST, { "gds_se0_noret", "gds_se0_ret" } },

	{ "gcmc_vm_l2", .is_raw = true }, { "gcutcl2", .is_raw = true },
	{ "gcvml2", .is_raw = true }, { "rlc", .is_raw = true }, { "rpb", .is_raw = true },
};

/* A block that is not listed has only its clock event to show. */
static const struct probe unlisted = { "", LOAD_COMPUTE, HAS_CLOCK | MAY_REST };

/* What is counted in one block, all at once.  The events of its work come first. */
struct events {
	const char *name[MAX_EVENTS + 1];	/* ends with NULL */
	char text[MAX_EVENTS][GL2_NAME_SIZE];
	int count, of_work;
	int clock;				/* its index; or -1 */
};

const struct probe *probe_of(const struct report *report, int block)
{
	for (int i = 0; i < ARRAY_SIZE(probes); i++)
		if (!strcmp(probes[i].block, block_of(report, block)->name))
			return &probes[i];
	return &unlisted;
}

/* Fill @blocks with the card's further blocks, the safest first.  Returns how many. */
int list_further_blocks(const struct report *report, int blocks[GL2_BLOCK_LIMIT])
{
	int count = 0;

	for (int i = 0; i < ARRAY_SIZE(probes); i++) {
		blocks[count] = gl2_gpu_find_block(report->gpu, probes[i].block);
		count += blocks[count] >= 0;
	}
	for_each_block(block, report)
		if (!is_main_block(block) && probe_of(report, block) == &unlisted)
			blocks[count++] = block;
	return count;
}

/* Returns the event's index, or -1 if the block has no counter left for it. */
static int add_event(struct events *events, const struct gl2_block_info *info, const char *name)
{
	for (int i = 0; i < events->count; i++)
		if (!strcmp(events->name[i], name))
			return i;
	if (events->count == info->nr_counters || events->count == MAX_EVENTS)
		return -1;
	format_to(events->text[events->count], GL2_NAME_SIZE, "%s", name);
	events->name[events->count] = events->text[events->count];
	return events->count++;
}

static void choose_events(const struct report *report, int block, struct events *events)
{
	const struct gl2_block_info *info = block_of(report, block);
	const struct probe *probe = probe_of(report, block);
	char name[GL2_NAME_SIZE];

	*events = (struct events){ .clock = -1 };
	if (probe->is_raw) {
		for (int select = 0; select < info->nr_counters; select++) {
			format_to(name, sizeof(name), "%s:%d", info->name, select);
			add_event(events, info, name);
		}
		return;
	}

	for (int i = 0; i < ARRAY_SIZE(probe->work) && probe->work[i]; i++)
		if (has_event(report, probe->work[i]))
			add_event(events, info, probe->work[i]);
	events->of_work = events->count;
	if (!gl2_gpu_clock_event(report->gpu, block, name))
		events->clock = add_event(events, info, name);
	if (probe == &unlisted)
		events->of_work = events->count;
}

static void note_counts(struct json_object *to, const char *key, const struct events *events,
			const struct measurement *m)
{
	struct json_object *counts = json_add_object(to, key);

	for (int i = 0; i < events->count && !m->err; i++)
		json_add_count(counts, events->name[i], measurement_count(m, i, GL2_ALL_INSTANCES));
}

/* Count an event in each instance, which shows in which way its sum is wrong. */
void note_instances(struct report *report, struct json_object *to, int block, const char *event)
{
	char formula[TEXT_MAX];
	struct measurement m;

	format_to(formula, sizeof(formula), "max(%s)", event);
	measure(report, &m, (const char *[]){ formula, NULL }, WORKING_MS, PINNED);
	measurement_add_instances(json_add_object(to, "instances"), &m, 0, block_of(report, block));
	measurement_free(&m);
}

/* For a further block that counts: the event of its work that showed so. */
const char *event_that_counted(struct report *report, int block)
{
	struct json_object_iter event;

	json_object_object_foreachC(json_member(report_block_facts(report, block), "counts"), event)
		if (json_object_get_uint64(event.val))
			return event.key;
	return NULL;
}

/* This step judges no count.  The module's very first access to the block is here. */
void try_further_block(struct report *report, int block)
{
	struct measurement m;
	struct events events;

	choose_events(report, block, &events);
	measure(report, &m, events.name, AT_REST_MS, AT_REST);
	note_counts(report_block_facts(report, block), "at_rest", &events, &m);
	halt_on_fault(report, &m);
	if (is_halted(report))
		report_set_state(report, block, BLOCK_FAILED);
	measurement_free(&m);
}

/* Is the block in this mask, in the PMU's directory?  An older module has no such file. */
static bool is_listed(const struct report *report, const char *file, int block)
{
	char mask[WORD_MAX];

	read_line(mask, sizeof(mask), "%s/%s", gl2_gpu_path(report->gpu), file);
	return strtoull(mask, NULL, 16) & BIT(block);
}

static double lost_share(const struct measurement *m)
{
	if (m->err)
		return 0;
	/* The module may date a loss back to the open, which comes before the start. */
	return 1.0 * min_u64(gl2_interval_lost_ns(m->counting.interval), m->enabled_ns) /
	       m->enabled_ns;
}

/* Returns the index of the first event below @end that counted, or -1. */
static int first_moved(const struct measurement *m, int end)
{
	for (int i = 0; i < end; i++)
		if (measurement_count(m, i, GL2_ALL_INSTANCES))
			return i;
	return -1;
}

static bool clock_ran(const struct events *events, const struct measurement *m)
{
	return events->clock >= 0 && measurement_count(m, events->clock, GL2_ALL_INSTANCES);
}

/* The module loses a closed window's time well before it lists the window as closed. */
static bool is_closed(const struct report *report, int block, const struct measurement *m)
{
	return is_listed(report, "caps/windowed_blocks", block) &&
	       (is_listed(report, "hardware/windows_closed", block) || lost_share(m) >= 0.5);
}

static bool is_sure_of_work(const struct report *report, const struct probe *probe)
{
	return !(probe->flags & MAY_REST) && own_load_has(report->work, probe->kind);
}

/* Call while the events are open.  BLOCK_FAILED is whatever measured() has to explain. */
static enum block_state find_state(const struct report *report, int block,
				   const struct events *events, const struct measurement *m)
{
	const struct probe *probe = probe_of(report, block);
	bool gated = measurement_is_gated(m), worked = first_moved(m, events->of_work) >= 0;

	if (measurement_met_fault(m) && !gated)
		return BLOCK_FAILED;
	if (probe->is_raw || !events->of_work)
		return m->err ? BLOCK_GATED : BLOCK_UNVOUCHED;
	if (probe->flags & INDEX_IN_DOUBT && worked && is_closed(report, block, m))
		return BLOCK_MISADDRESSED;
	if (is_closed(report, block, m))
		return probe->flags & HAS_CLOCK && !m->err && !clock_ran(events, m) ?
		       BLOCK_GATED : BLOCK_WINDOW_CLOSED;
	if (worked)
		return BLOCK_COUNTS;
	if (gated)
		return BLOCK_GATED;
	return is_sure_of_work(report, probe) ? BLOCK_SILENT : BLOCK_NO_WORK;
}

static void record_closed(struct report *report, const char *name, const struct events *events,
			  const struct measurement *m)
{
	struct check *check;

	if (clock_ran(events, m))
		check = report_record(report, name, WARNING, "window closed, though %s counts",
				      events->name[events->clock]);
	else
		check = report_record(report, name, WARNING, "window closed: it counts nothing");
	check_remedy(check,
		     "nothing is broken, and no setting is known to help.  This GPU counts the block's work only for a queue that asks for it, which the module cannot do.  The block's events will show as lost time, and the other blocks are not affected.  Please send us the report: %s",
		     "'sudo amdgpu-gl2 doctor --json'");
}

static void record_misaddressed(struct report *report, const char *name, const char *event)
{
	check_remedy(report_record(report, name, WARNING, "%s counts, but not in every instance",
				   event),
		     "AMD's drivers address this block's instances in two ways, and this GPU seems to need the one that the module lacks.  The block's events will show as lost time, and the other blocks are not affected; %s",
		     REPORT_IT);
}

static void record_unvouched(struct report *report, const char *name, const struct events *events,
			     const struct measurement *m)
{
	int moved = 0;

	for (int i = 0; i < events->count; i++)
		moved += !!measurement_count(m, i, GL2_ALL_INSTANCES);
	report_record(report, name, SKIPPED, "cannot be vouched for; %d of %d selects moved", moved,
		      events->count);
}

static void record_zero(struct report *report, int block, enum block_state state, const char *event)
{
	const char *name = block_of(report, block)->name;

	if (state == BLOCK_NO_WORK)
		report_record(report, name, SKIPPED, "no work of its kind is known to have run");
	else
		check_remedy(report_record(report, name, WARNING,
					   "%s stayed at zero under the %s load", event,
					   load_kind_name(probe_of(report, block)->kind)),
			     "the module did not notice, so do not trust a zero from this block; %s",
			     REPORT_IT);
}

/* Returns the state that the check bears out. */
static enum block_state record(struct report *report, int block, enum block_state state,
			       const struct events *events, const struct measurement *m)
{
	const char *name = block_of(report, block)->name;

	if (state == BLOCK_COUNTS)
		report_record(report, name, PASSED, "%s counts",
			      events->name[first_moved(m, events->of_work)]);
	else if (state == BLOCK_WINDOW_CLOSED)
		record_closed(report, name, events, m);
	else if (state == BLOCK_MISADDRESSED)
		record_misaddressed(report, name, events->name[0]);
	else if (state == BLOCK_GATED)
		record_gated(report, name);
	else if (state == BLOCK_UNVOUCHED)
		record_unvouched(report, name, events, m);
	else if (measured(report, m, name) && state != BLOCK_FAILED)
		record_zero(report, block, state, events->name[0]);
	else
		return BLOCK_FAILED;
	return state;
}

/* The module looks at a window only now and then, so work in short bursts can slip past it. */
static bool needs_longer(const struct report *report, int block, enum block_state state)
{
	return state == BLOCK_SILENT ||
	       (state == BLOCK_NO_WORK && is_listed(report, "caps/windowed_blocks", block) &&
		own_load_has(report->work, probe_of(report, block)->kind));
}

void check_further_block(struct report *report, int block)
{
	struct json_object *facts = report_block_facts(report, block);
	const struct probe *probe = probe_of(report, block);
	enum load_kind kind = own_load_has(report->work, probe->kind) ? probe->kind : LOAD_COMPUTE;
	enum block_state state;
	struct measurement m;
	struct events events;

	choose_events(report, block, &events);
	own_load_choose(report->work, kind);
	measure(report, &m, events.name, WORKING_MS, 0);
	state = find_state(report, block, &events, &m);
	if (needs_longer(report, block, state)) {
		measurement_free(&m);
		measure(report, &m, events.name, NOTICE_MS, 0);
		state = find_state(report, block, &events, &m);
	}
	own_load_choose(report->work, LOAD_COMPUTE);

	json_add_string(facts, "load", report->work->own.ready ? load_kind_name(kind) : NULL);
	note_counts(facts, "counts", &events, &m);
	json_add_real(facts, "lost_share", lost_share(&m));
	work_check(report);
	state = is_halted(report) ? BLOCK_FAILED : record(report, block, state, &events, &m);
	report_set_state(report, block, state);
	measurement_free(&m);
	if (state == BLOCK_MISADDRESSED)
		note_instances(report, facts, block, events.name[0]);
}
