// SPDX-License-Identifier: GPL-2.0
/* The ledger of lost time, against an oracle that marks every nanosecond. */
#include <kselftest_harness.h>

#include "counters/lost.h"
#include "random.h"

#define SPAN		256
#define HISTORIES	300

/* Any origin should do, so take one that needs 64 bits. */
#define ORIGIN		(BIT_ULL(40) - SPAN / 2)

static struct gl2_lost lost;
/* The blocks that lost each nanosecond, and how often it was reported for each set of blocks. */
static u8 truth[SPAN];
static u64 reported[GL2_LOST_ALL + 1];

static void begin(void)
{
	memset(&lost, 0, sizeof(lost));
	memset(truth, 0, sizeof(truth));
	memset(reported, 0, sizeof(reported));
}

static void mark(u8 blocks, u64 from, u64 to)
{
	for (u64 ns = from; ns < to; ns++)
		truth[ns] |= blocks;
	for (unsigned int set = 0; from < to && set <= GL2_LOST_ALL; set++)
		reported[set] += set & blocks ? to - from : 0;
}

static void add(u8 blocks, u64 from, u64 to)
{
	gl2_lost_add(&lost, blocks, ORIGIN + from, ORIGIN + to);
	mark(blocks, from, to);
}

static u64 total(u8 blocks, u64 now)
{
	return gl2_lost_total(&lost, blocks, ORIGIN + now);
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
	return random_below(2) ? BIT(random_below(8)) : random_up_to(GL2_LOST_ALL);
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
				gl2_lost_set_down(&lost, down, ORIGIN + now);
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
		for (unsigned int set = 0; set <= GL2_LOST_ALL; set++)
			ASSERT_EQ(true_total(set), total(set, SPAN));
	}
}

TEST(one_fault_reported_by_many_counters_is_booked_once)
{
	for (int history = 0; history < HISTORIES; history++) {
		begin();
		add(GL2_LOST_ALL, 3, 10);
		for (int counter = 0; counter < 8; counter++) {
			add(random_blocks() | 1, 100 - random_below(50), 101 + random_below(50));
			/* An old loss must not make the ledger forget the latest. */
			add(1, 20 + counter, 21 + counter);
		}
		ASSERT_EQ(true_total(1), total(1, SPAN));
	}
}

TEST(block_that_is_down_loses_all_its_time)
{
	gl2_lost_set_down(&lost, 0x05, 1000);
	EXPECT_EQ(500, gl2_lost_total(&lost, 0x01, 1500));
	gl2_lost_set_down(&lost, 0x06, 2000);
	gl2_lost_set_down(&lost, 0, 2300);
	EXPECT_EQ(1000, gl2_lost_total(&lost, 0x01, 9000));
	EXPECT_EQ(300, gl2_lost_total(&lost, 0x02, 9000));
	EXPECT_EQ(1300, gl2_lost_total(&lost, 0x04, 9000));
	EXPECT_EQ(1300, gl2_lost_total(&lost, GL2_LOST_ALL, 9000));
	EXPECT_EQ(0, gl2_lost_total(&lost, 0xf8, 9000));
}

TEST(empty_and_backward_stretches_book_nothing)
{
	add(1, 50, 50);
	add(1, 50, 40);
	add(0, 40, 50);
	EXPECT_EQ(0, total(GL2_LOST_ALL, SPAN));
}

TEST_HARNESS_MAIN
