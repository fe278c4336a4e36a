/* SPDX-License-Identifier: GPL-2.0 */
/* The list of loaded code objects that ROCr, ROCm's runtime, keeps for debuggers. */
#ifndef ROCR_LIST_H
#define ROCR_LIST_H

#include "target.h"

#define MAX_LISTED	16384
/* A Python package may bring its own copy of ROCr. */
#define MAX_RUNTIMES	4

struct rocr_lists {
	u64 addresses[MAX_RUNTIMES];	/* of each _amdgpu_r_debug */
	int count;
	u64 search_at;
};

struct rocr_entry {
	u64 node;		/* its own address */
	u64 delta;		/* from an address in the ELF to that on the GPU */
	char *uri;
};

typedef void entry_fn(void *argument, const struct rocr_entry *entry);

const char *rocr_each_entry(struct rocr_lists *lists, const struct target *target, entry_fn *fn,
			    void *argument);

#endif
