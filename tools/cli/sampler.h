/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread that reads one GPU's sensors now and then.  A read waits for the firmware, which
 * must hold up neither the turns nor the exit, so no function here waits for that thread.
 *
 * A read also wakes the GPU and restarts its autosuspend timer.  So keep a sampler only
 * while open events hold the GPU awake anyway.
 */
#ifndef SAMPLER_H
#define SAMPLER_H

#include "readings.h"

/* The sampler starts disabled.  NULL, if it cannot start, is a sampler with no readings. */
struct sampler *sampler_new(const char *address, u64 interval);
void sampler_free(struct sampler *sampler);

void sampler_enable(struct sampler *sampler, bool enable);
void sampler_end_interval(struct sampler *sampler, struct readings *readings);
void sampler_total(struct sampler *sampler, struct readings *readings);

#endif
