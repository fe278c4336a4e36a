// SPDX-License-Identifier: GPL-2.0
/*
 * Stand-ins for the amdgpu_waves PMU and for the naming of kernels, linked into the whole
 * command with --wrap.  made_up_waves.py is their other side.
 *
 * The event of the PMU of type N is the file "ring-N", which the command maps as perf's ring,
 * and whose first bytes it reads as the totals.  Without that file, the open fails with
 * FAKE_ERRNO.  The open writes its rate to "rate", and "enabled" exists while an event is.
 *
 * The file "symbols-PID" has "ADDRESS SIZE NAME" and a NUL for each kernel.  It may grow, and
 * is read only while the process lives.  Freeing a process's names creates "freed-PID".
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "fake.h"
#include "profile/names/symbols.h"
#include "util.h"

#define MAX_SYMBOLS	65536
#define SAMPLE_TYPE	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW)

struct symbols {
	pid_t pid;
	long offset;
	int count;
	struct symbol symbol[MAX_SYMBOLS];
};

typeof(syscall) __real_syscall;
typeof(ioctl) __real_ioctl;

static int open_event(const struct perf_event_attr *attr)
{
	char name[WORD_MAX];
	FILE *rate;
	int fd;

	if (attr->config)
		return eventfd(0, EFD_CLOEXEC);
	if (attr->sample_type != SAMPLE_TYPE || !attr->disabled || !attr->freq)
		abort();
	rate = fopen("rate", "we");
	fprintf(rate, "%llu\n", attr->sample_freq);
	fclose(rate);

	format_to(name, sizeof(name), "ring-%u", attr->type);
	fd = open(name, O_RDWR | O_CLOEXEC);
	errno = setting("FAKE_ERRNO");
	return fd;
}

long __wrap_syscall(long number, long a, long b, long c, long d, long e, long f)
{
	if (number == SYS_perf_event_open)
		return open_event((void *)a);
	return __real_syscall(number, a, b, c, d, e, f);
}

int __wrap_ioctl(int fd, unsigned long request, void *argument)
{
	if (request == PERF_EVENT_IOC_ENABLE)
		close(creat("enabled", 0644));
	else if (request == PERF_EVENT_IOC_DISABLE)
		unlink("enabled");
	else
		return __real_ioctl(fd, request, argument);
	return 0;
}

struct symbols *__wrap_symbols_new(pid_t pid)
{
	struct symbols *s = alloc_or_die(calloc(1, sizeof(*s)));

	s->pid = pid;
	return s;
}

void __wrap_symbols_refresh(struct symbols *s)
{
	char path[WORD_MAX];
	u64 address, size;
	FILE *file;

	format_to(path, sizeof(path), "symbols-%d", s->pid);
	file = kill(s->pid, 0) ? NULL : fopen(path, "re");
	if (!file)
		return;
	fseek(file, s->offset, SEEK_SET);
	while (fscanf(file, "%llu %llu%*c", &address, &size) == 2) {
		size_t room = 0;
		char *name = NULL;

		if (getdelim(&name, &room, '\0', file) < 0 || s->count == MAX_SYMBOLS)
			abort();
		s->symbol[s->count++] = (struct symbol){ name, name, name, address, size };
	}
	s->offset = ftell(file);
	fclose(file);
}

const struct symbol *__wrap_symbols_find(struct symbols *s, u64 pc)
{
	for (int i = s->count - 1; i >= 0; i--)
		if (pc - s->symbol[i].address < s->symbol[i].size)
			return &s->symbol[i];
	return NULL;
}

const char *__wrap_symbols_trouble(const struct symbols *s)
{
	return s->count ? NULL : "it has no\033[2J symbols";
}

/* Fails, as without llvm-objdump, unless FAKE_OBJDUMP=1. */
bool __wrap_symbols_annotate(FILE *out, struct symbols *s, const struct symbol *symbol,
			     const struct hot_address *hot, int count)
{
	for (int i = 0; setting("FAKE_OBJDUMP") && i < count; i++)
		fprintf(out, "instruction %d %s %llu %.3f %llu\n", s->pid, symbol->name,
			hot[i].pc - symbol->address, hot[i].share, hot[i].samples);
	return setting("FAKE_OBJDUMP");
}

void __wrap_symbols_free(struct symbols *s)
{
	char path[WORD_MAX];

	format_to(path, sizeof(path), "freed-%d", s->pid);
	close(creat(path, 0644));
	for (int i = 0; i < s->count; i++)
		free((void *)s->symbol[i].name);
	free(s);
}
