// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "trace.h"

#define TRACING		"/sys/kernel/tracing"
#define GROUP		"amdgpu_gl2_selftest"
#define INSTANCE	TRACING "/instances/" GROUP
#define MAX_CPUS	4096

static const char *const functions[] = {
	"gl2_host_read", "gl2_host_write", "gl2_unlock", "gl2_refresh_unlocked"
};

/* Appending leaves other people's probes alone. */
static bool change_probe(const char *command)
{
	int fd = open(TRACING "/kprobe_events", O_WRONLY | O_APPEND);
	bool done = fd >= 0 && write(fd, command, strlen(command)) > 0;

	if (fd >= 0)
		close(fd);
	return done;
}

static void remove_probes(void)
{
	rmdir(INSTANCE);
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		change_probe(text("-:" GROUP "/%s\n", functions[i]));
}

/* Returns false if the kernel has no kprobe events. */
bool trace_start(void)
{
	if (access(TRACING "/instances", F_OK))
		mount("tracefs", TRACING, "tracefs", 0, NULL);
	/* Under lockdown the file is there, but cannot be opened. */
	if (!change_probe("\n"))
		return false;
	remove_probes();
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		if (!change_probe(text("p:" GROUP "/%s amdgpu_gl2:%s\n", functions[i],
				       functions[i])))
			errx(1, "cannot probe %s", functions[i]);
	if (mkdir(INSTANCE, 0700))
		err(1, INSTANCE);

	/* A stretch must not be seen before its end can be. */
	trace_stop();
	file_write(INSTANCE "/buffer_size_kb", "4096");
	file_write(INSTANCE "/events/" GROUP "/enable", "1");
	file_write(INSTANCE "/tracing_on", "1");
	return true;
}

void trace_stop(void)
{
	file_write(INSTANCE "/tracing_on", "0");
}

struct stretch {
	unsigned int reads, writes;
	double start;
};

static void add_stretch(struct stretches *s, const struct stretch *one, double end)
{
	if (!one->reads && !one->writes)
		return;

	s->rested += s->count && one->start - s->last_end >= s->last_end - s->last_start;
	s->last_start = one->start;
	s->last_end = end;
	s->count++;
	s->reads += one->reads;
	s->writes += one->writes;
	s->longest = MAX(s->longest, one->reads + one->writes);
	s->most_reads = MAX(s->most_reads, one->reads);
	s->most_writes = MAX(s->most_writes, one->writes);
}

struct trace trace_finish(void)
{
	struct stretch *cpus = calloc(MAX_CPUS, sizeof(*cpus));
	struct trace trace = {};
	char line[256], flags[8];
	unsigned int cpu;
	double time;
	FILE *file;

	trace_stop();
	file = fopen(INSTANCE "/trace", "r");
	if (!file || !cpus)
		err(1, "cannot read the trace");

	/* gl2/0000:00:10.-93 [001] d..1. 12.345678: gl2_host_read: (gl2_host_read+0x4/0x30) */
	while (fgets(line, sizeof(line), file)) {
		bool in_thread;

		trace.updates += !!strstr(line, ": gl2_refresh_unlocked");
		if (*line == '#' || sscanf(line, "%*[^[][%u] %7s %lf", &cpu, flags, &time) != 3 ||
		    cpu >= MAX_CPUS || !strchr("dD", *flags))
			continue;
		cpus[cpu].start = cpus[cpu].start ?: time;
		cpus[cpu].reads += !!strstr(line, ": gl2_host_read");
		cpus[cpu].writes += !!strstr(line, ": gl2_host_write");
		if (!strstr(line, ": gl2_unlock"))
			continue;

		in_thread = strstr(line, "gl2/") && !strpbrk(flags, "hH");
		add_stretch(in_thread ? &trace.thread : &trace.others, &cpus[cpu], time);
		memset(&cpus[cpu], 0, sizeof(*cpus));
	}
	fclose(file);
	free(cpus);
	remove_probes();
	return trace;
}
