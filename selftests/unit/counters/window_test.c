// SPDX-License-Identifier: GPL-2.0
/* Telling a block whose window is closed from one that has nothing to count. */
#include "fake/fixture.h"

#define WINDOW_MESSAGE	"does not count the work"
#define CB		BIT_ULL(GL2_CB)

GPU_FIXTURE(window);

static enum gl2_window_state state_of(enum gl2_block_id id)
{
	return block_of(id)->window.state;
}

static struct event *start_plain(enum gl2_block_id id)
{
	return start_config(raw_config(id, FIRST_PLAIN), 0);
}

static u16 witness_of(enum gl2_block_id id, unsigned int w)
{
	return gpu.chip->gen->blocks[id].witness[w];
}

/* Fill a block while it is idle, so that nothing is known of its window when the work begins. */
static void fill_while_idle(enum gl2_block_id id, struct event **events)
{
	gpu.busy = false;
	fill_block(id, events);
	gpu.busy = true;
}

/* Returns whether 50 ms of work, which the block does not count, are all lost. */
static bool loses_closed_time(enum gl2_block_id id, bool full)
{
	struct event *events[GL2_MAX_COUNTERS], *lost = start_event("lost_ns");
	bool right;

	gpu.busy = false;
	if (full)
		fill_block(id, events);
	else
		events[0] = start_plain(id);
	gpu.busy = true;
	run(50 * MS);
	right = !read_event(events[0]) && is_between(read_event(lost), 50 * MS, 60 * MS);
	close_all();
	return right;
}

TEST_F(window, a_closed_window_is_lost_time_in_every_block_and_every_way)
{
	enum { NOTHING_COUNTS, BUSY_COUNTS, NO_LATCH, NR_WAYS };

	for (int i = 0; i < 2 * NR_WAYS * GL2_NR_BLOCKS; i++) {
		const struct gl2_chip *chip = i % 2 ? GFX11 : GFX12;
		unsigned int way = i / 2 % NR_WAYS, id = i / 2 / NR_WAYS;

		for (int full = 0; full < 2 && gl2_is_windowed(&chip->gen->blocks[id]); full++) {
			change_gpu(chip, 0);
			*(way == NO_LATCH ? &gpu.never_latched : &gpu.closed) = BIT_ULL(id);
			gpu.busy_counts = way == BUSY_COUNTS;
			EXPECT_TRUE(loses_closed_time(id, full))
				TH_LOG("%s of %s, way %u", gl2_block_names[id], chip->name, way);
		}
	}
}

TEST_F(window, a_closed_window_shows_until_it_opens)
{
	struct event *lost = start_config(config_of("lost_ns"), CB), *event;
	struct event *others = start_config(config_of("lost_ns"), counters->chip_blocks & ~CB);
	u64 ns;

	gpu.closed = CB;
	start_plain(GL2_DB);
	event = start_plain(GL2_CB);
	run(300 * MS);
	EXPECT_STREQ("gated", status());
	EXPECT_TRUE(logged(WINDOW_MESSAGE));
	EXPECT_EQ(CB, gl2_counters_windows(counters).closed);
	EXPECT_EQ(BIT_ULL(GL2_DB), gl2_counters_windows(counters).open);
	EXPECT_EQ(-EIO, try_open(NULL, raw_config(GL2_CB, 5), 0, 0));

	/* Work that no look sees would go uncounted too. */
	gpu.busy = false;
	run(2 * SEC);
	EXPECT_TRUE(is_between(read_event(lost), 2300 * MS, 2301 * MS));

	gpu.busy = true;
	gpu.closed = 0;
	run(251 * MS);
	EXPECT_STREQ("counting", status());
	EXPECT_EQ(0, gl2_counters_windows(counters).closed);
	ns = read_event(lost);
	run(SEC);
	EXPECT_EQ(ns, read_event(lost));
	EXPECT_TRUE(is_short_by_at_most(event, ns));
	EXPECT_EQ(0, read_event(others));
}

TEST_F(window, a_finding_outlasts_the_events_but_refuses_no_open_and_ends_with_a_bind)
{
	struct event *lost = start_event("lost_ns"), *event;
	u64 ns;

	gpu.closed = CB;
	event = start_plain(GL2_CB);
	run_until(state_of(GL2_CB) == GL2_WINDOW_CLOSED);
	close_event(event);
	ns = read_event(lost);

	gpu.resting = CB;
	start_plain(GL2_CB);
	run(SEC);
	EXPECT_EQ(ns, read_event(lost));
	EXPECT_STREQ("counting", status());
	EXPECT_EQ(CB, gl2_counters_windows(counters).closed);

	unbind_amdgpu();
	ASSERT_EQ(0, bind_amdgpu());
	EXPECT_EQ(0, gl2_counters_windows(counters).closed);
}

TEST_F(window, a_true_zero_loses_no_time)
{
	struct event *lost = start_event("lost_ns"), *events[GL2_MAX_COUNTERS], *event;

	gpu.resting = CB | BIT_ULL(GL2_DB);
	gpu.closed = gpu.resting;
	fill_block(GL2_DB, events);
	event = start_plain(GL2_CB);
	run(2 * SEC);
	gpu.resting = 0;
	gpu.busy = false;
	run(2 * SEC);
	EXPECT_EQ(0, read_event(event));
	EXPECT_EQ(0, read_event(lost));
	EXPECT_EQ(0, gl2_counters_windows(counters).open | gl2_counters_windows(counters).closed);
	EXPECT_TRUE(nothing_logged());
}

TEST_F(window, the_witness_vouches_for_a_zero_at_no_cost_in_time)
{
	struct event *lost = start_event("lost_ns");

	fake_set_scale(GL2_CB, FIRST_PLAIN, 0);
	start_plain(GL2_CB);
	run(2 * SEC);
	EXPECT_EQ(GL2_WINDOW_OPEN, state_of(GL2_CB));
	EXPECT_EQ(0, read_event(lost));
	close_all();
	EXPECT_TRUE(settings_are(&self->found));
}

TEST_F(window, a_busy_bit_without_the_witness_is_forgiven_for_a_while)
{
	struct event *lost = start_event("lost_ns");

	fake_set_scale(GL2_CB, FIRST_PLAIN, 0);
	start_plain(GL2_CB);
	for (int i = 0; i < 10; i++) {
		fake_set_scale(GL2_CB, witness_of(GL2_CB, 0), 0);
		run(200 * MS);
		/* Once the block has been seen to count, not even a read holds that against it. */
		if (i)
			EXPECT_EQ(0, read_event(lost));
		fake_set_scale(GL2_CB, witness_of(GL2_CB, 0), 1);
		run(MS);
		EXPECT_EQ(0, read_event(lost));
	}
	EXPECT_TRUE(nothing_logged());
}

TEST_F(window, events_that_all_move_need_no_witness)
{
	struct event *lost = start_event("lost_ns"), *events[GL2_MAX_COUNTERS];

	fake_set_scale(GL2_CB, witness_of(GL2_CB, 0), 0);
	fill_while_idle(GL2_CB, events);
	run(2 * SEC);
	EXPECT_EQ(GL2_WINDOW_EXCUSED, state_of(GL2_CB));
	EXPECT_EQ(0, read_event(lost));
	for (int n = 0; n < 4; n++)
		EXPECT_TRUE(is_exact(events[n]));

	gpu.closed = CB;
	run(800 * MS);
	EXPECT_STREQ("gated", status());
	EXPECT_TRUE(is_short_by_at_most(events[0], read_event(lost)));
}

TEST_F(window, a_counter_that_comes_free_gets_the_witness)
{
	struct event *events[GL2_MAX_COUNTERS];

	fill_while_idle(GL2_CB, events);
	run_until(state_of(GL2_CB) == GL2_WINDOW_EXCUSED);
	close_event(events[1]);
	run(501 * MS);
	EXPECT_EQ(GL2_WINDOW_OPEN, state_of(GL2_CB));
	EXPECT_TRUE(is_exact(events[2]));
}

TEST_F(window, a_full_block_with_a_zero_lends_a_counter_once)
{
	struct event *lost = start_event("lost_ns"), *events[GL2_MAX_COUNTERS];
	u64 ns;

	fake_set_scale(GL2_CB, FIRST_PLAIN, 0);
	fill_while_idle(GL2_CB, events);
	run(30 * MS);
	ns = read_event(lost);
	EXPECT_TRUE(is_between(ns, 1, MS / 2));
	run(5 * SEC);
	EXPECT_EQ(ns, read_event(lost));
	EXPECT_TRUE(is_short_by_at_most(events[3], ns));
}

static void rest_during_probes(bool write, u32 reg, u32 value)
{
	gpu.resting = block_of(GL2_CB)->probing ? CB : 0;
}

TEST_F(window, a_probe_that_falls_between_two_bursts_of_work_is_no_miss)
{
	struct event *lost = start_event("lost_ns"), *events[GL2_MAX_COUNTERS];

	fake_set_scale(GL2_CB, FIRST_PLAIN, 0);
	fill_while_idle(GL2_CB, events);
	gpu.on_access = rest_during_probes;
	run(SEC);
	EXPECT_STREQ("counting", status());
	/* Only the 50 probes take time from an event. */
	EXPECT_TRUE(is_between(read_event(lost), 1, 50 * 200 * US));
	EXPECT_EQ(0, try_open(NULL, raw_config(GL2_CB, 5), 0, 0));
}

TEST_F(window, a_full_block_that_was_open_is_forgiven_a_miss_when_an_event_moves)
{
	struct event *lost = start_event("lost_ns"), *events[GL2_MAX_COUNTERS];

	for (int n = 0; n < 4; n++)
		fake_set_scale(GL2_CB, FIRST_PLAIN + n, 0);
	fill_block(GL2_CB, events);
	fake_set_scale(GL2_CB, witness_of(GL2_CB, 0), 0);
	run_until(block_of(GL2_CB)->window.misses);
	fake_set_scale(GL2_CB, FIRST_PLAIN, 1);
	run(SEC);
	EXPECT_EQ(GL2_WINDOW_OPEN, state_of(GL2_CB));
	EXPECT_TRUE(is_between(read_event(lost), 1, MS));
}

TEST_F(window, a_block_that_is_filled_under_load_lends_no_counter)
{
	struct event *lost = start_event("lost_ns"), *events[GL2_MAX_COUNTERS];

	fake_set_scale(GL2_CB, FIRST_PLAIN, 0);
	fill_block(GL2_CB, events);
	EXPECT_EQ(GL2_WINDOW_OPEN, state_of(GL2_CB));
	run(3 * SEC);
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(window, one_that_was_open_is_found_closed_soon_after_two_checks)
{
	struct event *lost = start_event("lost_ns"), *event = start_plain(GL2_CB);

	run(2 * SEC + MS);
	gpu.closed = CB;
	run(770 * MS);
	EXPECT_STREQ("gated", status());
	EXPECT_TRUE(is_between(read_event(lost), 770 * MS, 1100 * MS));
	EXPECT_TRUE(is_short_by_at_most(event, lost->count.value));
}

/* As CB's counters do after a client's PERFCOUNTER_STOP. */
TEST_F(window, counters_that_stick_at_zero_lose_their_time)
{
	for (int full = 0; full < 2; full++) {
		struct event *events[GL2_MAX_COUNTERS], *lost = start_event("lost_ns");

		gpu.closed = 0;
		if (full)
			fill_block(GL2_CB, events);
		else
			events[0] = start_plain(GL2_CB);
		run(2 * SEC);
		gpu.closed = CB;
		fake_set_counters(GL2_CB, 0);
		run(800 * MS);
		EXPECT_STREQ("gated", status());
		EXPECT_TRUE(is_between(read_event(lost), 800 * MS, 1400 * MS));
		EXPECT_TRUE(is_short_by_at_most(events[0], lost->count.value));
		close_all();
	}
}

TEST_F(window, so_they_do_if_the_work_ends_soon_after_the_fall_is_seen)
{
	struct event *lost = start_event("lost_ns"), *event = start_plain(GL2_CB);

	run(2 * SEC + 100 * MS);
	gpu.closed = CB;
	fake_set_counters(GL2_CB, 0);
	run(200 * MS);
	gpu.busy = false;
	EXPECT_TRUE(is_between(read_event(lost), 200 * MS, 800 * MS));
	EXPECT_TRUE(is_short_by_at_most(event, lost->count.value));
}

/* Were aqlprofile right, PAL's index would reach only one engine's ports. */
TEST_F(window, an_index_that_reaches_no_port_costs_only_its_block)
{
	struct event *lost = start_event("lost_ns"), *hit = start_event("hit");

	gpu.unreached_ports = 0xf0;
	start_plain(GL2_GCEA_SE);
	run(SEC);
	EXPECT_EQ(BIT_ULL(GL2_GCEA_SE), gl2_counters_windows(counters).closed);
	EXPECT_TRUE(is_between(read_event(lost), SEC, SEC + MS));
	EXPECT_TRUE(is_exact(hit));
}

/* SDMA1, RLC and others flush caches too. */
TEST_F(window, a_flush_by_any_client_vouches_for_gcr)
{
	static const char * const silent[] = {
		"gcr_sdma0_all_req", "gcr_cpc_all_req", "gcr_cpg_all_req", "gcr_cpf_all_req",
	};

	for (int gfx11 = 0; gfx11 < 2; gfx11++) {
		struct event *lost;

		change_gpu(gfx11 ? GFX11 : GFX12, 0);
		for (size_t i = 0; i < ARRAY_SIZE(silent); i++)
			fake_set_scale(GL2_GCR, config_of(silent[i]) & GL2_CONFIG_EVENT, 0);
		lost = start_event("lost_ns");
		start_event(silent[0]);
		run(SEC);
		EXPECT_EQ(0, read_event(lost));
		EXPECT_STREQ("counting", status());
	}
}

TEST_F(window, any_of_the_witnesses_will_do)
{
	for (enum gl2_reselect_way way = GL2_RESELECT_RUNNING; way <= GL2_RESELECT_RESET; way++) {
		struct event *lost;
		u64 ns;

		change_gpu(GFX12, 0);
		gpu.reselect = way;
		fake_set_scale(GL2_SPI, FIRST_PLAIN, 0);
		for (unsigned int w = 0; w < 3; w++)
			fake_set_scale(GL2_SPI, witness_of(GL2_SPI, w), 0);
		lost = start_event("lost_ns");
		start_plain(GL2_SPI);
		run(100 * MS);
		ns = read_event(lost);
		EXPECT_TRUE(is_between(ns, 0, way == GL2_RESELECT_RUNNING ? 0 : MS));

		/* The witness that moved has stayed on its counter. */
		run(3 * SEC);
		EXPECT_EQ(ns, read_event(lost));
		EXPECT_EQ(GL2_WINDOW_OPEN, state_of(GL2_SPI));
	}
}

TEST_F(window, a_short_stretch_of_work_is_lost_whenever_the_loss_is_read)
{
	enum { AT_ONCE, MUCH_LATER, AFTER_THE_CLOSE, NR_TIMES };

	gpu.closed = CB;
	for (int when = 0; when < NR_TIMES; when++) {
		struct event *lost = start_event("lost_ns"), *event = start_plain(GL2_CB);

		gpu.busy = true;
		run(50 * MS);
		gpu.busy = false;
		if (when == MUCH_LATER)
			run(5 * SEC);
		else if (when == AFTER_THE_CLOSE)
			close_event(event);
		EXPECT_TRUE(is_between(read_event(lost), 50 * MS, 1100 * MS));
		close_all();
	}
}

TEST_F(window, glimpses_of_a_busy_bit_that_are_far_apart_lose_nothing)
{
	struct event *lost = start_event("lost_ns");

	gpu.closed = CB;
	gpu.busy = false;
	start_plain(GL2_CB);
	for (int i = 0; i < 10; i++) {
		gpu.busy = true;
		run_until(block_of(GL2_CB)->window.misses);
		gpu.busy = false;
		EXPECT_EQ(0, read_event(lost));
		run(1100 * MS);
	}
	EXPECT_STREQ("counting", status());
}

TEST_F(window, a_zero_is_not_excused_by_being_rotated_out)
{
	struct event *lost = start_event("lost_ns"), *busy, *events[GL2_MAX_COUNTERS];

	gpu.closed = CB;
	gpu.busy_counts = true;
	gpu.busy = false;
	fill_block(GL2_CB, events);
	busy = open_config(raw_config(GL2_CB, gpu.chip->gen->blocks[GL2_CB].clock_ref), 0);
	for (int n = 0; n < 4; n++)
		del(events[n]);
	enable(busy);
	gpu.busy = true;
	run(50 * MS);
	EXPECT_GE(read_event(lost), 50 * MS);
}

TEST_F(window, a_block_that_may_only_stream_loses_its_time_until_it_has_counted)
{
	struct event *lost = start_event("lost_ns"), *event;
	u64 ns;

	gpu.busy = false;
	event = start_plain(GL2_GCVML2);
	run(10 * MS);
	ns = read_event(lost);
	EXPECT_TRUE(is_between(ns, 10 * MS, 11 * MS));

	gpu.busy = true;
	run(MS);
	EXPECT_EQ(ns, read_event(lost));
	fake_set_scale(GL2_GCVML2, FIRST_PLAIN, 0);
	run(2 * SEC);
	EXPECT_EQ(ns, read_event(lost));
	EXPECT_TRUE(is_exact(event));
}

TEST_F(window, counts_from_half_the_instances_do_not_vouch_for_an_index_that_is_in_doubt)
{
	struct event *events[GL2_MAX_COUNTERS], *lost;

	for (int i = 0; i < 4; i++) {
		bool upper_half_counts = i & 1;

		change_gpu(GFX12, 0);
		/* Instance 0 counts either way, since GRBM has no other. */
		gpu.resting_instances = upper_half_counts ? 0x7e : 0xf0;
		lost = start_event("lost_ns");
		if (i & 2)
			fill_while_idle(GL2_GCEA_SE, events);
		else
			start_plain(GL2_GCEA_SE);
		run(SEC);
		EXPECT_EQ(upper_half_counts ? 0 : 1, read_event(lost) / SEC);
		close_all();
	}

	/* Once the index has been seen to work, any instance will do. */
	lost = start_event("lost_ns");
	start_plain(GL2_GCEA_SE);
	run(SEC);
	gpu.resting_instances = 0xfe;
	run(2 * SEC);
	EXPECT_EQ(0, read_event(lost));
}

/* Work that falls between two of the module's looks at a window. */
static void work_for_2_ms(void)
{
	run(5 * MS);
	gpu.busy = true;
	run(2 * MS);
	gpu.busy = false;
}

TEST_F(window, half_a_sum_is_lost_time_however_short_the_work)
{
	struct event *events[GL2_MAX_COUNTERS], *lost;

	gpu.resting_instances = 0xf0;
	gpu.busy = false;
	for (int full = 0; full < 2; full++) {
		lost = start_event("lost_ns");
		if (full)
			fill_block(GL2_GCEA_SE, events);
		else
			events[0] = start_plain(GL2_GCEA_SE);
		work_for_2_ms();
		EXPECT_GT(read_event(events[0]), 0);
		EXPECT_GE(read_event(lost), 7 * MS);
		close_all();
	}
}

TEST_F(window, an_event_in_the_lower_half_alone_loses_no_time_if_the_index_works)
{
	struct event *lost = start_event("lost_ns"), *event;

	gpu.busy = false;
	event = start_config(raw_config(GL2_GCEA_SE, FIRST_PLAIN), BIT(0));
	work_for_2_ms();
	EXPECT_GT(read_event(event), 0);
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(window, a_zero_beside_counts_in_both_halves_loses_no_time)
{
	struct event *events[GL2_MAX_COUNTERS], *lost = start_event("lost_ns");

	gpu.busy = false;
	fake_set_scale(GL2_GCEA_SE, FIRST_PLAIN + 1, 0);
	fill_block(GL2_GCEA_SE, events);
	work_for_2_ms();
	EXPECT_GT(read_event(events[0]), 0);
	EXPECT_EQ(0, read_event(events[1]));
	EXPECT_EQ(0, read_event(lost));
}

TEST_F(window, an_index_that_has_worked_is_not_doubted_again_until_the_next_bind)
{
	start_plain(GL2_GCEA_SE);
	run(SEC);
	close_all();

	gpu.resting_instances = 0xf0;
	for (int binds = 0; binds < 2; binds++) {
		struct event *lost = start_event("lost_ns");

		start_plain(GL2_GCEA_SE);
		run(SEC);
		EXPECT_TRUE(is_between(read_event(lost), binds * SEC, binds * (SEC + MS)));
		close_all();
		unbind_amdgpu();
		ASSERT_EQ(0, bind_amdgpu());
	}
}

TEST_F(window, a_closed_window_touches_no_other_block)
{
	gpu.closed = CB;
	start_plain(GL2_CB);
	run(SEC);
	close_all();
	for (unsigned int id = 0; id < GL2_NR_BLOCKS; id++)
		EXPECT_EQ(id == GL2_CB || id == GL2_GRBM, !!gpu.block_accesses[id]);
}

/* This comes last, and needs the tests above to have run. */
TEST_F(window, every_transition_has_been_seen)
{
	EXPECT_EQ(0, transitions_missed(WINDOW));
}

TEST_HARNESS_MAIN
