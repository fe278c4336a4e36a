// SPDX-License-Identifier: GPL-2.0
/* A profile for people. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "output.h"

#define SHARE_WIDTH	15
#define PID_WIDTH	7
#define WAITS_WIDTH	18
#define KERNEL_COLUMN	(SHARE_WIDTH + PID_WIDTH + WAITS_WIDTH + 5)
#define LABEL_WIDTH	17
#define NOTE_WIDTH	76
#define MIN_NAME_WIDTH	30
/* Fewer samples than this leave a kernel's waits uncertain by over 20 points. */
#define MIN_WAIT_SAMPLES	25
#define MIN_WAIT_PERCENT	5

static const char *const pc_reasons[NR_PC_STATES] = {
	[GL2_PC_NO_ANSWER]	= "no answer",
	[GL2_PC_WAVE_ENDED]	= "wave ended",
	[GL2_PC_IMPLAUSIBLE]	= "implausible",
	[GL2_PC_IN_TRAP]	= "in a trap",
};

static double rounded_up(double error)
{
	return ceil(10 * error) / 10;
}

/* In a column of SHARE_WIDTH. */
static void put_share(FILE *out, const struct tally *part, const struct tally *whole)
{
	struct share share = share_of(part, whole);

	fprintf(out, "  %5.1f%% +-%-4.1f", share.percent, rounded_up(share.error));
}

/* In a sentence. */
static void append_share(char text[TEXT_MAX], const struct tally *part, const struct tally *whole)
{
	struct share share = share_of(part, whole);

	append_to(text, TEXT_MAX, "%.1f%% +-%.1f", share.percent, rounded_up(share.error));
}

static void put_pid(FILE *out, const struct owner *owner)
{
	fprintf(out, " %*.0d  ", PID_WIDTH, owner->pid);
}

/* A C++ name can fill a screen.  Only a terminal gets it cut, and at a character's start. */
static void put_name(FILE *out, const char *name)
{
	int length = strlen(name), room = INT_MAX;
	struct winsize size;

	if (!ioctl(fileno(out), TIOCGWINSZ, &size) && size.ws_col)
		room = fmax(size.ws_col - KERNEL_COLUMN, MIN_NAME_WIDTH);
	if (length > room)
		for (length = room - strlen(CUT_MARK); (name[length] & 0xc0) == 0x80;)
			length--;
	fprintf(out, "%.*s%s\n", length, name, name[length] ? CUT_MARK : "");
}

static void put_note(FILE *out, const char *text)
{
	for (int length; *text; text += length + (text[length] == ' ')) {
		length = wrap_length(text, NOTE_WIDTH);
		while ((text[length] & 0xc0) == 0x80)
			length++;
		fprintf(out, "  %.*s\n", length, text);
	}
}

/* The rows beyond --rows. */
static void put_rest(FILE *out, const struct profile *p, const struct row_list *list,
		     const struct tally *whole, int column)
{
	u64 weight = 0;

	if (list->count <= p->opt->rows)
		return;
	for (int i = p->opt->rows; i < list->count; i++)
		weight += list->row[i]->tally.weight;
	fprintf(out, "  %5.1f%%%*s[%d more]\n", 100.0 * weight / whole->weight,
		column - (int)strlen("  100.0%"), "", list->count - p->opt->rows);
}

static void put_heading(FILE *out, const struct profile *p)
{
	const struct wave_totals *totals = &p->totals;
	char text[TEXT_MAX] = "";

	fprintf(out, ", %.3f s, %llu samples\n", 1.0 * totals->enabled_ns / NSEC_PER_SEC,
		p->all.samples);
	if (!p->all.weight)
		return;
	if (totals->enabled_ns > totals->lost_ns)
		fprintf(out, "  On average about %.0f of its %d wave slots were occupied.\n",
			1.0 * totals->wave_ns / (totals->enabled_ns - totals->lost_ns),
			p->waves.slots);
	if (!p->opt->pid && !p->opt->own)
		return;

	append_share(text, &p->chosen, &p->all);
	if (p->opt->own)
		fprintf(out, "  The command had %s of that", text);
	else
		fprintf(out, "  Process %d had %s of that", p->opt->pid, text);
	fputs(p->chosen.weight ? "; the shares below are of its waves.\n" : ".\n", out);
}

static void put_processes(FILE *out, const struct profile *p)
{
	fprintf(out, "\n%-*s %*s  Process\n", SHARE_WIDTH, "   Share", PID_WIDTH, "PID");
	for (int i = 0; i < p->processes.count && i < p->opt->rows; i++) {
		const struct process_row *process = process_at(p, i);

		put_share(out, &process->row.tally, &p->chosen);
		put_pid(out, process->owner);
		fprintf(out, "%s\n", owner_label(process->owner));
	}
	put_rest(out, p, &p->processes, &p->chosen, SHARE_WIDTH + PID_WIDTH + 3);
}

/* The commonest kind but those in @taken, which gains it. */
static int next_wait(const struct waits *waits, unsigned int *taken)
{
	int best = -1;

	for (int i = 0; i < NR_WAITS; i++)
		if (!(*taken & BIT(i)) &&
		    (best < 0 || waits->kind[i].weight > waits->kind[best].weight))
			best = i;
	*taken |= BIT(best);
	return best;
}

/* The commonest kinds, as far as they fit the column. */
static void put_main_waits(FILE *out, const struct waits *waits)
{
	char text[TEXT_MAX] = "", cell[WORD_MAX];
	unsigned int taken = 0;

	for (int i = 0; i < NR_WAITS && waits->known.samples >= MIN_WAIT_SAMPLES; i++) {
		int kind = next_wait(waits, &taken);
		double percent = share_of(&waits->kind[kind], &waits->known).percent;

		format_to(cell, sizeof(cell), "%s%s %.0f%%", i ? " " : "", wait_names[kind],
			  percent);
		if (!(percent >= MIN_WAIT_PERCENT) || strlen(text) + strlen(cell) > WAITS_WIDTH)
			break;
		append_to(text, sizeof(text), "%s", cell);
	}
	fprintf(out, "%-*s  ", WAITS_WIDTH, text);
}

static void put_kernels(FILE *out, const struct profile *p)
{
	char address[WORD_MAX];

	fprintf(out, "\n%-*s %*s  %-*s  Kernel\n", SHARE_WIDTH, "   Share", PID_WIDTH, "PID",
		WAITS_WIDTH, "Waiting for");
	for (int i = 0; i < p->kernels.count && i < p->opt->rows; i++) {
		const struct kernel_row *kernel = kernel_at(p, i);

		put_share(out, &kernel->row.tally, &p->chosen);
		put_pid(out, kernel->owner);
		put_main_waits(out, &kernel->waits);
		put_name(out, kernel_label(kernel, address));
	}
	put_rest(out, p, &p->kernels, &p->chosen, KERNEL_COLUMN);
}

static void put_waits(FILE *out, const struct waits *waits)
{
	unsigned int taken = 0;

	if (!waits->known.weight)
		return;
	fprintf(out, "\n%-*s  Waiting for\n", SHARE_WIDTH, "   Share");
	for (int i = 0; i < NR_WAITS; i++) {
		int kind = next_wait(waits, &taken);

		if (!waits->kind[kind].weight)
			break;
		put_share(out, &waits->kind[kind], &waits->known);
		fprintf(out, "  %s\n", wait_names[kind]);
	}
}

static void put_line(FILE *out, const char *label, const char *text)
{
	fprintf(out, "  %-*s%s\n", LABEL_WIDTH, label, *text ? text : "none");
}

static void put_unknowns(FILE *out, const struct profile *p)
{
	char text[TEXT_MAX] = "";

	if (p->no_pc.weight)
		append_share(text, &p->no_pc, &p->chosen);
	for (int i = 0, shown = 0; i < NR_PC_STATES; i++)
		if (p->pc_state[i].weight)
			append_to(text, sizeof(text), "%s %s %.1f%%", shown++ ? "," : ":",
				  pc_reasons[i], share_of(&p->pc_state[i], &p->chosen).percent);
	if (p->chosen.weight)
		put_line(out, "Unknown address", text);

	*text = '\0';
	if (p->ownerless.weight) {
		append_share(text, &p->ownerless, &p->all);
		if (p->opt->pid || p->opt->own)
			append_to(text, sizeof(text), " of the whole GPU, left out above");
	}
	if (p->all.weight)
		put_line(out, "Unknown process", text);
}

static void put_losses(FILE *out, const struct profile *p)
{
	const struct wave_totals *totals = &p->totals;
	char text[TEXT_MAX] = "";

	if (totals->lost_ns)
		format_to(text, sizeof(text), "%.1f ms, %.1f%% of the run",
			  1.0 * totals->lost_ns / NSEC_PER_MSEC,
			  100.0 * totals->lost_ns / totals->enabled_ns);
	if (totals->lost_ns && strcmp(totals->status, "sampling"))
		append_to(text, sizeof(text), "; the GPU is %s", totals->status);
	put_line(out, "Lost time", text);

	*text = '\0';
	if (totals->lost_samples)
		format_to(text, sizeof(text), "%llu, with %.1f%% of the wave time; lower -F",
			  totals->lost_samples,
			  100 - 100.0 * p->all.weight / max_u64(totals->wave_ns, 1));
	put_line(out, "Lost samples", text);
}

static void put_notes(FILE *out, const struct profile *p)
{
	char *text;

	fputc('\n', out);
	if (!p->totals.enabled_ns)
		put_note(out, "Sampling was not enabled.");
	else if (!p->all.weight && !p->totals.lost_ns && !p->totals.lost_samples)
		put_note(out, "No wave was seen: the shaders were idle, or nearly so.");
	else if (p->chosen.weight)
		put_note(out, "Shares are of resident wave time. +- is a 95% interval, in points.");
	if (p->is_full)
		put_note(out, "There was too much to keep apart; narrow it with --pid or --delay.");

	for (int i = 0; i < p->processes.count && i < p->opt->rows; i++) {
		const struct owner *owner = process_at(p, i)->owner;

		if (!process_at(p, i)->has_unnamed || !owner->trouble)
			continue;
		if (asprintf(&text, "Names in process %d: %s", owner->pid, owner->trouble) < 0)
			die("out of memory");
		put_note(out, text);
		free(text);
	}
}

static int compare_pcs(const void *a, const void *b)
{
	const struct hot_address *x = a, *y = b;

	return (x->pc > y->pc) - (x->pc < y->pc);
}

static bool put_instructions(FILE *out, const struct kernel_row *kernel)
{
	int count = kernel->addresses.count;
	struct hot_address *hot = alloc_or_die(calloc(count + 1, sizeof(*hot)));
	bool done;

	for (int i = 0; i < count; i++) {
		const struct row *row = kernel->addresses.row[i];

		hot[i].pc = row->key;
		hot[i].share = 1.0 * row->tally.weight / kernel->row.tally.weight;
		hot[i].samples = row->tally.samples;
	}
	qsort(hot, count, sizeof(*hot), compare_pcs);
	fflush(out);
	done = symbols_annotate(out, kernel->owner->symbols, kernel->symbol, hot, count);
	free(hot);
	return done;
}

static void put_annotation(FILE *out, const struct profile *p, const struct kernel_row *kernel)
{
	const struct row_list *list = &kernel->addresses;

	fprintf(out, "\n%s, in process %d, %llu samples\n", kernel->name, kernel->owner->pid,
		kernel->row.tally.samples);
	if (p->nr_annotated > 1)
		fprintf(out, "  %d kernels match; give more of a name to see another.\n",
			p->nr_annotated);
	fputc('\n', out);
	if (put_instructions(out, kernel))
		return;

	fprintf(out, "%-*s  Offset\n", SHARE_WIDTH, "   Share");
	for (int i = 0; i < list->count && i < p->opt->rows; i++) {
		put_share(out, &list->row[i]->tally, &kernel->row.tally);
		fprintf(out, "  +0x%llx\n", list->row[i]->key - kernel->address);
	}
	put_rest(out, p, list, &kernel->row.tally, SHARE_WIDTH + 2);
}

void profile_table(FILE *out, const struct profile *p)
{
	fprintf(out, "\nGPU %d: %s at %s", gl2_gpu_number(p->gpu), gl2_gpu_chip(p->gpu),
		gl2_gpu_pci_address(p->gpu));
	if (p->failure) {
		fprintf(out, ", not sampled\n");
		put_note(out, p->failure);
		return;
	}

	put_heading(out, p);
	if (p->chosen.weight) {
		put_processes(out, p);
		put_kernels(out, p);
		put_waits(out, &p->waits);
	}
	fputc('\n', out);
	put_unknowns(out, p);
	put_losses(out, p);
	put_notes(out, p);
	if (rows_annotated(p))
		put_annotation(out, p, rows_annotated(p));
}
