// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "annotate.h"

/* Instructions shown before and after each that has samples. */
#define CONTEXT		3
#define LINE_BYTES	512

struct instruction {
	u64 offset;
	char text[LINE_BYTES];
	double share;
	u64 samples;
};

/* The last instructions that were not printed, and how many more to print after a hot one. */
struct window {
	struct instruction held[CONTEXT];
	u64 nr_held;
	int after;
};

/*
 * llvm-objdump prints "<tab>TEXT  // OFFSET: ENCODING", and after that a branch's target.
 * Returns false at the end of the listing.
 */
static bool next_instruction(FILE *listing, struct instruction *instruction)
{
	char line[LINE_BYTES], *comment, *target;

	while (fgets(line, sizeof(line), listing)) {
		line[strcspn(line, "\n")] = '\0';
		comment = strstr(line, "// ");
		*instruction = (struct instruction){};
		if (*line != '\t' || !comment ||
		    sscanf(comment, "// %llx:", &instruction->offset) != 1)
			continue;
		target = strstr(comment, " <");
		while (comment > line + 1 && comment[-1] == ' ')
			comment--;
		format_to(instruction->text, LINE_BYTES, "%.*s%s", (int)(comment - line - 1),
			  line + 1, target ?: "");
		make_printable(instruction->text);
		return true;
	}
	return false;
}

static void print_instruction(FILE *out, const struct instruction *instruction)
{
	char offset[WORD_MAX];

	if (instruction->samples)
		fprintf(out, "%6.1f%% %8llu", 100 * instruction->share, instruction->samples);
	else
		fprintf(out, "%16s", "");
	format_to(offset, sizeof(offset), "+0x%llx", instruction->offset);
	fprintf(out, " %9s  %s\n", offset, instruction->text);
}

static void print_gap(FILE *out)
{
	fprintf(out, "%26s\n", "...");
}

static void show(FILE *out, struct window *window, const struct instruction *instruction)
{
	u64 first = window->nr_held - min_u64(window->nr_held, CONTEXT);

	if (!instruction->samples && !window->after) {
		window->held[window->nr_held++ % CONTEXT] = *instruction;
		return;
	}
	if (first)
		print_gap(out);
	for (u64 i = first; i < window->nr_held; i++)
		print_instruction(out, &window->held[i % CONTEXT]);
	print_instruction(out, instruction);
	window->nr_held = 0;
	window->after = instruction->samples ? CONTEXT : window->after - 1;
}

/* Returns NULL, or why nothing was printed.  A PC inside an instruction counts for it. */
const char *annotate(FILE *out, const struct code *code, const struct hot_address *hot, int count)
{
	const struct hot_address *end = hot + count;
	struct instruction current, next;
	struct window window = {};
	const char *why;
	FILE *listing;
	bool more;

	why = disassemble(code, &listing);
	if (why)
		return why;
	more = next_instruction(listing, &next);
	if (!more) {
		fclose(listing);
		return "llvm-objdump printed none";
	}
	fprintf(out, "%7s %8s %9s  %s\n", "share", "samples", "offset", "instruction");
	while (more) {
		current = next;
		more = next_instruction(listing, &next);
		for (; hot < end && (!more || hot->pc - code->address < next.offset); hot++) {
			current.share += hot->share;
			current.samples += hot->samples;
		}
		show(out, &window, &current);
	}
	if (window.nr_held)
		print_gap(out);
	fclose(listing);
	return NULL;
}
