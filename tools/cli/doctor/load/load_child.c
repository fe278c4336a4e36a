// SPDX-License-Identifier: GPL-2.0
/* The load's child: warm up, and then cut each run that the parent asks for into batches. */
#include <sys/socket.h>

#include "load_vulkan.h"

/* Far below amdgpu's job timeout, and short enough for a desktop to stay usable. */
#define BATCH_MS	10

/* Each round is timed by the one before, while the GPU's clocks rise. */
static const int warm_up_ms[] = { 0, 0, 50, 100 };

static u64 pass_ns;

static u64 passes_in(int ms)
{
	return ms * NSEC_PER_MSEC / pass_ns ?: 1;
}

/* Run @wanted passes, or fewer if the parent says so. */
static struct load_run run(struct passes *passes, u64 wanted)
{
	u64 most = min_u64(passes_in(BATCH_MS), MAX_BATCH_PASSES);
	u64 start = now_ns(), reported = start, submitted = 0, finished = 0, request;
	struct load_run done = {};

	do {
		struct batch_errors errors;

		while (done.passes < wanted && submitted - finished < NR_BATCHES) {
			int count = min_u64(wanted - done.passes, most);

			batch_submit(passes, &passes->batches[submitted++ % NR_BATCHES], count);
			done.passes += count;
		}
		errors = batch_finish(passes, &passes->batches[finished++ % NR_BATCHES]);
		done.wrong_words += errors.wrong_words;
		done.wrong_checksums += errors.wrong_checksum;
		done.ns = now_ns() - start;

		if (next_request(&request, MSG_DONTWAIT))
			wanted = done.passes;
		if (now_ns() - reported >= LOAD_REPORT_MS * NSEC_PER_MSEC) {
			send_progress();
			reported = now_ns();
		}
	} while (done.passes < wanted || finished < submitted);
	return done;
}

static void warm_up(struct passes *passes)
{
	/* The very first pass writes a pattern, but has none to read. */
	pass_ns = NEVER;
	run(passes, 1);

	for (int i = 0; i < ARRAY_SIZE(warm_up_ms); i++) {
		struct load_run done = run(passes, passes_in(warm_up_ms[i]));

		if (done.wrong_words || done.wrong_checksums)
			give_up(LOAD_FAILED, "undo any overclocking, and " LOAD_REMEDY_DMESG,
				"the load's results were wrong in its warm-up: %llu wrong words, %llu wrong checksums",
				done.wrong_words, done.wrong_checksums);
		pass_ns = done.ns / done.passes ?: 1;
	}
}

void load_serve(int fd, const char *pci_address)
{
	struct device device = {};
	struct passes passes;
	u64 request;

	link_open(fd);
	device_open(&device, pci_address);
	/* If the GPU hangs from here on, the parent knows its name. */
	send_progress();
	passes_prepare(&passes, &device);
	warm_up(&passes);
	send_ready(passes.bytes, passes.waves, pass_ns);

	for (;;) {
		/* A run may have ended by itself before it could be cut short. */
		if (!next_request(&request, 0) || request == LOAD_CUT_SHORT)
			continue;
		send_result(run(&passes, request));
	}
}
