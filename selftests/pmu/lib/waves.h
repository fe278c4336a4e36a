/* SPDX-License-Identifier: GPL-2.0 */
/* The sampling PMU of the GPU under test, and the samples in a ring of perf's. */
#ifndef WAVES_H
#define WAVES_H

#include "../../../gl2_wave_sample.h"
#include "client.h"

#define NO_PROCESS	(-1)
#define ANY		(-2)
#define MAX_SAMPLES	20000

struct wave_sample {
	struct perf_event_header header;
	u64 ip;
	pid_t pid, tid;
	u64 weight;
	u32 raw_size;
	struct gl2_wave_sample raw;
};

/* An event with its ring, and the samples of the last recording_take(). */
struct recording {
	int fd;
	struct perf_event_mmap_page *ring;
	unsigned int count;
	struct wave_sample *sample;
};

bool waves_are_on(void);
char *waves_text(const char *file);
bool waves_status_becomes(const char *word);

/* @rate is in slots a second, or 0 to count only.  A @pid of 0 means all. */
struct perf_event_attr waves_attr(const char *event, u64 rate, pid_t pid);
int waves_try(struct perf_event_attr attr, int leader);
int waves_open(const char *event, u64 rate, pid_t pid);

struct recording recording_start(u64 rate, pid_t pid);
/* Forget all samples so far, and wait for so many new ones. */
void recording_take(struct recording *r, unsigned int count);
void recording_stop(struct recording *r);

/* The part of the samples' weight that has this process and address, each of which may be ANY. */
double share_of(const struct recording *r, pid_t pid, u64 ip);
/* Is @share within five standard errors of @truth, for so many samples?  If not, this says so. */
bool is_likely(double share, double truth, unsigned int samples);

#endif
