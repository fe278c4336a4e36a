// SPDX-License-Identifier: GPL-2.0
/* Every listed event.  Each round counts as many as fit, in all blocks at once. */
#include "lib/fixture.h"
#include "lib/tally.h"

PMU_FIXTURE(events);

/* The events of one block that have yet to be counted. */
struct queue {
	char **names;
	int length, at_once;
	int positions[MAX_INSTANCES], instances;
};

/* Even if they all need two counters, or an even one, this many fit. */
static int batch_size(enum block block)
{
	int counters = pmu_counters(block);

	return block == SQ || block == SQG ? counters / 2 : counters;
}

static void enqueue(struct queue *queue, char *name)
{
	queue->names = reallocarray(queue->names, queue->length + 1, sizeof(name));
	if (!queue->names)
		err(1, "reallocarray");
	queue->names[queue->length++] = name;
}

/* On one instance, because each costs as much again.  Each round takes another. */
static bool open_round(struct tally *tally, struct queue *queues, int round)
{
	for (struct queue *q = queues; q < queues + MAX_BLOCKS; q++)
		for (int n = 0; n < q->at_once && q->length; n++)
			tally_add(tally, q->names[--q->length],
				  q->positions[q->instances - 1 - round % q->instances]);
	return tally->size;
}

TEST_F(events, every_event_opens_and_counts)
{
	static struct queue queues[MAX_BLOCKS];
	static struct tally tally;
	int listed = 0;

	event_open("lost_ns");	/* keeps the GPU set up in between */
	for_each_block(b) {
		queues[b].instances = pmu_instances(b, queues[b].positions);
		queues[b].at_once = batch_size(b);
	}
	for (char **names = pmu_events(); *names; names++) {
		enum block b = event_block(*names);

		if (b == COMPUTED) {
			int fd = event_open(*names);

			EXPECT_GT(event_read(fd).running, 0);
			close(fd);
			continue;
		}
		ASSERT_TRUE(b < MAX_BLOCKS && queues[b].instances)
			TH_LOG("the block of %s is not in caps/", *names);
		enqueue(&queues[b], *names);
		listed++;
	}
	ASSERT_GT(listed, 0);

	for (int round = 0; open_round(&tally, queues, round); round++) {
		if (emulated()) {
			tally_start(&tally);
			EXPECT_TRUE(tally_counts(&tally, "mixed ms=1"));
			EXPECT_TRUE(tally_all_moved(&tally));
		} else {
			for_each_tallied(e, &tally) {
				EXPECT_GT(event_read(e->fd).running, 0)
					TH_LOG("%s never ran", e->name);
			}
		}
		tally_close(&tally);
	}
	TH_LOG("%d events", listed);
}

TEST_HARNESS_MAIN
