// SPDX-License-Identifier: GPL-2.0
/*
 * What is not known of the silicon is a switch in the emulated GPU.  In each
 * position the module must be right, or fail visibly.  The other tests run with
 * every switch in its first position; sq_test.c and numbering_test.c have some more.
 */
#include "lib/audit.h"
#include "lib/fixture.h"

/* Have the module forget what it has learnt about this GPU. */
static void become(const char *name, const char *value)
{
	gpu_set(name, value);
	if (!guest_do("rmmod amdgpu_gl2; load_module"))
		errx(1, "cannot load the module again");
}

/* Positions in which everything works. */
PMU_FIXTURE(harmless);

FIXTURE_VARIANT(harmless) {
	const char *name, *value;
	bool stops_to_select;
};

FIXTURE_VARIANT_ADD(harmless, counters_have_48_bits) { "width", "48" };
FIXTURE_VARIANT_ADD(harmless, a_select_clears_its_counter) { "select_clears", "1" };
FIXTURE_VARIANT_ADD(harmless, a_select_clears_the_others) { "select_disturbs", "1", true };
FIXTURE_VARIANT_ADD(harmless, a_select_waits_for_a_start) { "select_deferred", "1", true };
FIXTURE_VARIANT_ADD(harmless, the_first_read_is_stale) { "stale_read", "1" };
FIXTURE_VARIANT_ADD(harmless, each_engines_first_read_is_stale) { "stale_read", "engine" };
FIXTURE_VARIANT_ADD(harmless, a_broadcast_read_is_zero) { "broadcast_read", "zero" };
FIXTURE_VARIANT_ADD(harmless, a_broadcast_read_is_a_sum) { "broadcast_read", "sum" };
FIXTURE_VARIANT_ADD(harmless, gl2c_counts_all_traffic) { "gl2c_window", "always" };

/* Where every counter stops for a new select, even a probe of another block costs time. */
static bool is_right(struct audit *a, bool stops_to_select)
{
	return (stops_to_select ? audit_accounted(a) : audit_exact(a)) && a->count;
}

TEST_F(harmless, counts_are_right)
{
	const char *const specs[] = { "hit", wide_event(), "sq_waves", "sqg_waves" };
	struct audit a[ARRAY_SIZE(specs)], late;

	NEEDS_EMULATOR();
	become(variant->name, variant->value);
	for (size_t i = 0; i < ARRAY_SIZE(a); i++)
		audit_open(&a[i], specs[i], "mixed");

	/* A counter that has held one select gets another, while its neighbours run. */
	gpu_do("load mixed " FOR_EVER);
	close(event_open("miss"));
	close(event_open("sq_insts_valu"));
	gpu_do("stop");
	audit_open(&late, "ea_rdreq", "mixed");
	gpu_load("mixed");

	EXPECT_TRUE(is_right(&late, variant->stops_to_select));
	for (size_t i = 0; i < ARRAY_SIZE(a); i++) {
		/* Only the first sample after a load differs from the one before it. */
		gpu_load("mixed ms=1");
		EXPECT_TRUE(is_right(&a[i], variant->stops_to_select));
	}
	EXPECT_EQ(variant->stops_to_select, audit_lost(&a[0]) > 0);
}

/* Until the module has seen the index move, most reads do not check it. */
PMU_FIXTURE(first_glitch);

FIXTURE_VARIANT(first_glitch) {
	const char *broadcast_read;
};

FIXTURE_VARIANT_ADD(first_glitch, first) { "first" };
FIXTURE_VARIANT_ADD(first_glitch, zero) { "zero" };
FIXTURE_VARIANT_ADD(first_glitch, sum) { "sum" };

TEST_F(first_glitch, is_noticed)
{
	struct audit a;
	u64 truth;

	NEEDS_EMULATOR();
	become("broadcast_read", variant->broadcast_read);
	audit_open(&a, "hit", "mixed");
	gpu_load("mixed ms=1");
	ASSERT_TRUE(audit_exact(&a));

	/* Be quick, so that it is our read that meets the glitch and not the keeper's. */
	gpu_do("load mixed ms=1");
	sleep_ms(2);
	gpu_do("set index_glitch 1");
	a.count = event_count(a.fd);
	truth = gpu_truth("gl2c HIT") - a.origin;
	EXPECT_EQ(0, gpu_get("index_glitch"));
	EXPECT_EQ(truth, a.count);
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_EQ(0, audit_lost(&a));
}

PMU_FIXTURE(unknown);

TEST_F(unknown, the_command_processor_shares_the_index)
{
	struct audit a;

	NEEDS_EMULATOR();
	gpu_set("broadcast_read", "sum");
	become("shared_index", "5");
	audit_open(&a, "hit", "mixed");
	gpu_do("load mixed " FOR_EVER);
	for (int i = 0; i < 100; i++) {
		ASSERT_TRUE(audit_sane(&a));
		sleep_ms(10);
	}
	gpu_do("stop");
	EXPECT_TRUE(audit_counts(&a));
	EXPECT_TRUE(audit_accounted(&a));
}

TEST_F(unknown, the_cpu_cannot_strobe)
{
	NEEDS_EMULATOR();
	become("ignore_strobe", "1");
	gpu_do("load mixed " FOR_EVER);
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
	EXPECT_EQ(-EIO, event_try("grbm_count", NO_GROUP));
}

TEST_F(unknown, the_clock_bit_is_not_enough)
{
	u64 since = now_ns();
	struct audit a;

	NEEDS_EMULATOR();
	self->found.check = false;
	become("needs_profile", "1");
	gpu_do("load mixed " FOR_EVER);
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
	EXPECT_TRUE(notice_logged("profile_standard", since));
	gpu_do("stop");

	ASSERT_TRUE(guest_do("set_performance_level profile_standard"));
	audit_open(&a, "hit", "mixed");
	gpu_load("mixed");
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_TRUE(guest_do("set_performance_level auto"));
}

/* TCP and TA have no event that is sure to count, so they are judged by SQ. */
TEST_F(unknown, one_block_is_gated)
{
	NEEDS_EMULATOR();
	become("gated_blocks", "0");
	gpu_do("load mixed " FOR_EVER);
	for (int gated = 0; gated < TCP; gated++) {
		gpu_set("gated_blocks", text("%llu", BIT(gated)));
		for (int b = 0; b < NR_BLOCKS; b++) {
			int fd = event_try(text("block=%d,event=3", b), NO_GROUP);
			bool dead = b == gated || (b >= TCP && gated == SQ);

			EXPECT_EQ(dead ? -EIO : 0, fd < 0 ? fd : 0)
				TH_LOG("%s, with %s gated", block_names[b], block_names[gated]);
			close(fd);
		}
	}
}

/* Each stop for a select is a loss of its own, between the outage and the new baselines. */
TEST_F(unknown, an_outage_is_booked_once)
{
	struct audit a;
	u64 since;

	NEEDS_EMULATOR();
	become("select_deferred", "1");
	audit_open(&a, "hit", "mixed");
	/* No more than the event's age is ever reported, so let it age. */
	sleep_ms(2000);
	since = now_ns();
	ASSERT_TRUE(audit_exact(&a));
	gpu_set("all_ones", "1");
	sleep_ms(2000);
	gpu_set("all_ones", "0");
	EXPECT_TRUE(audit_counts(&a));
	EXPECT_GT(audit_lost(&a), NSEC_PER_SEC);
	EXPECT_LE(audit_lost(&a), now_ns() - since);
}

/* No register shows that work went uncounted.  This pins the limit that is documented. */
TEST_F(unknown, only_work_that_opted_in_is_counted)
{
	struct audit a[2];

	NEEDS_EMULATOR();
	gpu_set("sq_window", "opt_in");
	become("gl2c_window", "opt_in");
	audit_open(&a[0], "hit", "mixed opt_in=1");
	audit_open(&a[1], "sq_insts_valu", "mixed opt_in=1");
	gpu_load("mixed opt_in=1");
	for (int i = 0; i < 2; i++)
		EXPECT_TRUE(audit_exact(&a[i]));
	gpu_load("mixed");
	for (int i = 0; i < 2; i++)
		EXPECT_EQ(a[i].count, event_count(a[i].fd));
}

TEST_HARNESS_MAIN
