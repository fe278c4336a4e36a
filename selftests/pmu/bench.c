// SPDX-License-Identifier: GPL-2.0
/* Print what counting costs: register accesses on the emulated GPU, and times on a card. */
#include "lib/amdgpu.h"
#include "lib/client.h"
#include "lib/cost.h"

#define SAMPLE_MS	3000
#define WAITS		101
#define READ_NS		1000	/* assumed, for the estimates */
/* The period at which fast SQ events are polled.  Emulated registers cannot keep up with it. */
#define SQ_POLL_MS	9

static unsigned int gl2cs;
static int positions[MAX_INSTANCES];

static void print_cost(const char *work, unsigned int reads, unsigned int writes, struct cost cost)
{
	printf("%-44s %4u / %-3u", work, reads, writes);
	if (emulated())
		printf("  %4llu / %-3llu\n", cost.reads, cost.writes);
	else
		printf("  %8.1f us\n", cost.median_ns / 1000.0);
	close_events();
}

static void bench_reads(void)
{
	printf("%-44s %10s  %s\n", "", "minimum", emulated() ? "reads / writes" : "median time");
	print_cost("read() of one GL2C event", gl2cs, gl2cs + 2,
		   cost_of_reading(event_open("hit")));
	print_cost("A group of four GL2C events", 4 * gl2cs, gl2cs + 2,
		   cost_of_reading(open_four_gl2c("group")));
	print_cost("A group of per-instance hit events", gl2cs, gl2cs + 2,
		   cost_of_reading(open_each_gl2c_instance()));
	print_cost("One event on one instance", 1, 3,
		   cost_of_reading(event_open("hit,instances=2")));
	print_cost("One GL2C event that needs both halves", 2 * gl2cs, gl2cs + 2,
		   cost_of_reading(event_open(fast_event())));
	open_four_gl2c("group");
	print_cost("perf removes and re-adds an unchanged set", 0, 0, cost_of_readding());
}

static void print_background(const char *work)
{
	struct background cost = background_cost(SAMPLE_MS);

	printf("%-44s %8.0f", work, cost.wakeups);
	if (emulated())
		printf("  %10.0f  %8.2f%%", cost.reads + cost.writes,
		       100 * cost.reads * READ_NS / NSEC_PER_SEC);
	printf("  %8.2f%%\n", 100 * cost.cpu_ns / NSEC_PER_SEC);
	close_events();
}

static void set_load(const char *load)
{
	if (emulated())
		gpu_do(load ? "load %s " FOR_EVER : "stop", load);
}

static void bench_background(void)
{
	printf("\n%-44s %8s%s  %s\n", "Each second, with nobody reading", "wake-ups",
	       emulated() ? "    accesses  CPU, est." : "",
	       emulated() ? "CPU, emulated" : "thread's CPU");
	print_background("No event open");
	open_four_gl2c("group");
	print_background("Four GL2C events");
	open_four_gl2c("group");
	event_open("grbm_count");
	event_open("grbm_gui_active");
	print_background("Four GL2C and two GRBM events");
	if (emulated()) {
		set_load(NULL);
		open_four_gl2c("group");
		print_background("Four GL2C events, GPU idle");
		set_load("spin");
		open_four_gl2c("group");
		print_background("Four GL2C events, GPU busy, all four still");
		set_load("mixed");
	}
	open_eight_fast_sq();
	print_background("Eight fast SQ events");
	event_open("sq_waves");
	print_background("One slow SQ event");
	if (emulated()) {
		struct client client = client_start("-n filtered");

		event_open(text("sq_waves,pid=%d", client.pid));
		print_background("The same with pid=");
		client_stop(client);
	}
}

/* Register 0 is harmless to read; it is the bank that makes amdgpu take its mutex. */
static void print_wait(const char *work)
{
	int registers = registers_open();
	u64 ns[WAITS];

	if (registers < 0) {
		printf("%-44s (it needs amdgpu_regs in debugfs)\n", work);
		return close_events();
	}
	for (int i = 0; i < WAITS; i++) {
		u64 start;

		usleep(20000 + i * 137);
		start = now_ns();
		banked_read(registers, 0, 0, 0);
		ns[i] = now_ns() - start;
	}
	sort_numbers(ns, WAITS);
	printf("%-44s %8.2f ms  %8.2f ms\n", work, (double)ns[WAITS / 2] / NSEC_PER_MSEC,
	       (double)ns[WAITS - 1] / NSEC_PER_MSEC);
	close_events();
}

static void bench_waits(void)
{
	printf("\n%-44s %11s  %11s\n", emulated() ? "amdgpu's banked read (emulated times)" :
	       "amdgpu's banked read", "median", "worst");
	event_open("lost_ns");
	print_wait("Holding the locks, no counter in use");
	open_four_gl2c("group");
	print_wait("Four GL2C events");
}

/* The update before a yield, by the difference that it makes to the lease thread's reads. */
static void print_yield(const char *work)
{
	int registers = registers_open();
	u64 least = ~0ULL;

	for (int i = 0; i < 9; i++) {
		u64 reads;

		sleep_ms(100);
		reads = gpu_get("reads");
		banked_read(registers, 0, 0, 0);
		reads = gpu_get("reads") - reads;
		least = reads < least ? reads : least;
	}
	printf("%-60s %5llu reads, so %.2f ms (estimate)\n", work, least,
	       (double)least * READ_NS / NSEC_PER_MSEC);
	close_events();
}

/* The lease thread must not compete with reading the trace. */
static struct trace stop_tracing(void)
{
	trace_stop();
	close_events();
	return trace_finish();
}

static void print_rotation(const char *work)
{
	struct trace trace;

	await_rotations(3);
	trace_start();
	sleep_ms(2000);
	trace = stop_tracing();
	if (trace.others.count)
		printf("%-60s %5u reads, %u writes\n", work,
		       trace.others.reads / trace.others.count,
		       trace.others.writes / trace.others.count);
}

static void bench_traced(void)
{
	struct trace trace;
	int leaders[2];

	printf("\nFrom ftrace\n");
	open_every_counter();
	if (!trace_start()) {
		printf("(the kernel has no kprobe events)\n");
		return close_events();
	}
	sleep_ms(1200);
	trace = stop_tracing();
	printf("%-60s %5u accesses\n", "Longest with interrupts off, every counter in use",
	       trace.thread.longest);

	open_one_rotating_counter();
	print_rotation("A rotation that changes one GL2C counter");
	open_two_rotating_groups(leaders);
	print_rotation("A rotation that changes four");

	if (!emulated())
		return;
	open_eight_fast_sq();
	trace_start();
	sleep_ms(2000);
	trace = stop_tracing();
	printf("%-60s %5u reads, so %.2f%% of a CPU (estimate)\n", "A poll of eight fast SQ events",
	       trace.thread.reads / trace.updates,
	       100.0 * trace.thread.reads / trace.updates * READ_NS / (SQ_POLL_MS * NSEC_PER_MSEC));
}

/* As perf stat scales them.  A steady load makes the rate of a short one the truth. */
static void bench_bias(void)
{
	static const char *const events[] = { "hit", "req" };
	double truth[2];
	int leaders[2];

	for (int i = 0; i < 2; i++) {
		set_load(NULL);
		truth[i] = -(double)gpu_truth_of(events[i]);
		gpu_load("mixed ms=100");
		truth[i] = (truth[i] + gpu_truth_of(events[i])) / (100 * NSEC_PER_MSEC);
	}
	set_load("mixed");
	open_two_rotating_groups(leaders);
	sleep_ms(SAMPLE_MS);

	printf("\n%-60s", "Scaled rate of two rotating groups, against the truth");
	for (int i = 0; i < 2; i++) {
		struct group_reading r = group_read(leaders[i]);

		printf(" %5.3f", r.member[0].value / truth[i] / r.running);
	}
	printf("\n");
	close_events();
}

int main(void)
{
	if (!pmu_has("type") || geteuid())
		errx(1, "this needs root, and the PMU %s", pmu_name());
	setlinebuf(stdout);
	close(event_open("lost_ns"));	/* a card that slept has yet to show its harvest */
	gl2cs = pmu_instances(GL2C, positions);

	printf("%s%s, %u GL2C instances\n", emulated() ? "An EMULATED " : "",
	       pmu_text("identifier"), gl2cs);
	if (emulated())
		printf("Estimates take a read as 1 us, and a write as free.\n");
	printf("\n");

	set_load("mixed");
	bench_reads();
	bench_background();
	bench_waits();
	bench_traced();
	if (emulated()) {
		bench_bias();
		printf("\nThe update that amdgpu waits for\n");
		open_four_gl2c("group");
		print_yield("Four GL2C events");
		open_every_counter();
		print_yield("Every counter in use");
	}
	set_load(NULL);
	return 0;
}
