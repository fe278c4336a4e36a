/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_POWER_H
#define GL2_POWER_H

#include "binding/binding.h"

/**
 * struct gl2_power - the references that we hold, and so must drop
 * @awake: a runtime PM reference
 * @bars_gfx_off: a hold on GFXOFF
 */
struct gl2_power {
	bool awake;
	bool bars_gfx_off;
};

int gl2_power_enter(struct gl2_host *host, enum gl2_outage *outage);
void gl2_power_leave(struct gl2_host *host);

#endif
