/* SPDX-License-Identifier: GPL-2.0 */
/* One GPU's samples, added up by process, by kernel and by address, in bounded memory. */
#ifndef ROWS_H
#define ROWS_H

#include "owners.h"
#include "profile_options.h"
#include "tally.h"

/* The GL2_WAIT_ bits in their order, and then a wave with none of them. */
enum { WAIT_NOTHING = 5, NR_WAITS };
/* enum gl2_wave_pc; a newer module's reasons count as GL2_PC_NO_ANSWER. */
#define NR_PC_STATES	(GL2_PC_IN_TRAP + 1)

extern const char *const wait_names[NR_WAITS];

/* A wave can wait for several things.  Each is a share of @known. */
struct waits {
	struct tally known, kind[NR_WAITS];
};

/* What each kind of row begins with.  Its key is unique in its list. */
struct row {
	int kind;
	u64 key;
	struct tally tally;
};

/* In the order of their coming, and after rows_finish() the heaviest first. */
struct row_list {
	void *tree;		/* for tsearch() */
	int count;
	struct row **row;
};

struct process_row {
	struct row row;
	struct owner *owner;
	void *kernels;		/* for tsearch() */
	bool has_unnamed;	/* addresses */
};

enum kernel_kind {
	KERNEL_NAMED,
	KERNEL_ADDRESS,		/* one that has no name, which is the row's key */
	KERNEL_UNKNOWN,		/* the PC could not be read */
	KERNEL_NO_ROOM,		/* all that came after the limits were reached */
};

struct kernel_row {
	struct row row;
	const struct owner *owner;
	struct waits waits;

	/* Of a named kernel.  The strings are escaped. */
	char *name, *linkage_name, *object;
	u64 address, size;

	/* Only for a kernel that --annotate may mean.  The addresses are shares of this row. */
	const struct symbol *symbol;
	struct row_list addresses;
};

struct profile {
	const struct gl2_gpu *gpu;
	const struct profile_options *opt;
	struct owners *owners;
	const char *failure;	/* why the GPU could not be sampled, or NULL */
	struct waves waves;
	struct wave_totals totals;
	struct tick tick;

	/* Of the whole GPU.  @ownerless may or may not be among what --pid or --own chooses. */
	struct tally all, chosen, ownerless;
	/* The rest are shares of @chosen. */
	struct tally no_pc, pc_state[NR_PC_STATES];
	struct waits waits;
	struct row_list processes, kernels;

	int nr_unnamed, nr_addresses, nr_annotated;
	size_t name_bytes;
	bool is_full;		/* some samples went without a row of their own */
};

#define process_at(profile, i)	((struct process_row *)(profile)->processes.row[i])
#define kernel_at(profile, i)	((struct kernel_row *)(profile)->kernels.row[i])

void rows_add(const struct wave *wave, void *profile);
void rows_finish(struct profile *profile);
const struct kernel_row *rows_annotated(const struct profile *profile);
const char *kernel_label(const struct kernel_row *kernel, char address[WORD_MAX]);

#endif
