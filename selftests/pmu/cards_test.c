// SPDX-License-Identifier: GPL-2.0
/* What AMD's sources say, and people have seen on cards.  hardware.rst has the evidence. */
#include "lib/audit.h"
#include "lib/cost.h"
#include "lib/fixture.h"

PMU_FIXTURE(index);

FIXTURE_VARIANT(index) {
	const char *readback;
};

FIXTURE_VARIANT_ADD(index, reads_zero) { "0" };
FIXTURE_VARIANT_ADD(index, reads_broadcast) { "broadcast" };

/* On gfx9 a read of the index is a bus error, so the module must not go on trying. */
TEST_F(index, counts_are_exact_and_an_unresponsive_gpu_is_noticed)
{
	u64 since = now_ns(), reads;
	struct audit a[2];

	NEEDS_EMULATOR();
	gpu_become("index_readback", variant->readback);
	reads = gpu_get("index_reads");
	audit_open(&a[0], "hit", "mixed");
	audit_open(&a[1], "sq_insts_valu", "mixed");
	gpu_load("mixed ms=300");
	EXPECT_TRUE(audit_exact(&a[0]) && audit_exact(&a[1]));
	EXPECT_EQ(0, audit_lost(&a[0]) + audit_lost(&a[1]));

	gpu_do("load mixed " FOR_EVER);
	gpu_set("all_ones", "1");
	EXPECT_TRUE(audit_sane(&a[0]));
	EXPECT_TRUE(status_becomes("unresponsive"));
	gpu_set("all_ones", "0");
	gpu_do("stop");
	EXPECT_TRUE(audit_counts(&a[0]) && audit_accounted(&a[0]));

	EXPECT_EQ(2, gpu_get("index_reads") - reads);
	EXPECT_STREQ("no", pmu_text("hardware/index_reads_back"));
	EXPECT_EQ(0, kernel_log_count("GRBM_GFX_INDEX moved", since));
}

PMU_FIXTURE(cards);

TEST_F(cards, the_index_is_tested_again_at_each_bind)
{
	NEEDS_EMULATOR();
	self->found.check = false;
	gpu_become("index_readback", "1");
	close(event_open("hit"));
	EXPECT_STREQ("yes", pmu_text("hardware/index_reads_back"));

	gpu_set("index_readback", "0");
	ASSERT_TRUE(guest_do("unbind_gpu; bind_gpu"));
	EXPECT_STREQ("unknown", pmu_text("hardware/index_reads_back"));
	EXPECT_GE(event_try("hit", NO_GROUP), 0);
	EXPECT_STREQ("no", pmu_text("hardware/index_reads_back"));
}

TEST_F(cards, a_moved_index_is_noticed_without_reading_it)
{
	struct audit a;

	NEEDS_EMULATOR();
	gpu_become("index_readback", "0");
	audit_open(&a, "hit", "mixed");
	gpu_load("mixed");
	ASSERT_TRUE(audit_exact(&a));
	/* Only the lease thread's periodic updates meet this glitch. */
	gpu_set("index_glitch", "1");
	EXPECT_TRUE(eventually(same(pmu_text("hardware/index_moved"), "yes")));
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_EQ(0, audit_lost(&a));
}

TEST_F(cards, no_load_makes_a_read_cost_more)
{
	static const char *const cases[][2] = {
		{ "cycle", "mixed" }, { "req", "mixed instances=0x5" },
		{ "req", "mixed instances=0x2" },
	};
	int positions[MAX_INSTANCES];

	NEEDS_EMULATOR();
	gpu_become("index_glitch", "0");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		u64 instances = pmu_instances(GL2C, positions), reads;
		int fd = event_open(cases[i][0]);

		gpu_do("load %s " FOR_EVER, cases[i][1]);
		reads = cost_of_reading(fd).reads;
		EXPECT_GE(reads, instances);
		EXPECT_LE(reads, instances + 5)
			TH_LOG("%s under %s", cases[i][0], cases[i][1]);
	}
}

/* The all-ones select is what an idle counter holds, and a user may ask for it too. */
static char *random_event(enum block block)
{
	int select = 25 + random() % 12;

	if (random() % 5 == 0)
		select = block == SQ ? 0x1ff : 0x3ff;
	else if (block == SQ && random() % 4 == 0)
		select = random() % 2 ? 7 : 474;	/* a gauge; one for even counters */
	return text("block=%d,event=%d,instances=1", block, select);
}

static u64 first_truth(const char *spec)
{
	return gpu_truth(text("%s %u 0", block_name(event_block(spec)), event_select(spec)));
}

/* The emulated GPU counts nothing above an idle counter. */
static void open_and_close_at_random(struct __test_metadata *_metadata, enum block block)
{
	struct { int fd; char spec[64]; u64 offset; } events[3] = {};

	for (int step = 0; step < 25; step++) {
		typeof(*events) *e = &events[random() % ARRAY_SIZE(events)];

		if (e->fd) {
			close(e->fd);
			e->fd = 0;
		} else {
			snprintf(e->spec, sizeof(e->spec), "%s", random_event(block));
			e->fd = event_open(e->spec);
			e->offset = first_truth(e->spec);
		}
		gpu_load("mixed ms=1");
		for (e = events; e < events + ARRAY_SIZE(events); e++)
			if (e->fd) {
				ASSERT_EQ(first_truth(e->spec) - e->offset, event_count(e->fd))
					TH_LOG("%s at step %d", e->spec, step);
			}
	}
}

TEST_F(cards, opens_and_closes_leave_no_hole)
{
	NEEDS_EMULATOR();
	srandom(1);
	open_and_close_at_random(_metadata, GL2C);
	open_and_close_at_random(_metadata, SQ);
}

/* The open probes SQ on counter 0, which is below the event's, and then frees that counter. */
TEST_F(cards, a_probe_leaves_no_hole)
{
	u64 writes;
	int fd;

	NEEDS_EMULATOR();
	gpu_do("load mixed " FOR_EVER);
	fd = event_open("sq_waves");
	writes = gpu_get("select_writes");
	ASSERT_TRUE(eventually(gpu_get("select_writes") > writes));
	sleep_ms(100);
	event_ioctl(fd, PERF_EVENT_IOC_RESET, 0);
	sleep_ms(10);
	EXPECT_GT(event_count(fd), 0);
}

TEST_F(cards, rotations_leave_no_hole)
{
	u64 deadline = now_ns() + PATIENCE_NS;
	int fd[6], judged = 0;

	NEEDS_EMULATOR();
	gpu_do("load mixed " FOR_EVER);
	for (size_t i = 0; i < ARRAY_SIZE(fd); i++)
		fd[i] = event_open(text("event=%zu,instances=1", i ? 25 + i : 0x3ff));
	/* Only an event that ran from one read to the next can be judged. */
	for (int round = 0; (round < 12 || judged < 5) && now_ns() < deadline; round++) {
		for (size_t i = 1; i < ARRAY_SIZE(fd); i++) {
			struct reading before = event_read(fd[i]), after;

			sleep_ms(3);
			after = event_read(fd[i]);
			if (after.running - before.running != after.enabled - before.enabled)
				continue;
			EXPECT_GT(after.value, before.value);
			judged++;
		}
	}
	EXPECT_GE(judged, 5);
	EXPECT_EQ(0, event_count(fd[0]));
}

PMU_FIXTURE(ungated);

FIXTURE_VARIANT(ungated) {
	const char *counts, *stands_still, *ungated;
};

FIXTURE_VARIANT_ADD(ungated, gui_active) { "grbm_gui_active", "grbm_count" };
FIXTURE_VARIANT_ADD(ungated, sq_busy_cycles) { "sq_busy_cycles", "sq_insts_valu" };
FIXTURE_VARIANT_ADD(ungated, sq_cycles) { "sq_cycles", "sq_insts_salu" };
FIXTURE_VARIANT_ADD(ungated, gl2c_busy) { "busy", "ea_rdreq_32b", "most" };

TEST_F(ungated, proves_nothing)
{
	int counts, still, lost;
	u64 since;

	NEEDS_EMULATOR();
	gpu_set("ungated", variant->ungated ?: "reported");
	gpu_become("gated", "1");
	lost = event_open("lost_ns,pinned");
	counts = event_open(variant->counts);
	still = event_open(variant->stands_still);
	gpu_do("load mixed " FOR_EVER);
	since = now_ns();
	EXPECT_TRUE(status_becomes("gated"));
	since = now_ns() - since;
	EXPECT_GT(event_count(counts), 0);
	EXPECT_EQ(0, event_count(still));
	EXPECT_GE(event_count(lost), since);
}

TEST_F(cards, a_gated_block_is_found_under_a_flickering_busy_bit)
{
	NEEDS_EMULATOR();
	gpu_set("busy_bits", "flicker");
	gpu_become("gated", "1");
	gpu_do("load mixed " FOR_EVER);
	EXPECT_EQ(-EIO, event_try("ea_rdreq_32b", NO_GROUP));
}

/* No event that moves here proves that its clock runs, but none can be a silent zero either. */
TEST_F(cards, no_counter_is_borrowed_while_all_move)
{
	struct audit a[2];

	NEEDS_EMULATOR();
	audit_open(&a[0], "ta_buffer_load_wavefronts", "mixed");
	audit_open(&a[1], "ta_buffer_store_wavefronts", "mixed");
	gpu_load("mixed ms=1500");
	EXPECT_TRUE(audit_exact(&a[0]) && audit_exact(&a[1]));
	EXPECT_EQ(0, audit_lost(&a[0]));
}

static void open_every_block(struct __test_metadata *_metadata)
{
	u64 blocks = 0;
	int lost;

	for_each_block(b)
		blocks |= BIT(b);
	lost = event_open(text("lost_ns,pinned,instances=%#llx", lossless_blocks(blocks)));
	for_each_block(b) {
		EXPECT_GE(event_try(text("block=%d,event=15", b), NO_GROUP), 0)
			TH_LOG("%s", block_name(b));
	}
	sleep_ms(600);
	EXPECT_STREQ("counting", pmu_text("status"));
	EXPECT_EQ(0, event_count(lost));
}

TEST_F(cards, an_idle_rocm_process_is_no_fault)
{
	NEEDS_EMULATOR();
	gpu_set("idle_queue", "1");
	open_every_block(_metadata);
}

/* Only the last WGP has waves, and the memory blocks stop their clocks. */
TEST_F(cards, blocks_and_instances_may_rest)
{
	int positions[MAX_INSTANCES], count;

	NEEDS_EMULATOR();
	count = pmu_instances(SQ, positions);
	gpu_set("resting_cycles", "0");
	gpu_do("load spin wgps=%#llx " FOR_EVER, BIT(positions[count - 1]));
	open_every_block(_metadata);
}

TEST_F(cards, an_all_ones_harvest_register_fuses_nothing)
{
	u64 since = now_ns();
	struct audit a;

	NEEDS_EMULATOR();
	needs(_metadata, pmu_is_gfx12(), "amdgpu itself reads gfx11's harvest registers");
	gpu_become("harvest_readable", "0");
	audit_open(&a, "hit", "mixed");
	gpu_load("mixed");
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_STREQ("no", pmu_text("hardware/harvest_readable"));
	EXPECT_EQ(1, kernel_log_count("which instances are fused off", since));
}

TEST_F(cards, a_block_that_was_closed_cannot_stop_the_others)
{
	struct audit a;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "mixed");
	close(event_open("ta_busy"));
	gpu_set("unstable_selects", "0xfe");
	gpu_load("mixed ms=600");
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_EQ(0, audit_lost(&a));

	/* Nor can that block keep the last close from putting everything back. */
	close(a.fd);
	close(a.lost_fd);
	EXPECT_EQ(self->found.state, gpu_get("state"));
	EXPECT_GE(event_try("hit", NO_GROUP), 0);
}

/* Repeating a read is not enough here, and the first read after a load shows that. */
TEST_F(cards, a_stalled_strobe_is_waited_for)
{
	struct audit a[2];

	NEEDS_EMULATOR();
	needs(_metadata, pmu_is_gfx12(), "only gfx12 has this race");
	gpu_set("stale_read", "stalled");
	audit_open(&a[0], "sq_insts_valu", "mixed");
	audit_open(&a[1], "sqg_waves", "mixed");
	for (int i = 0; i < 6; i++) {
		gpu_load("mixed ms=1");
		EXPECT_TRUE(audit_exact(&a[i % 2]));
	}
}

/* A second toggle of the polled bit would find the engine still showing that very value. */
TEST_F(cards, a_strobe_that_never_lands_is_lost_time)
{
	struct audit a;

	NEEDS_EMULATOR();
	needs(_metadata, pmu_is_gfx12(), "only gfx12 has this race");
	audit_open(&a, "sqg_waves", "mixed");
	EXPECT_EQ(0, audit_lost(&a));
	gpu_set("stale_read", "stuck");
	gpu_load("mixed ms=1");
	EXPECT_TRUE(audit_accounted(&a));
	EXPECT_GT(audit_lost(&a), 0);
	gpu_set("stale_read", "0");
	EXPECT_TRUE(audit_counts(&a));
}

TEST_HARNESS_MAIN
