/* SPDX-License-Identifier: GPL-2.0 */
/* One GPU's wave sampler, as the sampling PMU and its sysfs files see it. */
#ifndef GL2_SAMPLER_H
#define GL2_SAMPLER_H

#include "sampling/event.h"

struct gl2_sampler;

/* Task context. */
struct gl2_sampler *gl2_sampler_create(struct gl2_gpu *gpu);
void gl2_sampler_destroy(struct gl2_sampler *s);
int gl2_sampler_open(struct gl2_sampler *s, struct gl2_wave_event *event, u64 config,
		     bool may_wait);
void gl2_sampler_close(struct gl2_sampler *s, struct gl2_wave_event *event);
void gl2_sampler_set_migrating(struct gl2_sampler *s, bool migrating);

/* Task context.  These touch no register. */
unsigned int gl2_sampler_slots(struct gl2_sampler *s);
const char *gl2_sampler_status(struct gl2_sampler *s);

/* Interrupts off.  @running is the list of the events on this CPU. */
u64 gl2_sampler_add(struct gl2_sampler *s, struct list_head *running,
		    struct gl2_wave_event *event);
void gl2_sampler_del(struct gl2_sampler *s, struct list_head *running,
		     struct gl2_wave_event *event);
u64 gl2_sampler_tick(struct gl2_sampler *s, struct list_head *running, gl2_emit_fn *emit);

#endif
