// SPDX-License-Identifier: GPL-2.0
/* Print what sampling waves costs, and on the emulated GPU how close it comes to the truth. */
#include <sys/param.h>

#include "lib/trace.h"
#include "lib/waves.h"

#define RATE		4000
#define SLOTS_PER_TICK	4
#define READ_NS		1000	/* assumed, for the estimates */
#define TRACE_MS	2000
#define SAMPLES		10000
#define CLIENTS		4
#define PC		0x7f0000001000ULL

static void print_cost(const char *state)
{
	struct recording r = recording_start(RATE, 0);
	struct stretches ticks;
	double reads;

	if (!trace_start())
		errx(1, "this needs kprobe events");
	sleep_ms(TRACE_MS);
	ticks = trace_finish().others;
	recording_stop(&r);

	reads = (double)ticks.reads / ticks.count;
	printf("%-36s %10.1f  %8.2f%%  %13u\n", state, reads,
	       100 * reads * READ_NS * RATE / SLOTS_PER_TICK / NSEC_PER_SEC, ticks.longest);
}

static void print_cost_of_clients(const char *state, int count, int percent)
{
	struct client clients[CLIENTS];

	for (int i = 0; i < count; i++)
		clients[i] = client_start("-w slots=%d spin " FOR_EVER, percent);
	print_cost(state);
	for (int i = 0; i < count; i++)
		client_stop(clients[i]);
}

static void bench_cost(void)
{
	printf("%-36s %10s  %9s  %13s\n", text("At %d slots a second", RATE), "reads/tick",
	       "CPU, est.", "most accesses");
	if (!emulated())
		return print_cost("As the GPU is now");

	print_cost("Idle");
	gpu_set("wave_answers", "always");
	print_cost_of_clients("A quarter of the slots full", 1, 25);
	print_cost_of_clients("All full, of one process", 1, 100);
	print_cost_of_clients("All full, of four processes", 4, 25);
	gpu_undo_sets();
}

static u64 true_wave_ns(struct client client)
{
	return to_number(gpu_do("resident pasid=%u", client.pasid));
}

/* With the emulated GPU's defaults, under which some waves do not answer. */
static void bench_shares(void)
{
	static const int percents[CLIENTS] = { 45, 25, 15, 5 };
	double truth[CLIENTS], total = 0, named, worst = 0;
	struct client clients[CLIENTS];
	struct recording r;
	struct reading count;

	for (int i = 0; i < CLIENTS; i++)
		clients[i] = client_start("%s -w 'slots=%d %#llx' spin " FOR_EVER,
					  i % 2 ? "-k" : "", percents[i], PC);
	r = recording_start(RATE, 0);
	for (int i = 0; i < CLIENTS; i++)
		truth[i] = -(double)true_wave_ns(clients[i]);
	recording_take(&r, SAMPLES);
	count = event_read(r.fd);
	for (int i = 0; i < CLIENTS; i++) {
		truth[i] += true_wave_ns(clients[i]);
		total += truth[i];
	}

	named = 1 - share_of(&r, NO_PROCESS, ANY);
	printf("\nShares of the named waves in %d samples, and the truth:\n", SAMPLES);
	for (int i = 0; i < CLIENTS; i++) {
		double share = 100 * share_of(&r, clients[i].pid, ANY) / named;

		truth[i] *= 100 / total;
		worst = MAX(worst, MAX(share - truth[i], truth[i] - share));
		printf("  %5.2f / %5.2f", share, truth[i]);
		client_stop(clients[i]);
	}
	printf("\n%-44s %6.2f points\n", "The largest error", worst);
	printf("%-44s %6.3f\n", "wave_ns, against the truth", count.value / total);
	printf("%-44s %6.1f%%\n", "Samples with no process", 100 * (1 - named));
	printf("%-44s %6.1f%%\n", "Samples with no address", 100 * share_of(&r, ANY, 0));
	printf("%-44s %6.0f\n", "Slots a second that emulation allowed",
	       (double)(r.sample[SAMPLES - 1].raw.tick - r.sample->raw.tick) * SLOTS_PER_TICK *
	       NSEC_PER_SEC / count.running);
	recording_stop(&r);
}

int main(void)
{
	if (!pmu_has("type") || geteuid())
		errx(1, "this needs root, and the PMU %s", pmu_name());
	if (!waves_are_on()) {
		printf("\nTo measure wave sampling too, load the module with wave_sampling=1.\n");
		return 0;
	}
	setlinebuf(stdout);
	printf("\nSampling the %s wave slots of %s%s\n", waves_text("caps/slots"),
	       emulated() ? "an EMULATED " : "", pmu_text("identifier"));
	bench_cost();
	if (emulated())
		bench_shares();
	return 0;
}
