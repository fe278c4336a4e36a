/* SPDX-License-Identifier: GPL-2.0 */
/* What each process has done on each GPU since the last look, from fdinfo and from KFD. */
#ifndef CENSUS_H
#define CENSUS_H

#include "gpus.h"
#include "tasks.h"
#include "usage.h"

struct census {
	struct tasks tasks;
	int nr_gpus;

	/* The rest is private. */
	struct {
		char address[WORD_MAX];
		long kfd_id;
	} gpu[MAX_GPUS];
	bool in_namespace;
	u64 taken_at;
	struct clients {
		int count;
		struct client *of;
	} clients;
};

void census_add_gpu(struct census *census, const char *address);
void census_take(struct census *census, struct usages *by_gpu);

#endif
