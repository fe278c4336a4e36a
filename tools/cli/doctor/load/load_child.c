// SPDX-License-Identifier: GPL-2.0
/* The load's child: warm up, and then cut each run that the parent asks for into batches. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "load_vulkan.h"

/* Far below amdgpu's job timeout, and short enough for a desktop to stay usable. */
#define BATCH_MS	10

/* Each round is timed by the one before, while the GPU's clocks rise. */
static const int warm_up_ms[] = { 0, 0, 50, 100 };

static struct load_report report;
static int parent;

static void send_report(enum load_status status)
{
	report.status = status;
	/* A parent that has signs of life left to read needs no more. */
	send(parent, &report, sizeof(report),
	     MSG_NOSIGNAL | (status == LOAD_RUNNING ? MSG_DONTWAIT : 0));
}

void give_up(enum load_status status, const char *remedy, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(report.error, sizeof(report.error), fmt, args);
	va_end(args);
	put_text(report.remedy, sizeof(report.remedy), "%s", remedy);
	send_report(status);
	_exit(EXIT_FAILURE);
}

/* Returns false if the parent has sent no request yet. */
static bool next_request(u64 *request, int flags)
{
	ssize_t size = recv(parent, request, sizeof(*request), flags);

	if (size == sizeof(*request))
		return true;
	if (size < 0 && (errno == EAGAIN || errno == EINTR))
		return false;
	_exit(EXIT_SUCCESS);
}

static u64 passes_in(int ms)
{
	return ms * NSEC_PER_MSEC / report.pass_ns ?: 1;
}

/* Run @wanted passes, or fewer if the parent says so, and leave the outcome in the report. */
static void run(struct passes *passes, u64 wanted)
{
	u64 most = min_u64(passes_in(BATCH_MS), MAX_BATCH_PASSES);
	u64 start = now_ns(), reported = start, submitted = 0, finished = 0, request;

	report.passes = 0;
	report.wrong_words = 0;
	report.wrong_checksums = 0;
	do {
		while (report.passes < wanted && submitted - finished < NR_BATCHES) {
			int count = min_u64(wanted - report.passes, most);

			batch_submit(passes, &passes->batches[submitted++ % NR_BATCHES], count);
			report.passes += count;
		}
		batch_finish(passes, &passes->batches[finished++ % NR_BATCHES], &report);
		report.ns = now_ns() - start;

		if (next_request(&request, MSG_DONTWAIT))
			wanted = report.passes;
		if (now_ns() - reported >= LOAD_REPORT_MS * NSEC_PER_MSEC) {
			send_report(LOAD_RUNNING);
			reported = now_ns();
		}
	} while (report.passes < wanted || finished < submitted);
}

static void warm_up(struct passes *passes)
{
	/* The very first pass writes a pattern, but has none to read. */
	report.pass_ns = NEVER;
	run(passes, 1);

	for (int i = 0; i < ARRAY_SIZE(warm_up_ms); i++) {
		run(passes, passes_in(warm_up_ms[i]));
		if (report.wrong_words || report.wrong_checksums)
			give_up(LOAD_FAILED, "undo any overclocking, and " LOAD_REMEDY_DMESG,
				"the load's results were wrong in its warm-up: %llu wrong words, %llu wrong checksums",
				report.wrong_words, report.wrong_checksums);
		report.pass_ns = report.ns / report.passes ?: 1;
	}
}

void load_serve(int fd, const char *pci_address)
{
	struct device device = {};
	struct passes passes;
	u64 request;

	parent = fd;
	device_open(&device, pci_address, &report);
	/* If the GPU hangs from here on, the parent knows its name. */
	send_report(LOAD_RUNNING);
	passes_prepare(&passes, &device);
	report.pass_bytes = passes.bytes;
	report.pass_waves = passes.waves;
	warm_up(&passes);
	send_report(LOAD_OK);

	for (;;) {
		/* A run may have ended by itself before it could be cut short. */
		if (!next_request(&request, 0) || request == LOAD_CUT_SHORT)
			continue;
		run(&passes, request);
		send_report(LOAD_OK);
	}
}
