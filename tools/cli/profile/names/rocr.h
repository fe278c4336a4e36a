/* SPDX-License-Identifier: GPL-2.0 */
/* The code objects that a process has loaded through ROCr, and those that it just unloaded. */
#ifndef ROCR_H
#define ROCR_H

#include "reader.h"
#include "rocr_list.h"

struct rocr_object;

struct rocr {
	struct rocr_lists lists;
	struct rocr_object *newest;
	void *listed;		/* a tree of those in ROCr's list, by entry */
	int count;
	u32 last_serial;
	u64 bytes;		/* of our memory that the objects take */
};

bool rocr_refresh(struct rocr *rocr, struct target *target, char trouble[TEXT_MAX]);
bool rocr_find(struct rocr *rocr, u64 pc, struct find_reply *reply);
void rocr_code(const struct rocr *rocr, u64 id, u64 offset, struct code_reply *reply);

#endif
