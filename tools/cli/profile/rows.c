// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"
#include "rows.h"

/* For each GPU.  They are apart, so that a game's many addresses leave room for named kernels. */
#define MAX_UNNAMED	32768
#define MAX_NAME_BYTES	(32 << 20)	/* with their rows */
#define MAX_ANNOTATED	256		/* each keeps its process's symbols to the end */
#define MAX_ADDRESSES	131072		/* in those kernels */

const char *const wait_names[NR_WAITS] = { "load", "store", "lds", "export", "barrier", "nothing" };

static_assert(GL2_WAIT_LOAD == BIT(0) && GL2_WAIT_BARRIER == BIT(WAIT_NOTHING - 1),
	      "wait_names follows the GL2_WAIT_ bits");

static int compare_keys(const void *a, const void *b)
{
	const struct row *x = a, *y = b;

	return x->kind - y->kind ?: (x->key > y->key) - (x->key < y->key);
}

static void *find_row(void *const *tree, int kind, u64 key)
{
	struct row **found = tfind(&(struct row){ kind, key }, tree, compare_keys);

	return found ? *found : NULL;
}

/* @size is that of the structure that begins with the row. */
static void *add_row(struct row_list *list, void **tree, int kind, u64 key, size_t size)
{
	struct row *row = alloc_or_die(calloc(1, size));

	*row = (struct row){ kind, key };
	alloc_or_die(tsearch(row, tree, compare_keys));
	list->row = grow_array(list->row, list->count, sizeof(row));
	list->row[list->count++] = row;
	return row;
}

static struct process_row *process_row(struct profile *p, struct owner *owner)
{
	struct row_list *list = &p->processes;
	struct process_row *process = find_row(&list->tree, 0, (uintptr_t)owner) ?:
		add_row(list, &list->tree, 0, (uintptr_t)owner, sizeof(*process));

	process->owner = owner;
	return process;
}

/* The user may have copied the name from a table, or have it from the source. */
static bool may_annotate(const struct kernel_row *kernel, const char *wanted)
{
	return wanted && (strstr(kernel->name, wanted) || strstr(kernel->linkage_name, wanted));
}

/* The row must outlast the symbol, which is freed when its process has ended. */
static void name_kernel(struct profile *p, struct kernel_row *kernel, struct owner *owner,
			const struct symbol *symbol)
{
	kernel->name = escape_name(symbol->name);
	kernel->linkage_name = escape_name(symbol->linkage_name);
	kernel->object = escape_name(symbol->object);
	kernel->address = symbol->address;
	kernel->size = symbol->size;
	p->name_bytes += sizeof(*kernel) + strlen(kernel->name) + strlen(kernel->linkage_name) +
			 strlen(kernel->object);

	if (!may_annotate(kernel, p->opt->annotate))
		return;
	if (p->nr_annotated == MAX_ANNOTATED) {
		p->is_full = true;
		return;
	}
	p->nr_annotated++;
	kernel->symbol = symbol;
	owner->keep_symbols = true;
}

static bool has_room(const struct profile *p, enum kernel_kind kind)
{
	if (kind == KERNEL_NAMED)
		return p->name_bytes < MAX_NAME_BYTES;
	return kind != KERNEL_ADDRESS || p->nr_unnamed < MAX_UNNAMED;
}

static struct kernel_row *kernel_row(struct profile *p, struct process_row *process, u64 pc)
{
	const struct symbol *symbol = pc ? owner_symbol(p->owners, process->owner, pc) : NULL;
	enum kernel_kind kind = symbol ? KERNEL_NAMED : pc ? KERNEL_ADDRESS : KERNEL_UNKNOWN;
	u64 key = symbol ? (uintptr_t)symbol : pc;
	struct kernel_row *kernel = find_row(&process->kernels, kind, key);

	process->has_unnamed |= kind == KERNEL_ADDRESS;
	if (!kernel && !has_room(p, kind)) {
		p->is_full = true;
		kind = KERNEL_NO_ROOM;
		key = 0;
		kernel = find_row(&process->kernels, kind, key);
	}
	if (kernel)
		return kernel;

	kernel = add_row(&p->kernels, &process->kernels, kind, key, sizeof(*kernel));
	kernel->owner = process->owner;
	p->nr_unnamed += kind == KERNEL_ADDRESS;
	if (kind == KERNEL_NAMED)
		name_kernel(p, kernel, process->owner, symbol);
	return kernel;
}

static void add_address(struct profile *p, struct kernel_row *kernel, const struct wave *wave)
{
	struct row_list *list = &kernel->addresses;
	struct row *row = find_row(&list->tree, 0, wave->pc);

	if (!row && p->nr_addresses == MAX_ADDRESSES) {
		p->is_full = true;
		return;
	}
	p->nr_addresses += !row;
	row = row ?: add_row(list, &list->tree, 0, wave->pc, sizeof(*row));
	tally_take(&row->tally, &kernel->row.tally, &p->tick, wave->weight);
}

static void add_waits(struct profile *p, struct waits *waits, const struct wave *wave)
{
	unsigned int kinds = wave->raw.waits ? wave->raw.waits % BIT(WAIT_NOTHING) :
					       BIT(WAIT_NOTHING);

	if (wave->raw.waits & GL2_WAIT_UNKNOWN)
		return;
	tally_take(&waits->known, &p->chosen, &p->tick, wave->weight);
	for (int i = 0; i < NR_WAITS; i++)
		if (kinds & BIT(i))
			tally_take(&waits->kind[i], &waits->known, &p->tick, wave->weight);
}

/*
 * The module's pid= would do for --pid, but not for --own.  It would also hide how much of
 * the GPU the process had.
 */
static bool is_chosen(const struct profile_options *opt, const struct owner *owner)
{
	return opt->own ? owner->descends : !opt->pid || owner->pid == opt->pid;
}

static bool is_ownerless(const struct profile_options *opt, const struct owner *owner)
{
	/* Without its entry in /proc, a process's ancestry is unknown too. */
	if (opt->own && owner->kind == OWNER_PROCESS)
		return !owner->name;
	return owner->kind == OWNER_UNKNOWN || (owner->kind == OWNER_NO_ROOM && opt->own);
}

/* For waves_drain(). */
void rows_add(const struct wave *wave, void *profile)
{
	struct profile *p = profile;
	int state = wave->raw.pc_state;
	struct process_row *process;
	struct kernel_row *kernel;
	struct owner *owner;

	if (wave->raw.tick != p->tick.number)
		tick_end(&p->tick);
	p->tick.number = wave->raw.tick;

	tally_take(&p->all, &p->all, &p->tick, wave->weight);
	/* Under --pid, other processes must not use up the room. */
	if (p->opt->pid && wave->pid > 0 && wave->pid != p->opt->pid)
		return;
	owner = owners_find(p->owners, wave);
	p->is_full |= owner->kind == OWNER_NO_ROOM;
	if (is_ownerless(p->opt, owner))
		tally_take(&p->ownerless, &p->all, &p->tick, wave->weight);
	if (!is_chosen(p->opt, owner))
		return;
	tally_take(&p->chosen, &p->all, &p->tick, wave->weight);

	process = process_row(p, owner);
	kernel = kernel_row(p, process, wave->pc);
	tally_take(&process->row.tally, &p->chosen, &p->tick, wave->weight);
	tally_take(&kernel->row.tally, &p->chosen, &p->tick, wave->weight);
	add_waits(p, &p->waits, wave);
	add_waits(p, &kernel->waits, wave);
	if (kernel->symbol)
		add_address(p, kernel, wave);

	if (!wave->pc) {
		state = state && state < NR_PC_STATES ? state : GL2_PC_NO_ANSWER;
		tally_take(&p->no_pc, &p->chosen, &p->tick, wave->weight);
		tally_take(&p->pc_state[state], &p->chosen, &p->tick, wave->weight);
	}
}

static int compare_weights(const void *a, const void *b)
{
	const struct row *x = *(struct row *const *)a, *y = *(struct row *const *)b;

	return (x->tally.weight < y->tally.weight) - (x->tally.weight > y->tally.weight) ?:
	       compare_keys(x, y);
}

static void sort_rows(struct row_list *list)
{
	if (list->count)
		qsort(list->row, list->count, sizeof(*list->row), compare_weights);
}

void rows_finish(struct profile *p)
{
	tick_end(&p->tick);
	sort_rows(&p->processes);
	sort_rows(&p->kernels);
	for (int i = 0; i < p->kernels.count; i++)
		sort_rows(&kernel_at(p, i)->addresses);
}

/* Is @wanted all of the name, or all that comes before its template arguments? */
static bool is_called(const struct kernel_row *kernel, const char *wanted)
{
	return !strcmp(kernel->name, wanted) || !strcmp(kernel->linkage_name, wanted) ||
	       (starts_with(kernel->name, wanted) && kernel->name[strlen(wanted)] == '<');
}

/* The kernel that --annotate means, or NULL.  "norm" is norm even if rms_norm is hotter. */
const struct kernel_row *rows_annotated(const struct profile *p)
{
	const struct kernel_row *hottest = NULL;

	for (int i = 0; i < p->kernels.count; i++) {
		const struct kernel_row *kernel = kernel_at(p, i);

		if (!kernel->symbol)
			continue;
		if (is_called(kernel, p->opt->annotate))
			return kernel;
		hottest = hottest ?: kernel;
	}
	return hottest;
}

const char *kernel_label(const struct kernel_row *kernel, char address[WORD_MAX])
{
	switch (kernel->row.kind) {
	case KERNEL_NAMED:
		return kernel->name;
	case KERNEL_ADDRESS:
		format_to(address, WORD_MAX, "%#llx", kernel->row.key);
		return address;
	case KERNEL_UNKNOWN:
		return "[unknown address]";
	default:
		return "[further addresses]";
	}
}
