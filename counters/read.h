/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_READ_H
#define GL2_READ_H

#include "counters/state.h"

/* Confirm every instance, and read the select back on each that has no baseline. */
#define GL2_READ_CAREFUL	BIT(0)
/* Set each counter to zero as soon as its value is confirmed. */
#define GL2_READ_ZERO		BIT(1)
/* Read what the last strobe latched, and send no other. */
#define GL2_READ_LATCHED	BIT(2)

/* When the strobe was sent, and with GL2_READ_ZERO when the last zero was written. */
struct gl2_read_times {
	u64 strobe;
	u64 zeroed;
};

int gl2_read_counters(struct gl2_counters *c, const struct gl2_read_set *set, unsigned int flags,
		      struct gl2_read_times *times);
int gl2_read_part(struct gl2_counters *c, struct gl2_read_part *part, unsigned int flags);
int gl2_latch(struct gl2_counters *c, const struct gl2_read_set *set, u64 blocks,
	      struct gl2_read_times *times);
int gl2_read_again(struct gl2_counters *c, const struct gl2_read_part *part);

#endif
