// SPDX-License-Identifier: GPL-2.0
/*
 * Run doctor's load without doctor, and print each outcome as a line of JSON.
 *
 *	[KIND=compute|async|draw|copy] drive PCI_ADDRESS STEP...
 *
 *	start=N		begin a run of N passes, or an endless one with 0
 *	start_ms=N	begin a run of about N ms
 *	cut		cut it short
 *	wait		wait for its end
 *	poll		the same, with a timeout of 0 again and again
 *	look=N		wait at most N ms
 *	sh=COMMAND	run a command, with the child's process ID in $CHILD
 *	close		close the load
 */
#include <stdlib.h>
#include <string.h>

#include "load.h"

static const char *const status_names[] = {
	[LOAD_OK] = "ok", [LOAD_RUNNING] = "running",
	[LOAD_UNAVAILABLE] = "unavailable", [LOAD_FAILED] = "failed",
};

static struct load load;

/* Anything else that JSON forbids is left in, for jq to refuse. */
static void print_text(const char *key, const char *text)
{
	printf(", \"%s\": \"", key);
	for (; *text; text++)
		printf("%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
	putchar('"');
}

static void begin_line(enum load_status status)
{
	printf("{\"status\": \"%s\"", status_names[status]);
	print_text("error", load.error);
	print_text("remedy", load.remedy);
}

static void print_size(const char *prefix, const struct load_size *size)
{
	printf(", \"%sbytes\": %llu, \"%swaves\": %llu", prefix, size->bytes, prefix, size->waves);
	printf(", \"%sprimitives\": %llu, \"%spixels\": %llu", prefix, size->primitives, prefix,
	       size->pixels);
}

static enum load_kind chosen_kind(void)
{
	for (int kind = 0; kind < NR_LOAD_KINDS; kind++)
		if (!strcmp(getenv("KIND") ?: "compute", load_kind_name(kind)))
			return kind;
	die_usage("unknown KIND");
}

static void open_load(const char *pci_address)
{
	begin_line(load_open(&load, pci_address, chosen_kind()));
	print_text("device", load.device);
	print_text("driver", load.driver);
	print_size("pass_", &load.pass);
	printf(", \"pass_ns\": %llu}\n", load.pass_ns);
}

static void wait_for_run(int timeout_ms, bool again)
{
	struct load_result result = {};
	enum load_status status;
	u64 calls = 0;

	do {
		status = load_wait(&load, timeout_ms, &result);
		calls++;
	} while (again && status == LOAD_RUNNING);

	begin_line(status);
	printf(", \"passes\": %llu", result.passes);
	print_size("", &result.size);
	printf(", \"ns\": %llu, \"wrong_words\": %llu, \"correct\": %s, \"calls\": %llu}\n",
	       result.ns, result.wrong_words, result.correct ? "true" : "false", calls);
}

static void take_step(const char *step)
{
	const char *value = strchr(step, '=') ? strchr(step, '=') + 1 : "";

	if (starts_with(step, "start=")) {
		load_start(&load, (u64)atoi(value) ?: NEVER);
	} else if (starts_with(step, "start_ms=")) {
		load_start(&load, load_passes_for(&load, atoi(value)));
	} else if (!strcmp(step, "cut")) {
		load_cut_short(&load);
	} else if (!strcmp(step, "wait")) {
		wait_for_run(-1, false);
	} else if (!strcmp(step, "poll")) {
		wait_for_run(0, true);
	} else if (starts_with(step, "look=")) {
		wait_for_run(atoi(value), false);
	} else if (starts_with(step, "sh=")) {
		fflush(stdout);
		if (system(value))
			die("failed: %s", value);
	} else if (!strcmp(step, "close")) {
		load_close(&load);
	} else {
		die_usage("unknown step %s", step);
	}
}

int main(int argc, char **argv)
{
	char pid[TEXT_MAX];

	if (argc < 2)
		die_usage("usage: drive PCI_ADDRESS STEP...");
	open_load(argv[1]);
	format_to(pid, sizeof(pid), "%d", load.pid);
	/* To kill, 0 would mean the whole process group. */
	setenv("CHILD", load.pid ? pid : "none", 1);

	for (int i = 2; i < argc; i++)
		take_step(argv[i]);
	load_close(&load);
	return EXIT_SUCCESS;
}
