/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_GPU_CLOCK_H
#define GL2_GPU_CLOCK_H

#include "binding/binding.h"

/**
 * struct gl2_clock_look - one look at the perfmon clock, which found it on or turned it on
 * @at: when
 * @level: the performance level at that time
 * @stops: how often amdgpu had turned the clock off by then
 */
struct gl2_clock_look {
	u64 at;
	u32 level;
	unsigned int stops;
};

/**
 * struct gl2_clock - what the lease thread knows of the perfmon clock
 * @seen_on: @last is from after the thread's start, and after the last outage
 * @last: the last look
 * @turned_on: we turned the clock on, and have yet to turn it off
 * @bit_sets: whether the clock's bit takes our write, outside RLC safe mode
 */
struct gl2_clock {
	bool seen_on;
	struct gl2_clock_look last;
	bool turned_on;
	enum gl2_answer bit_sets;
};

/* For the lease thread, or while there is none. */
bool gl2_clock_look_is_due(const struct gl2_clock *clock, const struct gl2_host *host);
int gl2_clock_look(struct gl2_clock *clock, struct gl2_host *host, struct gl2_clock_look *look);
void gl2_clock_note_look(struct gl2_clock *clock, const struct gl2_clock_look *look);
int gl2_clock_restore(struct gl2_clock *clock, struct gl2_host *host);
bool gl2_clock_may_stop(const struct gl2_clock *clock, const struct gl2_host *host);
void gl2_clock_forget(struct gl2_clock *clock);
void gl2_clock_forget_tests(struct gl2_clock *clock);

/* Any context. */
bool gl2_clock_stopped(const struct gl2_clock *clock, const struct gl2_host *host, u64 *last_on);

#endif
