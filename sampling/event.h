/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_WAVE_EVENT_H
#define GL2_WAVE_EVENT_H

#include <asm/local64.h>

#include "sampling/draw.h"

#define GL2_WAVES_CONFIG_EVENT	GENMASK_ULL(7, 0)
#define GL2_WAVES_CONFIG_PID	GENMASK_ULL(61, 40)

/* Slots a second, for an event that asks for no rate, and the most for all events of a GPU. */
#define GL2_DEFAULT_RATE	4000
#define GL2_MAX_RATE		16000

enum gl2_wave_event_id {
	GL2_WAVE_NS,
	GL2_WAVES_LOST_NS,
};

/**
 * struct gl2_wave_event - an event of amdgpu_waves_N
 * @id: which one
 * @process: holds a reference to the process given as pid=; NULL for all
 * @ns: the PID namespace in which samples name their processes
 * @count: perf's count
 * @period: the weight that a sample should have; 0 for an event that only counts
 * @node: among the running events of a CPU
 * @since: while running, the time up to which @unseen_ns goes
 * @unseen_ns: running time that no tick has accounted for yet
 * @owed_ns: for wave_ns, the time that its next samples will stand for; for lost_ns, the
 *	lost time that it has yet to report
 * @left_at: when the event left a CPU that goes offline; otherwise 0
 */
struct gl2_wave_event {
	enum gl2_wave_event_id id;
	struct pid *process;
	struct pid_namespace *ns;
	local64_t *count;
	u64 period;
	struct list_head node;
	u64 since;
	u64 unseen_ns;
	u64 owed_ns;
	u64 left_at;
};

/* A sample, as perf is to record it. */
struct gl2_sample {
	u64 weight;
	u64 ip;
	pid_t pid;
	struct gl2_wave_sample raw;
};

/* Called with the GPU's lock, on the event's CPU. */
typedef void gl2_emit_fn(struct gl2_wave_event *event, struct gl2_sample *sample);

enum gl2_tick_result {
	GL2_TICK_DRAWN,		/* the slots were read, or the shaders were idle */
	GL2_TICK_POSTPONED,	/* a later tick may stand for this one's time too */
	GL2_TICK_LOST,
};

/**
 * struct gl2_tick - one look at the GPU, which serves every running event
 * @number: counts the GPU's ticks
 * @at: when it began
 * @planned_ns: how long after the last tick it was due
 * @interval_ns: the shortest interval that any event asks for
 * @slots: how many the GPU has
 * @result: what came of it
 * @drawn: for GL2_TICK_DRAWN
 * @emit: takes the samples; NULL if none can be recorded
 */
struct gl2_tick {
	u32 number;
	u64 at;
	u64 planned_ns;
	u64 interval_ns;
	unsigned int slots;
	enum gl2_tick_result result;
	struct gl2_drawn drawn;
	gl2_emit_fn *emit;
};

u64 gl2_wave_event_interval(const struct gl2_wave_event *event, unsigned int slots);
void gl2_wave_event_start(struct gl2_wave_event *event, u64 now);
void gl2_wave_event_stop(struct gl2_wave_event *event, u64 now, bool migrating);
bool gl2_wave_event_tick(struct gl2_wave_event *event, const struct gl2_tick *tick);

#endif
