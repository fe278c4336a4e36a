// SPDX-License-Identifier: GPL-2.0
/* SQ's counters have 32 bits, and what they do at the top is not known. */
#include "lib/audit.h"
#include "lib/fixture.h"

PMU_FIXTURE(sq);

FIXTURE_VARIANT(sq) {
	const char *overflow;
	const char *can_zero;
};

FIXTURE_VARIANT_ADD(sq, wraps) { "wrap", "1" };
FIXTURE_VARIANT_ADD(sq, sticks) { "saturate", "1" };
FIXTURE_VARIANT_ADD(sq, wraps_and_cannot_be_zeroed) { "wrap", "0" };
FIXTURE_VARIANT_ADD(sq, sticks_and_cannot_be_zeroed) { "saturate", "0" };

/* Returns whether a counter can be kept from sticking. */
static bool become(const char *overflow, const char *can_zero)
{
	gpu_set("sq_overflow", overflow);
	gpu_set("sq_write_counting", can_zero);
	return same(overflow, "wrap") || same(can_zero, "1");
}

/* A module that counted nothing and called all time lost would pass audit_accounted(). */
static void open_and_count(struct __test_metadata *_metadata, struct audit *a, const char *load)
{
	audit_open(a, "sq_wave_cycles", load);
	ASSERT_TRUE(audit_counts(a));
	ASSERT_GT(a->count, 0);
}

static bool rises_under_load(struct audit *a)
{
	u64 before = event_count(a->fd);

	gpu_load("mixed ms=10");
	return event_count(a->fd) > before;
}

/* Not exactly, perhaps: each try to zero a half-full counter loses a moment. */
static void expect_counting(struct __test_metadata *_metadata, struct audit *a)
{
	EXPECT_TRUE(eventually(rises_under_load(a)));
	EXPECT_TRUE(eventually(audit_settled(a)));
}

/* Under this load every instance passes 2^32, in 1.2 s at the latest. */
TEST_F(sq, past_the_top)
{
	struct audit a;
	bool recovers;
	u64 count;

	NEEDS_EMULATOR();
	recovers = become(variant->overflow, variant->can_zero);
	open_and_count(_metadata, &a, "mixed");
	gpu_load("mixed ms=2500");
	EXPECT_TRUE(audit_accounted(&a));

	if (recovers) {
		int positions[MAX_INSTANCES];

		EXPECT_GT(a.count, pmu_instances(SQ, positions) * BIT(32));
		expect_counting(_metadata, &a);
	} else {
		count = a.count;
		gpu_load("mixed");
		EXPECT_TRUE(audit_accounted(&a));
		/* A reset frees the counter, and some GPUs need one for each probe. */
		if (!pmu_found("select_change", "reset"))
			EXPECT_EQ(count, a.count);
	}
}

/* The heavy load fills a counter in about 35 ms, too fast for a slow guest to keep up with. */
TEST_F(sq, what_cannot_be_counted_is_lost_time)
{
	struct audit a;
	bool recovers;

	NEEDS_EMULATOR();
	recovers = become(variant->overflow, variant->can_zero);
	open_and_count(_metadata, &a, "heavy");
	gpu_load("heavy ms=500");
	EXPECT_TRUE(audit_accounted(&a));
	if (recovers)
		expect_counting(_metadata, &a);
}

PMU_FIXTURE(sq_top);

/* From here, a millisecond of load takes every instance over the top. */
static void cross_the_top(struct __test_metadata *_metadata, struct audit *a, const char *overflow)
{
	gpu_set("sq_overflow", overflow);
	gpu_set("sq_write_counting", "0");
	gpu_set("preset", "0xffff0000");
	audit_open(a, "sq_wave_cycles", "mixed");
	EXPECT_TRUE(eventually(audit_settled(a)))
		TH_LOG("time is being lost before any counter is full");
	gpu_load("mixed ms=1");
}

TEST_F(sq_top, a_wrap_is_counted)
{
	struct audit a;

	NEEDS_EMULATOR();
	cross_the_top(_metadata, &a, "wrap");
	/* An instance that wraps just as we try to zero it loses that moment. */
	EXPECT_TRUE(audit_accounted(&a));
	EXPECT_GT(a.count, a.per_ms * 9 / 10);
}

TEST_F(sq_top, a_stuck_counter_is_lost_time_and_no_count)
{
	struct audit a;

	NEEDS_EMULATOR();
	cross_the_top(_metadata, &a, "saturate");
	EXPECT_TRUE(audit_accounted(&a));
	/* A counter that is stopped for its select can be zeroed then, far from the top. */
	EXPECT_TRUE(pmu_changes_selects_freely() ? a.count == 0 : audit_exact(&a));
}

TEST_HARNESS_MAIN
