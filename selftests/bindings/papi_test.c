// SPDX-License-Identifier: GPL-2.0
/*
 * PAPI's own library, counting through libamdgpu-gl2-papi on the fake GPUs.  With LIBSDE_FIRST,
 * the program is linked so that PAPI does not find the wrappers of libsde's functions.
 */
#include <errno.h>
#include <fcntl.h>
#include <papi.h>
#include <pthread.h>
#include <sys/mman.h>

#include <kselftest_harness.h>

#include "fake_sys.h"

#define GPU0	"sde:::amdgpu_gl2_0::"
#define GPU3	"sde:::amdgpu_gl2_3::"

/* What the fake counts in a millisecond, which follows from the selects in fake_gpus.c. */
#define PER_MS(select)	(10000LL * (select))
#define HIT		PER_MS(41)
#define MISS		PER_MS(42)
#define REQ		PER_MS(3)
#define READ		PER_MS(5)
#define WRITE		PER_MS(6)
#define ATOMIC		PER_MS(9)
#define SQ_WAVES	PER_MS(4)
#define GFX11_HIT	PER_MS(42)

#define GL2C_MASK	0x1
#define SQ_MASK		0x4

#define new_set(...)	make_set((const char *[]){ __VA_ARGS__, NULL })
/* All of GL2C's counters. */
#define FOUR_EVENTS	GPU0 "hit", GPU0 "miss", GPU0 "req", GPU0 "read"

static int make_set(const char *const *names)
{
	int set = PAPI_NULL;

	if (PAPI_create_eventset(&set))
		abort();
	while (*names)
		if (PAPI_add_named_event(set, *names++))
			abort();
	return set;
}

static void measure(int set, int ms, long long *values)
{
	if (PAPI_start(set))
		abort();
	fake_pass_time(ms * MSEC);
	if (PAPI_stop(set, values))
		abort();
}

FIXTURE(papi) {
	long long values[8];
	int real_stderr;
};

/* What the test prints goes to a file, and the harness's own messages to the real stderr. */
FIXTURE_SETUP(papi)
{
	self->real_stderr = dup(STDERR_FILENO);
	stderr = fdopen(self->real_stderr, "w");
	setbuf(stderr, NULL);
	dup2(memfd_create("stderr", 0), STDERR_FILENO);
	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	ASSERT_EQ(PAPI_OK, PAPI_thread_init(pthread_self));
}

FIXTURE_TEARDOWN(papi)
{
}

/* Has the library printed nothing, or else one line that has @text, since the last call? */
static bool printed(const char *text)
{
	char line[1024] = "";
	bool right;

	if (pread(STDERR_FILENO, line, sizeof(line) - 1, 0) < 0 || ftruncate(STDERR_FILENO, 0))
		abort();
	lseek(STDERR_FILENO, 0, SEEK_SET);
	right = text ? strstr(line, text) && strchr(line, '\n') == line + strlen(line) - 1 : !*line;
	if (!right)
		fprintf(stderr, "# stderr had: %s\n", line);
	return right;
}

TEST_F(papi, counts_on_each_gpu)
{
	int set = new_set(GPU0 "hit", GPU0 "sq_waves", GPU3 "hit", GPU0 "lost_ns");

	measure(set, 7, self->values);
	EXPECT_EQ(7 * HIT, self->values[0]);
	EXPECT_EQ(7 * SQ_WAVES, self->values[1]);
	EXPECT_EQ(7 * GFX11_HIT, self->values[2]);
	EXPECT_EQ(0, self->values[3]);
	EXPECT_TRUE(printed(NULL));
}

TEST_F(papi, opens_nothing_before_the_start)
{
	PAPI_event_info_t info;
	int set = new_set(GPU0 "hit"), code;

	ASSERT_EQ(PAPI_OK, PAPI_event_name_to_code(GPU0 "mem_read_bytes", &code));
	ASSERT_EQ(PAPI_OK, PAPI_get_event_info(code, &info));
	EXPECT_NE(NULL, strstr(info.long_descr, "[gl2c, in bytes"));
	EXPECT_EQ(0, fake.nr_fds);
	PAPI_start(set);
	EXPECT_LT(0, fake.nr_fds);
}

TEST_F(papi, reads_resets_and_accumulates)
{
	long long *value = self->values, sum = 5;
	int set = new_set(GPU0 "hit");

	measure(set, 1, value);
	fake_pass_time(100 * MSEC);
	PAPI_start(set);
	fake_pass_time(2 * MSEC);
	PAPI_read(set, value);
	EXPECT_EQ(2 * HIT, *value);
	fake_pass_time(3 * MSEC);
	PAPI_read(set, value);
	EXPECT_EQ(5 * HIT, *value);

	PAPI_reset(set);
	fake_pass_time(4 * MSEC);
	PAPI_accum(set, &sum);
	fake_pass_time(6 * MSEC);
	PAPI_accum(set, &sum);
	EXPECT_EQ(5 + 10 * HIT, sum);
	fake_pass_time(MSEC);
	PAPI_stop(set, value);
	EXPECT_EQ(HIT, *value);
	EXPECT_TRUE(printed(NULL));
}

TEST_F(papi, one_event_too_many_is_negative)
{
	int set = new_set(GPU0 "lost_ns", FOUR_EVENTS, GPU0 "write");

	for (int ms = 1; ms <= 3; ms++) {
		measure(set, ms, self->values);
		EXPECT_EQ(ms * MSEC, self->values[0]);
		EXPECT_EQ(ms * HIT, self->values[1]);
		EXPECT_EQ(ms * READ, self->values[4]);
		EXPECT_EQ(-1, self->values[5]);
	}
	EXPECT_TRUE(printed("::write is not counted, and reads negative: gl2c's 4 counters"));
}

TEST_F(papi, refused_event_falls_at_each_read)
{
	int set = new_set(GPU0 "hit");

	fake.open_error = -EACCES;
	fake.opens_left = 1;
	errno = ENOTTY;
	PAPI_start(set);
	EXPECT_EQ(ENOTTY, errno);
	PAPI_read(set, &self->values[0]);
	PAPI_stop(set, &self->values[1]);
	EXPECT_EQ(-1, self->values[0]);
	EXPECT_EQ(-2, self->values[1]);
	EXPECT_TRUE(printed("permission denied; use sudo"));
}

TEST_F(papi, lost_time_is_reported_once)
{
	int set = new_set(GPU0 "lost_ns", GPU0 "hit", GPU0 "miss", GPU3 "lost_ns");

	for (int i = 0; i < 2; i++) {
		PAPI_start(set);
		fake_pass_time(3 * MSEC);
		fake.losing_blocks = GL2C_MASK;
		fake_pass_time(2 * MSEC);
		fake.losing_blocks = 0;
		PAPI_stop(set, self->values);
		EXPECT_EQ(2 * MSEC, self->values[0]);
		EXPECT_EQ(3 * HIT, self->values[1]);
		EXPECT_EQ(0, self->values[3]);
	}
	EXPECT_TRUE(printed("is not exact: 2.000 of 5.000 ms were not counted"));
}

TEST_F(papi, time_off_the_counters_is_lost_and_then_forgotten)
{
	int set = new_set(GPU0 "hit", GPU0 "lost_ns");

	PAPI_start(set);
	fake_pass_time(MSEC);
	fake.evicting = true;
	fake_pass_time(3 * MSEC);
	fake.evicting = false;
	PAPI_stop(set, self->values);
	EXPECT_EQ(HIT, self->values[0]);
	EXPECT_EQ(3 * MSEC, self->values[1]);
	EXPECT_TRUE(printed("is not exact: 3.000 of 4.000 ms"));

	measure(set, 2, self->values);
	EXPECT_EQ(2 * HIT, self->values[0]);
	EXPECT_EQ(0, self->values[1]);
}

TEST_F(papi, child_of_fork_holds_no_counter)
{
	int set = new_set(GPU0 "hit"), status;

	PAPI_start(set);
	fake_pass_time(MSEC);
	if (!fork()) {
		PAPI_read(set, self->values);
		_exit(fake.nr_fds || *self->values >= 0);
	}
	wait(&status);
	EXPECT_EQ(0, status);
	EXPECT_TRUE(printed("by fork()"));
	PAPI_stop(set, self->values);
	EXPECT_EQ(HIT, *self->values);
}

#ifndef LIBSDE_FIRST

TEST_F(papi, sets_take_the_counters_in_turn)
{
	int first = new_set(FOUR_EVENTS, GPU0 "lost_ns");
	int second = new_set(GPU0 "write", GPU0 "hit", GPU0 "atomic", GPU0 "lost_ns");

	for (int ms = 1; ms <= 3; ms++) {
		measure(first, ms, self->values);
		EXPECT_EQ(ms * HIT, self->values[0]);
		EXPECT_EQ(ms * MISS, self->values[1]);
		EXPECT_EQ(ms * REQ, self->values[2]);
		EXPECT_EQ(ms * READ, self->values[3]);
		EXPECT_EQ(0, self->values[4]);
		measure(second, ms, self->values);
		EXPECT_EQ(ms * WRITE, self->values[0]);
		EXPECT_EQ(ms * HIT, self->values[1]);
		EXPECT_EQ(ms * ATOMIC, self->values[2]);
		EXPECT_EQ(0, self->values[3]);
	}
	EXPECT_TRUE(printed(NULL));
}

TEST_F(papi, loss_outside_the_set_is_not_reported)
{
	int set = new_set(GPU0 "hit", GPU0 "lost_ns");

	measure(new_set(GPU0 "sq_waves", GPU0 "hit"), 1, self->values);
	fake.losing_blocks = GL2C_MASK;
	fake_pass_time(MSEC);
	fake.losing_blocks = SQ_MASK;
	measure(set, 2, self->values);
	EXPECT_EQ(2 * HIT, self->values[0]);
	EXPECT_EQ(0, self->values[1]);
	EXPECT_TRUE(printed(NULL));
}

TEST_F(papi, next_start_tries_a_refused_event_again)
{
	int set = new_set(GPU0 "hit");

	fake.open_error = -EBUSY;
	fake.opens_left = 1;
	measure(set, 1, self->values);
	EXPECT_EQ(-1, *self->values);
	measure(set, 1, self->values);
	EXPECT_EQ(HIT, *self->values);
}

static void *measure_2_ms(void *name)
{
	long long value;

	measure(new_set(name), 2, &value);
	PAPI_unregister_thread();
	return (void *)(long)value;
}

static long long count_in_a_thread(const char *name)
{
	pthread_t thread;
	void *value;

	pthread_create(&thread, NULL, measure_2_ms, (void *)name);
	pthread_join(thread, &value);
	return (long)value;
}

TEST_F(papi, each_thread_counts_from_its_own_start)
{
	int set = new_set(GPU0 "hit");

	PAPI_start(set);
	fake_pass_time(5 * MSEC);
	EXPECT_EQ(2 * HIT, count_in_a_thread(GPU0 "hit"));
	PAPI_stop(set, self->values);
	EXPECT_EQ(7 * HIT, *self->values);
	EXPECT_TRUE(printed(NULL));
}

TEST_F(papi, event_that_loses_its_counter_to_a_thread_is_negative)
{
	int set = new_set(FOUR_EVENTS);

	PAPI_start(set);
	PAPI_read(set, self->values);
	EXPECT_EQ(2 * WRITE, count_in_a_thread(GPU0 "write"));
	/* Another thread's start must not make the event look whole again. */
	EXPECT_EQ(2 * HIT, count_in_a_thread(GPU0 "hit"));
	PAPI_stop(set, self->values);
	EXPECT_GT(0, self->values[0]);
	EXPECT_EQ(4 * READ, self->values[3]);
	EXPECT_TRUE(printed("::hit reads negative: it was closed while it ran"));
}

TEST_F(papi, shutdown_closes_the_events)
{
	measure(new_set(FOUR_EVENTS), 1, self->values);
	PAPI_shutdown();
	EXPECT_EQ(0, fake.nr_fds);

	ASSERT_EQ(PAPI_VER_CURRENT, PAPI_library_init(PAPI_VER_CURRENT));
	measure(new_set(GPU0 "hit"), 2, self->values);
	EXPECT_EQ(2 * HIT, *self->values);
}

TEST_F(papi, unknown_names_are_refused)
{
	int set = new_set(GPU0 "hit");

	EXPECT_EQ(PAPI_ENOEVNT, PAPI_add_named_event(set, GPU0 "hti\033"));
	EXPECT_TRUE(printed("amdgpu_gl2_0::hti?: this GPU has no such event"));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_add_named_event(set, GPU0 "mc_rdreq"));
	EXPECT_TRUE(printed("no such event"));
	EXPECT_EQ(PAPI_OK, PAPI_add_named_event(set, GPU3 "mc_rdreq"));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_add_named_event(set, GPU0 "l2_hit_rate"));
	EXPECT_TRUE(printed("that is a metric"));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_add_named_event(set, "sde:::amdgpu_gl2_1::hit"));
	EXPECT_TRUE(printed("there is no such GPU"));
	EXPECT_EQ(PAPI_OK, PAPI_add_named_event(set, "sde:::another_library::event"));
}

#endif

TEST_HARNESS_MAIN
