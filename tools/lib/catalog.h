/* SPDX-License-Identifier: GPL-2.0 */
/* Events: their meaning from the driver's lists, and their numbers from sysfs. */
#ifndef EVENTS_H
#define EVENTS_H

#include "gpu.h"

#define NAME_LEN	64
#define MAX_TERMS	4
#define ABSENT		0xffff

#define CONFIG(block, select)	((u64)(block) << 16 | (select))
#define CONFIG_BLOCK(config)	((int)((config) >> 16))
#define CONFIG_SELECT(config)	((int)((config) & 0x3ff))
#define CONFIG_LOST_NS		CONFIG(BLOCK_COMPUTED, 0)

#define EVENT_GAUGE	BIT(0)
#define EVENT_NARROW	BIT(1)

struct event_info {
	const char *name, *unit, *description;
	int block;
	unsigned int flags;
	u16 select[2];		/* the two columns of the lists; a GPU's own is in sysfs */
};

/* What an event needs of its block.  Events with the same select share a counter. */
struct term {
	int select;
	int counters;		/* a gauge takes the next one too */
	bool even;		/* odd counters cannot count it */
	bool fast;		/* it can fill SQ's 32 bits in 19 ms, so the driver polls it */
};

struct event {
	u64 config;
	enum block_id block;	/* whose counters it uses */
	int terms;
	struct term term[MAX_TERMS];
};

const struct event_info *event_at(enum generation generation, int i);
const struct event_info *event_info(enum generation generation, const char *name);
bool event_find(const struct gpu *gpu, const char *name, struct event *event);

#define for_each_event(e, generation) \
	for (int i_ = 0; ((e) = event_at(generation, i_)); i_++)

#endif
