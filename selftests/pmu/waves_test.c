// SPDX-License-Identifier: GPL-2.0
/* Sampling waves: what is refused, and what the samples say about real clients of amdgpu. */
#include <linux/capability.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "lib/audit.h"
#include "lib/waves_fixture.h"

#define NOBODY		65534
#define PARANOID	"/proc/sys/kernel/perf_event_paranoid"
#define UNPRIVILEGED	"/sys/module/amdgpu_gl2/parameters/unprivileged"

PMU_FIXTURE(waves);

TEST_F(waves, sysfs)
{
	static const char * const shared[] = { "cpumask", "identifier", "pci_address" };

	NEEDS_WAVES();
	for (size_t i = 0; i < ARRAY_SIZE(shared); i++)
		EXPECT_STREQ(pmu_text(shared[i]), waves_text(shared[i]));
	EXPECT_STREQ("config:0-7", waves_text("format/event"));
	EXPECT_STREQ("config:40-61", waves_text("format/pid"));
	EXPECT_STREQ("event=0x0", waves_text("events/wave_ns"));
	EXPECT_STREQ("event=0x1", waves_text("events/lost_ns"));
	EXPECT_STREQ("16000", waves_text("caps/max_rate"));
	EXPECT_STREQ("idle", waves_text("status"));
	waves_open("wave_ns", RATE, 0);
	EXPECT_STREQ("sampling", waves_text("status"));
	EXPECT_STREQ("idle", pmu_text("status"));
	if (emulated())
		EXPECT_EQ(gpu_get("slots"), to_number(waves_text("caps/slots")));
}

#define REFUSED(change) ({					\
	struct perf_event_attr attr = waves_attr("wave_ns", RATE, 0);	\
								\
	attr.change;						\
	waves_try(attr, NO_GROUP) == -EINVAL;			\
})

TEST_F(waves, what_would_describe_the_cpu_is_refused)
{
	static const u64 types[] = {
		PERF_SAMPLE_CALLCHAIN, PERF_SAMPLE_STACK_USER, PERF_SAMPLE_REGS_USER,
		PERF_SAMPLE_REGS_INTR, PERF_SAMPLE_CGROUP, PERF_SAMPLE_CODE_PAGE_SIZE,
		PERF_SAMPLE_DATA_PAGE_SIZE, PERF_SAMPLE_PHYS_ADDR, PERF_SAMPLE_ADDR,
	};
	struct perf_event_attr per_task;
	u64 accesses;

	NEEDS_WAVES();
	accesses = emulated() ? gpu_accesses() : 0;
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		EXPECT_TRUE(REFUSED(sample_type |= types[i]))
			TH_LOG("sample type %#llx", types[i]);
	}
	EXPECT_TRUE(REFUSED(precise_ip = 1));
	EXPECT_TRUE(REFUSED(exclude_kernel = 1));
	EXPECT_TRUE(REFUSED(exclude_user = 1));
	EXPECT_TRUE(REFUSED(config = 2));
	EXPECT_TRUE(REFUSED(config = BIT(24)));
	EXPECT_TRUE(REFUSED(config1 = 1));

	per_task = waves_attr("wave_ns", RATE, 0);
	EXPECT_EQ(-1, syscall(SYS_perf_event_open, &per_task, 0, -1, NO_GROUP, 0));
	EXPECT_EQ(-1, syscall(SYS_perf_event_open, &per_task, 0, 0, NO_GROUP, 0));
	EXPECT_EQ(-ESRCH, waves_try(waves_attr("wave_ns", RATE, BIT(22) - 1), NO_GROUP));
	EXPECT_EQ(accesses, emulated() ? gpu_accesses() : 0);

	EXPECT_EQ(-EINVAL, waves_try(waves_attr("wave_ns", 0, 0), event_open("lost_ns")));
}

/* The result of an open by an ordinary user with these capabilities. */
static int refusal_with(u32 capability)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[2] = {};
	pid_t child = must_fork();
	int status, fd;

	if (child) {
		waitpid(child, &status, 0);
		return WEXITSTATUS(status);
	}
	data[capability / 32].permitted = BIT(capability % 32);
	data[capability / 32].effective = BIT(capability % 32);
	if (prctl(PR_SET_KEEPCAPS, 1) || setuid(NOBODY) || syscall(SYS_capset, &header, data))
		err(1, "cannot drop privileges");
	fd = waves_try(waves_attr("wave_ns", RATE, 0), NO_GROUP);
	_exit(fd < 0 ? -fd : 0);
}

TEST_F(waves, always_need_cap_perfmon)
{
	const char *paranoid;

	NEEDS_EMULATED_WAVES();
	paranoid = strdupa(file_text(PARANOID));
	file_write(PARANOID, "-1");
	file_write(UNPRIVILEGED, "1");
	EXPECT_EQ(EACCES, refusal_with(CAP_SYS_NICE));
	EXPECT_EQ(0, refusal_with(CAP_PERFMON));
	file_write(UNPRIVILEGED, "0");
	file_write(PARANOID, paranoid);
}

TEST_F(waves, shares_addresses_and_waits)
{
	struct client big, small;
	struct recording r;
	int lost;

	NEEDS_EMULATED_WAVES();
	gpu_set("wave_silence", "pc");
	big = start_big();
	small = start_small();
	r = recording_start(RATE, 0);
	lost = waves_open("lost_ns", 0, 0);
	recording_take(&r, 1000);

	/* One wave in five does not give its PC. */
	EXPECT_TRUE(is_likely(share_of(&r, big.pid, ANY), 0.75, r.count));
	EXPECT_TRUE(is_likely(share_of(&r, big.pid, PC_LOAD), 0.5 * 0.8, r.count));
	EXPECT_TRUE(is_likely(share_of(&r, ANY, 0), 0.2, r.count));
	EXPECT_LT(event_count(lost), event_read(lost).running / 4);

	for (struct wave_sample *s = r.sample; s < r.sample + r.count; s++) {
		bool is_big = s->pid == big.pid;

		ASSERT_EQ(is_big ? big.pid : small.pid, s->pid);
		ASSERT_EQ(is_big ? big.pasid : small.pasid, s->raw.pasid);
		ASSERT_EQ(is_big, s->raw.vmid < 8);
		ASSERT_EQ(s->ip ? GL2_PC_KNOWN : GL2_PC_NO_ANSWER, s->raw.pc_state);
		if (!s->ip)
			continue;
		ASSERT_TRUE(is_big ? s->ip == PC_LOAD || s->ip == PC_ALU : s->ip == PC_STORE);
		ASSERT_EQ(s->ip == PC_LOAD ? GL2_WAIT_LOAD : s->ip == PC_STORE ? GL2_WAIT_STORE : 0,
			  s->raw.waits);
	}
}

/* With every slot full there is no sampling error, so only the two ends are in doubt. */
TEST_F(waves, the_count_is_resident_time_beside_a_counter)
{
	u64 slots, least, most, count;
	struct audit hits;
	int fd, lost;

	NEEDS_EMULATED_WAVES();
	gpu_set(ANSWERING);
	audit_open(&hits, "hit", "mixed");
	client_start("-w slots=100 mixed " FOR_EVER);
	slots = gpu_get("slots");

	most = to_number(gpu_do("resident"));
	lost = waves_open("lost_ns", 0, 0);
	fd = waves_open("wave_ns", 0, 0);
	least = to_number(gpu_do("resident"));
	sleep_ms(1000);
	least = to_number(gpu_do("resident")) - least;
	count = event_count(fd);
	ASSERT_TRUE(eventually(event_count(fd) > count));
	count = event_count(fd);
	most = to_number(gpu_do("resident")) - most;

	EXPECT_LE(count, most * 1.01);
	EXPECT_GE(count + event_count(lost) * slots, least * 0.99);
	EXPECT_GT(count, least / 2);
	gpu_do("stop");
	EXPECT_TRUE(audit_exact(&hits));
}

TEST_F(waves, pid_keeps_one_process_which_may_start_late)
{
	struct recording mine, all;
	struct client small;

	NEEDS_EMULATED_WAVES();
	gpu_set(ANSWERING);
	start_big();
	all = recording_start(RATE, 0);
	small = start_small();
	mine = recording_start(RATE, small.pid);
	recording_take(&mine, 50);
	EXPECT_TRUE(share_of(&mine, small.pid, ANY) == 1);
	recording_take(&all, 200);
	EXPECT_TRUE(is_likely(share_of(&all, small.pid, ANY), 0.25, all.count));

	client_stop(small);
	recording_take(&all, 50);
	EXPECT_TRUE(share_of(&all, small.pid, ANY) == 0);
}

/* As process 1 of a new namespace.  Its client is process 2, and the big one is outside. */
static bool samples_in_namespace(void)
{
	struct client small = start_small();
	struct recording all = recording_start(RATE, 0), mine = recording_start(RATE, small.pid);
	bool right = small.pid == 2;

	recording_take(&all, 200);
	for (struct wave_sample *s = all.sample; s < all.sample + all.count; s++)
		right &= s->raw.pasid == small.pasid ? s->pid == small.pid :
			 !s->pid && s->raw.owner_state == GL2_OWNER_ELSEWHERE;
	recording_take(&mine, 20);
	right &= share_of(&mine, small.pid, ANY) == 1 &&
		 is_likely(share_of(&all, small.pid, ANY), 0.25, all.count);
	client_stop(small);
	return right;
}

TEST_F(waves, pids_are_those_of_the_readers_namespace)
{
	struct client big;
	pid_t child;

	NEEDS_EMULATED_WAVES();
	gpu_set(ANSWERING);
	big = start_big();
	ASSERT_EQ(0, unshare(CLONE_NEWPID));
	child = must_fork();
	if (!child)
		_exit(!samples_in_namespace() ||
		      waves_try(waves_attr("wave_ns", RATE, big.pid), NO_GROUP) != -ESRCH);
	EXPECT_TRUE(guest_finish(child));
}

TEST_F(waves, an_idle_gpu_costs_a_capped_number_of_status_reads)
{
	u64 reads, writes, wave_reads, ns;
	int fd;

	NEEDS_EMULATED_WAVES();
	for (int i = 0; i < 8; i++)
		fd = waves_open("wave_ns", 20000, 0);
	event_ioctl(fd, PERF_EVENT_IOC_PERIOD, (unsigned long)&(u64){ 1 });

	ns = now_ns();
	wave_reads = gpu_get("wave_reads");
	writes = gpu_get("writes");
	reads = gpu_get("reads");
	sleep_ms(500);
	reads = gpu_get("reads") - reads;
	EXPECT_EQ(writes, gpu_get("writes"));
	EXPECT_EQ(wave_reads, gpu_get("wave_reads"));
	EXPECT_GT(reads, 0);
	EXPECT_LT(reads, 1.1 * 4000 * (now_ns() - ns) / NSEC_PER_SEC);
	EXPECT_EQ(0, event_count(fd));
}

TEST_F(waves, a_disabled_event_reads_no_wave)
{
	struct recording r;
	u64 reads;

	NEEDS_EMULATED_WAVES();
	start_big();
	r = recording_start(RATE, 0);
	event_ioctl(r.fd, PERF_EVENT_IOC_DISABLE, 0);
	reads = gpu_get("wave_reads");
	sleep_ms(200);
	EXPECT_EQ(reads, gpu_get("wave_reads"));
	event_ioctl(r.fd, PERF_EVENT_IOC_ENABLE, 0);
	recording_take(&r, 4);
}

TEST_HARNESS_MAIN
