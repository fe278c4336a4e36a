// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <termios.h>

#include "gpu.h"

#define LINE_SIZE	256
#define MAX_SETS	32
#define SH_CANNOT_RUN	126
#define SH_NOT_FOUND	127

/* The commands that put the switches back.  Shared memory outlives a test that dies. */
static struct {
	unsigned int count;
	bool reload;
	char command[MAX_SETS][LINE_SIZE];
} *undo;

static void __attribute__((constructor)) map_undo(void)
{
	undo = mmap(NULL, sizeof(*undo), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (undo == MAP_FAILED)
		err(1, "mmap");
}

bool emulated(void)
{
	return getenv("GL2_EMULATOR");
}

bool can_load(void)
{
	return emulated() || getenv("GL2_LOAD");
}

/* Returns when the load has ended.  A command that ran may fail: it may be a timeout. */
void some_load(void)
{
	int status;

	if (emulated())
		return gpu_load("mixed");
	status = system(text("(%s\n) >&2", getenv("GL2_LOAD")));
	if (status < 0 || WEXITSTATUS(status) == SH_CANNOT_RUN ||
	    WEXITSTATUS(status) == SH_NOT_FOUND)
		errx(1, "cannot run the load: %s", getenv("GL2_LOAD"));
}

/* Returns what follows "ok". */
char *gpu_do(const char *fmt, ...)
{
	static __thread char address[32];
	char command[LINE_SIZE], reply[LINE_SIZE];
	int port = open(getenv("GL2_EMULATOR"), O_RDWR | O_NOCTTY);
	size_t used = 0;
	va_list args;

	va_start(args, fmt);
	vsnprintf(command, sizeof(command), fmt, args);
	va_end(args);
	if (!*address)
		snprintf(address, sizeof(address), "%s", pmu_text("pci_address"));

	/* A test that was killed may have left its answer unread. */
	if (port < 0 || flock(port, LOCK_EX) || tcflush(port, TCIFLUSH) ||
	    dprintf(port, "%s %s\n", address, command) < 0)
		err(1, "%s", getenv("GL2_EMULATOR"));
	do {
		ssize_t size = read(port, reply + used, sizeof(reply) - used);

		if (size <= 0)
			err(1, "no answer to '%s'", command);
		used += size;
	} while (reply[used - 1] != '\n');
	/* A process that another thread has just forked may hold the descriptor too. */
	flock(port, LOCK_UN);
	close(port);

	reply[used - 1] = '\0';
	if (strncmp(reply, "ok", 2))
		errx(1, "%s: %s", command, reply);
	return text("%s", reply + (reply[2] ? 3 : 2));
}

u64 gpu_get(const char *key)
{
	return to_number(gpu_do("get %s", key));
}

u64 gpu_accesses(void)
{
	return gpu_get("reads") + gpu_get("writes");
}

/* Returns when the load has ended. */
void gpu_load(const char *load)
{
	gpu_do("load %s", load);
	while (gpu_get("busy"))
		sleep_ms(10);
}

/* What has really happened since power-on: "gl2c HIT", or "sq 4 17" for one instance. */
u64 gpu_truth(const char *what)
{
	return to_number(gpu_do("truth %s", what));
}

/* The true count on all instances, for the select that the PMU gives an event. */
u64 gpu_truth_of(const char *spec)
{
	return gpu_truth(text("%s %u", block_name(event_block(spec)), event_select(spec)));
}

/* Set a switch until gpu_undo_sets(). */
void gpu_set(const char *name, const char *value)
{
	if (undo->count == MAX_SETS)
		errx(1, "too many switches to put back");
	snprintf(undo->command[undo->count++], LINE_SIZE, "set %s %s", name,
		 gpu_do("get %s", name));
	gpu_do("set %s %s", name, value);
}

/* Reload the module, with the PMU on the same CPU as before. */
void reload_module(void)
{
	if (!guest_do(text("taskset -pc %llu $$ > /dev/null; rmmod amdgpu_gl2; load_module",
			   pmu_number("cpumask"))))
		errx(1, "cannot load the module again");
}

/* Like gpu_set(), for a switch that the module tests only once: the module is reloaded. */
void gpu_become(const char *name, const char *value)
{
	gpu_set(name, value);
	undo->reload = true;
	reload_module();
}

void gpu_undo_sets(void)
{
	while (undo->count)
		gpu_do("%s", undo->command[--undo->count]);
	if (undo->reload)
		reload_module();
	undo->reload = false;
}

/* Start a command that can call the functions of vm/guest/lib.sh. */
pid_t guest_start(const char *command)
{
	pid_t pid = must_fork();

	if (!pid) {
		execl("/bin/sh", "sh", "-ec", text(". /lib.sh; %s", command), NULL);
		err(1, "sh");
	}
	return pid;
}

/* Wait for a child, and return whether it succeeded. */
bool guest_finish(pid_t pid)
{
	int status;

	return waitpid(pid, &status, 0) == pid && !status;
}

bool guest_do(const char *command)
{
	return guest_finish(guest_start(command));
}
