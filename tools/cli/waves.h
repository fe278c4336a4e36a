/* SPDX-License-Identifier: GPL-2.0 */
/* Samples from one GPU's amdgpu_waves PMU, through perf's ring buffer. */
#ifndef WAVES_H
#define WAVES_H

#include <sys/types.h>

#include "../../gl2_wave_sample.h"
#include "gpus.h"

/* In slots read each second. */
#define DEFAULT_WAVE_RATE	4000

struct wave {
	u64 pc;			/* 0 unless raw.pc_state is GL2_PC_KNOWN */
	pid_t pid;		/* positive only if raw.owner_state is GL2_OWNER_KNOWN */
	u64 weight;		/* the resident wave time that the sample stands for, in ns */
	struct gl2_wave_sample raw;
};

struct wave_totals {
	u64 enabled_ns;
	u64 lost_ns;		/* for which the GPU could not be sampled */
	u64 wave_ns;		/* the weights of all samples, the lost ones too */
	u64 lost_samples;	/* that found the ring full */
	char status[WORD_MAX];	/* of the PMU */
};

struct waves {
	char path[TEXT_MAX];	/* the PMU's sysfs directory */
	int slots;		/* for waves, in the whole GPU */
	int rate;		/* as asked of the module, which may go slower */

	int fd, lost_fd;
	struct perf_event_mmap_page *page;
	size_t ring_size;
};

bool waves_are_on(void);
int waves_open(struct waves *waves, const struct gl2_gpu *gpu, int rate);
const char *waves_explain(const struct gl2_gpu *gpu, int err);
void waves_enable(struct waves *waves, bool on);
void waves_drain(struct waves *waves, void (*take)(const struct wave *wave, void *arg), void *arg);
void waves_read(struct waves *waves, struct wave_totals *totals);
void waves_close(struct waves *waves);

#endif
