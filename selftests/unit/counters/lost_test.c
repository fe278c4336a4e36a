// SPDX-License-Identifier: GPL-2.0
/* The records of lost time, against an oracle that marks every nanosecond. */
#include <kselftest_harness.h>

#include "counters/lost.h"
#include "random.h"

#define SPAN		256
#define HISTORIES	300
/* The oracle knows every set of eight blocks. */
#define ALL		0xff

/* Any origin should do, so take one that needs 64 bits. */
#define ORIGIN		(BIT_ULL(40) - SPAN / 2)

static struct gl2_lost lost;
/* The blocks that lost each nanosecond, and how often it was reported for each set of blocks. */
static u8 truth[SPAN];
static u64 reported[ALL + 1];

static void begin(void)
{
	memset(&lost, 0, sizeof(lost));
	memset(truth, 0, sizeof(truth));
	memset(reported, 0, sizeof(reported));
	for (unsigned int set = 0; set <= ALL; set++)
		gl2_lost_get(&lost, set, 0);
}

static void mark(u8 blocks, u64 from, u64 to)
{
	for (u64 ns = from; ns < to; ns++)
		truth[ns] |= blocks;
	for (unsigned int set = 0; from < to && set <= ALL; set++)
		reported[set] += set & blocks ? to - from : 0;
}

static void add(u8 blocks, u64 from, u64 to)
{
	gl2_lost_add(&lost, blocks, ORIGIN + from, ORIGIN + to);
	mark(blocks, from, to);
}

static u64 total_at(u64 blocks, u64 time)
{
	return gl2_lost_total(&lost, blocks, time);
}

static u64 total(u8 blocks, u64 now)
{
	return total_at(blocks, ORIGIN + now);
}

static u64 true_total(u8 blocks)
{
	u64 sum = 0;

	for (int ns = 0; ns < SPAN; ns++)
		sum += !!(truth[ns] & blocks);
	return sum;
}

static u8 random_blocks(void)
{
	return random_below(2) ? BIT(random_below(8)) : random_up_to(ALL);
}

/* Losses are reported late, in any order, while blocks go down and come back. */
TEST(never_less_than_the_truth_and_never_falls)
{
	for (int history = 0; history < HISTORIES; history++) {
		u8 watched = random_blocks(), down = 0;
		u64 seen = 0, then = 0;

		begin();
		for (u64 now = 0; now < SPAN; now += random_below(12)) {
			u64 to = now - random_up_to(now), sum;

			mark(down, then, now);
			then = now;
			if (random_below(4)) {
				add(random_blocks(), to - random_up_to(min(to, 30)), to);
			} else {
				down = random_below(3) ? 0 : random_blocks();
				gl2_lost_set_down(&lost, GL2_DOWN_GATED, down, ORIGIN + now);
			}
			if (random_below(2))
				continue;
			sum = total(watched, now);
			ASSERT_GE(sum, true_total(watched));
			ASSERT_LE(sum, reported[watched]);
			ASSERT_GE(sum, seen);
			seen = sum;
		}
	}
}

TEST(exact_when_losses_are_reported_in_order)
{
	for (int history = 0; history < HISTORIES / 10; history++) {
		begin();
		for (u64 from = 0; from < SPAN - 20; from += random_up_to(20))
			add(random_blocks(), from, from + random_up_to(20));
		for (unsigned int set = 0; set <= ALL; set++)
			ASSERT_EQ(true_total(set), total(set, SPAN));
	}
}

TEST(one_fault_reported_by_many_counters_is_recorded_once)
{
	for (int history = 0; history < HISTORIES; history++) {
		begin();
		add(ALL, 3, 10);
		for (int counter = 0; counter < 8; counter++) {
			add(random_blocks() | 1, 100 - random_below(50), 101 + random_below(50));
			/* An old loss must not make the record forget the latest. */
			add(1, 20 + counter, 21 + counter);
		}
		ASSERT_EQ(true_total(1), total(1, SPAN));
	}
}

TEST(block_that_is_down_loses_all_its_time)
{
	begin();
	gl2_lost_set_down(&lost, GL2_DOWN_GATED, 0x05, 1000);
	EXPECT_EQ(500, total_at(0x01, 1500));
	gl2_lost_set_down(&lost, GL2_DOWN_GATED, 0x06, 2000);
	gl2_lost_set_down(&lost, GL2_DOWN_GATED, 0, 2300);
	EXPECT_EQ(1000, total_at(0x01, 9000));
	EXPECT_EQ(300, total_at(0x02, 9000));
	EXPECT_EQ(1300, total_at(0x04, 9000));
	EXPECT_EQ(1300, total_at(ALL, 9000));
	EXPECT_EQ(0, total_at(0xf8, 9000));
}

TEST(empty_and_backward_stretches_record_nothing)
{
	begin();
	add(1, 50, 50);
	add(1, 50, 40);
	add(0, 40, 50);
	EXPECT_EQ(0, total(ALL, SPAN));
}

TEST(several_causes_at_once_are_one_loss)
{
	begin();
	gl2_lost_set_down(&lost, GL2_DOWN_GATED, 1, 1000);
	gl2_lost_set_down(&lost, GL2_DOWN_UNCLAIMED, ALL, 1200);
	gl2_lost_set_down(&lost, GL2_DOWN_UNCLAIMED, 0, 1500);
	gl2_lost_set_down(&lost, GL2_DOWN_MIGRATING, 1, 1600);
	EXPECT_EQ(1000, total_at(1, 2000));
	EXPECT_EQ(300, total_at(2, 2000));
}

TEST(record_starts_when_it_is_created)
{
	gl2_lost_set_down(&lost, GL2_DOWN_GATED, BIT_ULL(63), 1000);
	ASSERT_EQ(0, gl2_lost_get(&lost, BIT_ULL(63), 1600));
	gl2_lost_add(&lost, BIT_ULL(63), 100, 200);
	EXPECT_EQ(400, total_at(BIT_ULL(63), 2000));
}

TEST(records_are_shared_limited_and_freed)
{
	for (u64 set = 1; set <= GL2_MAX_LOST_RECORDS; set++)
		ASSERT_EQ(0, gl2_lost_get(&lost, set, 0));
	gl2_lost_add(&lost, GL2_MAX_LOST_RECORDS, 10, 30);
	EXPECT_EQ(-ENOSPC, gl2_lost_get(&lost, BIT_ULL(40), 0));

	EXPECT_EQ(0, gl2_lost_get(&lost, 1, 0));
	gl2_lost_put(&lost, 1);
	EXPECT_EQ(-ENOSPC, gl2_lost_get(&lost, BIT_ULL(40), 0));
	gl2_lost_put(&lost, 1);
	EXPECT_EQ(0, gl2_lost_get(&lost, BIT_ULL(40), 0));

	EXPECT_EQ(20, total_at(GL2_MAX_LOST_RECORDS, 50));
	EXPECT_EQ(0, total_at(BIT_ULL(40), 50));
}

TEST_HARNESS_MAIN
