/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_COMMIT_H
#define GL2_COMMIT_H

#include "counters/state.h"

void gl2_commit(struct gl2_counters *c);

#endif
