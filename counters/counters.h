/* SPDX-License-Identifier: GPL-2.0 */
/* One GPU's counters, as the counting PMU and its sysfs files see them. */
#ifndef GL2_COUNTERS_H
#define GL2_COUNTERS_H

#include "counters/event.h"
#include "counters/reselect.h"
#include "counters/slots.h"
#include "counters/window.h"
#include "gpu/gpu.h"

/* What the module finds out about a GPU, each time that amdgpu is bound to it. */
enum gl2_question {
	GL2_INDEX_READS_BACK,
	GL2_STATE_READS_BACK,
	GL2_ENABLES_READ_BACK,
	GL2_SELECTS_READ_BACK,
	GL2_HARVEST_READABLE,
	GL2_COUNTERS_LATCH,
	GL2_CLOCK_BIT_SETS,
	GL2_INDEX_MOVED,
	GL2_SELECTS_HAND_OVER,
	GL2_SQ_MASK_WORKS,
	GL2_SQG_MASK_WORKS,
	GL2_MASK_ACTS_AT_ONCE,
};

/* Task context. */
struct gl2_counters *gl2_counters_create(struct gl2_gpu *gpu, bool soc24);
void gl2_counters_destroy(struct gl2_counters *c);

int gl2_counters_init_event(struct gl2_counters *c, struct gl2_event *event, u64 config,
			    const u64 instances[2], local64_t *count);
void gl2_counters_free_event(struct gl2_event *event);
int gl2_counters_open(struct gl2_counters *c, struct gl2_event *event, bool takeover,
		      bool may_wait);
void gl2_counters_close(struct gl2_counters *c, struct gl2_event *event);
void gl2_counters_set_migrating(struct gl2_counters *c, bool migrating);

/* Task context.  These touch no register. */
const struct gl2_catalog *gl2_counters_catalog(const struct gl2_counters *c);
const char *gl2_counters_status(struct gl2_counters *c);
enum gl2_answer gl2_counters_answer(struct gl2_counters *c, enum gl2_question question);
struct gl2_gpu_windows gl2_counters_windows(struct gl2_counters *c);
enum gl2_reselect_way gl2_counters_reselect_way(const struct gl2_counters *c);

bool gl2_request_add_event(struct gl2_request *request, const struct gl2_block *block,
			   const struct gl2_event *event);
bool gl2_request_can_fit(const struct gl2_request *request, const struct gl2_block *block);

/* Any context but NMI.  @group is a list of events, linked by in_group. */
int gl2_counters_add(struct gl2_counters *c, struct list_head *group);
void gl2_counters_del(struct gl2_counters *c, struct gl2_event *event);
void gl2_counters_commit(struct gl2_counters *c);

/* Any context.  Where the lock cannot be taken, the counts stay as they are. */
void gl2_counters_read(struct gl2_counters *c, struct list_head *group);
void gl2_counters_sample(struct gl2_counters *c, struct gl2_event *event);

#endif
