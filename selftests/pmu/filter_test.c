// SPDX-License-Identifier: GPL-2.0
/* vmid= and pid=, with real clients of amdgpu. */
#include <sched.h>

#include "lib/client.h"
#include "lib/fixture.h"

#define NOBODY		65534
#define PARANOID	"/proc/sys/kernel/perf_event_paranoid"
#define UNPRIVILEGED	"/sys/module/amdgpu_gl2/parameters/unprivileged"
#define FULL_REACH	"0x7ffffffffff"

static const char * const wave_events[] = { "sq_waves", "sqg_waves" };

static int open_for(const char *name, pid_t pid)
{
	return event_open(text("%s,pid=%d", name, pid));
}

static u64 truth_for(struct client client, const char *name)
{
	return client_truth(client, text("%s %u", block_name(event_block(name)),
					 event_select(name)));
}

/* Returns when the client's load has ended. */
static void give_load(struct client client, const char *load)
{
	gpu_do("load %s pasid=%u", load, client.pasid);
	if (!eventually(!gpu_get(text("busy pasid=%u", client.pasid))))
		errx(1, "the load of PASID %u never ends", client.pasid);
}

/* A process that keeps the shaders busy.  Both masks are tried under its load. */
static struct client start_other(void)
{
	struct client other = client_start("-n other mixed " FOR_EVER);

	for (size_t i = 0; i < ARRAY_SIZE(wave_events); i++)
		close(event_open(text("%s,vmid=1", wave_events[i])));
	return other;
}

/* Does an event that runs now count a load of the client's exactly? */
static bool counts_exactly(int fd, struct client client, const char *name)
{
	u64 count = event_count(fd), truth = truth_for(client, name);

	give_load(client, "copy waves=4321 ms=20");
	count = event_count(fd) - count;
	truth = truth_for(client, name) - truth;
	if (count != truth || !truth)
		printf("# %s counted %llu of %llu\n", name, count, truth);
	return count == truth && truth;
}

PMU_FIXTURE(filter);

TEST_F(filter, is_described_in_sysfs)
{
	EXPECT_EQ(BIT(SQ) | BIT(SQG), pmu_number("caps/filterable_blocks"));
	NEEDS_EMULATOR();
	EXPECT_EQ(8, pmu_number("caps/first_kfd_vmid"));
}

TEST_F(filter, is_refused_with_no_side_effect)
{
	u64 before = emulated() ? gpu_accesses() : 0;
	pid_t gone = must_fork();

	if (!gone)
		_exit(0);
	ASSERT_TRUE(guest_finish(gone));
	EXPECT_EQ(-ESRCH, event_try(text("sq_waves,pid=%d", gone), NO_GROUP));
	EXPECT_EQ(-EINVAL, event_try("sq_waves,vmid=2,pid=1", NO_GROUP));
	EXPECT_EQ(-EINVAL, event_try("sq_waves,vmid=2,pinned", NO_GROUP));
	EXPECT_EQ(-EINVAL, event_try("lost_ns,pid=1", NO_GROUP));
	for_each_block(b) {
		if (b == SQ || b == SQG)
			continue;
		EXPECT_EQ(-EINVAL, event_try(text("block=%d,event=3,vmid=2", b), NO_GROUP));
		EXPECT_EQ(-EINVAL, event_try(text("block=%d,event=3,pid=1", b), NO_GROUP));
	}
	if (emulated())
		EXPECT_EQ(before, gpu_accesses());
}

TEST_F(filter, is_the_same_throughout_a_group)
{
	int leader = event_open("lost_ns,disabled");

	event_join("grbm_count", leader);
	event_join("sq_waves,pid=1", leader);
	event_join("sqg_waves,pid=1", leader);
	EXPECT_EQ(-EINVAL, event_try("sq_waves", leader));
	EXPECT_EQ(-EINVAL, event_try("hit", leader));
	EXPECT_EQ(-EINVAL, event_try("sq_waves,vmid=2", leader));
	EXPECT_EQ(-EINVAL, event_try(text("sq_waves,pid=%d", getpid()), leader));
	EXPECT_EQ(-EINVAL, event_try("sq_waves,pid=1", event_open("hit,disabled")));
	EXPECT_EQ(-EINVAL, event_try("sq_waves,pid=1", event_open("lost_ns,pinned")));
}

/* The error of an open by an ordinary user, for whom pid=0 stands for a process of its own. */
static int error_for_nobody(const char *term, pid_t value)
{
	pid_t pid = must_fork();
	int status;

	if (!pid) {
		int fd;

		if (setuid(NOBODY))
			err(255, "cannot drop privileges");
		fd = event_try(text("sq_waves,%s=%d", term, value ?: getpid()), NO_GROUP);
		_exit(fd < 0 ? -fd : 0);
	}
	waitpid(pid, &status, 0);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST_F(filter, shows_an_ordinary_user_only_its_own_processes)
{
	const char *found = strdupa(file_text(PARANOID));

	NEEDS_EMULATOR();
	file_write(PARANOID, "0");
	EXPECT_EQ(EACCES, error_for_nobody("pid", 0));
	file_write(UNPRIVILEGED, "1");
	EXPECT_EQ(0, error_for_nobody("pid", 0));
	EXPECT_EQ(EACCES, error_for_nobody("pid", 1));
	EXPECT_EQ(EACCES, error_for_nobody("vmid", 2));
	/* As in a setgid program. */
	EXPECT_EQ(0, setegid(NOBODY));
	EXPECT_EQ(EACCES, error_for_nobody("pid", 0));
	EXPECT_EQ(0, setegid(0));
	file_write(UNPRIVILEGED, "0");
	file_write(PARANOID, found);
}

TEST_F(filter, counts_one_process_exactly_and_an_idle_one_as_zero)
{
	static const char * const names[] = { "sq_waves", "sqg_waves", "sqg_wave_cycles" };
	struct client other, ours[2];
	u64 lost_in_opens = 0;
	int lost;

	NEEDS_EMULATOR();
	gpu_set("mask_reach", FULL_REACH);
	other = start_other();
	ours[0] = client_start("-n graphics");
	ours[1] = client_start("-n rocm -k");
	lost = event_open("lost_ns,pinned");

	for (size_t c = 0; c < ARRAY_SIZE(ours); c++) {
		u64 before = event_count(lost);
		int fds[ARRAY_SIZE(names)];

		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			fds[i] = open_for(names[i], ours[c].pid);
		/* Where a new select needs a reset, each open stops the events before it. */
		if (pmu_found("select_change", "reset"))
			lost_in_opens += event_count(lost) - before;
		sleep_ms(300);
		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			EXPECT_EQ(0, event_count(fds[i]));
		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			EXPECT_TRUE(counts_exactly(fds[i], ours[c], names[i]));
		EXPECT_STREQ("counting", pmu_text("status"));
		client_stop(ours[c]);
		sleep_ms(50);
		EXPECT_EQ(truth_for(ours[c], names[0]), event_count(fds[0]));
		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			close(fds[i]);
	}
	EXPECT_EQ(lost_in_opens, event_count(lost));
	EXPECT_TRUE(pmu_found("sq_mask_works", "yes") && pmu_found("sqg_mask_works", "yes"));
	EXPECT_TRUE(pmu_found("mask_acts_at_once", "yes"));
	client_stop(other);
}

TEST_F(filter, by_vmid_tells_rocm_from_graphics)
{
	struct client other, rocm;

	NEEDS_EMULATOR();
	other = start_other();
	rocm = client_start("-k");
	for (size_t i = 0; i < ARRAY_SIZE(wave_events); i++) {
		int fd = event_open(text("%s,vmid=0xff00", wave_events[i]));

		EXPECT_TRUE(counts_exactly(fd, rocm, wave_events[i]));
		close(fd);
	}
	client_stop(rocm);
	client_stop(other);
}

/* In a PID namespace of its own, where the client is process 2 and @outsider is none. */
static bool counts_in_a_namespace(pid_t outsider)
{
	pid_t pid = must_fork();
	struct client ours;

	if (pid)
		return guest_finish(pid);
	if (unshare(CLONE_NEWPID))
		err(1, "unshare");
	pid = must_fork();
	if (pid)
		_exit(!guest_finish(pid));

	ours = client_start("-n inside");
	_exit(ours.pid != 2 || event_try(text("sq_waves,pid=%d", outsider), NO_GROUP) != -ESRCH ||
	      !counts_exactly(open_for("sq_waves", ours.pid), ours, "sq_waves"));
}

TEST_F(filter, names_a_process_in_the_callers_namespace)
{
	struct client other;

	NEEDS_EMULATOR();
	other = start_other();
	EXPECT_TRUE(counts_in_a_namespace(other.pid));
	client_stop(other);
}

TEST_F(filter, waits_for_a_pinned_event)
{
	struct client other;
	int ours, pinned;
	u64 running;

	NEEDS_EMULATOR();
	gpu_set("mask_reach", FULL_REACH);
	other = start_other();
	gpu_do("stop");
	ours = open_for("sq_waves", getpid());
	pinned = event_open("req,pinned");
	running = event_read(ours).running;
	EXPECT_TRUE(counts_exactly(pinned, other, "req"));
	EXPECT_EQ(running, event_read(ours).running);
	close(pinned);
	EXPECT_TRUE(eventually(event_read(ours).running > running));
	client_stop(other);
}

TEST_F(filter, on_any_block_shows_how_far_the_mask_reaches)
{
	struct client other;
	int req, tcp;

	NEEDS_EMULATOR();
	gpu_set("mask_reach", text("%#llx", BIT(TCP)));
	other = start_other();
	req = event_open("req,vmid=0x8000,any_block=1");
	tcp = event_open("tcp_req,vmid=0x8000,any_block=1");
	sleep_ms(50);
	EXPECT_GT(event_count(req), 0);
	EXPECT_EQ(0, event_count(tcp));
	client_stop(other);
}

/* The rest reload the module or take long, so the default suites leave them out. */
PMU_FIXTURE(masks);

FIXTURE_VARIANT(masks) {
	const char *lag_us, *reach, *cycles;
};

FIXTURE_VARIANT_ADD(masks, at_once) { "0", "0", "0" };
FIXTURE_VARIANT_ADD(masks, reaching_everything) { "0", FULL_REACH, "1" };
FIXTURE_VARIANT_ADD(masks, at_launch) { "20000", FULL_REACH, "1" };

static void become(const FIXTURE_VARIANT(masks) * variant)
{
	gpu_set("mask_reach", variant->reach);
	gpu_set("mask_cycles", variant->cycles);
	gpu_become("mask_lag_us", variant->lag_us);
}

/* What an event would have counted in a millisecond, going by the time for which it ran. */
static u64 rate_of(int fd)
{
	struct reading reading = event_read(fd);

	return (double)reading.value * NSEC_PER_MSEC / reading.running;
}

/* The two loads are alike, so a filter that leaked either way would halve or double a rate. */
TEST_F(masks, filters_take_turns_and_shrink_nothing)
{
	static const char * const names[] = { "sqg_wave_cycles", "req", "spi_csn_wave" };
	u64 truth[ARRAY_SIZE(names)], began;
	int all[ARRAY_SIZE(names)], own[2], lost;
	struct client clients[2];

	NEEDS_EMULATOR();
	become(variant);
	clients[0] = start_other();
	clients[1] = client_start("mixed " FOR_EVER);
	EXPECT_TRUE(pmu_found("mask_acts_at_once", same(variant->lag_us, "0") ? "yes" : "no"));

	began = now_ns();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		truth[i] = gpu_truth_of(names[i]);
	for (int c = 0; c < 2; c++)
		own[c] = event_open(text("%s,pid=%d,disabled", names[0], clients[c].pid));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		all[i] = event_open(names[i]);
	lost = event_open("lost_ns,pinned");
	for (int c = 0; c < 2; c++)
		event_ioctl(own[c], PERF_EVENT_IOC_ENABLE, 0);
	ASSERT_TRUE(eventually(event_read(own[0]).running > 200 * NSEC_PER_MSEC &&
			       event_read(own[1]).running > 200 * NSEC_PER_MSEC));

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		truth[i] = gpu_truth_of(names[i]) - truth[i];
		truth[i] /= (now_ns() - began) / NSEC_PER_MSEC;
		TH_LOG("%s: %llu of %llu", names[i], rate_of(all[i]), truth[i]);
		EXPECT_LT(distance(rate_of(all[i]), truth[i]), truth[i] / 4);
	}
	for (int c = 0; c < 2; c++) {
		TH_LOG("process %d: %llu of %llu", c, rate_of(own[c]), truth[0] / 2);
		EXPECT_LT(distance(rate_of(own[c]), truth[0] / 2), truth[0] / 8);
	}
	EXPECT_EQ(0, event_count(lost));
	EXPECT_STREQ("counting", pmu_text("status"));
	client_stop(clients[0]);
	client_stop(clients[1]);
}

TEST_F(masks, a_lone_filter_is_exact)
{
	struct client other, ours;
	int fd, lost;

	NEEDS_EMULATOR();
	become(variant);
	other = client_start("mixed " FOR_EVER);
	ours = client_start("-n ours");
	lost = event_open("lost_ns,pinned");
	fd = open_for("sqg_wave_cycles", ours.pid);
	EXPECT_TRUE(counts_exactly(fd, ours, "sqg_wave_cycles"));
	EXPECT_EQ(truth_for(ours, "sqg_wave_cycles"), event_count(fd));
	EXPECT_EQ(0, event_count(lost));
	client_stop(ours);
	client_stop(other);
}

TEST_F(masks, a_pinned_event_is_exact_from_its_start)
{
	struct client other;
	u64 truth, count;
	int pinned;

	NEEDS_EMULATOR();
	become(variant);
	other = client_start("mixed " FOR_EVER);
	open_for("sqg_waves", getpid());
	gpu_do("stop");
	truth = gpu_truth_of("sqg_wave_cycles");
	pinned = event_open("sqg_wave_cycles,pinned");
	give_load(other, "copy ms=20");
	count = event_count(pinned);
	EXPECT_GT(count, 0);
	EXPECT_EQ(gpu_truth_of("sqg_wave_cycles") - truth, count);
	client_stop(other);
}

TEST_F(masks, an_untried_mask_loses_the_start_of_the_work)
{
	struct client other, ours;
	int fd, lost;

	NEEDS_EMULATOR();
	become(variant);
	other = client_start("-n other");
	ours = client_start("-n ours");
	lost = event_open("lost_ns,pinned");
	fd = open_for("sq_waves", ours.pid);
	sleep_ms(100);
	EXPECT_TRUE(pmu_found("sq_mask_works", "unknown"));
	EXPECT_EQ(0, event_count(lost));

	gpu_do("load mixed " FOR_EVER " pasid=%u", other.pasid);
	ASSERT_TRUE(eventually(pmu_found("sq_mask_works", "yes")));
	EXPECT_EQ(0, event_count(fd));
	EXPECT_GT(event_count(lost), 0);
	EXPECT_TRUE(eventually(counts_exactly(fd, ours, "sq_waves")));
	client_stop(ours);
	client_stop(other);
}

PMU_FIXTURE(ignored);

FIXTURE_VARIANT(ignored) {
	const char *mask, *ignoring, *honouring;
};

FIXTURE_VARIANT_ADD(ignored, by_sq) { "sq_mask", "sq_waves", "sqg_waves" };
FIXTURE_VARIANT_ADD(ignored, by_sqg) { "sqg_mask", "sqg_waves", "sq_waves" };

TEST_F(ignored, is_refused_on_a_busy_gpu)
{
	struct client other, ours;

	NEEDS_EMULATOR();
	gpu_become(variant->mask, "ignored");
	other = client_start("mixed " FOR_EVER);
	ours = client_start("-n ours");
	EXPECT_EQ(-EOPNOTSUPP, event_try(text("%s,vmid=2", variant->ignoring), NO_GROUP));
	EXPECT_TRUE(pmu_found(text("%s_works", variant->mask), "no"));
	EXPECT_TRUE(counts_exactly(open_for(variant->honouring, ours.pid), ours,
				   variant->honouring));
	client_stop(ours);
	client_stop(other);
}

TEST_F(ignored, counts_nothing_if_the_gpu_was_idle_at_the_open)
{
	int fd, lost;

	NEEDS_EMULATOR();
	gpu_become(variant->mask, "ignored");
	lost = event_open("lost_ns,pinned");
	fd = event_open(text("%s,vmid=2", variant->ignoring));
	gpu_load("mixed ms=500");
	EXPECT_EQ(0, event_count(fd));
	EXPECT_GE(event_count(lost), 500 * NSEC_PER_MSEC);
	EXPECT_EQ(-EOPNOTSUPP, event_try(text("%s,vmid=2", variant->ignoring), NO_GROUP));
}

/* For the clients of KFD, the suite must have called allow_kfd. */
PMU_FIXTURE(mapping);

FIXTURE_VARIANT(mapping) {
	const char *client, *mes_vmids, *mes_clears, *vmid_swap;
	int others;
};

FIXTURE_VARIANT_ADD(mapping, nine_graphics_clients) { "", "keep", "0", "0", 8 };
FIXTURE_VARIANT_ADD(mapping, ten_rocm_clients) { "-K", "keep", "0", "0", 9 };
FIXTURE_VARIANT_ADD(mapping, rotating) { "-K", "rotate", "0", "0", 2 };
FIXTURE_VARIANT_ADD(mapping, rotating_and_cleared) { "-K", "rotate", "1", "0", 2 };
FIXTURE_VARIANT_ADD(mapping, swapped_often) { "-K", "keep", "1", "7", 2 };
FIXTURE_VARIANT_ADD(mapping, swapped_seldom) { "-K", "keep", "0", "200", 2 };

/* A load that has the GPU to itself launches @per_ms waves, and no process launches more. */
TEST_F(mapping, counts_no_other_work_and_reports_what_it_misses)
{
	struct client others[9], ours;
	u64 count, truth, moves, lost_ns, per_ms = 1000;
	int fd, lost;

	NEEDS_EMULATOR();
	client_stop(start_other());
	gpu_set("mes_vmids", variant->mes_vmids);
	gpu_set("mes_clears", variant->mes_clears);
	gpu_set("vmid_swap", variant->vmid_swap);
	for (int i = 0; i < variant->others; i++)
		others[i] = client_start("%s mixed " FOR_EVER, variant->client);
	ours = client_start("%s", variant->client);
	lost = event_open("lost_ns,pinned");
	fd = open_for("sqg_waves", ours.pid);
	moves = gpu_get("vmid_moves");

	sleep_ms(1000);
	EXPECT_EQ(0, event_count(fd));
	lost_ns = event_count(lost);
	give_load(ours, text("copy ms=200 waves=%llu", 200 * per_ms));
	count = event_count(fd);
	lost_ns = event_count(lost) - lost_ns;
	truth = truth_for(ours, "sqg_waves");
	TH_LOG("%llu of %llu, with %llu ms lost", count, truth, lost_ns / NSEC_PER_MSEC);
	EXPECT_GT(gpu_get("vmid_moves"), moves);
	EXPECT_LE(count, truth);
	EXPECT_GE(count + per_ms * lost_ns / NSEC_PER_MSEC, truth);

	client_stop(ours);
	for (int i = 0; i < variant->others; i++)
		client_stop(others[i]);
}

PMU_FIXTURE(outage);

FIXTURE_VARIANT(outage) {
	const char *command;
};

FIXTURE_VARIANT_ADD(outage, reset) { "reset_gpu" };
FIXTURE_VARIANT_ADD(outage, suspend) { "suspend_system" };
FIXTURE_VARIANT_ADD(outage, new_level) {
	"set_performance_level profile_standard; sleep 0.3; set_performance_level auto"
};

TEST_F(outage, a_filter_counts_again_afterwards)
{
	struct client other, ours;
	int fd, lost;

	NEEDS_EMULATOR();
	self->found.check = false;
	other = start_other();
	ours = client_start("-n ours");
	lost = event_open("lost_ns,pinned");
	fd = open_for("sq_waves", ours.pid);
	ASSERT_TRUE(guest_do(variant->command));

	gpu_do("load mixed " FOR_EVER " pasid=%u", other.pasid);
	EXPECT_TRUE(eventually(counts_exactly(fd, ours, "sq_waves")));
	EXPECT_LE(event_count(fd), truth_for(ours, "sq_waves"));
	EXPECT_GT(event_count(lost), 0);
	client_stop(ours);
	client_stop(other);
}

TEST_HARNESS_MAIN
