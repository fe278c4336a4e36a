// SPDX-License-Identifier: GPL-2.0
/* The library through its public header, on fake_sys.c. */
#include <errno.h>
#include <kselftest_harness.h>
#include <math.h>

#include "fake_sys.h"

#define ADDRESS		"0000:03:00.0"
#define PMU		"amdgpu_gl2_0/"
#define NAMES(...)	((const char *const []){ __VA_ARGS__, NULL })

/* What the four instances of a block count of a select in a second. */
#define PER_SECOND(select)	((1 + 2 + 3 + 4) * 1000000ULL * (select))

/* On gfx1201. */
enum { GL2C = 0, SQ = 2, CB = 27, HIT = 41, MISS = 42 };

struct handles {
	struct gl2_gpu *gpu;
	struct gl2_plan *plan;
	struct gl2_session *session;
	struct gl2_snapshot *last, *next;
	struct gl2_interval *interval;
};

/* Each test runs in a process of its own. */
static struct handles h;

FIXTURE(lib) {};

/* Returns the first error. */
static int make_plan(struct handles *s, unsigned int flags, const char *const *names)
{
	int err = gl2_gpu_scan(&s->gpu, 1);

	if (err == 1)
		err = gl2_plan_new(s->gpu, &(struct gl2_plan_options){ flags }, &s->plan);
	for (; *names && err >= 0; names++)
		err = gl2_plan_add(s->plan, *names);
	return err < 0 ? err : 0;
}

static int open_and_start(struct handles *s)
{
	return gl2_session_open(s->plan, &s->session) ?: gl2_snapshot_new(s->plan, &s->last) ?:
	       gl2_snapshot_new(s->plan, &s->next) ?: gl2_interval_new(s->plan, &s->interval) ?:
	       gl2_session_start(s->session);
}

static int start(struct handles *s, unsigned int flags, const char *const *names)
{
	return make_plan(s, flags, names) ?: open_and_start(s);
}

static void finish(struct handles *s)
{
	gl2_interval_free(s->interval);
	gl2_snapshot_free(s->next);
	gl2_snapshot_free(s->last);
	gl2_session_close(s->session);
	gl2_plan_free(s->plan);
	gl2_gpu_close(s->gpu);
	*s = (struct handles){};
}

static int end_interval(struct handles *s)
{
	struct gl2_snapshot *now = s->next;
	int err = gl2_session_read(s->session, now) ?: gl2_interval_set(s->interval, s->last, now);

	s->next = s->last;
	s->last = now;
	return err;
}

/* One interval, in which the caller meets every deadline. */
static int count_for(struct handles *s, __u64 ns)
{
	int err = 0;

	for (; ns && !err; ns -= MSEC) {
		fake_pass_time(MSEC);
		if (sys_now_ns() >= gl2_session_deadline(s->session))
			err = gl2_session_rotate(s->session);
	}
	return err ?: end_interval(s);
}

static struct gl2_value value_of(const struct handles *s, int index)
{
	struct gl2_value value;

	gl2_interval_value(s->interval, index, &value);
	return value;
}

/* Returns -1 for a value that is missing or an estimate. */
static long long exact(const struct handles *s, int index)
{
	struct gl2_value value = value_of(s, index);

	return value.missing || value.estimate ? -1 : value.number;
}

FIXTURE_SETUP(lib)
{
	fake_add_gpu(0, "gfx1201", ADDRESS);
	fake.nr_allocations = 0;
}

FIXTURE_TEARDOWN(lib)
{
	finish(&h);
	EXPECT_EQ(0, fake.nr_fds);
	EXPECT_EQ(0, fake.nr_allocations);
}

TEST_F(lib, scan_finds_only_our_pmus_in_order)
{
	struct gl2_gpu *gpus[2];

	fake_add_gpu(10, "gfx1100", "0000:05:00.0");
	fake_add_gpu(2, "gfx1100", "0000:04:00.0");
	fake_write("cpu/type", "4");
	fake_write("amdgpu_gl2_1/type", "78");
	fake_write("amdgpu_gl2_1/identifier", "gfx1300");

	ASSERT_EQ(2, gl2_gpu_scan(gpus, 2));
	EXPECT_STREQ("gfx1201", gl2_gpu_chip(gpus[0]));
	EXPECT_EQ(2, gl2_gpu_number(gpus[1]));
	EXPECT_STREQ("gfx11", gl2_gpu_generation(gpus[1]));
	gl2_gpu_close(gpus[0]);
	gl2_gpu_close(gpus[1]);
}

TEST_F(lib, reload_follows_a_renumbered_card)
{
	ASSERT_EQ(1, gl2_gpu_scan(&h.gpu, 1));
	fake_remove(PMU);
	EXPECT_EQ(GL2_STATUS_UNBOUND, gl2_gpu_status(h.gpu));
	EXPECT_EQ(-ENODEV, gl2_gpu_reload(h.gpu));

	fake_add_gpu(0, "gfx1201", "0000:09:00.0");
	fake_add_gpu(1, "gfx1201", ADDRESS);
	EXPECT_EQ(0, gl2_gpu_reload(h.gpu));
	EXPECT_EQ(1, gl2_gpu_number(h.gpu));
}

TEST_F(lib, intervals_are_exact_and_leave_stops_out)
{
	ASSERT_EQ(0, start(&h, 0, NAMES("GL2C_HIT_sum", "miss_max")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(PER_SECOND(HIT), exact(&h, 0));
	EXPECT_EQ(4000000 * MISS, exact(&h, 1));
	EXPECT_EQ(2000000 * MISS, gl2_interval_count(h.interval, 1, 1));

	ASSERT_EQ(0, gl2_session_stop(h.session));
	EXPECT_EQ(GL2_NEVER, gl2_session_deadline(h.session));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(GL2_MISSING_NOT_STARTED, value_of(&h, 0).missing);

	ASSERT_EQ(0, gl2_session_start(h.session));
	ASSERT_EQ(0, count_for(&h, 2 * SEC));
	ASSERT_EQ(0, gl2_interval_set(h.interval, NULL, h.last));
	EXPECT_EQ(3 * PER_SECOND(HIT), exact(&h, 0));
	EXPECT_EQ(3 * SEC, gl2_interval_enabled_ns(h.interval));
}

TEST_F(lib, turns_fit_the_counters_and_are_scaled)
{
	ASSERT_EQ(0, start(&h, 0, NAMES("gl2c:1", "gl2c:2", "gl2c:3", "gl2c:4", "gl2c:5",
					"gl2c:6", "gl2c:7", "gl2c:8", "grbm_gui_active")));
	ASSERT_EQ(0, count_for(&h, 3 * SEC));
	EXPECT_EQ(2, gl2_plan_nr_turns(h.plan));
	EXPECT_EQ(4, fake.most_selects);
	for (int i = 0; i < 8; i++) {
		struct gl2_value value = value_of(&h, i);

		EXPECT_TRUE(value.estimate && value.takes_turns && value.counted < 0.7);
		EXPECT_TRUE(fabsl(value.number - 3 * PER_SECOND(i + 1)) <= value.error);
		EXPECT_TRUE(value.error < 0.03 * value.number);
	}
	EXPECT_LT(0, exact(&h, 8));
}

/* 400 ms for each ordinary turn and 50 ms for the fast one; a quarter would be 100 ms. */
TEST_F(lib, a_costly_plan_stretches_every_turn_but_the_fast_one)
{
	double fast, ordinary;

	fake_write(PMU "caps/gl2c_instances", "0xffffffffffffffff");
	ASSERT_EQ(0, start(&h, 0, NAMES("sq_wave_cycles", "read_bytes", "write_bytes",
					"l2_hit_rate", "valu_per_wave", "salu_per_wave",
					"vmem_per_wave", "smem_per_wave", "lds_per_wave",
					"wave_dep_wait", "wave_issue_wait", "gl2c:1")));
	ASSERT_EQ(0, count_for(&h, 10 * SEC));
	ASSERT_EQ(0, count_for(&h, 100 * SEC));
	fast = value_of(&h, 0).counted;
	ordinary = value_of(&h, 1).counted;
	EXPECT_TRUE(fast > 0.11 * ordinary && fast < 0.15 * ordinary)
		TH_LOG("counted for %g and %g of the time", fast, ordinary);
}

/* read_bytes needs all four counters, and shares one with ea_rdreq_32b. */
TEST_F(lib, one_pass_is_refused_if_it_would_take_turns)
{
	EXPECT_EQ(0, start(&h, GL2_PLAN_ONE_PASS, NAMES("read_bytes", "ea_rdreq_32b")));
	finish(&h);
	EXPECT_EQ(-ENOSPC, start(&h, GL2_PLAN_ONE_PASS, NAMES("read_bytes", "hit")));
	EXPECT_EQ(0, fake.nr_fds);
}

TEST_F(lib, bit_positions_come_from_format)
{
	fake_write(PMU "format/block", "config:32-39");
	fake.block_shift = 32;
	fake_write(PMU "caps/ta_instances", "0x80000000000000000000000f");
	ASSERT_EQ(0, start(&h, 0, NAMES("ta:3_max")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(3 * 96 * 1000000, exact(&h, 0));
}

TEST_F(lib, a_pmu_that_would_be_misread_is_not_opened)
{
	static const char *const odd[][2] = {
		{ PMU "type", "none" },
		{ PMU "format/event", "config:0-7" },
		{ PMU "format/event", "config:0-9,32-33" },
		{ PMU "format/instances_hi", "config3:0-63" },
		{ PMU "caps/gl2c_counters", "" },
	};

	for (int i = 0; i < ARRAY_SIZE(odd); i++) {
		fake_remove(PMU);
		fake_add_gpu(0, "gfx1201", ADDRESS);
		fake_write(odd[i][0], odd[i][1]);
		EXPECT_EQ(0, gl2_gpu_scan(&h.gpu, 1))
			TH_LOG("%s is \"%s\"", odd[i][0], odd[i][1]);
		finish(&h);
	}
}

TEST_F(lib, a_plan_does_not_outlast_its_numbering)
{
	ASSERT_EQ(0, make_plan(&h, 0, NAMES("hit")));
	fake_write(PMU "caps/select_map", "soc24");
	ASSERT_EQ(-ENODEV, gl2_session_open(h.plan, &h.session));
	finish(&h);

	/* After a reload of the module, the plan's type may be another card's. */
	ASSERT_EQ(0, start(&h, 0, NAMES("hit")));
	gl2_session_close(h.session);
	h.session = NULL;
	fake_write(PMU "type", "78");
	EXPECT_EQ(-ENODEV, gl2_session_open(h.plan, &h.session));
}

TEST_F(lib, an_event_that_only_all_events_lists_counts_by_number)
{
	fake_remove(PMU "events/spi_gs_event_wave");
	ASSERT_EQ(0, start(&h, 0, NAMES("spi_gs_event_wave")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(PER_SECOND(4), exact(&h, 0));
}

TEST_F(lib, a_built_in_number_never_overrules_the_module)
{
	fake_remove(PMU "events/miss");
	fake_write(PMU "events/spi_gs_event_wave", "event=0x4,block=0x8,mode=1");
	fake_write(PMU "events/hit", "event=");
	fake_add_block(62, "novel");
	/* caps/ lacks this event's block, and "ta" is another block's name. */
	fake_write(PMU "events/ta_x_busy", "event=0x5,block=0x3f");

	ASSERT_EQ(0, make_plan(&h, GL2_PLAN_ANY_NAME,
			       NAMES("miss", "spi_gs_event_wave", "hit", "ta_x_busy")));
	for (int i = 0; i < 4; i++) {
		const struct gl2_quantity *quantity = gl2_plan_quantity(h.plan, i);

		EXPECT_FALSE(quantity->available)
			TH_LOG("%s", quantity->name);
	}
}

TEST_F(lib, an_older_module_lacks_a_block)
{
	fake_remove(PMU "caps/ta_");
	fake_remove(PMU "events/ta_");
	ASSERT_EQ(0, start(&h, 0, NAMES("mem_unit_busy", "ta_busy", "hit")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(-ENOENT, gl2_gpu_find_block(h.gpu, "ta"));
	EXPECT_EQ(GL2_MISSING_UNAVAILABLE, value_of(&h, 0).missing);
	EXPECT_EQ(GL2_MISSING_UNAVAILABLE, value_of(&h, 1).missing);
	EXPECT_EQ(PER_SECOND(HIT), exact(&h, 2));
}

TEST_F(lib, a_newer_module_has_all_64_blocks)
{
	char text[GL2_BLOCK_LIMIT][GL2_NAME_SIZE];
	const char *names[GL2_BLOCK_LIMIT + 1] = {};
	int count = 0;

	/* Each of these names begins with that of a block that is built in. */
	for (int block = 0; block < GL2_BLOCK_LIMIT; block++) {
		if (gl2_block_name(block))
			continue;
		sprintf(text[block], "ta_%d", block);
		fake_add_block(block, text[block]);
		names[count++] = strcat(text[block], "_busy");
	}
	ASSERT_EQ(0, start(&h, 0, names));
	EXPECT_EQ(63, gl2_gpu_find_block(h.gpu, "ta_63"));
	EXPECT_EQ(-ENOENT, gl2_gpu_clock_event(h.gpu, 63, text[0]));

	fake.losing_blocks = 1ULL << 63;
	ASSERT_EQ(0, count_for(&h, SEC));
	for (int i = 0; i < count - 1; i++)
		EXPECT_EQ(PER_SECOND(5), exact(&h, i));
	EXPECT_EQ(GL2_MISSING_LOST, value_of(&h, count - 1).missing);
	EXPECT_EQ(63, value_of(&h, count - 1).block);
}

/* Doctor relies on this, to check a block that it has never heard of. */
TEST_F(lib, every_built_in_block_has_a_clock_event)
{
	struct gl2_quantity quantity;
	char name[GL2_NAME_SIZE];

	ASSERT_EQ(1, gl2_gpu_scan(&h.gpu, 1));
	for (int block = 0; gl2_block_name(block); block++) {
		if (!gl2_gpu_block(h.gpu, block))
			continue;
		ASSERT_EQ(0, gl2_gpu_clock_event(h.gpu, block, name));
		EXPECT_EQ(0, gl2_resolve(h.gpu, name, &quantity));
		EXPECT_TRUE(quantity.available);
	}
	ASSERT_EQ(0, gl2_gpu_clock_event(h.gpu, SQ, name));
	EXPECT_STREQ("sq_wave_cycles", name);
}

TEST_F(lib, a_loss_names_its_block_and_cause)
{
	struct gl2_value value;

	ASSERT_EQ(0, start(&h, 0, NAMES("sq_waves", "hit")));
	fake.losing_blocks = 1 << SQ;
	fake_write(PMU "status", "gated");
	ASSERT_EQ(0, count_for(&h, SEC));
	value = value_of(&h, 0);
	EXPECT_EQ(GL2_MISSING_LOST, value.missing);
	EXPECT_EQ(SQ, value.block);
	EXPECT_EQ(GL2_STATUS_GATED, value.fault);
	EXPECT_EQ(SEC, value.missed_ns);
	EXPECT_EQ(PER_SECOND(HIT), exact(&h, 1));
}

TEST_F(lib, long_waits_name_their_cause)
{
	ASSERT_EQ(0, start(&h, 0, NAMES("read_bytes", "hit")));
	fake_pass_time(2 * SEC);
	ASSERT_EQ(0, end_interval(&h));
	EXPECT_EQ(GL2_MISSING_OVERDUE, value_of(&h, 1).missing);
	EXPECT_EQ(2 * SEC, value_of(&h, 1).missed_ns);
	finish(&h);

	fake.crowded = true;
	ASSERT_EQ(0, start(&h, 0, NAMES("hit")));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(GL2_MISSING_CROWDED_OUT, value_of(&h, 0).missing);
	EXPECT_TRUE(value_of(&h, 0).shared);
}

TEST_F(lib, a_partial_plan_takes_a_gated_block_up_later)
{
	fake.gated_blocks = 1 << SQ;
	EXPECT_EQ(-EIO, start(&h, 0, NAMES("sq:4", "hit")));
	finish(&h);

	ASSERT_EQ(0, start(&h, GL2_PLAN_PARTIAL, NAMES("sq:4", "hit")));
	fake.gated_blocks = 0;
	ASSERT_EQ(0, count_for(&h, 3 * SEC));
	EXPECT_EQ(GL2_STATUS_GATED, value_of(&h, 0).fault);
	EXPECT_EQ(3 * PER_SECOND(HIT), exact(&h, 1));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(PER_SECOND(4), exact(&h, 0));
}

/* SQ loses a little time, as it does on a healthy GPU.  In a fault, that would be serious. */
TEST_F(lib, a_closed_window_costs_only_its_block)
{
	for (int refused = 0; refused < 2; refused++) {
		fake.gated_blocks = (__u64)refused << CB;
		fake_write(PMU "status", "gated");
		fake_write(PMU "hardware/windows_closed", "0x8000000");
		ASSERT_EQ(0, start(&h, 0, NAMES("cb:1", "sq:4")));
		fake.losing_blocks = 1 << CB | 1 << SQ;
		ASSERT_EQ(0, count_for(&h, 2 * MSEC));
		fake.losing_blocks = 1 << CB;
		ASSERT_EQ(0, count_for(&h, SEC));
		ASSERT_EQ(0, gl2_interval_set(h.interval, NULL, h.last));

		EXPECT_EQ(GL2_MISSING_LOST, value_of(&h, 0).missing);
		EXPECT_TRUE(value_of(&h, 0).window_closed);
		EXPECT_EQ(GL2_STATUS_IDLE, value_of(&h, 0).fault);
		EXPECT_EQ(PER_SECOND(4), exact(&h, 1));
		finish(&h);
	}
	EXPECT_EQ(0, start(&h, 0, NAMES("cb:1")));
}

TEST_F(lib, a_formula_that_no_pass_has_room_for_is_estimated)
{
	struct gl2_formula_error error;
	struct gl2_value value;

	ASSERT_EQ(0, make_plan(&h, 0, NAMES("sq:4")));
	ASSERT_EQ(1, gl2_plan_define(h.plan, "five", "gl2c:1+gl2c:2+gl2c:3+gl2c:4+gl2c:5", &error));
	ASSERT_EQ(2, gl2_plan_define(h.plan, "per_clock", "five / clock", &error));
	ASSERT_EQ(3, gl2_plan_add(h.plan, "sq:3"));
	ASSERT_EQ(0, open_and_start(&h));
	ASSERT_EQ(0, count_for(&h, 2 * SEC));

	EXPECT_EQ(4, gl2_plan_nr_quantities(h.plan));
	EXPECT_EQ(4, fake.most_selects);
	EXPECT_EQ(2 * PER_SECOND(3), exact(&h, 3));
	value = value_of(&h, 1);
	EXPECT_TRUE(value.estimate && fabsl(value.number - 2 * PER_SECOND(15)) <= value.error);
	EXPECT_LT(value.error, 0.03 * value.number);
	EXPECT_STREQ("clock", value_of(&h, 2).divisor);
	gl2_plan_set_clock(h.plan, 2 * PER_SECOND(5));
	EXPECT_EQ(3, lroundl(value_of(&h, 2).number));
}

TEST_F(lib, a_plan_has_room_for_only_so_many_parts)
{
	char formula[GL2_FORMULA_SIZE];
	int count = 0, index;

	ASSERT_EQ(0, make_plan(&h, 0, NAMES("hit")));
	do {
		count++;
		sprintf(formula, "ta:%d + ta:%d + ta:%d", 3 * count, 3 * count + 1, 3 * count + 2);
		index = gl2_plan_add_formula(h.plan, formula);
	} while (index == count);
	EXPECT_EQ(-E2BIG, index);
	EXPECT_EQ(count, gl2_plan_nr_quantities(h.plan));
	EXPECT_EQ(count, gl2_plan_add(h.plan, "miss"));
}

TEST_F(lib, a_total_outlasts_sessions_and_never_scales_a_loss)
{
	struct gl2_total *total;

	ASSERT_EQ(0, gl2_total_new(&total));
	for (int session = 0; session < 3; session++) {
		fake.losing_blocks = session == 1 ? 1 << GL2C : 0;
		ASSERT_EQ(0, start(&h, 0, NAMES("hit", "l2_hit_rate")));
		ASSERT_EQ(0, count_for(&h, SEC));
		EXPECT_EQ(0, gl2_total_add(total, h.interval, 0));
		EXPECT_EQ(-EINVAL, gl2_total_add(total, h.interval, 1));
		finish(&h);
	}
	EXPECT_EQ(2 * PER_SECOND(HIT), (__u64)gl2_total_value(total)->count);
	EXPECT_EQ(SEC, gl2_total_value(total)->lost_ns);
	gl2_total_free(total);
}

TEST_F(lib, mistakes_are_errors_and_change_nothing)
{
	struct handles other = {};

	ASSERT_EQ(0, make_plan(&h, 0, NAMES("hit")));
	EXPECT_EQ(-ENOENT, gl2_plan_add(h.plan, "../type"));
	EXPECT_EQ(-ENOENT, gl2_plan_add(h.plan, "gl2c:1024"));
	EXPECT_EQ(-EINVAL, gl2_plan_add_formula(h.plan, "(hit +"));
	EXPECT_EQ(-E2BIG, gl2_plan_add_formula(h.plan, "((((((((((((((((( hit )))))))))))))))))"));
	EXPECT_EQ(-EINVAL, gl2_snapshot_new(h.plan, &h.last));
	for (int i = 1; i < GL2_QUANTITY_LIMIT; i++)
		ASSERT_EQ(i, gl2_plan_add(h.plan, "hit"));
	EXPECT_EQ(-E2BIG, gl2_plan_add(h.plan, "hit"));
	finish(&h);

	ASSERT_EQ(0, start(&h, 0, NAMES("hit")));
	ASSERT_EQ(0, start(&other, GL2_PLAN_ANY_NAME, NAMES("nonsense", "miss")));
	EXPECT_EQ(-EINVAL, gl2_plan_add(h.plan, "miss"));
	EXPECT_EQ(-EINVAL, gl2_session_read(h.session, other.last));
	EXPECT_EQ(-EINVAL, gl2_interval_set(h.interval, other.last, h.last));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(-EINVAL, gl2_interval_set(h.interval, h.last, h.next));
	EXPECT_EQ(PER_SECOND(HIT), exact(&h, 0));
	EXPECT_EQ(-EINVAL, gl2_interval_value(h.interval, 1, &(struct gl2_value){}));
	EXPECT_FALSE(gl2_plan_quantity(other.plan, 0)->available);
	finish(&other);
}

TEST_F(lib, a_failed_read_is_returned)
{
	ASSERT_EQ(0, start(&h, 0, NAMES("hit")));
	fake.read_error = -ENODEV;
	EXPECT_EQ(-ENODEV, end_interval(&h));
	EXPECT_EQ(-ENODEV, gl2_session_stop(h.session));
}

/* An activity event that will not open is done without, so some failures are no error. */
TEST_F(lib, any_open_may_fail)
{
	int refused = 0;

	fake.open_error = -EMFILE;
	for (int n = 1; !fake.opens_left; n++) {
		int err;

		fake.opens_left = n;
		err = start(&h, 0, NAMES("read_bytes", "hit_max", "sq_waves"));
		ASSERT_TRUE(!err || (err == -EMFILE && !fake.nr_fds));
		refused += !!err;
		if (!err)
			ASSERT_EQ(0, count_for(&h, 200 * MSEC));
		finish(&h);
	}
	EXPECT_LE(10, refused);
}

static int start_for_process(struct handles *s, int pid, const char *const *formulas)
{
	int err = gl2_gpu_scan(&s->gpu, 1);

	if (err == 1)
		err = gl2_plan_new(s->gpu, &(struct gl2_plan_options){ .pid = pid }, &s->plan);
	for (; *formulas && err >= 0; formulas++)
		err = gl2_plan_add_formula(s->plan, *formulas);
	return err < 0 ? err : open_and_start(s);
}

TEST_F(lib, counts_add_up_as_the_filter_moves)
{
	ASSERT_EQ(0, start_for_process(&h, 3, NAMES("sq:4")));
	fake_pass_time(SEC / 10);
	ASSERT_EQ(0, gl2_session_follow(h.session, 7));
	fake_pass_time(SEC / 10);

	fake.open_error = -ESRCH;
	fake.opens_left = 1;
	EXPECT_EQ(-ESRCH, gl2_session_follow(h.session, 100));
	EXPECT_EQ(-ESRCH, gl2_session_follow(h.session, 0));
	EXPECT_EQ(-ESRCH, gl2_session_follow(h.session, 1 << 22));
	ASSERT_EQ(0, count_for(&h, SEC / 10));
	EXPECT_EQ((3 + 7 + 7) * PER_SECOND(4) / 10, exact(&h, 0));
}

TEST_F(lib, no_quantity_mixes_filtered_events_with_others)
{
	/* The last two have more events than SQ has counters, and share their parts' names. */
	static const char *const formulas[] = {
		"sq:4", "sq:4 + hit", "sq:4+sq:5+sq:6+sq:7+sq:8+sq:9+sq:10+sq:11+sq:12",
		"sq:4+sq:5+sq:6+sq:7+sq:8+sq:9+sq:10+sq:11+sq:12+hit", NULL
	};
	static const int selects[] = { 5 * 4, 4 + HIT, 5 * 72, 72 + HIT };

	ASSERT_EQ(0, start_for_process(&h, 2, formulas));
	ASSERT_EQ(0, gl2_session_follow(h.session, 5));
	ASSERT_EQ(0, count_for(&h, 2 * SEC));
	for (int i = 0; formulas[i]; i++) {
		EXPECT_EQ(i % 2 == 0, gl2_plan_quantity(h.plan, i)->filtered);
		EXPECT_TRUE(value_of(&h, i).estimate);
		EXPECT_EQ(2 * PER_SECOND(selects[i]), (long long)(value_of(&h, i).number + 0.5));
	}
}

static int start_filtering_all(struct handles *s)
{
	static const char *const names[] = { "sq:4", "hit", "grbm_count" };
	const struct gl2_plan_options options = { .flags = GL2_PLAN_FILTER_ALL, .pid = 3 };
	int err = gl2_gpu_scan(&s->gpu, 1) == 1 ? gl2_plan_new(s->gpu, &options, &s->plan) : -1;

	for (int i = 0; i < ARRAY_SIZE(names) && err >= 0; i++)
		err = gl2_plan_add(s->plan, names[i]);
	return err < 0 ? err : open_and_start(s);
}

TEST_F(lib, any_block_is_filtered_on_request)
{
	EXPECT_EQ(-EOPNOTSUPP, start_filtering_all(&h));
	finish(&h);

	fake_write(PMU "format/any_block", "config:62");
	ASSERT_EQ(0, start_filtering_all(&h));
	ASSERT_EQ(0, count_for(&h, SEC));
	EXPECT_EQ(3 * PER_SECOND(4), exact(&h, 0));
	EXPECT_EQ(3 * PER_SECOND(HIT), exact(&h, 1));
	EXPECT_FALSE(gl2_plan_quantity(h.plan, 2)->filtered);
}

TEST_F(lib, any_allocation_may_fail)
{
	int n = 0;

	while (!fake.allocations_left) {
		int err;

		fake.allocations_left = ++n;
		err = start(&h, 0, NAMES("read_bytes", "hit_max"));
		ASSERT_EQ(fake.allocations_left ? 0 : -ENOMEM, err);
		finish(&h);
		ASSERT_EQ(0, fake.nr_allocations);
		ASSERT_EQ(0, fake.nr_fds);
	}
	EXPECT_LE(20, n);
}

TEST_HARNESS_MAIN
