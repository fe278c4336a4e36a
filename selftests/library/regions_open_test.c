// SPDX-License-Identifier: GPL-2.0
/* What gl2_regions_open() accepts, and what it says when it refuses. */
#include "regions.h"

LIBRARY_FIXTURE(opening);

TEST_F(opening, names_are_taken_as_people_type_them)
{
	ASSERT_EQ(0, open_regions(" GL2C_HIT_sum\r\n", "\ttwice = 2 * Hit \r\n", "four=2*TWICE"));
	EXPECT_EQ(0, error.number);
	EXPECT_STREQ("twice", gl2_plan_quantity(gl2_regions_plan(h.regions), 1)->name);
	call("step", MSEC);
	EXPECT_EQ(PER_MSEC(HIT), total(0, 0).count);
	EXPECT_NEAR(4 * PER_MSEC(HIT), total(0, 2).total);
}

TEST_F(opening, a_bad_name_is_refused_with_its_cause)
{
	static const struct {
		const char *name;
		int number;
		const char *text;
	} cases[] = {
		{ "l2_hitrate", -ENOENT, "is no event or metric; the nearest are: l2_hit_rate" },
		{ "zzzzzzzzzzz", -ENOENT, "'amdgpu-gl2 list' shows them" },
		{ "", -ENOENT, "'' is no event or metric; 'amdgpu-gl2 list'" },
		{ "\033[2J", -ENOENT, "'?[2J'" },
		{ "memory", -ENOENT, "is a group" },
		{ "hit,miss", -ENOENT, "is a list" },
		{ "hit + miss", -ENOENT, "NAME=FORMULA" },
		{ "100 * (read_bytes + write_bytes + mem_read_bytes) / (hit + miss + req)", -ENOENT,
		  "NAME=FORMULA" },
		{ "a_name_that_is_far_too_long_for_any_event_or_metric_to_have_it_at_all=1", -E2BIG,
		  "at most 63 bytes" },
		{ "mine=hit + mis", -ENOENT, "in mine, at 'mis'" },
		{ "mine=hit +", -EINVAL, "in mine, at the end: a name or a number is missing" },
		{ "mine=hit % 2", -EINVAL, "at '% 2': there is no % operator" },
		{ "miss=hit", -EEXIST, "cannot define 'miss'" },
		{ "=hit", -EINVAL, "cannot define ''" },
		{ "read_percent_of_peak", -EINVAL, "needs the peak bandwidth" },
		{ "shader_busy", -EINVAL, "needs the shader clock" },
	};

	/* None of these may wake the GPU. */
	fake.opens_left = 1;
	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(cases[i].number, open_regions("gpu_busy", cases[i].name));
		EXPECT_EQ(cases[i].number, error.number);
		EXPECT_EQ(1, error.index);
		EXPECT_TEXT(cases[i].text, error.text);
		EXPECT_EQ(NULL, h.regions);
	}
	EXPECT_EQ(-EINVAL, open_regions(NULL));
	EXPECT_EQ(-EINVAL, gl2_regions_open(NULL, NULL, NULL, &h.regions, NULL));
	EXPECT_EQ(1, fake.opens_left);
}

TEST_F(opening, input_past_a_limit_is_refused)
{
	const char *names[GL2_QUANTITY_LIMIT + 2] = {};
	static char formula[100000] = "mine=";

	for (int i = 0; i < GL2_QUANTITY_LIMIT; i++)
		names[i] = "hit";
	ASSERT_EQ(0, open_with((struct gl2_regions_options){}, names));
	call("step", MSEC);
	EXPECT_EQ(PER_MSEC(HIT), total(0, GL2_QUANTITY_LIMIT - 1).count);
	names[GL2_QUANTITY_LIMIT] = "hit";
	EXPECT_EQ(-E2BIG, open_with((struct gl2_regions_options){}, names));
	EXPECT_TEXT("the limit is 256", error.text);

	for (int at = strlen(formula); at < sizeof(formula) - 4; at += 2)
		memcpy(formula + at, "+1", 2);
	EXPECT_EQ(-EINVAL, open_regions(formula));
	EXPECT_TEXT("shorter than 256 bytes", error.text);
}

TEST_F(opening, a_name_of_other_chips_is_missing)
{
	fake_remove(PMU "caps/ta_");
	fake_remove(PMU "events/ta_");
	for (int alone = 0; alone < 2; alone++) {
		ASSERT_EQ(0, open_regions("ta_busy", alone ? NULL : "hit"));
		call("step", MSEC);
		EXPECT_EQ(GL2_MISSING_UNAVAILABLE, total(0, 0).missing);
		EXPECT_STREQ("gfx1201 cannot count it", total(0, 0).reason);
		EXPECT_EQ(0, total(0, 0).calls);
		EXPECT_EQ(MSEC, total(0, 0).ns);
	}
}

TEST_F(opening, the_peak_and_the_clock_are_options)
{
	const struct gl2_regions_options options = { .peak = 640, .clock = 2e9 };

	ASSERT_EQ(0, open_with(options, NAMES("a=hit/peak", "b=hit/clock")));
	call("step", SEC);
	EXPECT_NEAR(PER_SECOND(HIT) / 640.0, total(0, 0).total);
	EXPECT_NEAR(PER_SECOND(HIT) / 2e9, total(0, 1).total);
}

TEST_F(opening, options_that_would_be_misread_are_refused)
{
	const struct gl2_regions_options bad[] = {
		{ .flags = 1 << 1 }, { .reserved[7] = 1 }, { .peak = -1 }, { .peak = NAN },
		{ .peak = 640e9 }, { .clock = 2500 }, { .clock = INFINITY },
	};

	for (int i = 0; i < ARRAY_SIZE(bad); i++)
		EXPECT_EQ(-EINVAL, open_with(bad[i], NAMES("hit")));

	ASSERT_EQ(1, gl2_gpu_scan(&h.gpu, 1));
	EXPECT_EQ(-EINVAL, gl2_plan_new(h.gpu, &(struct gl2_plan_options){ 1 << 5 }, &h.plan));
	EXPECT_EQ(-EINVAL,
		  gl2_plan_new(h.gpu, &(struct gl2_plan_options){ .reserved[7] = 1 }, &h.plan));
}

TEST_F(opening, a_set_that_does_not_fit_gets_one_that_does)
{
	fake.opens_left = 1;
	ASSERT_EQ(-ENOSPC, open_regions("l2_hit_rate", "read_bandwidth", "gpu_busy", "req"));
	EXPECT_EQ(1, fake.opens_left);
	EXPECT_EQ(1, error.index);
	EXPECT_TEXT("the 4 counters of gl2c are too few for read_bandwidth as well;", error.text);
	EXPECT_TEXT("; these are exact together: l2_hit_rate, gpu_busy, req;", error.text);
	EXPECT_TEXT("; leave for another run: read_bandwidth", error.text);
	EXPECT_TRUE(error.fits[0] && !error.fits[1] && error.fits[2] && error.fits[3]);

	ASSERT_EQ(-ENOSPC, open_regions("both=read_bytes+hit"));
	EXPECT_TEXT("for both alone; count its events in separate runs: read_bytes, hit",
		    error.text);
}

TEST_F(opening, bandwidth_in_one_counter_is_suggested_where_it_helps)
{
	ASSERT_EQ(-ENOSPC, open_regions("read_bandwidth", "l2_hit_rate"));
	EXPECT_TEXT("local memory only: all fit with mem_read_bandwidth for read_bandwidth",
		    error.text);
	EXPECT_TRUE(error.fits[0] && !error.fits[1]);
	ASSERT_EQ(0, open_regions("mem_read_bandwidth", "l2_hit_rate"));

	ASSERT_EQ(-ENOSPC, open_regions("read_bytes", "x=hit+miss", "write_bandwidth"));
	EXPECT_TEXT("with mem_read_bytes for read_bytes, mem_write_bandwidth for write_bandwidth",
		    error.text);

	ASSERT_EQ(-ENOSPC, open_regions("read_bandwidth", "l2_hit_rate", "req", "atomic"));
	EXPECT_EQ(NULL, strstr(error.text, "mem_"));
}

static void note_metric(const struct gl2_entry *entry, void *arg)
{
	const char **names = arg;

	while (*names)
		names++;
	*names = entry->name;
}

TEST_F(opening, what_is_suggested_for_any_group_can_be_counted)
{
	const struct gl2_regions_options options = { .peak = 640, .clock = 2e9 };
	int refused = 0;

	for (int group = 0; gl2_group_name(group); group++) {
		const char *names[GL2_QUANTITY_LIMIT + 1] = {};
		int count = 0;

		gl2_group_list(gl2_group_name(group), note_metric, names);
		if (open_with(options, names) != -ENOSPC)
			continue;
		refused++;
		for (int i = 0; names[i]; i++)
			if (error.fits[i])
				names[count++] = names[i];
		names[count] = NULL;
		ASSERT_EQ(0, open_with(options, names))
			TH_LOG("%s: %s", gl2_group_name(group), error.text);
	}
	EXPECT_LE(3, refused);
}

TEST_F(opening, a_second_set_must_fit_beside_the_first)
{
	struct gl2_regions *second;

	ASSERT_EQ(0, open_regions("gl2c:1", "gl2c:2", "gl2c:3", "gl2c:4"));
	EXPECT_EQ(-EBUSY, gl2_regions_open(NULL, NAMES("hit"), NULL, &second, &error));
	EXPECT_TEXT("perhaps another set of regions", error.text);
	EXPECT_EQ(0, gl2_regions_open(NULL, NAMES("gl2c:2"), NULL, &second, &error));
	gl2_regions_close(second);
}

TEST_F(opening, trouble_with_the_machine_has_a_remedy)
{
	fake.open_error = -EACCES;
	fake.opens_left = 1;
	EXPECT_EQ(-EACCES, open_regions("hit"));
	EXPECT_TEXT("CAP_PERFMON", error.text);

	fake.evicting = true;
	fake_write(PMU "status", "resetting");
	EXPECT_EQ(-EBUSY, open_regions("hit"));
	EXPECT_TEXT("being reset", error.text);

	fake.gated_blocks = 1 << CB;
	fake_write(PMU "status", "gated");
	EXPECT_EQ(-EIO, open_regions("hit", "cb:1"));
	EXPECT_TEXT("profile_standard", error.text);
	fake_write(PMU "hardware/windows_closed", "0x8000000");
	EXPECT_EQ(-EIO, open_regions("hit", "cb:1"));
	EXPECT_TEXT("cb has work but counts none", error.text);

	fake_remove(PMU);
	EXPECT_EQ(-ENODEV, open_regions("hit"));
	EXPECT_TEXT("sudo modprobe amdgpu_gl2", error.text);
	fake_write("/sys/module/amdgpu_gl2/initstate", "live");
	EXPECT_EQ(-ENODEV, open_regions("hit"));
	EXPECT_TEXT("found no GPU that it supports", error.text);
}

TEST_F(opening, the_gpu_can_be_chosen)
{
	struct gl2_gpu *gpus[2];

	fake_add_gpu(1, "gfx1100", "0000:04:00.0");
	ASSERT_EQ(2, gl2_gpu_scan(gpus, 2));
	EXPECT_EQ(0, gl2_regions_open(gpus[1], NAMES("hit"), NULL, &h.regions, NULL));
	gl2_gpu_close(gpus[0]);
	gl2_gpu_close(gpus[1]);
	EXPECT_STREQ("gfx1100", gl2_gpu_chip(gl2_plan_gpu(gl2_regions_plan(h.regions))));
}

TEST_F(opening, any_open_or_allocation_may_fail)
{
	int *const countdowns[] = { &fake.opens_left, &fake.allocations_left };

	fake.open_error = -ENOMEM;
	for (int i = 0; i < ARRAY_SIZE(countdowns); i++) {
		int *left = countdowns[i], n = 0;

		while (!*left) {
			int err;

			*left = ++n;
			err = open_regions("hit_max", "sq_waves");
			ASSERT_EQ(*left ? 0 : -ENOMEM, err);
			ASSERT_EQ(err, error.number);
			finish(&h);
			ASSERT_EQ(0, fake.nr_allocations);
			ASSERT_EQ(0, fake.nr_fds);
		}
		EXPECT_LE(9, n);
		*left = 0;
	}
}

TEST_HARNESS_MAIN
