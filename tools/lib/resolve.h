/* SPDX-License-Identifier: GPL-2.0 */
/* From the names that users type to what each means on one GPU. */
#ifndef NAMES_H
#define NAMES_H

#include "formula.h"

#define MAX_NAMES	64
#define MAX_INPUTS	6

struct name {
	char text[NAME_LEN];
	bool is_event;		/* it came with -e */
	bool optional;		/* leave it out where the chip lacks it */
	u64 gpus;		/* a mask of the PMUs that it was given with; 0 for all */
	const char *file;	/* where it was read; NULL for the command line */
	int line;
};

struct names {
	int count;
	struct name name[MAX_NAMES];
};

struct input {
	char name[NAME_LEN];
	struct event event;
	bool each;		/* instance by instance */
};

/* One value to report. */
struct item {
	struct name name;
	char formula[TEXT_MAX];
	const char *unit, *description;
	bool inferred;
	bool is_count;		/* a whole number that only rises */
	bool uses_peak;
	int inputs;		/* 0 if this chip cannot count it */
	struct input input[MAX_INPUTS];
};

static inline bool name_is_for(const struct name *name, const struct gpu *gpu)
{
	return !name->gpus || (gpu->number < 64 && name->gpus & BIT(gpu->number));
}

/* namelist.c */
void names_append(struct names *names, const struct name *name);
void names_add(struct names *names, const char *list, bool is_event);
void names_add_defaults(struct names *names, const char *const *lists, bool is_event);

/* names.c */
void __printf(2, 3) __noreturn name_refuse(const struct name *name, const char *fmt, ...);
bool name_spells_event(const char *name, const char *event);
const char *name_reduction(const char *name);
bool name_is_known(const char *name);
void names_check(const struct names *names, const struct gpu *gpus, int count);
void names_suggest(enum generation generation, const char *name, char *text, size_t size);

void item_define(struct item *item, const struct gpu *gpu, const char *formula);
bool item_resolve(struct item *item, const struct gpu *gpu, const struct name *name);

#endif
