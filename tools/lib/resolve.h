/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* From a name or a formula to the events that it needs on one GPU. */
#ifndef RESOLVE_H
#define RESOLVE_H

#include "events.h"
#include "formula.h"

/* An event in a formula. */
struct input {
	char name[GL2_NAME_SIZE];
	struct event event;
	bool by_instance;	/* the event stands in max() or min() */
};

struct quantity {
	struct gl2_quantity info;
	bool is_definition;	/* the caller named the formula */
	bool is_split;		/* no one pass can count it, so parts of it are counted */
	u64 blocks;
	int nr_inputs;		/* 0 if the quantity is not available, or is a constant */
	struct input input[GL2_EVENT_LIMIT];
	struct formula formula;
};

#define for_each_input(in, quantity) \
	for (const struct input *(in) = (quantity)->input; \
	     (in) < (quantity)->input + (quantity)->nr_inputs; (in)++)

/* Where the names of a formula are looked up. */
struct scope {
	const struct gl2_gpu *gpu;
	const struct quantity *earlier;	/* in the same plan */
	int nr_earlier;
};

/* Does a pass count the quantity, so that it has a tally? */
static inline bool is_counted(const struct quantity *quantity)
{
	return quantity->nr_inputs && !quantity->is_split;
}

int resolve_name(struct quantity *quantity, const struct scope *scope, const char *name);
int resolve_formula(struct quantity *quantity, const struct scope *scope, const char *formula,
		    struct gl2_formula_error *error);
int resolve_definition(struct quantity *quantity, const struct scope *scope, const char *name,
		       const char *formula, struct gl2_formula_error *error);
void quantity_make_unavailable(struct quantity *quantity);
void quantity_make_split(struct quantity *quantity);

#endif
