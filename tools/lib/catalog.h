/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the library was built knowing: the generations, and the words in the module's lists. */
#ifndef CATALOG_H
#define CATALOG_H

#include "base.h"
#include "hw/events.h"

enum generation { GFX11, GFX12, NR_GENERATIONS };

struct event_text {
	const char *name, *unit, *description;
	const char *only_on;	/* who in the generation has the event, or NULL */
	int block;		/* whose counters the event uses */
	bool inferred;
};

const struct event_text *catalog_at(enum generation generation, int i);
const struct event_text *catalog_find(enum generation generation, const char *name);
const struct gl2_chip *catalog_chip(const char *name, enum generation *generation);

#endif
