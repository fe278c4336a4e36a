// SPDX-License-Identifier: GPL-2.0
/* What the checks say about the silicon: yes, no or unknown for each open question. */
#include <glob.h>
#include <string.h>

#include "doctor.h"

/* GUI_ACTIVE cycles for each ns.  No GPU's clock is slower than the first. */
#define STUCK_ACTIVE	0.2
#define RARELY_ACTIVE	0.02

/* Questions that the module tests on the device.  Each has a file in the PMU's hardware/. */
static const struct {
	const char *file, *question;
} learnt[] = {
	{ "index_reads_back", "Does GRBM_GFX_INDEX read back?" },
	{ "state_reads_back", "Does CP_PERFMON_CNTL read back?" },
	{ "controls_read_back", "Do the control registers of SQ and SQG read back?" },
	{ "selects_read_back", "Do the select registers read back?" },
	{ "harvest_readable", "Can the harvest registers be read?" },
	{ "counters_latch", "Do counters hold their value until the CPU next asks for a sample?" },
	{ "clock_bit_sets", "Does the perfmon clock bit stay set when the CPU sets it?" },
	{ "mask_acts_at_once", "Does a mask of VMIDs apply to waves that are already resident?" },
};

/* Questions that some blocks' checks answer.  An idle or absent block has no say. */
static const struct {
	const char *key, *question, *blocks[12];
} windows[] = {
	{ "spi_window_open", "Does SPI count waves without a packet in their queue?", { "spi" } },
	{ "memory_windows_open", "Do the further memory blocks count without such a packet?",
	  { "td", "gl1a", "gl1xa", "gl1xc", "utcl1", "cha", "chc", "chcg", "gcr", "gcea_se",
	    "gcea_cpwd" } },
	{ "graphics_windows_open", "Do the graphics blocks count without such a packet?",
	  { "cb", "db", "pa_su", "pa_sc", "pa_ph", "sx", "ge1", "ge2_dist", "ge2_se", "pc",
	    "gds" } },
};

/* Copy what the module has learnt so far into the facts.  An older module has no such files. */
void note_hardware(struct report *report)
{
	char pattern[2 * TEXT_MAX], word[WORD_MAX];
	struct json_object *facts;
	glob_t files = {};

	if (!report->gpu)
		return;
	format_to(pattern, sizeof(pattern), "%s/hardware/*", gl2_gpu_path(report->gpu));
	if (!glob(pattern, 0, NULL, &files)) {
		facts = json_add_object(report->facts, "hardware");
		for (size_t i = 0; i < files.gl_pathc; i++) {
			read_line(word, sizeof(word), "%s", files.gl_pathv[i]);
			make_printable(word);
			json_add_string(facts, strrchr(files.gl_pathv[i], '/') + 1, word);
		}
	}
	globfree(&files);
}

/* As of the last note_hardware(). */
bool hardware_is(const struct report *report, const char *file, const char *word)
{
	struct json_object *facts = json_object_object_get(report->facts, "hardware");

	return !strcmp(json_object_get_string(json_object_object_get(facts, file)) ?: "", word);
}

bool index_has_moved(const struct report *report)
{
	char word[WORD_MAX];

	if (report->gpu &&
	    read_line(word, sizeof(word), "%s/hardware/index_moved", gl2_gpu_path(report->gpu)))
		return !strcmp(word, "yes");
	return log_find(report, 0, "GRBM_GFX_INDEX moved", NULL);
}

static const char *yes_or_no(bool yes, bool no)
{
	return yes ? "yes" : no ? "no" : "unknown";
}

/* The checks behind these answers warn of what they saw, and fail only if they could not count. */
static const char *answer_of(const struct report *report, const char *name)
{
	enum verdict verdict = report_verdict_of(report, name);

	return yes_or_no(verdict == PASSED, verdict == WARNING && !report_leaves_out(report, name));
}

static void add_answer(struct json_object *to, const char *key, const char *question,
		       const char *answer, const char *evidence)
{
	struct json_object *o = json_add_object(to, key);

	json_add_string(o, "question", question);
	json_add_string(o, "answer", answer);
	json_add_string(o, "evidence", evidence);
}

/* Another profiler or a reset fails a check too, but says nothing about the silicon. */
static void add_counting_questions(struct json_object *to, const struct report *report)
{
	bool plain_level = *report->seen.level && !starts_with(report->seen.level, "profile_");
	bool any = false, all = true, moved;
	char text[TEXT_MAX];

	for_each_block(block, report) {
		enum block_state state = report->state[block];

		any |= state == BLOCK_COUNTS;
		all &= state == BLOCK_COUNTS || state == BLOCK_ABSENT || state == BLOCK_UNVOUCHED ||
		       (state == BLOCK_NO_WORK && !is_main_block(block));
	}

	/*
	 * Holding the index on one instance to see what breaks would not be safe.  The
	 * module tells of a move that it happens to see, so the answer is never yes.  The
	 * module may tell the same if writes are ignored, but then nothing counts.
	 */
	moved = any && index_has_moved(report);
	format_to(text, sizeof(text), "the module has seen %s; %d of %d measurements lost time",
		  moved ? "it move" : "no move", report->stats.disturbed, report->stats.taken);
	add_answer(to, "index_undisturbed",
		   "Does the CPU's GRBM_GFX_INDEX stay as it was set, while the GPU works?",
		   yes_or_no(false, moved), text);
	add_answer(to, "mmio_counts", "Do counters start, latch and read through MMIO alone?",
		   yes_or_no(any, report->seen.unresponsive),
		   "the counters check, and that of each block; a hung GPU, or one stuck in GFXOFF, also gives no");
	format_to(text, sizeof(text), "the check of each block, at performance level %s",
		  *report->seen.level ? report->seen.level : "unknown");
	add_answer(to, "counts_without_profile_level",
		   "Are GFXOFF and the perfmon clock bit enough for every block?",
		   plain_level ? yes_or_no(all, report->stats.met_gated) : "unknown", text);
	/* The module never reads an instance that it takes for harvested. */
	add_answer(to, "gl2c_harvest_right", "Does each GL2C instance thought present count?",
		   answer_of(report, "gl2c_instances"), "facts.gl2c_requests");
	add_answer(to, "gl2c_sees_load", "Does GL2C count the load's requests?",
		   answer_of(report, "l2_work"), "facts.l2_work");
	add_answer(to, "sq_sees_load", "Does SQ count the load's instructions?",
		   answer_of(report, "shader_work"), "facts.shader_work");
	add_answer(to, "read_cost", "Was the time of a read measured?",
		   answer_of(report, "read_cost"), "facts.read_ns");
}

static void add_load_questions(struct json_object *to, const struct report *report)
{
	static const char *const names[] = { "true_reads", "true_writes", "true_waves" };
	enum verdict results = report_verdict_of(report, "results");
	bool all_true = true, any_false = false;

	add_answer(to, "rendering_correct", "Does the GPU's work stay correct meanwhile?",
		   yes_or_no(results == PASSED, results == FAILED),
		   results == UNDECIDED ?
		   "only the load can tell; see load_status, and say what you saw" :
		   "the results check; a hang or a reset also gives no");

	/* A check that could not count has no facts. */
	for (int i = 0; i < ARRAY_SIZE(names); i++) {
		all_true &= report_verdict_of(report, names[i]) == PASSED;
		any_false |= report_verdict_of(report, names[i]) >= WARNING &&
			     json_object_object_get(report->facts, names[i]);
	}
	add_answer(to, "counts_true", "Are the bytes and waves counted those of a known load?",
		   yes_or_no(all_true, any_false),
		   "facts.true_reads, facts.true_writes and facts.true_waves");
}

static void add_clock_questions(struct json_object *to, const struct report *report)
{
	struct json_object *counts = json_object_object_get(report->facts, "counts_without_clock");
	char moved[TEXT_MAX] = "";
	struct json_object_iter event;

	if (counts)
		json_object_object_foreachC(counts, event)
			if (json_object_get_uint64(event.val))
				append_to(moved, sizeof(moved), "%s%s", *moved ? ", " : "",
					  event.key);
	/* Only a few events of each block are tried, so the answer is never no. */
	add_answer(to, "events_without_clock",
		   "Does any event count in a block whose perfmon clock is off?",
		   yes_or_no(*moved, false),
		   *moved ? moved : counts ? "none of facts.counts_without_clock did" :
		   "the module keeps the clock on, so this shows only if a block stands still under the built-in load");

	add_answer(to, "gui_active_when_idle", "Is GUI_ACTIVE set while no shader runs?",
		   yes_or_no(report->seen.idle_active >= STUCK_ACTIVE,
			     report->seen.idle_active < RARELY_ACTIVE &&
			     report_verdict_of(report, "grbm") == PASSED),
		   "facts.per_second_at_rest; an idle ROCm process can make it so");
}

static void add_window_question(struct json_object *to, const struct report *report, int index)
{
	bool any = false, untold = false;
	char closed[TEXT_MAX] = "";

	for (const char *const *name = windows[index].blocks; report->gpu && *name; name++) {
		int block = gl2_gpu_find_block(report->gpu, *name);
		enum block_state state = block < 0 ? BLOCK_ABSENT : report->state[block];

		if (state == BLOCK_WINDOW_CLOSED || state == BLOCK_SILENT)
			append_to(closed, sizeof(closed), "%s%s", *closed ? ", " : "not in ",
				  *name);
		any |= state == BLOCK_COUNTS;
		untold |= state != BLOCK_COUNTS && state != BLOCK_NO_WORK && state != BLOCK_ABSENT;
	}
	add_answer(to, windows[index].key, windows[index].question,
		   yes_or_no(any && !untold, *closed), *closed ? closed : "facts.blocks");
}

static void add_further_questions(struct json_object *to, const struct report *report)
{
	static const char *const draws[] = {
		"true_vertices", "true_primitives", "true_exports", "true_pixels"
	};
	bool all_true = true, any_false = false, misaddressed = false;

	for_each_block(block, report)
		misaddressed |= report->state[block] == BLOCK_MISADDRESSED;
	for (int i = 0; i < ARRAY_SIZE(windows); i++)
		add_window_question(to, report, i);
	add_answer(to, "fabric_addressing_right",
		   "Do the ports to the fabric add up to L2's reads?",
		   misaddressed ? "no" : answer_of(report, "fabric_reads"),
		   misaddressed ? "facts.blocks.gcea_se" : "facts.fabric_reads");
	add_answer(to, "spi_sees_compute_queues", "Does SPI count the waves of two compute queues?",
		   answer_of(report, "spi_async_waves"),
		   "facts.spi_async_waves; amdgpu chooses their pipes, so yes does not cover all");

	for (int i = 0; i < ARRAY_SIZE(draws); i++) {
		all_true &= !strcmp(answer_of(report, draws[i]), "yes");
		any_false |= !strcmp(answer_of(report, draws[i]), "no");
	}
	add_answer(to, "draw_counts_true",
		   "Are the vertices, primitives and pixels counted those of a known draw?",
		   yes_or_no(all_true, any_false),
		   "facts.true_vertices, facts.true_primitives, facts.true_exports and facts.true_pixels");
}

/* @fact has a row for each block or event that was tried.  One that obeys makes a yes. */
static void add_reach_question(struct json_object *to, const struct report *report,
			       const char *key, const char *question, const char *fact)
{
	struct json_object *facts = json_object_object_get(report->facts, fact);
	char reached[2 * TEXT_MAX] = "", evidence[TEXT_MAX];
	struct json_object_iter row;
	bool ignored = false;

	if (facts)
		json_object_object_foreachC(facts, row) {
			const char *obeys =
				json_object_get_string(json_object_object_get(row.val, "obeys"));

			ignored |= !strcmp(obeys, "no");
			if (!strcmp(obeys, "yes") || !strcmp(obeys, "partly"))
				append_to(reached, sizeof(reached), "%s%s", *reached ? ", " : "",
					  row.key);
		}
	format_to(evidence, sizeof(evidence), "facts.%s", fact);
	add_answer(to, key, question, yes_or_no(*reached, ignored), *reached ? reached : evidence);
}

static void add_process_questions(struct json_object *to, const struct report *report)
{
	bool had_samples = report_verdict_of(report, "sample_pcs") != UNDECIDED;

	add_answer(to, "sq_mask_works", "Does SQ obey its mask of VMIDs?",
		   answer_of(report, "sq_mask"), "facts.sq_mask and facts.hardware");
	add_answer(to, "sqg_mask_works", "Does SQG obey its mask of VMIDs?",
		   answer_of(report, "sqg_mask"), "facts.sqg_mask and facts.hardware");
	add_answer(to, "process_counts_true", "Does pid= count all the waves of a known load?",
		   answer_of(report, "process_waves"), "facts.process_waves");
	add_reach_question(to, report, "mask_reaches_other_blocks",
			   "Does any other block obey SQ's mask?", "mask_reach");
	add_reach_question(to, report, "mask_reaches_cycles",
			   "Does any event of SQ or SQG that no single wave causes obey the mask?",
			   "mask_cycles");
	add_answer(to, "samples_name_process", "Do samples of waves name the right process?",
		   had_samples ? answer_of(report, "samples") : "unknown", "facts.samples");
	add_answer(to, "running_waves_answer", "Do most running waves give their PC?",
		   answer_of(report, "sample_pcs"), "facts.samples");
}

void add_questions(struct json_object *to, const struct report *report)
{
	add_counting_questions(to, report);
	add_load_questions(to, report);
	add_clock_questions(to, report);
	add_further_questions(to, report);
	add_process_questions(to, report);

	for (int i = 0; i < ARRAY_SIZE(learnt); i++)
		add_answer(to, learnt[i].file, learnt[i].question,
			   yes_or_no(hardware_is(report, learnt[i].file, "yes"),
				     hardware_is(report, learnt[i].file, "no")), "facts.hardware");
	add_answer(to, "selects_change_running",
		   "Does a new select take effect while the counters run?",
		   yes_or_no(hardware_is(report, "select_change", "running"),
			     hardware_is(report, "select_change", "stopped") ||
			     hardware_is(report, "select_change", "reset")),
		   "facts.hardware.select_change");
	add_answer(to, "counter_order_matters",
		   "Does a counter fail to count if one below it is unused?", "unknown",
		   "AMD forbids that state, so the module always fills counters in order and it is never tried");
}
