/* SPDX-License-Identifier: GPL-2.0 */
/* One GPU's counters, as the PMU and sysfs see them. */
#ifndef GL2_COUNTERS_H
#define GL2_COUNTERS_H

#include <linux/list.h>
#include <asm/local64.h>

#include "binding/host.h"
#include "counters/slots.h"

struct gl2_counters;

/**
 * struct gl2_tap - an event: a baseline and a mask on the totals of some counters
 * @recipe: what it counts
 * @instances: where, or for lost_ns in which blocks
 * @every_instance: the user named none, so @instances is full
 * @count: what it has counted is added here
 * @slot: while @added, the counter that each term has been given
 * @live_slot: while @live, the counter that each term is read from
 * @added: perf has scheduled it
 * @live: it has a baseline; this follows @added at the end of each batch
 * @seen: the baseline
 * @lost_until: for lost_ns, when it went live plus what it has counted since
 * @sampled_ns: how long its last sweep in a sampling interrupt took
 * @in_batch: on the list of taps whose @added changed in this batch
 * @in_group: on the list of a group that is being added or read
 */
struct gl2_tap {
	struct gl2_event_spec recipe;
	DECLARE_BITMAP(instances, GL2_MAX_INSTANCES);
	bool every_instance;
	local64_t *count;

	u8 slot[GL2_MAX_TERMS];
	u8 live_slot[GL2_MAX_TERMS];
	bool added;
	bool live;
	u64 seen;
	u64 lost_until;
	u64 sampled_ns;
	struct list_head in_batch;
	struct list_head in_group;
};

/* What a group of taps needs, block by block. */
struct gl2_demand {
	struct gl2_request block[GL2_NR_BLOCKS];
};

/* What the module finds out about a GPU, each time that amdgpu is bound to it. */
enum gl2_question {
	GL2_INDEX_READS_BACK,
	GL2_STATE_READS_BACK,
	GL2_CONTROLS_READ_BACK,
	GL2_SELECTS_READ_BACK,
	GL2_HARVEST_READABLE,
	GL2_COUNTERS_LATCH,
	GL2_CLOCK_BIT_SETS,
	GL2_INDEX_MOVED,
	GL2_SELECTS_HAND_OVER,
	GL2_NR_QUESTIONS
};

/* The state that the counters must be in for one of them to take a new select. */
enum gl2_reselect {
	GL2_RESELECT_UNTRIED,
	GL2_RESELECT_LIVE,
	GL2_RESELECT_STOPPED,
	GL2_RESELECT_RESET,
};

/* Task context. */
struct gl2_counters *gl2_counters_create(const struct gl2_device *dev, bool soc24);
void gl2_counters_destroy(struct gl2_counters *c);
bool gl2_counters_belong_to(const struct gl2_counters *c, const struct gl2_device *dev);
bool gl2_counters_bound_to(const struct gl2_counters *c, const struct pci_dev *pdev);
int gl2_counters_bind(struct gl2_counters *c, struct gl2_device *dev, struct gl2_reason *reason);
void gl2_counters_unbind(struct gl2_counters *c);
void gl2_counters_pause(struct gl2_counters *c, bool paused);

const struct gl2_catalog *gl2_counters_catalog(const struct gl2_counters *c);
const char *gl2_counters_address(const struct gl2_counters *c);
bool gl2_counters_instances(struct gl2_counters *c, enum gl2_block_id id, unsigned long *present);
enum gl2_status gl2_counters_status(struct gl2_counters *c);
enum gl2_answer gl2_counters_answer(struct gl2_counters *c, enum gl2_question question);
enum gl2_reselect gl2_counters_reselect(const struct gl2_counters *c);

int gl2_tap_init(struct gl2_counters *c, struct gl2_tap *tap, u64 config, u64 instances,
		 u64 instances_hi, local64_t *count);
int gl2_tap_open(struct gl2_counters *c, struct gl2_tap *tap, bool takeover, bool patient);
void gl2_tap_close(struct gl2_counters *c, struct gl2_tap *tap);

bool gl2_demand_add(struct gl2_demand *demand, const struct gl2_tap *tap);
bool gl2_demand_can_fit(const struct gl2_counters *c, const struct gl2_demand *demand);

/* Any context but NMI.  @group is a list of taps, linked by in_group. */
int gl2_taps_add(struct gl2_counters *c, struct list_head *group);
void gl2_tap_del(struct gl2_counters *c, struct gl2_tap *tap);
void gl2_taps_commit(struct gl2_counters *c);
void gl2_taps_defer(struct gl2_counters *c);
void gl2_taps_upset(struct gl2_counters *c);
void gl2_taps_resume(struct gl2_counters *c);

/* Any context; where the lock cannot be taken, the counts stay as they are. */
void gl2_taps_read(struct gl2_counters *c, struct list_head *group);
void gl2_tap_sample(struct gl2_counters *c, struct gl2_tap *tap);

#endif
