/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_UPDATE_H
#define GL2_UPDATE_H

#include "counters/read.h"

void gl2_accept(struct gl2_counters *c, const struct gl2_read_part *part, u64 now);
int gl2_filter_accesses(const struct gl2_counters *c);
bool gl2_read_and_accept(struct gl2_counters *c, const struct gl2_read_set *set,
			 unsigned int flags, struct gl2_read_times *times);
void gl2_update(struct gl2_counters *c, struct gl2_read_set *set, unsigned int flags);
void gl2_update_part(struct gl2_counters *c, struct gl2_read_part *part, unsigned int flags);
void gl2_update_all(struct gl2_counters *c);

#endif
