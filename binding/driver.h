/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_DRIVER_H
#define GL2_DRIVER_H

#include "binding/layout.h"

struct module;

const struct gl2_layout *gl2_driver_get(struct module *amdgpu, struct gl2_why *why);
void gl2_driver_put(void);
void gl2_driver_allow_gfx_off(void *adev, bool allow);

#endif
