/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* From a name or a formula to the events that it needs on one GPU. */
#ifndef RESOLVE_H
#define RESOLVE_H

#include "events.h"

#define MAX_INPUTS	6

/* An event in a formula. */
struct input {
	char name[GL2_NAME_SIZE];
	struct event event;
	bool by_instance;	/* the event stands in max() or min() */
};

struct quantity {
	struct gl2_quantity info;
	u64 blocks;
	int nr_inputs;		/* 0 unless the quantity is available */
	struct input input[MAX_INPUTS];
};

#define for_each_input(in, quantity) \
	for (const struct input *(in) = (quantity)->input; \
	     (in) < (quantity)->input + (quantity)->nr_inputs; (in)++)

int resolve_name(struct quantity *quantity, const struct gl2_gpu *gpu, const char *name);
int resolve_formula(struct quantity *quantity, const struct gl2_gpu *gpu, const char *formula);
void quantity_make_unavailable(struct quantity *quantity);

#endif
