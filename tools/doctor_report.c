// SPDX-License-Identifier: GPL-2.0
/* The record of an examination, for people and for a bug report. */
#include <stdarg.h>
#include <string.h>

#include "doctor.h"

#define WIDTH		80
#define DETAIL_COLUMN	29

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[PASSED] = "ok", [UNDECIDED] = "undecided", [WARNING] = "warning",
		[FAILED] = "failed",
	};

	return names[verdict];
}

/* The cursor is at @column, and so is the start of each further line. */
static void print_wrapped(FILE *out, int column, const char *text)
{
	do {
		int length = wrap_length(text, WIDTH - column);

		fprintf(out, "%.*s\n", length, text);
		text += length + strspn(text + length, " ");
		fprintf(out, "%*s", *text ? column : 0, "");
	} while (*text);
}

struct check *exam_record(struct exam *exam, const char *name, enum verdict verdict,
			  const char *fmt, ...)
{
	struct check *check = &exam->check[exam->checks];
	va_list args;

	if (exam->checks++ == MAX_CHECKS)
		die("bug: too many checks");
	put_text(check->name, WORD_MAX, "%s", name);
	check->verdict = verdict;
	va_start(args, fmt);
	vsnprintf(check->detail, TEXT_MAX, fmt, args);
	va_end(args);

	if (exam->progress) {
		fprintf(exam->progress, "  %-10s %-15s ", verdict_name(verdict), name);
		print_wrapped(exam->progress, DETAIL_COLUMN, check->detail);
		fflush(exam->progress);
	}
	return check;
}

void check_remedy(struct check *check, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(check->remedy, sizeof(check->remedy), fmt, args);
	va_end(args);
}

/* The first of those with the worst verdict. */
const struct check *exam_worst(const struct exam *exam)
{
	const struct check *worst = exam->check;

	for (int i = 1; i < exam->checks; i++)
		if (exam->check[i].verdict > worst->verdict)
			worst = &exam->check[i];
	return worst;
}

/* The remedy is left whole, since it has commands to copy. */
void exam_print_advice(FILE *out, const struct exam *exam)
{
	const struct check *worst = exam_worst(exam);

	if (worst->verdict == PASSED)
		fputs("\nEvery check passed.\n", out);
	else if (worst->verdict == UNDECIDED)
		fprintf(out, "\nNothing failed, but not everything could be decided.\n%s\n",
			worst->remedy);
	else
		fprintf(out, "\nRemedy for %s: %s\n", worst->name, worst->remedy);
}

/* A check that was never reached is undecided. */
static enum verdict verdict_of(const struct exam *exam, const char *name)
{
	for (int i = 0; i < exam->checks; i++)
		if (!strcmp(exam->check[i].name, name))
			return exam->check[i].verdict;
	return UNDECIDED;
}

static const char *yes_or_no(bool yes, bool no)
{
	return yes ? "yes" : no ? "no" : "unknown";
}

/* These checks warn of what they saw.  They fail only if they could not look. */
static const char *answer_of(const struct exam *exam, const char *name)
{
	return yes_or_no(verdict_of(exam, name) == PASSED, verdict_of(exam, name) == WARNING);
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
static void add_questions(struct json_object *to, const struct exam *exam)
{
	bool plain_level = *exam->level && !starts_with(exam->level, "profile_");
	bool any = false, all = true, moved;
	char text[TEXT_MAX];

	for (int id = 0; id < NR_BLOCKS; id++) {
		bool passed = verdict_of(exam, block_names[id]) == PASSED;

		if (*exam->gpu.chip && !exam->gpu.block[id].instances)
			continue;
		any |= passed;
		all &= passed;
	}

	/*
	 * Holding the index on one instance to see what breaks would not be safe.  The
	 * driver logs a move that it happens to see, so the answer is never yes.  It
	 * logs the same if writes are ignored, but then nothing counts.
	 */
	moved = any && find_in_log(exam, "GRBM_GFX_INDEX moved", text);
	put_text(text, sizeof(text), "%s; %d of %d busy measurements lost time",
		 moved ? "the driver logged a move" : "no move was found in the log",
		 exam->disturbed, exam->measurements);
	add_answer(to, "index_undisturbed",
		   "Does the CPU's GRBM_GFX_INDEX stay as it was set, while the GPU works?",
		   yes_or_no(false, moved), text);
	add_answer(to, "rendering_correct", "Does the GPU's work stay correct meanwhile?",
		   "unknown", "only the load can tell; see load_status, and say what you saw");
	add_answer(to, "mmio_counts", "Do counters start, latch and read through MMIO alone?",
		   yes_or_no(any, exam->unresponsive),
		   "the counters check, and that of each block; a hung GPU, or one stuck in GFXOFF, also gives no");
	put_text(text, sizeof(text), "the check of each block, at performance level %s",
		 *exam->level ? exam->level : "unknown");
	add_answer(to, "counts_without_profile_level",
		   "Are GFXOFF and the perfmon clock bit enough for every block?",
		   plain_level ? yes_or_no(all, exam->gated) : "unknown", text);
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

/* This takes the exam's facts. */
void exam_add_json(struct json_object *array, struct exam *exam)
{
	struct json_object *o = json_add_object(array, NULL), *checks;
	const struct check *worst = exam_worst(exam);

	json_add_string(o, "pci_address", *exam->address ? exam->address : NULL);
	json_add_string(o, "chip", *exam->gpu.chip ? exam->gpu.chip : NULL);
	json_add_string(o, "verdict", verdict_name(worst->verdict));
	json_add_string(o, "remedy", *worst->remedy ? worst->remedy : NULL);

	checks = json_add_array(o, "checks");
	for (int i = 0; i < exam->checks; i++) {
		struct json_object *check = json_add_object(checks, NULL);

		json_add_string(check, "name", exam->check[i].name);
		json_add_string(check, "verdict", verdict_name(exam->check[i].verdict));
		json_add_string(check, "detail", exam->check[i].detail);
	}
	json_object_object_add(o, "facts", exam->facts);
	exam->facts = NULL;
	add_questions(json_add_object(o, "questions"), exam);
}
