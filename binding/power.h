/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_POWER_H
#define GL2_POWER_H

#include "binding/host.h"

/**
 * struct gl2_power - what we hold, and so must put back
 * @awake: a runtime PM reference
 * @bars_gfx_off: a hold on GFXOFF
 * @clock_set: we turned the perfmon clock on
 * @clock_bit_sets: whether the clock's bit takes our write, outside RLC safe mode
 */
struct gl2_power {
	bool awake;
	bool bars_gfx_off;
	bool clock_set;
	enum gl2_answer clock_bit_sets;
};

int gl2_power_wake(struct gl2_power *power, struct gl2_device *dev);
enum gl2_status gl2_power_enter(struct gl2_power *power, struct gl2_device *dev);
void gl2_power_leave(struct gl2_device *dev);
void gl2_power_release(struct gl2_power *power, struct gl2_device *dev);

int gl2_clock_keep(struct gl2_power *power, struct gl2_device *dev);
int gl2_clock_restore(struct gl2_power *power, struct gl2_device *dev);

int gl2_power_read_if_awake(struct gl2_device *dev, const u32 *regs, u32 *values, int count);

#endif
