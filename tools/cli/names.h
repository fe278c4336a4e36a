/* SPDX-License-Identifier: GPL-2.0 */
/* The metrics and events that the user asked for, and which GPUs are to count them. */
#ifndef NAMES_H
#define NAMES_H

#include "choice.h"

#define MAX_NAMES	200

struct name {
	char text[GL2_NAME_SIZE];
	char *formula;		/* if the user defined the metric; or NULL */
	bool is_event;		/* given with -e */
	bool may_be_group;	/* given with -M */
	bool optional;		/* left out where the chip lacks it */
	u64 gpus;		/* a mask of the PMUs that the name was given with; 0 for all */
	const char *file;	/* where the name was read; NULL for the command line */
	int line;
};

struct names {
	int count;
	u32 groups;		/* a mask of those whose metrics are among the names */
	struct name name[MAX_NAMES];
};

void __printf(2, 3) __noreturn name_refuse(const struct name *name, const char *fmt, ...);
bool name_is_for(const struct name *name, const struct gl2_gpu *gpu);

void names_append(struct names *names, const struct name *name);
void names_replace(struct names *names, int n, const char *text);
const struct name *names_find(const struct names *names, const char *text);
bool names_any_for(const struct names *names, const struct gl2_gpu *gpu);
void names_check(const struct names *names, const struct gpus *gpus);
void names_choose_gpus(struct gpus *gpus, const struct names *names,
		       const struct gpu_choice *choice);
struct gl2_plan *names_make_plan(const struct names *names, const struct gl2_gpu *gpu,
				 struct gl2_plan_options options);

#endif
