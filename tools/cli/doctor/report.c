// SPDX-License-Identifier: GPL-2.0
/* What has been found out about a card, for people and for a bug report. */
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "doctor.h"

#define WIDTH		80
#define DETAIL_COLUMN	29

/* For JSON, and for people. */
static const struct {
	const char *word, *heading;
} states[] = {
	[BLOCK_NOT_TRIED] = { "not_tried", "Not tried" },
	[BLOCK_COUNTS] = { "counts", "Blocks that count" },
	[BLOCK_WINDOW_CLOSED] = { "window_closed", "Window closed" },
	[BLOCK_MISADDRESSED] = { "misaddressed", "Instances misaddressed" },
	[BLOCK_GATED] = { "gated", "Gated" },
	[BLOCK_SILENT] = { "silent", "Silent under load" },
	[BLOCK_NO_WORK] = { "no_work", "No work of their kind" },
	[BLOCK_UNVOUCHED] = { "unvouched", "Cannot be vouched for" },
	[BLOCK_FAILED] = { "failed", "Could not be counted" },
	[BLOCK_ABSENT] = { "absent", "Not on this chip" },
};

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

/* @report must be zeroed.  @address is empty on a machine with no card. */
void report_init(struct report *report, const char *address, bool optional, struct work *work,
		 FILE *out)
{
	format_to(report->address, WORD_MAX, "%s", address);
	report->optional = optional;
	report->work = work;
	report->out = out;
	report->log_start = log_length();
	report->facts = json_new();
	report->seen = (struct observations){ .idle_active = NAN };
}

void report_set_gpu(struct report *report, const struct gl2_gpu *gpu)
{
	gl2_gpu_close(report->gpu);
	ok_or_die(gl2_gpu_copy(gpu, &report->gpu));
}

/* @subject may be empty. */
void report_set_step(struct report *report, const char *step, const char *subject)
{
	format_to(report->step, sizeof(report->step), "%s", step);
	format_to(report->subject, sizeof(report->subject), "%s", subject);
}

/* Takes over the array @names, of the checks in which earlier runs stopped. */
void report_set_left_out(struct report *report, struct json_object *names)
{
	json_object_object_add(report->facts, "left_out", names);
}

bool report_leaves_out(const struct report *report, const char *name)
{
	struct json_object *names = json_object_object_get(report->facts, "left_out");

	for (size_t i = 0; i < json_object_array_length(names); i++)
		if (!strcmp(json_object_get_string(json_object_array_get_idx(names, i)) ?: "",
			    name))
			return true;
	return false;
}

struct json_object *report_block_facts(struct report *report, int block)
{
	return json_member(json_member(report->facts, "blocks"), block_of(report, block)->name);
}

void report_set_state(struct report *report, int block, enum block_state state)
{
	report->state[block] = state;
	json_add_string(report_block_facts(report, block), "state", states[state].word);
}

void report_halt(struct report *report, enum progress progress)
{
	if (progress > report->progress)
		report->progress = progress;
}

struct check *report_record(struct report *report, const char *name, enum verdict verdict,
			    const char *fmt, ...)
{
	struct check *check = &report->check[report->checks];
	va_list args;

	if (report->checks++ == MAX_CHECKS)
		die("bug: too many checks");
	format_to(check->name, WORD_MAX, "%s", name);
	check->verdict = verdict;
	va_start(args, fmt);
	vsnprintf(check->detail, sizeof(check->detail), fmt, args);
	va_end(args);

	if (report->out) {
		fprintf(report->out, "  %-10s %-15s ", verdict_name(verdict), name);
		print_wrapped(report->out, DETAIL_COLUMN, check->detail);
		fflush(report->out);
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

/* The first of the checks with the worst verdict. */
const struct check *report_worst(const struct report *report)
{
	const struct check *worst = report->check;

	for (int i = 1; i < report->checks; i++)
		if (report->check[i].verdict > worst->verdict)
			worst = &report->check[i];
	return worst;
}

/* A check that was never reached is undecided. */
enum verdict report_verdict_of(const struct report *report, const char *name)
{
	for (int i = 0; i < report->checks; i++)
		if (!strcmp(report->check[i].name, name))
			return report->check[i].verdict;
	return UNDECIDED;
}

static void print_blocks_in(FILE *out, const struct report *report, enum block_state state)
{
	char names[GL2_BLOCK_LIMIT * GL2_WORD_SIZE] = "";

	for_each_block(block, report)
		if (report->state[block] == state)
			append_to(names, sizeof(names), "%s%s", *names ? " " : "",
				  block_of(report, block)->name);
	if (!*names)
		return;
	fprintf(out, "%*s", DETAIL_COLUMN - fprintf(out, "  %s:", states[state].heading), "");
	print_wrapped(out, DETAIL_COLUMN, names);
}

static void print_blocks(FILE *out, const struct report *report)
{
	if (!json_object_object_get(report->facts, "blocks"))
		return;
	fputc('\n', out);
	for (int state = BLOCK_COUNTS; state < NR_BLOCK_STATES; state++)
		print_blocks_in(out, report, state);
	print_blocks_in(out, report, BLOCK_NOT_TRIED);
}

/* What the module has learnt of the silicon.  The module copes with every answer. */
static void print_hardware(FILE *out, const struct report *report)
{
	struct json_object *facts = json_object_object_get(report->facts, "hardware");
	char text[4 * TEXT_MAX] = "";
	struct json_object_iter file;

	if (!facts)
		return;
	json_object_object_foreachC(facts, file)
		append_to(text, sizeof(text), "%s%s=%s", *text ? " " : "", file.key,
			  json_object_get_string(file.val));
	fprintf(out, "%-*s", DETAIL_COLUMN, "  The module has learnt:");
	print_wrapped(out, DETAIL_COLUMN, text);
}

/* The remedy is left whole, since it has commands to copy. */
void report_print_advice(FILE *out, const struct report *report)
{
	const struct check *worst = report_worst(report);

	print_blocks(out, report);
	print_hardware(out, report);
	if (worst->verdict == PASSED)
		fputs("\nEvery check passed.\n", out);
	else if (worst->verdict == UNDECIDED)
		fprintf(out, "\nNothing failed, but not everything could be decided.\n%s\n",
			worst->remedy);
	else if (worst->verdict != SKIPPED)
		fprintf(out, "\nRemedy for %s: %s\n", worst->name, worst->remedy);
}

/* Returns the object that was added. */
struct json_object *report_add_json(struct json_object *array, const struct report *report)
{
	struct json_object *o = json_add_object(array, NULL), *checks;
	const struct check *worst = report_worst(report);

	json_add_string(o, "pci_address", *report->address ? report->address : NULL);
	json_add_string(o, "chip", report->gpu ? gl2_gpu_chip(report->gpu) : NULL);
	json_add_string(o, "verdict", verdict_name(report->checks ? worst->verdict : UNDECIDED));
	json_add_string(o, "remedy", *worst->remedy ? worst->remedy : NULL);

	checks = json_add_array(o, "checks");
	for (int i = 0; i < report->checks; i++) {
		struct json_object *check = json_add_object(checks, NULL);

		json_add_string(check, "name", report->check[i].name);
		json_add_string(check, "verdict", verdict_name(report->check[i].verdict));
		json_add_string(check, "detail", report->check[i].detail);
	}
	json_object_object_add(o, "facts", json_object_get(report->facts));
	return o;
}

/* A GPU is skipped only beside one that is not. */
enum verdict overall_verdict(const struct report *reports, int count)
{
	enum verdict worst = PASSED;

	for (const struct report *report = reports; report < reports + count; report++)
		if (report_worst(report)->verdict > worst)
			worst = report_worst(report)->verdict;
	return worst;
}

/* One line: the overall verdict, and for each GPU the check that decided its own. */
void summarize(char *line, size_t size, const struct report *reports, int count)
{
	format_to(line, size, "%s (", verdict_name(overall_verdict(reports, count)));
	for (const struct report *report = reports; report < reports + count; report++) {
		const struct check *worst = report_worst(report);

		append_to(line, size, "%s%s%s", report == reports ? "" : "; ", report->address,
			  *report->address ? ": " : "");
		if (worst->verdict == SKIPPED)
			append_to(line, size, "skipped");
		else if (worst->verdict != PASSED)
			append_to(line, size, "%s %s", worst->name, verdict_name(worst->verdict));
		else if (report_verdict_of(report, "results") == PASSED)
			append_to(line, size, "counts are true, and the GPU's work stayed correct");
		else
			append_to(line, size, "counts agree, but no known load was counted");
	}
	append_to(line, size, ")");
}
