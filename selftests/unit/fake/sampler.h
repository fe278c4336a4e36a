/* SPDX-License-Identifier: GPL-2.0 */
/* Drive sampling/ as its PMU and perf do. */
#ifndef FAKE_SAMPLER_H
#define FAKE_SAMPLER_H

#include "fake/module.h"
#include "fake/waves.h"
#include "sampling/sampler.h"

/* The fake die has seven WGPs. */
#define SLOTS		448
#define HALF_NS(ns)	((u64)SLOTS * (ns) / 2)

/* Process 100 has VMID 1, and process 200 has VMID 9. */
#define PID_A		100
#define PID_B		200
#define PC_A		0x7f1200001000ULL
#define PC_B		0x7f3400002000ULL
#define WAVE_A		((struct fake_wave){ SQ_WAVE_STATUS_VALID, 0, 0x01030000, PC_A })
#define WAVE_B		((struct fake_wave){ SQ_WAVE_STATUS_VALID, 0, 0x09050100, PC_B })

/**
 * struct wave_event - an event, and the samples that perf has recorded for it
 * @gl2: the module's part
 * @count: perf's count
 * @samples: how many there were
 * @weight: the sum of their weights
 * @weight_of_a: that of those with PID_A and PC_A
 * @weight_of_b: likewise
 * @last: the latest
 */
struct wave_event {
	struct gl2_wave_event gl2;
	local64_t count;
	u64 samples;
	u64 weight;
	u64 weight_of_a;
	u64 weight_of_b;
	struct gl2_sample last;
};

/**
 * struct ticks - what the timer has done
 * @count: how many ticks there have been
 * @busy_ns: the time that they took
 * @most_accesses: in any one of them
 * @cannot_record: set by a test, as when a KVM guest has been interrupted
 */
struct ticks {
	u64 count;
	u64 busy_ns;
	u64 most_accesses;
	bool cannot_record;
};

extern struct gl2_sampler *sampler;
extern struct ticks ticks;

/* Load the module with a sampler.  A has a quarter of the slots, and B another quarter. */
void load_sampler(const struct gl2_chip *chip, u32 fused);
void unload_sampler(void);

/* @rate is in slots a second, or 0 to count only.  Returns the errno. */
int try_sampling(struct wave_event **event, enum gl2_wave_event_id id, pid_t pid, u64 rate);
struct wave_event *sample_waves(pid_t pid, u64 rate);
struct wave_event *count_lost(pid_t pid);
void add_wave_event(struct wave_event *event);
void del_wave_event(struct wave_event *event);

void tick_once(void);
/* Returns the time that has passed, which ends with a tick. */
u64 tick_for(u64 ns);

#endif
