// SPDX-License-Identifier: GPL-2.0
/* A profile for programs: JSON, and folded stacks. */
#include <math.h>
#include <string.h>

#include "escape.h"
#include "json.h"
#include "output.h"

#define DECIMALS	1e4

static const char *const owner_kinds[NR_OWNER_KINDS] = {
	[OWNER_PROCESS]		= "process",
	[OWNER_UNKNOWN]		= "unknown",
	[OWNER_AMDGPU]		= "amdgpu",
	[OWNER_ELSEWHERE]	= "other_namespace",
	[OWNER_NO_ROOM]		= "further",
};

static const char *const kernel_kinds[] = {
	[KERNEL_NAMED]		= "named",
	[KERNEL_ADDRESS]	= "address",
	[KERNEL_UNKNOWN]	= "unknown",
	[KERNEL_NO_ROOM]	= "further",
};

static const char *const pc_reasons[NR_PC_STATES] = {
	[GL2_PC_NO_ANSWER]	= "no_answer",
	[GL2_PC_WAVE_ENDED]	= "wave_ended",
	[GL2_PC_IMPLAUSIBLE]	= "implausible",
	[GL2_PC_IN_TRAP]	= "in_trap",
};

static struct json_object *add_share(struct json_object *o, const struct tally *part,
				     const struct tally *whole)
{
	struct share share = share_of(part, whole);

	json_add_real(o, "percent", round(share.percent * DECIMALS) / DECIMALS);
	json_add_real(o, "error", ceil(share.error * DECIMALS) / DECIMALS);
	json_add_count(o, "samples", part->samples);
	json_add_count(o, "wave_ns", part->weight);
	return o;
}

/* As a string, since many readers of JSON have only 53 bits. */
static void add_address(struct json_object *o, const char *key, u64 address)
{
	char text[WORD_MAX];

	format_to(text, sizeof(text), "0x%llx", address);
	json_add_string(o, key, text);
}

static void add_pid(struct json_object *o, const struct owner *owner)
{
	if (owner->pid)
		json_add_integer(o, "pid", owner->pid);
	else
		json_add_string(o, "pid", NULL);
}

static void add_waits(struct json_object *to, const struct waits *waits)
{
	struct json_object *o = json_add_object(to, "waits");

	for (int i = 0; i < NR_WAITS; i++)
		if (waits->kind[i].samples)
			add_share(json_add_object(o, wait_names[i]), &waits->kind[i],
				  &waits->known);
}

static void add_processes(struct json_object *to, const struct profile *p)
{
	struct json_object *all = json_add_array(to, "processes");

	for (int i = 0; i < p->processes.count; i++) {
		const struct process_row *process = process_at(p, i);
		struct json_object *o = json_add_object(all, NULL);

		json_add_string(o, "kind", owner_kinds[process->owner->kind]);
		add_pid(o, process->owner);
		json_add_string(o, "name", owner_label(process->owner));
		add_share(o, &process->row.tally, &p->chosen);
		if (process->has_unnamed && process->owner->trouble)
			json_add_string(o, "names_missing", process->owner->trouble);
	}
}

static void add_totals(struct json_object *o, const struct profile *p)
{
	struct json_object *no_pc;

	json_add_string(o, "status", p->totals.status);
	json_add_integer(o, "slots", p->waves.slots);
	json_add_count(o, "enabled_ns", p->totals.enabled_ns);
	json_add_count(o, "lost_ns", p->totals.lost_ns);
	json_add_count(o, "wave_ns", p->totals.wave_ns);
	json_add_count(o, "samples", p->all.samples);
	json_add_count(o, "lost_samples", p->totals.lost_samples);
	json_add_bool(o, "merged", p->is_full);
	add_share(json_add_object(o, "chosen"), &p->chosen, &p->all);
	add_share(json_add_object(o, "unknown_process"), &p->ownerless, &p->all);

	no_pc = add_share(json_add_object(o, "unknown_address"), &p->no_pc, &p->chosen);
	no_pc = json_add_object(no_pc, "reasons");
	for (int i = 0; i < NR_PC_STATES; i++)
		if (p->pc_state[i].samples)
			add_share(json_add_object(no_pc, pc_reasons[i]), &p->pc_state[i],
				  &p->chosen);
	add_waits(o, &p->waits);
	add_processes(o, p);
}

/*
 * Print @o, and free it, but leave it open in an array called @key.  As json-c objects, all
 * the rows at once would take ten times the memory that they do.
 */
static void print_open(FILE *out, struct json_object *o, const char *key)
{
	const char *text;

	json_add_array(o, key);
	text = json_object_to_json_string_ext(o, JSON_C_TO_STRING_NOSLASHESCAPE);
	alloc_or_die((void *)text);
	fwrite(text, 1, strlen(text) - strlen("]}"), out);
	json_object_put(o);
}

static void print_addresses(FILE *out, const struct kernel_row *kernel)
{
	for (int i = 0; i < kernel->addresses.count; i++) {
		const struct row *row = kernel->addresses.row[i];
		struct json_object *o = json_new();

		add_address(o, "address", row->key);
		json_add_count(o, "offset", row->key - kernel->address);
		fputs(i ? "," : "", out);
		json_print(out, add_share(o, &row->tally, &kernel->row.tally), false);
	}
}

static void print_kernel(FILE *out, const struct profile *p, const struct kernel_row *kernel)
{
	struct json_object *o = json_new();
	char address[WORD_MAX];

	json_add_string(o, "kind", kernel_kinds[kernel->row.kind]);
	add_pid(o, kernel->owner);
	json_add_string(o, "process", owner_label(kernel->owner));
	json_add_string(o, "name", kernel_label(kernel, address));
	if (kernel->row.kind == KERNEL_NAMED) {
		json_add_string(o, "linkage_name", kernel->linkage_name);
		json_add_string(o, "object", kernel->object);
		add_address(o, "address", kernel->address);
		json_add_count(o, "size", kernel->size);
	}
	add_share(o, &kernel->row.tally, &p->chosen);
	add_waits(o, &kernel->waits);
	if (!kernel->symbol)
		return json_print(out, o, false);

	print_open(out, o, "addresses");
	print_addresses(out, kernel);
	fputs("]}", out);
}

void profile_json(FILE *out, const struct profile *p)
{
	struct json_object *o = json_new();

	json_add_integer(o, "gpu", gl2_gpu_number(p->gpu));
	json_add_string(o, "pci_address", gl2_gpu_pci_address(p->gpu));
	json_add_string(o, "chip", gl2_gpu_chip(p->gpu));
	if (p->failure) {
		json_add_string(o, "reason", p->failure);
		json_add_array(o, "processes");
	} else {
		add_totals(o, p);
	}

	print_open(out, o, "kernels");
	for (int i = 0; i < p->kernels.count; i++) {
		fputs(i ? "," : "", out);
		print_kernel(out, p, kernel_at(p, i));
	}
	fputs("]}\n", out);
}

/* The format has no place for what is missing from it, so that goes to standard error. */
void profile_folded(FILE *out, const struct profile *p, bool name_gpu)
{
	char address[WORD_MAX];

	for (int i = 0; i < p->kernels.count; i++) {
		const struct kernel_row *kernel = kernel_at(p, i);

		if (name_gpu)
			fprintf(out, "gpu%d;", gl2_gpu_number(p->gpu));
		put_frame(out, owner_label(kernel->owner));
		if (kernel->owner->pid)
			fprintf(out, "-%d", kernel->owner->pid);
		fputc(';', out);
		put_frame(out, kernel_label(kernel, address));
		fprintf(out, " %llu\n", kernel->row.tally.weight);
	}

	if (p->totals.lost_ns || p->totals.lost_samples)
		complain("GPU %d: the stacks lack %.1f ms of lost time, and %llu lost samples",
			 gl2_gpu_number(p->gpu), 1.0 * p->totals.lost_ns / NSEC_PER_MSEC,
			 p->totals.lost_samples);
	if ((p->opt->pid || p->opt->own) && p->ownerless.weight)
		complain("GPU %d: the stacks lack %.1f%% of its wave time, of unknown processes",
			 gl2_gpu_number(p->gpu), share_of(&p->ownerless, &p->all).percent);
	for (int i = 0; i < p->processes.count && i < p->opt->rows; i++)
		if (process_at(p, i)->has_unnamed && process_at(p, i)->owner->trouble)
			complain("names in process %d: %s", process_at(p, i)->owner->pid,
				 process_at(p, i)->owner->trouble);
}
