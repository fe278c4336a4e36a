// SPDX-License-Identifier: GPL-2.0
/* Counter arithmetic, against a model counter whose true count is known. */
#include <kselftest_harness.h>

#include "counters/total.h"
#include "hw/events.h"
#include "random.h"

#define ROUNDS		100000
#define MS		(1ULL * NSEC_PER_MSEC)
#define SECOND		(1ULL * NSEC_PER_SEC)

/* The most that an event adds in a nanosecond. */
#define SLOW_RATE	14	/* 4 per clock at 3.5 GHz */
#define FAST_RATE	224	/* 64 per clock */

static struct gl2_total total;
static u64 reg, now = SECOND;

static struct {
	enum gl2_step step;
	u64 added;
	bool low_only;
} latest;

FIXTURE(counter) {};

FIXTURE_VARIANT(counter) {
	unsigned int bits;
	bool sticks;
	u16 flags;
	u64 rate;
};

/* checkpatch takes a bare * here for a multiplication. */
static const FIXTURE_VARIANT(counter) (*model);

FIXTURE_VARIANT_ADD(counter, sq) { 32, .rate = FAST_RATE };
FIXTURE_VARIANT_ADD(counter, sq_slow) { 32, .flags = GL2_SLOW, .rate = SLOW_RATE };
FIXTURE_VARIANT_ADD(counter, sq_sticking) { 32, .sticks = true, .rate = FAST_RATE };
FIXTURE_VARIANT_ADD(counter, 48_bits) { 48, .rate = FAST_RATE };
FIXTURE_VARIANT_ADD(counter, 48_bits_slow) { 48, .flags = GL2_SLOW, .rate = SLOW_RATE };
FIXTURE_VARIANT_ADD(counter, 64_bits) { 64, .rate = FAST_RATE };
FIXTURE_VARIANT_ADD(counter, 64_bits_slow) { 64, .flags = GL2_SLOW, .rate = SLOW_RATE };

static u64 top(void)
{
	return GENMASK_ULL(model->bits - 1, 0);
}

/* Let time pass at any rate up to the highest. Returns the true count. */
static u64 run(u64 ns)
{
	u64 count = random_up_to(model->rate * ns);

	now += ns;
	reg += count;
	reg = model->sticks ? min(reg, top()) : reg & top();
	return count;
}

/* As an update does it. Some updates read both halves, whatever the event. */
static void take_reading(void)
{
	unsigned int width = model->bits == 32 ? 32 : 48;
	u64 before = total.count;

	latest.low_only = width == 48 && random_below(8) &&
			  gl2_total_stage_low(&total, reg, model->flags, now);
	if (!latest.low_only)
		total.staged = reg;
	latest.step = gl2_total_judge(&total, width, model->flags, now);
	latest.added = gl2_total_accept(&total, width, latest.step, now);
	if (total.count != before + latest.added || total.count < before)
		abort();
}

static void start_at(u64 value)
{
	total.has_baseline = false;
	reg = value & top();
	take_reading();
}

/* Somewhere below a carry out of 32, 48 or 64 bits. */
static u64 before_a_carry(void)
{
	return (random_u64() | GENMASK_ULL(31 + 16 * random_below(3), 0)) - random_up_to(U32_MAX);
}

FIXTURE_SETUP(counter)
{
	model = variant;
}

FIXTURE_TEARDOWN(counter)
{
}

TEST_F(counter, first_reading_is_only_a_baseline)
{
	for (int round = 0; round < 1000; round++) {
		run(MS);
		start_at(reg + random_up_to(BIT(40)));
		ASSERT_EQ(GL2_STEP_UNKNOWN, latest.step);
		ASSERT_EQ(0, total.count);
		ASSERT_EQ(reg, total.baseline);
	}
}

/* The module reads SQ every 10 ms, and the rest every 100 ms. */
TEST_F(counter, prompt_readings_are_exact_across_wraps)
{
	u64 period = model->bits == 32 ? 9 * MS : 100 * MS;
	int wraps = 0, low_only = 0;

	for (int round = 0; round < ROUNDS; round++) {
		u64 count, before;

		if (round % 10 == 0 || reg == U32_MAX)
			start_at(before_a_carry());
		before = reg;
		count = run(random_up_to(period));
		take_reading();

		/* One that wraps cannot be told from one that sticks, at this one value. */
		if (model->bits == 32 && reg == U32_MAX) {
			ASSERT_EQ(GL2_STEP_UNKNOWN, latest.step);
			continue;
		}
		ASSERT_EQ(GL2_STEP_COUNTED, latest.step);
		ASSERT_EQ(count, latest.added);
		wraps += reg < before;
		low_only += latest.low_only;
	}
	if (!model->sticks)
		EXPECT_GT(wraps, 100);
	if (model->bits > 32 && model->flags & GL2_SLOW)
		EXPECT_GT(low_only, ROUNDS / 2);
}

TEST_F(counter, late_readings_are_exact_or_flagged)
{
	/* Time for one wrap of the low half, or of all that is compared. */
	const u64 wrap_ns[] = {
		BIT(32) / model->rate, BIT(min(model->bits, 48)) / model->rate,
	};
	int flagged = 0;

	for (int round = 0; round < ROUNDS; round++) {
		u64 ns = random_below(3 * wrap_ns[round % 2]), count;

		if (round % 10 == 0)
			start_at(before_a_carry());
		count = run(ns);
		take_reading();

		ASSERT_LE(latest.added, count);
		if (latest.step == GL2_STEP_COUNTED) {
			ASSERT_EQ(count, latest.added)
				TH_LOG("after %llu ns", ns);
		}
		flagged += latest.step != GL2_STEP_COUNTED;
	}
	EXPECT_GT(flagged, 100);
}

TEST_F(counter, idle_counter_is_never_late)
{
	start_at(12345);
	now += 3600 * SECOND;
	take_reading();
	EXPECT_EQ(GL2_STEP_COUNTED, latest.step);
	EXPECT_EQ(0, latest.added);
}

TEST_F(counter, late_reading_keeps_what_it_saw)
{
	start_at(1000);
	now += 3600 * SECOND;
	reg += 234;
	take_reading();
	EXPECT_EQ(GL2_STEP_LATE, latest.step);
	EXPECT_EQ(234, latest.added);
}

/* A reset that leaves the register higher than it was cannot be seen, and only loses counts. */
TEST_F(counter, reset_never_leaps)
{
	u64 most = model->bits == 32 ? BIT(31) - 1 : BIT(48) - BIT(45);
	int seen = 0;

	for (int round = 0; round < ROUNDS; round++) {
		u64 before = random_up_to(most), count;

		start_at(before);
		reg = 0;
		count = run(random_up_to(10 * MS));
		take_reading();
		ASSERT_LE(latest.added, count);

		if (reg < before && !latest.low_only) {
			ASSERT_EQ(model->bits == 32 ? GL2_STEP_UNKNOWN : GL2_STEP_RESTARTED,
				  latest.step);
			seen++;
		}
		count = run(MS);
		take_reading();
		ASSERT_LE(latest.added, count);
	}
	EXPECT_GT(seen, 100);
}

/* Just below a wrap, a reset looks like one. That passes only if the event had time to wrap. */
TEST_F(counter, reset_near_a_wrap_adds_no_more_than_could_have_happened)
{
	for (int round = 0; round < ROUNDS; round++) {
		u64 ns = random_up_to(10 * MS);
		/* Wide counters have so much room that their limit is loose. */
		u64 most = model->bits == 32 ? model->rate * (ns + MS) : 100 * model->rate * SECOND;

		start_at(top() - random_up_to(top() / 2));
		reg = 0;
		run(ns);
		take_reading();
		ASSERT_LE(latest.added, most);
	}
}

TEST(low_half_that_rose_too_fast_needs_the_high_half)
{
	total = (struct gl2_total){ .baseline = BIT(40), .has_baseline = true };
	EXPECT_TRUE(gl2_total_stage_low(&total, SLOW_RATE * MS, GL2_SLOW, MS));
	EXPECT_FALSE(gl2_total_stage_low(&total, U32_MAX, GL2_SLOW, MS));
}

TEST(reset_is_seen_after_any_delay)
{
	for (u64 ns = 1; ns < BIT(60); ns *= 2) {
		total = (struct gl2_total){ .baseline = BIT(40), .staged = 5,
					    .has_baseline = true };

		ASSERT_EQ(GL2_STEP_RESTARTED, gl2_total_judge(&total, 48, 0, ns));
	}
}

TEST(stuck_counter_stays_flagged)
{
	total = (struct gl2_total){ .baseline = U32_MAX, .staged = U32_MAX, .has_baseline = true };

	EXPECT_EQ(GL2_STEP_UNKNOWN, gl2_total_judge(&total, 32, 0, MS));
}

TEST(half_full_starts_at_2_to_the_31)
{
	total = (struct gl2_total){ .baseline = BIT(31) - 1, .has_baseline = true };

	EXPECT_FALSE(gl2_total_half_full(&total));
	total.baseline++;
	EXPECT_TRUE(gl2_total_half_full(&total));
	total.has_baseline = false;
	EXPECT_FALSE(gl2_total_half_full(&total));
}

TEST(a_stale_baseline_gives_no_count_and_keeps_its_time)
{
	struct gl2_total total = {
		.baseline = 7, .staged = 7, .updated = 100, .has_baseline = true, .stale = true,
	};
	enum gl2_step step = gl2_total_judge(&total, 48, 0, 200);

	EXPECT_EQ(GL2_STEP_COUNTED, step);
	EXPECT_EQ(0, gl2_total_accept(&total, 48, step, 200));
	EXPECT_EQ(100, total.updated);

	total.staged = 50;
	step = gl2_total_judge(&total, 48, 0, 300);
	EXPECT_EQ(GL2_STEP_UNKNOWN, step);
	EXPECT_EQ(0, gl2_total_accept(&total, 48, step, 300));

	total.staged = 60;
	step = gl2_total_judge(&total, 48, 0, 400);
	EXPECT_EQ(10, gl2_total_accept(&total, 48, step, 400));
}

TEST_HARNESS_MAIN
