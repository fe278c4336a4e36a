// SPDX-License-Identifier: GPL-2.0
/* One GPU's counters as a whole: a client of the GPU's lease, and a status for sysfs. */
#include <linux/minmax.h>
#include <linux/slab.h>

#include "counters/counters.h"
#include "counters/filter.h"

static struct gl2_counters *to_counters(struct gl2_client *client)
{
	return container_of(client, struct gl2_counters, client);
}

static void on_attached(struct gl2_client *client)
{
	struct gl2_counters *c = to_counters(client);
	struct gl2_block *block;

	gl2_blocks_follow_topology(c);
	gl2_enables_forget_tests(c->gpu, &c->enables);
	gl2_reselect_forget(c);
	gl2_health_forget(c);
	gl2_windows_forget(c);
	gl2_mask_forget(c);
	gl2_for_each_block(block, c, c->blocks.created) {
		gl2_selects_forget_tests(block);
		gl2_handover_forget(block);
	}
}

static u64 on_poll(struct gl2_client *client)
{
	return gl2_poll_unlocked(to_counters(client));
}

static void on_yield(struct gl2_client *client)
{
	gl2_poll_before_yield_unlocked(to_counters(client));
}

static void on_finish(struct gl2_client *client)
{
	struct gl2_counters *c = to_counters(client);
	unsigned long flags = gl2_lock(c->gpu);

	/* The last filtered event may have been closed in a yield. */
	gl2_filter_catch_up(c);
	gl2_unlock(c->gpu, flags);
	gl2_claim_give_back_unlocked(c);
}

static void on_outage(struct gl2_client *client, enum gl2_outage outage)
{
	struct gl2_counters *c = to_counters(client);
	unsigned long flags = gl2_lock(c->gpu);

	gl2_claim_outage(c, outage);
	gl2_unlock(c->gpu, flags);
	gl2_log_flush(c->gpu);
}

static void on_clock_stopped(struct gl2_client *client, u64 last_on)
{
	struct gl2_counters *c = to_counters(client);
	unsigned long flags = gl2_lock(c->gpu);

	gl2_lost_add(&c->lost, GL2_ALL_BLOCKS, last_on, gl2_now());
	/* The stopped clock may be why a block was gated, and no probe can clear an idle block. */
	if (c->health.gated)
		gl2_health_forget(c);
	gl2_log(c->gpu, GL2_LOG_CLOCK);
	gl2_unlock(c->gpu, flags);
}

static const struct gl2_client_ops client_ops = {
	.attached	= on_attached,
	.poll		= on_poll,
	.yield		= on_yield,
	.finish		= on_finish,
	.outage		= on_outage,
	.clock_stopped	= on_clock_stopped,
};

/* For a GPU that has been attached, and whose lease has no users yet. */
struct gl2_counters *gl2_counters_create(struct gl2_gpu *gpu, bool soc24)
{
	struct gl2_counters *c = kvzalloc(sizeof(*c), GFP_KERNEL);

	if (!c)
		return NULL;

	c->gpu = gpu;
	c->chip_blocks = gl2_chip_blocks(gpu->chip);
	c->windowed_blocks = gl2_chip_blocks_with(gpu->chip, gl2_is_windowed);
	gl2_catalog_init(&c->catalog, gpu->chip, soc24);
	gl2_enables_init(&c->enables);
	gl2_batch_init(&c->batch);
	mutex_init(&c->probe_mutex);
	if (!gl2_blocks_get_unlocked(c, GL2_GRBM)) {
		kvfree(c);
		return NULL;
	}

	gl2_lease_add_client(gpu, &c->client, &client_ops);
	return c;
}

/* No event may be open.  @c may be NULL. */
void gl2_counters_destroy(struct gl2_counters *c)
{
	if (!c)
		return;
	gl2_lease_remove_client(c->gpu, &c->client);
	gl2_blocks_destroy(&c->blocks);
	kvfree(c);
}

const struct gl2_catalog *gl2_counters_catalog(const struct gl2_counters *c)
{
	return &c->catalog;
}

static const char *status_word(struct gl2_counters *c)
{
	static const char * const losing[] = {
		[GL2_CLAIM_PREEMPTED]		= "preempted",
		[GL2_CLAIM_UNRESPONSIVE]	= "unresponsive",
		[GL2_CLAIM_RESETTING]		= "resetting",
		[GL2_CLAIM_SUSPENDED]		= "suspended",
		[GL2_CLAIM_UNBOUND]		= "unbound",
	};
	struct gl2_host *host = gl2_host_of(c->gpu);
	enum gl2_outage outage;

	if (!host)
		return losing[GL2_CLAIM_UNBOUND];
	if (!c->blocks.events)
		return c->health.gated ? "gated" : "idle";

	outage = gl2_host_outage(host);
	if (outage)
		return losing[gl2_claim_state_in(outage)];
	if (c->claim.state > GL2_CLAIM_COUNTING)
		return losing[c->claim.state];
	if (c->health.gated & c->blocks.open || c->lost.down[GL2_DOWN_CLOSED])
		return "gated";
	return "counting";
}

/* The word for the status file. */
const char *gl2_counters_status(struct gl2_counters *c)
{
	unsigned long flags = gl2_lock(c->gpu);
	const char *word;

	gl2_health_follow_level(c);
	word = status_word(c);
	gl2_unlock(c->gpu, flags);
	return word;
}

static enum gl2_answer answer_to(struct gl2_counters *c, enum gl2_question question)
{
	enum gl2_answer answer = GL2_UNTESTED;
	struct gl2_gpu *gpu = c->gpu;
	struct gl2_block *block;

	switch (question) {
	case GL2_INDEX_READS_BACK:
		return gpu->index.reads_back;
	case GL2_INDEX_MOVED:
		return gpu->index.moved;
	case GL2_STATE_READS_BACK:
		return gpu->perfmon.reads_back;
	case GL2_HARVEST_READABLE:
		return gpu->harvest.readable;
	case GL2_CLOCK_BIT_SETS:
		return READ_ONCE(gpu->clock.bit_sets);
	case GL2_COUNTERS_LATCH:
		return c->reselect.latches;
	case GL2_ENABLES_READ_BACK:
		return gl2_enables_read_back(gpu, &c->enables);
	case GL2_SQ_MASK_WORKS:
		return gl2_mask_works(&c->mask, GL2_SQ);
	case GL2_SQG_MASK_WORKS:
		return gl2_mask_works(&c->mask, GL2_SQG);
	case GL2_MASK_ACTS_AT_ONCE:
		return gl2_mask_acts_at_once(&c->mask);
	case GL2_SELECTS_READ_BACK:
		gl2_for_each_block(block, c, c->blocks.created)
			answer = max(answer, gl2_selects_read_back(block));
		break;
	case GL2_SELECTS_HAND_OVER:
		gl2_for_each_block(block, c, c->blocks.created)
			answer = max(answer, block->handover.works);
		break;
	}
	return answer;
}

/* Of several registers or blocks, one that fails makes the answer a no. */
enum gl2_answer gl2_counters_answer(struct gl2_counters *c, enum gl2_question question)
{
	unsigned long flags = gl2_lock(c->gpu);
	enum gl2_answer answer = answer_to(c, question);

	gl2_unlock(c->gpu, flags);
	return answer;
}

struct gl2_gpu_windows gl2_counters_windows(struct gl2_counters *c)
{
	unsigned long flags = gl2_lock(c->gpu);
	struct gl2_gpu_windows windows = c->windows;

	gl2_unlock(c->gpu, flags);
	return windows;
}

enum gl2_reselect_way gl2_counters_reselect_way(const struct gl2_counters *c)
{
	return READ_ONCE(c->reselect.way);
}
