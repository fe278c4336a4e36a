/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_SYMBOLS_H
#define GL2_SYMBOLS_H

#include "binding/offsets.h"

struct module;

const struct gl2_offsets *gl2_driver_get(struct module *amdgpu, struct gl2_reason *reason);
void gl2_driver_put(void);
void gl2_driver_allow_gfx_off(void *adev, bool allow);

#endif
