// SPDX-License-Identifier: GPL-2.0
/* Every listed event. */
#include "lib/fixture.h"

PMU_FIXTURE(events);

/* Even if they all need two counters, or an even one, this many fit. */
static int batch_size(enum block block)
{
	int counters = pmu_counters(block);

	return block == SQ || block == SQG ? counters / 2 : counters;
}

static u64 truth(const char *name, enum block block, int position)
{
	return gpu_truth(text("%s %u %d", block_name(block), event_select(name), position));
}

/* On one instance, because each costs as much again.  Returns how many events moved. */
static int count_batch(struct __test_metadata *_metadata, char **names, int count,
		       enum block block, int position)
{
	u64 before[MAX_COUNTERS], opened[MAX_COUNTERS];
	int fd[MAX_COUNTERS], moved = 0;

	for (int i = 0; i < count; i++) {
		before[i] = emulated() ? truth(names[i], block, position) : 0;
		fd[i] = event_open(text("%s,%s", names[i], instance_term(position)));
	}
	/* Only GRBM has events that run on between loads.  For the rest, both bounds are one. */
	for (int i = 0; i < count && emulated(); i++)
		opened[i] = block == GRBM ? truth(names[i], block, position) : before[i];
	if (emulated())
		gpu_load("mixed ms=1");

	for (int i = 0; i < count; i++) {
		u64 loaded = emulated() ? truth(names[i], block, position) : 0;
		struct reading r = event_read(fd[i]);

		EXPECT_GT(r.running, 0)
			TH_LOG("%s never ran", names[i]);
		if (emulated()) {
			u64 after = block == GRBM ? truth(names[i], block, position) : loaded;

			EXPECT_GE(r.value, loaded - opened[i])
				TH_LOG("%s", names[i]);
			EXPECT_LE(r.value, after - before[i])
				TH_LOG("%s", names[i]);
		}
		moved += !!r.value;
		close(fd[i]);
	}
	return moved;
}

TEST_F(events, every_event_opens_and_counts)
{
	char **names = pmu_events(), *batch[MAX_BLOCKS][MAX_COUNTERS];
	int last[MAX_BLOCKS], waiting[MAX_BLOCKS] = {}, size[MAX_BLOCKS];
	int positions[MAX_INSTANCES], listed = 0, moved = 0;

	event_open("lost_ns");	/* keeps the GPU set up in between */
	for_each_block(b) {
		int count = pmu_instances(b, positions);

		last[b] = count ? positions[count - 1] : 0;
		size[b] = batch_size(b);
	}

	ASSERT_NE(NULL, names[0]);
	for (; *names; names++) {
		enum block b = event_block(*names);

		if (b == COMPUTED) {
			int fd = event_open(*names);

			EXPECT_GT(event_read(fd).running, 0);
			close(fd);
			continue;
		}
		ASSERT_NE(NULL, block_name(b))
			TH_LOG("the block of %s is not in caps/", *names);
		listed++;
		batch[b][waiting[b]++] = *names;
		if (waiting[b] == size[b]) {
			moved += count_batch(_metadata, batch[b], waiting[b], b, last[b]);
			waiting[b] = 0;
		}
	}
	for_each_block(b)
		moved += count_batch(_metadata, batch[b], waiting[b], b, last[b]);

	/* A zero that equals a true zero shows nothing. */
	TH_LOG("%d of %d events moved", moved, listed);
	if (emulated())
		EXPECT_GT(moved, listed * 9 / 10);
}

TEST_HARNESS_MAIN
