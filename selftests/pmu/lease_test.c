// SPDX-License-Identifier: GPL-2.0
/* Sharing GRBM_GFX_INDEX and the CPUs with amdgpu. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "lib/amdgpu.h"
#include "lib/audit.h"
#include "lib/contention.h"
#include "lib/fixture.h"
#include "lib/sampler.h"

#define RACE_READS	400
/* amdgpu keeps its bank selected over this many more reads, for an update to fall into. */
#define RUN_UP		63
#define READER_MS	10
#define TRACED_READS	20
#define EVERY_INSTANCE	BIT(30)

PMU_FIXTURE(lease);

struct rival {
	pthread_t thread;
	int registers;
	u32 echo;
	int limit;
	atomic_int reads, wrong;
	atomic_bool stop;
};

static void move_to(pid_t pid, int cpu)
{
	cpu_set_t set = {};

	CPU_SET(cpu, &set);
	if (sched_setaffinity(pid, sizeof(set), &set))
		err(1, "cannot move to CPU %d", cpu);
}

static void run_on(int cpu)
{
	move_to(0, cpu);
}

/* The emulated GPU has a register that shows the index under which it is read. */
static void *rival_main(void *arg)
{
	struct rival *r = arg;

	/* A read of an event interrupts this CPU, wherever amdgpu has got to. */
	run_on(pmu_number("cpumask"));
	for (; !r->stop && r->reads != r->limit; r->reads++) {
		unsigned int array = r->reads % 2;

		r->wrong += banked_read(r->registers, r->echo, RUN_UP, array) !=
			    (EVERY_INSTANCE | array << 8);
		if (r->reads % 4 == 0)
			sleep_ms(5);
	}
	r->stop = true;
	return NULL;
}

static void rival_start(struct rival *r, int limit)
{
	*r = (struct rival){
		.registers = registers_open(), .echo = gpu_get("bank_echo"), .limit = limit,
	};
	if (r->registers < 0 || pthread_create(&r->thread, NULL, rival_main, r))
		err(1, "cannot start amdgpu's reads");
}

static void rival_finish(struct rival *r)
{
	r->stop = true;
	pthread_join(r->thread, NULL);
}

/* The lease thread takes the lease back a moment after amdgpu's last read. */
static bool becomes_exact(struct audit *a)
{
	return eventually(event_count(a->fd) >= gpu_truth_of(a->spec) - a->origin) &&
	       audit_exact(a);
}

TEST_F(lease, neither_sees_the_others_bank)
{
	struct rival rival;
	struct reading r;
	struct audit a;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "mixed");
	gpu_do("load mixed " FOR_EVER);
	rival_start(&rival, RACE_READS);
	run_on(!pmu_number("cpumask"));
	while (!rival.stop) {
		EXPECT_TRUE(audit_sane(&a));
		sleep_ms(READER_MS);
	}
	rival_finish(&rival);
	gpu_do("stop");

	EXPECT_EQ(0, rival.wrong)
		TH_LOG("%d of amdgpu's %d reads saw another bank", rival.wrong, rival.reads);
	EXPECT_TRUE(becomes_exact(&a));
	EXPECT_EQ(0, audit_lost(&a));
	r = event_read(a.fd);
	EXPECT_EQ(r.enabled, r.running);
}

/* Enabling one event makes perf delete and add all the others. */
TEST_F(lease, a_yield_costs_no_event_its_running_time)
{
	struct rival rival;
	struct reading r;
	struct audit a;
	int other;

	NEEDS_EMULATOR();
	audit_open(&a, "hit,pinned", "mixed");
	other = event_open("lost_ns,pinned");
	gpu_do("load mixed " FOR_EVER);
	rival_start(&rival, RACE_READS / 4);
	while (!rival.stop) {
		event_ioctl(other, PERF_EVENT_IOC_DISABLE, 0);
		event_ioctl(other, PERF_EVENT_IOC_ENABLE, 0);
	}
	rival_finish(&rival);
	gpu_do("stop");

	EXPECT_TRUE(becomes_exact(&a));
	r = event_read(a.fd);
	EXPECT_EQ(r.enabled, r.running);
}

/* Keep a CPU busy until the time given, or until killed. */
static pid_t hog(int cpu, int priority, u64 until)
{
	struct sched_param param = { priority };
	pid_t pid = must_fork();

	if (pid)
		return pid;
	run_on(cpu);
	if (priority && sched_setscheduler(0, SCHED_FIFO, &param))
		err(1, "cannot become real-time");
	while (now_ns() < until)
		continue;
	_exit(0);
}

/*
 * A lease thread that saw no waiter would make every one of these reads wait for its
 * once-a-second yield.  One quick read shows otherwise, however slow the rest.
 */
TEST_F(lease, amdgpu_gets_its_mutex_on_saturated_cpus)
{
	int registers, quick = 0;
	pid_t hogs[4];

	NEEDS_EMULATOR();
	event_open("hit");
	EXPECT_EQ(SCHED_FIFO, sched_getscheduler(lease_thread_pid()));
	registers = registers_open();
	for (size_t i = 0; i < ARRAY_SIZE(hogs); i++)
		hogs[i] = hog(i % 2, 0, now_ns() + PATIENCE_NS);

	banked_read(registers, 0, 0, 0);
	for (int i = 0; i < 10; i++) {
		u64 start = now_ns();

		sleep_ms(50);
		banked_read(registers, 0, 0, 0);
		quick += now_ns() - start < 800 * NSEC_PER_MSEC;
	}
	EXPECT_GT(quick, 0);

	for (size_t i = 0; i < ARRAY_SIZE(hogs); i++) {
		kill(hogs[i], SIGKILL);
		guest_finish(hogs[i]);
	}
}

/* Without the contention tracepoint's wake-up, amdgpu would wait for the thread's next poll. */
TEST_F(lease, a_waiting_amdgpu_wakes_the_thread)
{
	struct contention seen;
	int registers;

	NEEDS_EMULATOR();
	event_open("lost_ns");
	registers = registers_open();
	if (!contention_start())
		SKIP(return, "the kernel has no lock contention tracepoint");
	for (int i = 0; i < TRACED_READS; i++) {
		sleep_ms(20);
		contention_expect();
		banked_read(registers, 0, 0, 0);
	}
	seen = contention_finish();

	TH_LOG("%u of amdgpu's %u waits woke the lease thread", seen.wakes, seen.waits);
	/* Not every wait does: the thread may be awake already. */
	EXPECT_GT(seen.wakes, TRACED_READS / 4);
}

TEST_F(lease, a_starved_thread_misses_no_wrap_silently)
{
	struct sched_param top = { 99 }, normal = {};
	struct audit gl2c, sq;
	pid_t hogs[2];
	u64 until;

	NEEDS_EMULATOR();
	audit_open(&gl2c, "req", "heavy");
	audit_open(&sq, "sq_wave_cycles", "heavy");
	event_ioctl(gl2c.fd, PERF_EVENT_IOC_RESET, 0);
	gl2c.origin = gpu_truth("gl2c REQ");

	gpu_do("load heavy ms=2800");
	until = now_ns() + 3 * NSEC_PER_SEC;
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &top));
	for (int cpu = 0; cpu < 2; cpu++)
		hogs[cpu] = hog(cpu, 98, until);
	for (int cpu = 0; cpu < 2; cpu++)
		EXPECT_TRUE(guest_finish(hogs[cpu]));
	sched_setscheduler(0, SCHED_OTHER, &normal);
	gpu_do("stop");

	EXPECT_TRUE(becomes_exact(&gl2c));
	EXPECT_TRUE(audit_accounted(&sq));
	EXPECT_GT(audit_lost(&sq), NSEC_PER_SEC / 2);
	if (same(gpu_do("get sq_overflow"), "wrap"))
		EXPECT_TRUE(audit_counts(&sq));
}

/*
 * Have the lease thread yield to amdgpu, and keep it off its CPU until the child is killed.
 * Leave the emulator alone meanwhile: on PREEMPT_RT, its port's interrupt thread may starve too.
 */
static pid_t prolong_a_yield(int cpu)
{
	struct sched_param param = { 98 };
	int yielded[2];
	pid_t pid;
	char byte;

	move_to(lease_thread_pid(), cpu);
	if (pipe(yielded))
		err(1, "pipe");
	pid = must_fork();
	if (!pid) {
		u64 until = now_ns() + PATIENCE_NS;

		run_on(cpu);
		if (sched_setscheduler(0, SCHED_FIFO, &param))
			err(1, "cannot become real-time");
		banked_read(registers_open(), 0, 0, 0);
		close(yielded[1]);
		while (now_ns() < until)
			continue;
		_exit(0);
	}
	close(yielded[1]);
	if (read(yielded[0], &byte, 1))
		err(1, "pipe");
	return pid;
}

/* Reads then get an old total, so both that interval and the next are wrong. */
TEST_F(lease, a_read_in_a_long_yield_shows_as_lost)
{
	struct audit a;
	u64 count, lost;
	pid_t starver;

	NEEDS_EMULATOR();
	audit_open(&a, "hit", "mixed");
	gpu_do("load mixed " FOR_EVER);
	run_on(0);
	starver = prolong_a_yield(1);
	count = event_count(a.fd);
	sleep_ms(200);
	EXPECT_EQ(count, event_count(a.fd));
	lost = audit_lost(&a);
	EXPECT_GT(lost, 200 * NSEC_PER_MSEC);

	kill(starver, SIGKILL);
	guest_finish(starver);
	gpu_do("stop");
	EXPECT_TRUE(becomes_exact(&a));
	EXPECT_GT(event_count(a.fd), count);
	EXPECT_GT(audit_lost(&a), lost);
	EXPECT_TRUE(audit_loses_no_more(&a));
}

/* As under perf record -e '{cpu-clock,...}:S', where nothing but the samples reads lost_ns. */
TEST_F(lease, a_sample_in_a_long_yield_shows_as_lost)
{
	struct group_reading last;
	struct sampler sampler;
	pid_t starver;

	NEEDS_EMULATOR();
	sampler_open(&sampler, 10 * NSEC_PER_MSEC);
	event_join("hit,instances=1", sampler.leader);
	event_join("lost_ns", sampler.leader);
	event_ioctl(sampler.leader, PERF_EVENT_IOC_ENABLE, 0);
	gpu_do("load mixed " FOR_EVER);
	run_on(0);
	starver = prolong_a_yield(1);
	sleep_ms(400);
	kill(starver, SIGKILL);
	guest_finish(starver);
	sleep_ms(100);

	sampler_drain(&sampler, &last);
	EXPECT_GT(last.member[1].value, 0);
	EXPECT_GT(last.member[2].value, 400 * NSEC_PER_MSEC);
}

/* While the kernel updates its clocks, whoever reads one on that CPU waits for ever. */
TEST_F(lease, sampling_inside_the_timekeeper)
{
	const char *type = "/sys/bus/event_source/devices/kprobe/type";
	struct perf_event_attr attr = {
		.size = sizeof(attr), .kprobe_func = (u64)"update_vsyscall", .sample_period = 1,
		.sample_type = PERF_SAMPLE_READ, .read_format = PERF_FORMAT_GROUP, .disabled = 1,
	};
	struct perf_event_mmap_page *ring;
	struct timespec now;
	int leader;

	NEEDS_EMULATOR();
	if (access(type, F_OK))
		SKIP(return, "the kernel has no kprobe events");
	attr.type = to_number(file_text(type));
	leader = attr_open(&attr, NO_GROUP);
	ASSERT_GE(leader, 0);
	event_join("hit,instances=1", leader);
	event_join("lost_ns", leader);
	ring = mmap(NULL, 2 * getpagesize(), PROT_READ, MAP_SHARED, leader, 0);
	ASSERT_NE(MAP_FAILED, ring);

	run_on(pmu_number("cpumask"));
	event_ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	clock_gettime(CLOCK_REALTIME, &now);
	EXPECT_EQ(0, clock_settime(CLOCK_REALTIME, &now));
	EXPECT_GT(ring->data_head, 0);
}

TEST_F(lease, reading_into_an_unfaulted_gpu_mapping)
{
	struct reading *r = unfaulted_gpu_page();

	ASSERT_EQ(sizeof(*r), read(event_open("hit"), r, sizeof(*r)));
	EXPECT_GT(r->running, 0);
}

TEST_HARNESS_MAIN
