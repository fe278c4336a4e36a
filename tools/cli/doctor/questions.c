// SPDX-License-Identifier: GPL-2.0
/* What the checks say about the silicon: yes, no or unknown for each open question. */
#include <glob.h>
#include <string.h>

#include "doctor.h"

/* GUI_ACTIVE cycles for each ns.  No GPU's clock is slower than the first. */
#define STUCK_ACTIVE	0.2
#define RARELY_ACTIVE	0.02

/* The module tests these on the device.  Each is a file in the PMU's hardware directory. */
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
};

/* Copy what the module has learnt so far into the facts.  An older module has no such files. */
void note_hardware(struct exam *exam)
{
	char pattern[2 * TEXT_MAX], word[WORD_MAX];
	struct json_object *facts;
	glob_t files = {};

	if (!exam->gpu)
		return;
	put_text(pattern, sizeof(pattern), "%s/hardware/*", gl2_gpu_path(exam->gpu));
	if (!glob(pattern, 0, NULL, &files)) {
		facts = json_add_object(exam->facts, "hardware");
		for (size_t i = 0; i < files.gl_pathc; i++) {
			read_line(word, sizeof(word), "%s", files.gl_pathv[i]);
			make_printable(word);
			json_add_string(facts, strrchr(files.gl_pathv[i], '/') + 1, word);
		}
	}
	globfree(&files);
}

static bool hardware_is(const struct exam *exam, const char *file, const char *word)
{
	struct json_object *facts = json_object_object_get(exam->facts, "hardware");

	return !strcmp(json_object_get_string(json_object_object_get(facts, file)) ?: "", word);
}

bool index_has_moved(const struct exam *exam)
{
	char word[WORD_MAX];

	if (exam->gpu &&
	    read_line(word, sizeof(word), "%s/hardware/index_moved", gl2_gpu_path(exam->gpu)))
		return !strcmp(word, "yes");
	return log_find(exam, 0, "GRBM_GFX_INDEX moved", NULL);
}

static const char *yes_or_no(bool yes, bool no)
{
	return yes ? "yes" : no ? "no" : "unknown";
}

/* These checks warn of what they saw.  They fail only if they could not look. */
static const char *answer_of(const struct exam *exam, const char *name)
{
	enum verdict verdict = exam_verdict_of(exam, name);

	return yes_or_no(verdict == PASSED, verdict == WARNING);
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
static void add_counting_questions(struct json_object *to, const struct exam *exam)
{
	bool plain_level = *exam->seen.level && !starts_with(exam->seen.level, "profile_");
	bool any = false, all = true, moved;
	char text[TEXT_MAX];

	for_each_block(block, exam) {
		bool passed = exam_verdict_of(exam, block_of(exam, block)->name) == PASSED;

		if (!block_of(exam, block)->nr_instances)
			continue;
		any |= passed;
		all &= passed;
	}

	/*
	 * Holding the index on one instance to see what breaks would not be safe.  The
	 * driver tells of a move that it happens to see, so the answer is never yes.  It
	 * may tell the same if writes are ignored, but then nothing counts.
	 */
	moved = any && index_has_moved(exam);
	put_text(text, sizeof(text), "the driver has seen %s; %d of %d measurements lost time",
		 moved ? "it move" : "no move", exam->stats.disturbed, exam->stats.taken);
	add_answer(to, "index_undisturbed",
		   "Does the CPU's GRBM_GFX_INDEX stay as it was set, while the GPU works?",
		   yes_or_no(false, moved), text);
	add_answer(to, "mmio_counts", "Do counters start, latch and read through MMIO alone?",
		   yes_or_no(any, exam->seen.unresponsive),
		   "the counters check, and that of each block; a hung GPU, or one stuck in GFXOFF, also gives no");
	put_text(text, sizeof(text), "the check of each block, at performance level %s",
		 *exam->seen.level ? exam->seen.level : "unknown");
	add_answer(to, "counts_without_profile_level",
		   "Are GFXOFF and the perfmon clock bit enough for every block?",
		   plain_level ? yes_or_no(all, exam->stats.met_gated) : "unknown", text);
	/* The driver never reads an instance that it takes for harvested. */
	add_answer(to, "gl2c_harvest_right", "Does each GL2C instance thought present count?",
		   answer_of(exam, "gl2c_instances"), "facts.gl2c_requests");
	add_answer(to, "gl2c_sees_load", "Does GL2C count the load's requests?",
		   answer_of(exam, "l2_work"), "facts.l2_work");
	add_answer(to, "sq_sees_load", "Does SQ count the load's instructions?",
		   answer_of(exam, "shader_work"), "facts.shader_work");
	add_answer(to, "read_cost", "Was the time of a read measured?",
		   answer_of(exam, "read_cost"), "facts.read_ns");
}

static void add_load_questions(struct json_object *to, const struct exam *exam)
{
	static const char *const names[] = { "true_reads", "true_writes", "true_waves" };
	enum verdict results = exam_verdict_of(exam, "results");
	bool all_true = true, any_false = false;

	add_answer(to, "rendering_correct", "Does the GPU's work stay correct meanwhile?",
		   yes_or_no(results == PASSED, results == FAILED),
		   results == UNDECIDED ?
		   "only the load can tell; see load_status, and say what you saw" :
		   "the results check; a hang or a reset also gives no");

	/* A check that could not count has no facts. */
	for (int i = 0; i < ARRAY_SIZE(names); i++) {
		all_true &= exam_verdict_of(exam, names[i]) == PASSED;
		any_false |= exam_verdict_of(exam, names[i]) >= WARNING &&
			     json_object_object_get(exam->facts, names[i]);
	}
	add_answer(to, "counts_true", "Are the bytes and waves counted those of a known load?",
		   yes_or_no(all_true, any_false),
		   "facts.true_reads, facts.true_writes and facts.true_waves");
}

static void add_clock_questions(struct json_object *to, const struct exam *exam)
{
	struct json_object *counts = json_object_object_get(exam->facts, "counts_without_clock");
	char moved[TEXT_MAX] = "";
	struct json_object_iter event;

	if (counts)
		json_object_object_foreachC(counts, event)
			if (json_object_get_uint64(event.val))
				add_text(moved, sizeof(moved), "%s%s", *moved ? ", " : "",
					 event.key);
	/* Only a few events of each block are tried, so the answer is never no. */
	add_answer(to, "events_without_clock",
		   "Does any event count in a block whose perfmon clock is off?",
		   yes_or_no(*moved, false),
		   *moved ? moved : counts ? "none of facts.counts_without_clock did" :
		   "the module keeps the clock on, so this shows only if a block stands still under the built-in load");

	add_answer(to, "gui_active_when_idle", "Is GUI_ACTIVE set while no shader runs?",
		   yes_or_no(exam->seen.idle_active >= STUCK_ACTIVE,
			     exam->seen.idle_active < RARELY_ACTIVE &&
			     exam_verdict_of(exam, "grbm") == PASSED),
		   "facts.per_second_at_rest; an idle ROCm process can make it so");
}

void add_questions(struct json_object *to, const struct exam *exam)
{
	add_counting_questions(to, exam);
	add_load_questions(to, exam);
	add_clock_questions(to, exam);

	for (int i = 0; i < ARRAY_SIZE(learnt); i++)
		add_answer(to, learnt[i].file, learnt[i].question,
			   yes_or_no(hardware_is(exam, learnt[i].file, "yes"),
				     hardware_is(exam, learnt[i].file, "no")), "facts.hardware");
	add_answer(to, "selects_change_running",
		   "Does a new select take effect while the counters run?",
		   yes_or_no(hardware_is(exam, "select_change", "running"),
			     hardware_is(exam, "select_change", "stopped") ||
			     hardware_is(exam, "select_change", "reset")),
		   "facts.hardware.select_change");
	add_answer(to, "counter_order_matters",
		   "Does a counter fail to count if one below it is unused?", "unknown",
		   "AMD forbids that state, so the module always fills counters in order and it is never tried");
}
