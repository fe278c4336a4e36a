// SPDX-License-Identifier: GPL-2.0
/* What has been found out about a card, for people and for a bug report. */
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "doctor.h"

#define WIDTH		80
#define DETAIL_COLUMN	29

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[SKIPPED] = "skipped", [PASSED] = "ok", [UNDECIDED] = "undecided",
		[WARNING] = "warning", [FAILED] = "failed",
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

/* @exam must be zeroed.  @address is empty on a machine with no card. */
void exam_init(struct exam *exam, const char *address, bool optional, struct work *work, FILE *out)
{
	put_text(exam->address, WORD_MAX, "%s", address);
	exam->optional = optional;
	exam->work = work;
	exam->out = out;
	exam->log_start = log_length();
	exam->facts = json_new();
	exam->seen = (struct observations){ .idle_active = NAN };
}

void exam_set_gpu(struct exam *exam, const struct gl2_gpu *gpu)
{
	gl2_gpu_close(exam->gpu);
	ok_or_die(gl2_gpu_copy(gpu, &exam->gpu));
}

void exam_set_step(struct exam *exam, const char *step)
{
	put_text(exam->step, sizeof(exam->step), "%s", step);
}

void exam_halt(struct exam *exam, enum progress why)
{
	if (why > exam->progress)
		exam->progress = why;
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
	vsnprintf(check->detail, sizeof(check->detail), fmt, args);
	va_end(args);

	if (exam->out) {
		fprintf(exam->out, "  %-10s %-15s ", verdict_name(verdict), name);
		print_wrapped(exam->out, DETAIL_COLUMN, check->detail);
		fflush(exam->out);
	}
	return check;
}

/* Add to the remedy, which is empty at first. */
void check_remedy(struct check *check, const char *fmt, ...)
{
	size_t used = strlen(check->remedy);
	va_list args;

	va_start(args, fmt);
	vsnprintf(check->remedy + used, sizeof(check->remedy) - used, fmt, args);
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

/* A check that was never reached is undecided. */
enum verdict exam_verdict_of(const struct exam *exam, const char *name)
{
	for (int i = 0; i < exam->checks; i++)
		if (!strcmp(exam->check[i].name, name))
			return exam->check[i].verdict;
	return UNDECIDED;
}

/* What the module has learnt of the silicon.  Whatever it is, the module copes. */
static void print_hardware(FILE *out, const struct exam *exam)
{
	struct json_object *facts = json_object_object_get(exam->facts, "hardware");
	char text[4 * TEXT_MAX] = "";
	struct json_object_iter file;

	if (!facts)
		return;
	json_object_object_foreachC(facts, file)
		add_text(text, sizeof(text), "%s%s=%s", *text ? " " : "", file.key,
			 json_object_get_string(file.val));
	fprintf(out, "%-*s", DETAIL_COLUMN, "  The module has learnt:");
	print_wrapped(out, DETAIL_COLUMN, text);
}

/* The remedy is left whole, since it has commands to copy. */
void exam_print_advice(FILE *out, const struct exam *exam)
{
	const struct check *worst = exam_worst(exam);

	print_hardware(out, exam);
	if (worst->verdict == PASSED)
		fputs("\nEvery check passed.\n", out);
	else if (worst->verdict == UNDECIDED)
		fprintf(out, "\nNothing failed, but not everything could be decided.\n%s\n",
			worst->remedy);
	else if (worst->verdict != SKIPPED)
		fprintf(out, "\nRemedy for %s: %s\n", worst->name, worst->remedy);
}

/* Returns the object that was added. */
struct json_object *exam_add_json(struct json_object *array, const struct exam *exam)
{
	struct json_object *o = json_add_object(array, NULL), *checks;
	const struct check *worst = exam_worst(exam);

	json_add_string(o, "pci_address", *exam->address ? exam->address : NULL);
	json_add_string(o, "chip", exam->gpu ? gl2_gpu_chip(exam->gpu) : NULL);
	json_add_string(o, "verdict", verdict_name(exam->checks ? worst->verdict : UNDECIDED));
	json_add_string(o, "remedy", *worst->remedy ? worst->remedy : NULL);

	checks = json_add_array(o, "checks");
	for (int i = 0; i < exam->checks; i++) {
		struct json_object *check = json_add_object(checks, NULL);

		json_add_string(check, "name", exam->check[i].name);
		json_add_string(check, "verdict", verdict_name(exam->check[i].verdict));
		json_add_string(check, "detail", exam->check[i].detail);
	}
	json_object_object_add(o, "facts", json_object_get(exam->facts));
	return o;
}

/* A GPU is skipped only beside one that is not. */
enum verdict overall_verdict(const struct exam *exams, int count)
{
	enum verdict worst = PASSED;

	for (const struct exam *exam = exams; exam < exams + count; exam++)
		if (exam_worst(exam)->verdict > worst)
			worst = exam_worst(exam)->verdict;
	return worst;
}

/* One line: the overall verdict, and for each GPU the check that decided its own. */
void summarize(char *line, size_t size, const struct exam *exams, int count)
{
	put_text(line, size, "%s (", verdict_name(overall_verdict(exams, count)));
	for (const struct exam *exam = exams; exam < exams + count; exam++) {
		const struct check *worst = exam_worst(exam);

		add_text(line, size, "%s%s%s", exam == exams ? "" : "; ", exam->address,
			 *exam->address ? ": " : "");
		if (worst->verdict == SKIPPED)
			add_text(line, size, "skipped");
		else if (worst->verdict != PASSED)
			add_text(line, size, "%s %s", worst->name, verdict_name(worst->verdict));
		else if (exam_verdict_of(exam, "results") == PASSED)
			add_text(line, size, "counts are true, and the GPU's work stayed correct");
		else
			add_text(line, size, "counts agree, but no known load was counted");
	}
	add_text(line, size, ")");
}
