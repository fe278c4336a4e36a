// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>

#include "sampler.h"

#define RING_PAGES	1024

/* The leader is disabled.  The ring never wraps: samples that do not fit are dropped. */
void sampler_open(struct sampler *sampler, u64 period_ns)
{
	struct perf_event_attr attr = event_attr("disabled,group");

	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_CPU_CLOCK;
	attr.sample_period = period_ns;
	attr.sample_type = PERF_SAMPLE_READ;
	sampler->leader = attr_open(&attr, NO_GROUP);
	if (sampler->leader < 0)
		errx(1, "cannot open cpu-clock: %s", strerror(-sampler->leader));
	sampler->ring = mmap(NULL, (1 + RING_PAGES) * getpagesize(), PROT_READ | PROT_WRITE,
			     MAP_SHARED, sampler->leader, 0);
	if (sampler->ring == MAP_FAILED)
		err(1, "cannot map the samples");
}

/* Get the last sample so far.  Returns how often perf has throttled the leader. */
int sampler_drain(struct sampler *sampler, struct group_reading *last)
{
	char *data = (char *)sampler->ring + sampler->ring->data_offset;
	char *end = data + __atomic_load_n(&sampler->ring->data_head, __ATOMIC_ACQUIRE);
	struct perf_event_header *record;
	int throttles = 0;

	*last = (struct group_reading){};
	for (; data < end; data += record->size) {
		record = (void *)data;
		throttles += record->type == PERF_RECORD_THROTTLE;
		if (record->type == PERF_RECORD_SAMPLE)
			memcpy(last, record + 1, record->size - sizeof(*record));
	}
	return throttles;
}
