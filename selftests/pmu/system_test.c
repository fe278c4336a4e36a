// SPDX-License-Identifier: GPL-2.0
/* What amdgpu and the system do to the emulated GPU while events are open. */
#include "lib/amdgpu.h"
#include "lib/audit.h"
#include "lib/fixture.h"

PMU_FIXTURE(system);

static void start(struct __test_metadata *_metadata, struct found *found, struct audit *a)
{
	found->check = false;
	audit_open(a, "hit", "mixed");
	gpu_load("mixed");
	ASSERT_TRUE(audit_exact(a));
	gpu_do("load mixed " FOR_EVER);
}

static void finish(struct __test_metadata *_metadata, struct audit *a)
{
	gpu_do("stop");
	EXPECT_TRUE(audit_counts(a));
	EXPECT_TRUE(audit_accounted(a));
	EXPECT_TRUE(audit_loses_no_more(a));
	EXPECT_TRUE(guest_do("amdgpu_works"));

	close(a->fd);
	close(a->lost_fd);
	EXPECT_TRUE(eventually(gpu_get("gfxoff")));
}

TEST_F(system, entering_a_profile_level)
{
	struct audit a;

	NEEDS_EMULATOR();
	gpu_set("perfmon_clock", "0");
	start(_metadata, &self->found, &a);
	file_write(level_file(), "profile_standard");
	gpu_do("stop");
	EXPECT_TRUE(audit_exact(&a));
	EXPECT_EQ(0, audit_lost(&a));

	close(a.fd);
	close(a.lost_fd);
	EXPECT_STREQ("profile_standard", file_text(level_file()));
	EXPECT_EQ(1, gpu_get("perfmon_clock"));
	file_write(level_file(), "auto");
}

TEST_F(system, leaving_a_profile_level)
{
	struct audit a;

	NEEDS_EMULATOR();
	file_write(level_file(), "profile_standard");
	start(_metadata, &self->found, &a);
	file_write(level_file(), "high");
	EXPECT_TRUE(eventually(gpu_get("perfmon_clock")));
	finish(_metadata, &a);
	EXPECT_STREQ("high", file_text(level_file()));
	EXPECT_EQ(0, gpu_get("perfmon_clock"));
	file_write(level_file(), "auto");
}

/* The level is back, and the clock on again, before the lease thread next polls. */
TEST_F(system, leaving_a_profile_level_for_a_moment)
{
	struct audit a;

	NEEDS_EMULATOR();
	/* usage.rst lists this among the losses that nothing reports. */
	if (!amdgpu_has_section("__tracepoints_ptrs") || amdgpu_has_section("__kcfi_traps"))
		SKIP(return, "the module cannot see this with kCFI or without tracepoints");
	file_write(level_file(), "profile_standard");
	start(_metadata, &self->found, &a);
	for (int i = 0; i < 20; i++) {
		const char *file = level_file();
		u64 lost;

		sleep_ms(40);
		lost = audit_lost(&a);
		file_write(file, "auto");
		file_write(file, "profile_standard");
		EXPECT_GT(audit_lost(&a), lost);
	}
	file_write(level_file(), "auto");
	EXPECT_TRUE(eventually(gpu_get("perfmon_clock")));
	finish(_metadata, &a);
}

TEST_F(system, a_new_level_gives_a_gated_block_another_chance)
{
	NEEDS_EMULATOR();
	self->found.check = false;
	gpu_set("gated", "1");
	gpu_do("load mixed " FOR_EVER);
	ASSERT_EQ(-EIO, event_try("hit", NO_GROUP));
	gpu_do("stop");

	file_write(level_file(), "profile_standard");
	EXPECT_GE(event_try("hit", NO_GROUP), 0);
	file_write(level_file(), "auto");
}

/* The emulated GPU flags any access of ours during the reset. */
TEST_F(system, gpu_reset)
{
	u64 since, resets;
	struct audit a;
	pid_t reset;

	NEEDS_EMULATOR();
	since = reset_rate_limits();
	resets = gpu_get("resets");
	start(_metadata, &self->found, &a);
	reset = guest_start("reset_gpu");
	EXPECT_TRUE(status_becomes("resetting"));
	while (same(pmu_text("status"), "resetting")) {
		ASSERT_TRUE(audit_sane(&a));
		sleep_ms(20);
	}
	EXPECT_TRUE(guest_finish(reset));
	EXPECT_EQ(resets + 1, gpu_get("resets"));
	finish(_metadata, &a);
	EXPECT_TRUE(message_logged("being reset", since));
}

/* A reset zeroes GRBM's selects, and the later event gives only one of them a new value. */
TEST_F(system, a_block_that_was_closed_during_a_reset_counts_again)
{
	struct audit a;
	int first, second;

	NEEDS_EMULATOR();
	self->found.check = false;
	event_open("lost_ns");
	first = event_open("grbm_spi_busy");
	second = event_open("grbm_gui_active");
	close(first);
	close(second);
	ASSERT_TRUE(guest_do("reset_gpu"));
	ASSERT_TRUE(status_becomes("counting"));

	audit_open(&a, "grbm_gui_active", "mixed");
	/* The module verifies a block's selects four times a second. */
	sleep_ms(600);
	ASSERT_STREQ("counting", pmu_text("status"));
	EXPECT_TRUE(audit_counts(&a));
}

TEST_F(system, opening_and_closing_during_a_reset)
{
	struct audit a;
	pid_t reset;
	int fd;

	NEEDS_EMULATOR();
	self->found.check = false;
	/* With no hold at all, amdgpu enters GFXOFF inside a slow reset, and lockdep objects. */
	ASSERT_TRUE(guest_do("printf '\\0\\0\\0\\0' > $(gpu_debug_dir)/amdgpu_gfxoff"));
	fd = event_open("miss");
	reset = guest_start("reset_gpu");
	EXPECT_TRUE(status_becomes("resetting"));
	/* A sibling must not wait, because perf holds a mutex for it. */
	EXPECT_EQ(-EIO, event_try("hit", fd));
	close(fd);
	/* An open waits for the reset to end, but not for ever. */
	EXPECT_TRUE(eventually((fd = event_try("hit", NO_GROUP)) != -EIO));
	EXPECT_GE(fd, 0);
	close(fd);
	EXPECT_TRUE(guest_finish(reset));
	ASSERT_TRUE(guest_do("printf '\\1\\0\\0\\0' > $(gpu_debug_dir)/amdgpu_gfxoff"));

	audit_open(&a, "hit", "mixed");
	finish(_metadata, &a);
}

TEST_F(system, suspend)
{
	u64 since, sleeps;
	struct audit a;

	NEEDS_EMULATOR();
	since = reset_rate_limits();
	sleeps = gpu_get("sleeps");
	start(_metadata, &self->found, &a);
	EXPECT_TRUE(guest_do("suspend_system"));
	EXPECT_EQ(sleeps + 1, gpu_get("sleeps"));
	EXPECT_GT(audit_lost(&a), NSEC_PER_SEC / 2);
	finish(_metadata, &a);
	EXPECT_TRUE(message_logged("is suspended", since));
}

static void take_away(struct __test_metadata *_metadata, struct found *found, const char *away,
		      const char *back)
{
	u64 type = pmu_number("type"), count, lost, accesses;
	int other = event_open("miss");
	struct audit a;

	start(_metadata, found, &a);
	ASSERT_TRUE(guest_do(away));
	gpu_do("stop");
	EXPECT_STREQ("unbound", pmu_text("status"));

	accesses = gpu_accesses();
	EXPECT_EQ(-ENODEV, event_try("hit", NO_GROUP));
	EXPECT_TRUE(audit_sane(&a));
	count = a.count;
	lost = audit_lost(&a);
	event_ioctl(other, PERF_EVENT_IOC_DISABLE, 0);
	event_ioctl(other, PERF_EVENT_IOC_ENABLE, 0);
	close(other);
	EXPECT_EQ(count, event_count(a.fd));
	EXPECT_GT(audit_lost(&a), lost);
	EXPECT_EQ(accesses, gpu_accesses());

	ASSERT_TRUE(guest_do(back));
	EXPECT_EQ(type, pmu_number("type"));
	EXPECT_NE(0, access("/sys/bus/event_source/devices/amdgpu_gl2_1", F_OK));
	finish(_metadata, &a);
}

TEST_F(system, unbind_and_rebind)
{
	u64 since;

	NEEDS_EMULATOR();
	since = reset_rate_limits();
	take_away(_metadata, &self->found, "unbind_gpu", "bind_gpu");
	EXPECT_TRUE(message_logged("unbound with events open", since));
}

TEST_F(system, pci_removal)
{
	NEEDS_EMULATOR();
	take_away(_metadata, &self->found, "remove_gpu", "rescan_gpus");
}

TEST_F(system, unloading_amdgpu)
{
	NEEDS_EMULATOR();
	take_away(_metadata, &self->found, "rmmod amdgpu", "load_amdgpu");
}

static const char *online_file(u64 cpu)
{
	return text("/sys/devices/system/cpu/cpu%llu/online", cpu);
}

/* perf keeps the leader on our PMU's context, and pins no module for it. */
TEST_F(system, unloading_waits_for_a_software_leader)
{
	char *online = strdupa(online_file(pmu_number("cpumask")));
	u64 since = now_ns();
	pid_t rmmod;
	int leader;

	NEEDS_EMULATOR();
	self->found.check = false;
	leader = cpu_clock_open();
	close(event_join("hit", leader));
	event_ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);

	rmmod = guest_start("rmmod amdgpu_gl2");
	EXPECT_TRUE(eventually(kernel_log_count("waiting for a software event", since)));
	EXPECT_GT(group_read(leader).member[0].value, 0);

	/* Nor may the leader move to a CPU that the module has already checked. */
	if (!access(online, W_OK)) {
		file_write(online, "0");
		sleep_ms(1000);
		file_write(online, "1");
	}
	EXPECT_TRUE(pmu_has("type"));
	close(leader);
	EXPECT_TRUE(guest_finish(rmmod));
	EXPECT_TRUE(guest_do("taskset -c 1 insmod /mod/amdgpu_gl2.ko"));
}

TEST_F(system, suspend_while_unloading_waits)
{
	u64 since = now_ns(), sleeps;
	pid_t rmmod;
	int leader;

	NEEDS_EMULATOR();
	self->found.check = false;
	sleeps = gpu_get("sleeps");
	leader = cpu_clock_open();
	close(event_join("hit", leader));
	rmmod = guest_start("rmmod amdgpu_gl2");
	EXPECT_TRUE(eventually(kernel_log_count("waiting for a software event", since)));

	EXPECT_TRUE(guest_do("suspend_system"));
	EXPECT_EQ(sleeps + 1, gpu_get("sleeps"));
	close(leader);
	EXPECT_TRUE(guest_finish(rmmod));
	EXPECT_TRUE(guest_do("taskset -c 1 insmod /mod/amdgpu_gl2.ko"));
}

/* The debug kernel would report the timer firing in freed memory. */
TEST_F(system, unloading_in_mid_rotation)
{
	int fd[5];

	NEEDS_EMULATOR();
	file_write(pmu_path("perf_event_mux_interval_ms"), "3000");
	for (int i = 0; i < 5; i++)
		fd[i] = event_open(text("event=%d", 25 + i));
	for (int i = 0; i < 5; i++)
		close(fd[i]);
	EXPECT_TRUE(guest_do("rmmod amdgpu_gl2; sleep 3; taskset -c 1 insmod /mod/amdgpu_gl2.ko"));
}

/* Every group must move and go on taking turns, though some kernels move one in each call. */
TEST_F(system, the_cpu_goes_offline_in_mid_rotation)
{
	u64 cpu = pmu_number("cpumask"), lost;
	char *online = strdupa(online_file(cpu));
	struct audit pinned[2];
	int fd[8];

	NEEDS_EMULATOR();
	if (access(online, W_OK))
		SKIP(return, "CPU %llu cannot go offline: load the module on another", cpu);
	self->found.check = false;
	audit_open(&pinned[0], "hit,pinned", "mixed");
	audit_open(&pinned[1], "miss,pinned", "mixed");
	for (int i = 0; i < 8; i++)
		fd[i] = event_open(text("event=%d", 25 + i));
	gpu_do("load mixed " FOR_EVER);
	sleep_ms(500);

	lost = audit_lost(&pinned[0]);
	file_write(online, "0");
	file_write(online, "1");
	EXPECT_GT(audit_lost(&pinned[0]), lost);
	gpu_do("stop");

	for (int i = 0; i < 8; i++) {
		u64 running = event_read(fd[i]).running;

		EXPECT_TRUE(eventually(event_read(fd[i]).running > running));
	}
	for (int i = 0; i < 8; i++)
		close(fd[i]);
	for (int i = 0; i < 2; i++) {
		EXPECT_TRUE(audit_counts(&pinned[i]));
		EXPECT_TRUE(audit_accounted(&pinned[i]));
		close(pinned[i].fd);
		close(pinned[i].lost_fd);
	}
	EXPECT_TRUE(guest_do("rmmod amdgpu_gl2; taskset -c 1 insmod /mod/amdgpu_gl2.ko"));
}

/* The events move to another CPU and count on.  Only the time of the move may be lost. */
TEST_F(system, the_cpu_goes_offline)
{
	u64 cpu = pmu_number("cpumask");
	char *online = strdupa(online_file(cpu));
	u64 since, count, truth;
	struct audit a;
	int member;

	NEEDS_EMULATOR();
	if (access(online, W_OK))
		SKIP(return, "CPU %llu cannot go offline: load the module on another", cpu);
	start(_metadata, &self->found, &a);
	member = event_join("miss", event_open("req"));
	/* The loss may run from the last read before the move until counting has resumed. */
	since = now_ns();
	ASSERT_TRUE(audit_sane(&a));
	file_write(online, "0");
	EXPECT_NE(cpu, pmu_number("cpumask"));
	file_write(online, "1");
	EXPECT_TRUE(eventually(audit_settled(&a)));
	since = now_ns() - since;
	gpu_do("stop");

	EXPECT_TRUE(audit_counts(&a));
	EXPECT_TRUE(audit_accounted(&a));
	EXPECT_LE(audit_lost(&a), since);

	count = event_count(member);
	truth = gpu_truth_of("miss");
	EXPECT_TRUE(audit_loses_no_more(&a));
	EXPECT_EQ(gpu_truth_of("miss") - truth, event_count(member) - count);
}

TEST_HARNESS_MAIN
