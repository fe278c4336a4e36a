/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_BINDING_STATE_H
#define GL2_BINDING_STATE_H

#include "binding/host.h"

bool gl2_gfx_off_barred(const struct gl2_host *host);
bool gl2_gfx_is_on(const struct gl2_host *host);

#endif
