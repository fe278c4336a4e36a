// SPDX-License-Identifier: GPL-2.0
/*
 * What is not known of the silicon is a switch in the emulated GPU.  In each
 * position the module must be right, or fail visibly.  cards_test.c, sq_test.c
 * and numbering_test.c cover some more switches.
 */
#include "lib/audit.h"
#include "lib/fixture.h"

/* Positions in which everything works. */
PMU_FIXTURE(harmless);

FIXTURE_VARIANT(harmless) {
	const char *name, *value;
	/* The file in hardware/ that shows what the module found, and what it must say. */
	const char *file, *finding;
	bool stops_to_select;
};

FIXTURE_VARIANT_ADD(harmless, counters_have_48_bits) { "width", "48" };
FIXTURE_VARIANT_ADD(harmless, a_select_clears_its_counter) { "select_clears", "1" };
FIXTURE_VARIANT_ADD(harmless, the_first_read_is_stale) { "stale_read", "1" };
FIXTURE_VARIANT_ADD(harmless, each_engines_first_read_is_stale) { "stale_read", "engine" };
FIXTURE_VARIANT_ADD(harmless, a_broadcast_read_is_zero) { "broadcast_read", "zero" };
FIXTURE_VARIANT_ADD(harmless, a_broadcast_read_is_a_sum) { "broadcast_read", "sum" };
FIXTURE_VARIANT_ADD(harmless, gl2c_counts_all_traffic) { "gl2c_window", "always" };
FIXTURE_VARIANT_ADD(harmless, no_block_says_that_it_is_busy) { "busy_bits", "0" };

FIXTURE_VARIANT_ADD(harmless, any_order_will_do) {
	"counter_order", "any", "select_change", "running"
};

FIXTURE_VARIANT_ADD(harmless, a_select_clears_the_others) {
	"select_disturbs", "1", "select_change", "stopped", true
};

FIXTURE_VARIANT_ADD(harmless, a_select_waits_for_a_start) {
	"select_deferred", "1", "select_change", "stopped", true
};

FIXTURE_VARIANT_ADD(harmless, a_select_waits_for_a_reset) {
	"select_deferred", "reset", "select_change", "reset", true
};

FIXTURE_VARIANT_ADD(harmless, an_idle_gpu_has_no_clock) {
	"idle_clock", "0", "select_change", "running", true
};

FIXTURE_VARIANT_ADD(harmless, the_state_reads_zero) {
	"state_readback", "0", "state_reads_back", "no"
};

FIXTURE_VARIANT_ADD(harmless, the_controls_read_zero) {
	"control_readback", "0", "controls_read_back", "no"
};

FIXTURE_VARIANT_ADD(harmless, the_selects_read_zero) {
	"select_readback", "0", "selects_read_back", "no"
};

FIXTURE_VARIANT_ADD(harmless, counters_are_read_live) {
	"latches", "0", "counters_latch", "no"
};

FIXTURE_VARIANT_ADD(harmless, there_is_no_clock_bit) {
	"clock_bit", "absent", "clock_bit_sets", "no"
};

/* Where every counter stops for a new select, even a probe of another block costs time. */
static bool is_right(struct audit *a, bool stops_to_select)
{
	return (stops_to_select ? audit_accounted(a) : audit_exact(a)) && a->count;
}

TEST_F(harmless, counts_are_right)
{
	const char *const specs[] = { "hit", fast_event(), "sq_waves", "sqg_waves" };
	struct audit a[ARRAY_SIZE(specs)], late;

	NEEDS_EMULATOR();
	/* Where there is no clock bit, it is clear. */
	if (same(variant->name, "clock_bit"))
		self->found.check = false;
	gpu_become(variant->name, variant->value);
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
		/* Only the first read after a load differs from the one before it. */
		gpu_load("mixed ms=1");
		EXPECT_TRUE(is_right(&a[i], variant->stops_to_select));
	}
	EXPECT_EQ(variant->stops_to_select, audit_lost(&a[0]) > 0);
	if (variant->file)
		EXPECT_STREQ(variant->finding, pmu_text(text("hardware/%s", variant->file)));
}

/* Until the module has seen the index move, a read confirms only two values of a counter. */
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
	gpu_become("broadcast_read", variant->broadcast_read);
	audit_open(&a, "hit", "mixed");
	gpu_load("mixed ms=1");
	ASSERT_TRUE(audit_exact(&a));

	/* Be quick, so that our read meets the glitch before the lease thread does. */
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
	gpu_become("shared_index", "5");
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
	gpu_become("ignore_strobe", "1");
	gpu_do("load mixed " FOR_EVER);
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
	EXPECT_EQ(-EIO, event_try("grbm_count", NO_GROUP));
}

PMU_FIXTURE(clock_bit);

FIXTURE_VARIANT(clock_bit) {
	const char *name, *value;
};

FIXTURE_VARIANT_ADD(clock_bit, is_not_enough) { "needs_profile", "1" };
FIXTURE_VARIANT_ADD(clock_bit, sets_only_in_safe_mode) { "clock_bit", "safe_mode" };

TEST_F(clock_bit, a_profile_level_is_the_remedy)
{
	struct audit a;
	u64 since;

	NEEDS_EMULATOR();
	self->found.check = false;
	gpu_become(variant->name, variant->value);
	since = now_ns();
	gpu_do("load mixed " FOR_EVER);
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
	EXPECT_TRUE(message_logged("profile_standard", since));
	gpu_do("stop");

	ASSERT_TRUE(guest_do("set_performance_level profile_standard"));
	audit_open(&a, "hit", "mixed");
	gpu_load("mixed");
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_TRUE(guest_do("set_performance_level auto"));
}

TEST_F(unknown, one_block_is_gated)
{
	NEEDS_EMULATOR();
	gpu_become("gated_blocks", "0");
	gpu_do("load mixed " FOR_EVER);
	for (int gated = 0; gated < NR_KNOWN_BLOCKS; gated++) {
		gpu_set("gated_blocks", text("%llu", BIT(gated)));
		for (int b = 0; b < NR_KNOWN_BLOCKS; b++) {
			int fd = event_try(text("block=%d,event=3", b), NO_GROUP);

			EXPECT_EQ(b == gated ? -EIO : 0, fd < 0 ? fd : 0)
				TH_LOG("%s, with %s gated", block_name(b), block_name(gated));
			close(fd);
		}
	}
}

/* Each stop for a select is a loss of its own, between the outage and the new baselines. */
TEST_F(unknown, an_outage_is_recorded_once)
{
	struct audit a;
	u64 since;

	NEEDS_EMULATOR();
	gpu_become("select_deferred", "1");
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

/* SQ's clock reference counts work, so it shows the closed window.  GL2C's counts cycles. */
TEST_F(unknown, only_work_that_opted_in_is_counted)
{
	struct audit a[2];

	NEEDS_EMULATOR();
	gpu_set("sq_window", "opt_in");
	gpu_become("gl2c_window", "opt_in");
	audit_open(&a[0], "hit", "mixed opt_in=1");
	audit_open(&a[1], "sq_insts_valu", "mixed opt_in=1");
	gpu_load("mixed opt_in=1");
	for (int i = 0; i < 2; i++)
		EXPECT_TRUE(audit_exact(&a[i]));

	gpu_do("load mixed " FOR_EVER);
	EXPECT_TRUE(status_becomes("gated"));
	gpu_do("stop");
	EXPECT_EQ(a[0].count, event_count(a[0].fd));
	EXPECT_EQ(0, audit_lost(&a[0]));
	EXPECT_TRUE(audit_accounted(&a[1]));
}

/* A documented limit: only the doctor's load can show this fault. */
TEST_F(unknown, a_clock_reference_counts_without_the_clock)
{
	int fd;

	NEEDS_EMULATOR();
	gpu_set("gated", "1");
	gpu_become("ungated", "cycles");
	gpu_do("load mixed " FOR_EVER);
	fd = event_open("hit");
	EXPECT_EQ(0, event_count(fd));
	EXPECT_EQ(-EIO, event_try("sq_cycles", NO_GROUP));
}

/* With either register unreadable, the other must give another profiler away. */
PMU_FIXTURE(write_only);

FIXTURE_VARIANT(write_only) {
	const char *name;
};

FIXTURE_VARIANT_ADD(write_only, state) { "state_readback" };
FIXTURE_VARIANT_ADD(write_only, selects) { "select_readback" };

TEST_F(write_only, faults_are_still_noticed)
{
	struct audit a;

	NEEDS_EMULATOR();
	self->found.check = false;
	gpu_become(variant->name, "0");
	audit_open(&a, "hit", "heavy");
	gpu_load("heavy ms=500");
	ASSERT_TRUE(audit_exact(&a));

	gpu_do("foreign start");
	gpu_do("load mixed " FOR_EVER);
	EXPECT_TRUE(status_becomes("preempted"));
	gpu_do("foreign stop");
	EXPECT_TRUE(status_becomes("counting"));
	gpu_set("all_ones", "1");
	EXPECT_TRUE(status_becomes("unresponsive"));
	gpu_set("all_ones", "0");
	gpu_do("stop");
	EXPECT_TRUE(audit_counts(&a));
	EXPECT_TRUE(audit_accounted(&a));
}

/* Registers that ignore writes must not pass for ones that cannot be read. */
TEST_F(unknown, the_cpu_can_never_write)
{
	NEEDS_EMULATOR();
	gpu_become("ignore_writes", "1");
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
	EXPECT_STREQ("unknown", pmu_text("hardware/state_reads_back"));
}

/* GRBM's first select holds zero, as one that cannot be read would, and zero is grbm_count. */
TEST_F(unknown, the_first_write_to_a_select_is_lost)
{
	NEEDS_EMULATOR();
	gpu_become("ignore_writes", "0");
	event_open("hit");
	gpu_set("ignore_writes", "1");
	EXPECT_EQ(-EIO, event_try("grbm_gui_active", NO_GROUP));
	gpu_set("ignore_writes", "0");
	EXPECT_STREQ("yes", pmu_text("hardware/selects_read_back"));
	EXPECT_TRUE(status_becomes("counting"));
}

/* Without FORCE_EN, GL2C would count its clocks and none of the work. */
TEST_F(unknown, only_the_enables_cannot_be_written)
{
	NEEDS_EMULATOR();
	gpu_become("ignore_writes", "enables");
	EXPECT_EQ(-EIO, event_try("hit", NO_GROUP));
}

/* An exporter may open its events on an idle GPU, and never close them. */
TEST_F(unknown, a_rotation_repeats_a_trial_that_found_no_clock)
{
	struct audit a[2];

	NEEDS_EMULATOR();
	gpu_become("idle_clock", "0");
	file_write(pmu_path("perf_event_mux_interval_ms"), "100");
	audit_open(&a[0], "grbm_spi_busy,pinned", "mixed");
	audit_open(&a[1], "hit,pinned", "mixed");
	for (int i = 0; i < 4; i++)
		event_open(text("event=%d", 25 + i));
	ASSERT_STREQ("unknown", pmu_text("hardware/select_change"));

	gpu_do("load mixed " FOR_EVER);
	EXPECT_TRUE(eventually(pmu_changes_selects_freely()));
	gpu_do("stop");
	for (size_t i = 0; i < ARRAY_SIZE(a); i++)
		EXPECT_TRUE(audit_accounted(&a[i]) && audit_counts(&a[i]));
}

TEST_HARNESS_MAIN
