// SPDX-License-Identifier: GPL-2.0
/* What is made of a wave slot's registers. */
#include "sampling/fixture.h"

SAMPLER_FIXTURE(draw);

static struct fake_wave everywhere;
static u32 spoilt_reg, spoilt_value;
static unsigned int spoilt_read, id_reads;

static struct fake_wave same_wave(unsigned int slot)
{
	return everywhere;
}

static struct gl2_sample sample_of(struct fake_wave wave)
{
	struct wave_event *event = sample_waves(0, 4000);

	everywhere = wave;
	waves.in_slot = same_wave;
	tick_once();
	shim_require(event->samples == GL2_DRAWS, "%llu samples from full slots", event->samples);
	return event->last;
}

/* HW_ID2 is read twice in each slot, and @spoilt_read has a bit for each of those reads. */
static u32 spoil_one(u32 reg, u32 value)
{
	if (reg == SQ_WAVE_HW_ID2 && !(spoilt_read & BIT(id_reads++ % 2)))
		return value;
	return reg == spoilt_reg ? spoilt_value : value;
}

static struct gl2_sample spoilt_sample(u32 reg, unsigned int read, u32 value)
{
	spoilt_reg = reg;
	spoilt_read = read;
	spoilt_value = value;
	waves.spoil = spoil_one;
	return sample_of(WAVE_B);
}

TEST_F(draw, a_wave_gives_its_process_address_and_place)
{
	for (int gfx12 = 0; gfx12 <= 1; gfx12++) {
		struct gl2_sample sample;
		unsigned int slot;

		load_sampler(gfx12 ? GFX12 : GFX11, 0);
		sample = sample_of(WAVE_B);
		EXPECT_EQ(PID_B, sample.pid);
		EXPECT_EQ(PC_B, sample.ip);
		EXPECT_EQ(GL2_PC_KNOWN, sample.raw.pc_state);
		EXPECT_EQ(GL2_OWNER_KNOWN, sample.raw.owner_state);
		EXPECT_EQ(9, sample.raw.vmid);
		EXPECT_EQ(0x8002, sample.raw.pasid);
		EXPECT_EQ(WAVE_B.hw_id2, sample.raw.hw_id2);
		EXPECT_EQ(1, sample.raw.tick);

		slot = (((sample.raw.engine * 2 + sample.raw.array) * 2 + sample.raw.wgp) * 4 +
			sample.raw.simd) * 16 + sample.raw.slot;
		EXPECT_EQ(1, waves.visits[slot]);
	}
}

TEST_F(draw, wait_counters_mean_the_same_on_both_generations)
{
	static const struct {
		u32 gfx11, gfx12;
		u8 waits;
	} rows[] = {
		{ 0, 0, 0 },
		{ 0x4, 0x4, GL2_WAIT_EXPORT },
		{ 0x10, 0x8, GL2_WAIT_LDS },
		{ 0x200, 0x100, GL2_WAIT_LDS },
		{ 0x400, 0x200, GL2_WAIT_LOAD },
		{ 0x8000, 0x800000, GL2_WAIT_LOAD },
		{ 0x4000000, 0x1000000, GL2_WAIT_STORE },
		{ 0x80000400, 0x20008000, GL2_WAIT_STORE | GL2_WAIT_LOAD },
	};
	struct fake_wave wave = WAVE_A;

	for (unsigned int i = 0; i < 2 * ARRAY_SIZE(rows); i++) {
		load_sampler(i % 2 ? GFX12 : GFX11, 0);
		wave.ib_sts = i % 2 ? rows[i / 2].gfx12 : rows[i / 2].gfx11;
		wave.status = SQ_WAVE_STATUS_VALID | BIT(12);
		EXPECT_EQ(rows[i / 2].waits | (i % 2 ? 0 : GL2_WAIT_BARRIER),
			  sample_of(wave).raw.waits);
	}
}

TEST_F(draw, a_read_that_fails_costs_only_what_it_was_for)
{
	static const struct {
		u32 reg, read, value;
		pid_t pid;
		u8 pc_state, waits;
	} rows[] = {
		{ 0x140, 0, SQ_IND_NO_ANSWER, PID_B, GL2_PC_NO_ANSWER },
		{ 0x141, 0, SQ_IND_NO_ANSWER, PID_B, GL2_PC_NO_ANSWER },
		{ 0x141, 0, U32_MAX, PID_B, GL2_PC_NO_ANSWER },
		{ 0x140, 0, 0x2002, PID_B, GL2_PC_IMPLAUSIBLE },
		{ SQ_WAVE_IB_STS, 0, SQ_IND_NO_ANSWER, PID_B, GL2_PC_KNOWN, GL2_WAIT_UNKNOWN },
		{ SQ_WAVE_STATUS, 0, 0x10020, PID_B, GL2_PC_IN_TRAP },
		{ SQ_WAVE_HW_ID2, 3, SQ_IND_NO_ANSWER, -1, GL2_PC_NO_ANSWER, GL2_WAIT_UNKNOWN },
		{ SQ_WAVE_HW_ID2, 2, SQ_IND_NO_ANSWER, PID_B, GL2_PC_NO_ANSWER, GL2_WAIT_UNKNOWN },
		{ SQ_WAVE_HW_ID2, 1, SQ_IND_NO_ANSWER, PID_B, GL2_PC_NO_ANSWER, GL2_WAIT_UNKNOWN },
		{ SQ_WAVE_HW_ID2, 2, 0x09060100, PID_B, GL2_PC_WAVE_ENDED, GL2_WAIT_UNKNOWN },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(rows); i++) {
		struct gl2_sample sample;

		load_sampler(GFX12, 0);
		/* As HW_ID2, a failed read looks like VMID 14. */
		fake_set_vmid(14, 0x8001);
		id_reads = 0;
		sample = spoilt_sample(rows[i].reg, rows[i].read, rows[i].value);
		EXPECT_TRUE(sample.pid == rows[i].pid && sample.raw.waits == rows[i].waits &&
			    sample.raw.pc_state == rows[i].pc_state &&
			    sample.ip == (rows[i].pc_state == GL2_PC_KNOWN ? PC_B : 0))
			TH_LOG("case %u: pid %d, ip %#llx, state %u, waits %#x", i, sample.pid,
			       sample.ip, sample.raw.pc_state, sample.raw.waits);
	}
}

TEST_F(draw, vmid_0_is_the_kernels_unless_the_slot_has_emptied)
{
	struct gl2_sample sample = sample_of((struct fake_wave){ SQ_WAVE_STATUS_VALID, .pc = 64 });

	EXPECT_EQ(-1, sample.pid);
	EXPECT_EQ(GL2_OWNER_KERNEL, sample.raw.owner_state);
	EXPECT_EQ(64, sample.ip);

	sample = sample_of((struct fake_wave){ SQ_WAVE_STATUS_VALID });
	EXPECT_EQ(GL2_OWNER_UNKNOWN, sample.raw.owner_state);
	EXPECT_EQ(GL2_PC_WAVE_ENDED, sample.raw.pc_state);
}

TEST_F(draw, every_live_slot_is_as_likely_as_any_other)
{
	unsigned int visited = 0;

	/* The second array is fused off, and the fake ends the test at any read of it. */
	load_sampler(GFX11, FIELD_PREP(SA_UNIT_DISABLE, BIT(1)));
	ASSERT_EQ(SLOTS - 128, gl2_sampler_slots(sampler));
	sample_waves(0, 16000);
	while (ticks.count < (SLOTS - 128) * 200 / GL2_DRAWS)
		tick_once();

	for (unsigned int slot = 0; slot < ARRAY_SIZE(waves.visits); slot++) {
		visited += !!waves.visits[slot];
		ASSERT_TRUE(!waves.visits[slot] || is_near(waves.visits[slot], 200, 30));
	}
	EXPECT_EQ(SLOTS - 128, visited);
}

static struct fake_wave four_processes(unsigned int slot)
{
	return (struct fake_wave){ SQ_WAVE_STATUS_VALID, 0, (1 + slot / 112) << 24, PC_A };
}

static u64 reads;

static void count_read(bool write, u32 reg, u32 value)
{
	reads += !write;
}

TEST_F(draw, a_tick_takes_30_reads_at_most_and_one_if_idle)
{
	waves.in_slot = four_processes;
	sample_waves(0, 4000);
	gpu.on_access = count_read;
	tick_once();
	EXPECT_EQ(30, reads);
	EXPECT_EQ(30 + 29, ticks.most_accesses);

	gpu.busy = false;
	ticks = (struct ticks){};
	tick_for(SEC);
	EXPECT_EQ(30 + ticks.count, reads);
	EXPECT_EQ(1, ticks.most_accesses);
}

static u32 empty_slots_are_silent(u32 reg, u32 value)
{
	return reg == SQ_WAVE_STATUS && !value ? SQ_IND_NO_ANSWER : value;
}

TEST_F(draw, silent_empty_slots_are_lost_time_and_no_waves)
{
	struct wave_event *event = sample_waves(0, 4000), *lost = count_lost(0);
	u64 ns;

	waves.spoil = empty_slots_are_silent;
	ns = tick_for(SEC);
	EXPECT_TRUE(is_near(event->weight, HALF_NS(ns), 5));
	EXPECT_EQ(event->weight, event->weight_of_a + event->weight_of_b);
	EXPECT_TRUE(is_near(lost->count.value, ns / 2, 5));
	EXPECT_TRUE(logged("do not say whether they hold a wave"));

	/* A SIMD that says it has no waves settles the matter. */
	everywhere = (struct fake_wave){};
	waves.in_slot = same_wave;
	lost->count.value = 0;
	tick_for(SEC);
	EXPECT_EQ(0, lost->count.value);
}

TEST_F(draw, a_few_empty_slots_that_answer_make_few_silent_ones_waves)
{
	struct wave_event *event = sample_waves(0, 4000);
	u64 ns = tick_for(100 * MS);

	waves.spoil = empty_slots_are_silent;
	ns += tick_for(2 * SEC);
	EXPECT_TRUE(is_near(event->weight, HALF_NS(ns), 5));
}

static u32 waves_are_silent(u32 reg, u32 value)
{
	return reg == SQ_WAVE_STATUS && value ? SQ_IND_NO_ANSWER : value;
}

TEST_F(draw, silent_waves_are_samples_where_empty_slots_answer)
{
	struct wave_event *event = sample_waves(0, 4000), *lost = count_lost(0);
	u64 ns;

	waves.spoil = waves_are_silent;
	ns = tick_for(SEC);
	EXPECT_TRUE(is_near(event->weight, HALF_NS(ns), 5));
	EXPECT_TRUE(event->last.pid == PID_A || event->last.pid == PID_B);
	EXPECT_EQ(0, event->last.ip);
	EXPECT_EQ(GL2_PC_NO_ANSWER, event->last.raw.pc_state);
	EXPECT_LT(lost->count.value, 5 * MS);
}

TEST_F(draw, a_tick_in_which_the_index_moved_is_lost)
{
	struct wave_event *event = sample_waves(0, 4000), *lost = count_lost(0);
	u64 ns;

	gpu.always_moves_index = true;
	ns = tick_for(100 * MS);
	EXPECT_TRUE(is_near(lost->count.value, ns, 1));
	EXPECT_TRUE(logged("GRBM_GFX_INDEX moved"));
	gpu.always_moves_index = false;

	/* From now on, a move is seen in the first slot too. */
	lost->count.value = 0;
	gpu.moves_index_in = 1;
	tick_once();
	EXPECT_GT(lost->count.value, 0);
	EXPECT_EQ(0, event->samples);
}

TEST_F(draw, an_index_that_does_not_read_back_gives_no_wrong_address)
{
	load_sampler(GFX12, 0);
	gpu.write_only = FAKE_INDEX;
	everywhere = WAVE_A;
	waves.in_slot = same_wave;

	/* Move it before each read of the last slot's ID and address. */
	for (unsigned int read = 2; read <= 6; read++) {
		struct wave_event *event = sample_waves(0, 4000);

		gpu.moves_index_in = 3 * 6 + read;
		tick_once();
		EXPECT_EQ(GL2_DRAWS, event->samples);
		EXPECT_EQ(0, event->last.ip);
		EXPECT_EQ(GL2_PC_WAVE_ENDED, event->last.raw.pc_state);
	}
}

static u32 dies_at_the_pc(u32 reg, u32 value)
{
	gpu.dead |= reg == 0x140;
	return value;
}

TEST_F(draw, a_gpu_that_dies_in_a_tick_gives_no_sample)
{
	struct wave_event *event;

	/* A check of the index would notice too. */
	gpu.write_only = FAKE_INDEX;
	event = sample_waves(0, 4000);
	waves.spoil = dies_at_the_pc;
	tick_for(10 * MS);
	EXPECT_EQ(0, event->samples);
	EXPECT_STREQ("unresponsive", gl2_sampler_status(sampler));
}

TEST_HARNESS_MAIN
