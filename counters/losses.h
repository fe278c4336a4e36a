/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_LOSSES_H
#define GL2_LOSSES_H

#include "counters/state.h"

void gl2_follow_losses(struct gl2_counters *c);
void gl2_look_for_losses(struct gl2_counters *c, const struct gl2_event *event);

#endif
