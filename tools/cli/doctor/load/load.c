// SPDX-License-Identifier: GPL-2.0
/* The parent's side of the load: start the child, ask for runs, and never wait for ever. */
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "load_child.h"
#include "process.h"

/* Starting Vulkan wakes every sleeping GPU, and compiles the shader. */
#define OPEN_MS		30000
/* The child reports a hang itself, unless it is stuck in the kernel. */
#define SILENCE_MS	(LOAD_HANG_MS + 3 * LOAD_REPORT_MS)
#define REAP_MS		2000
#define REAP_POLL_MS	2

/*
 * Returns the child's wait status, or -1 if it would not end.  amdgpu frees all that
 * the child had, but may keep it in an uninterruptible wait for a hung GPU.
 */
static int end_child(struct load *load)
{
	u64 deadline = now_ns() + REAP_MS * NSEC_PER_MSEC;
	int status = -1;

	kill(load->pid, SIGKILL);
	while (!waitpid(load->pid, &status, WNOHANG) && now_ns() < deadline)
		poll(NULL, 0, REAP_POLL_MS);
	close(load->fd);
	load->fd = -1;
	load->pid = 0;
	load->running = false;
	return status;
}

void load_close(struct load *load)
{
	if (load->pid)
		end_child(load);
}

static enum load_status __printf(3, 4) fail(struct load *load, const char *remedy,
					    const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(load->error, sizeof(load->error), fmt, args);
	va_end(args);
	format_to(load->remedy, sizeof(load->remedy), "%s", remedy);
	load_close(load);
	return LOAD_FAILED;
}

static enum load_status child_is_gone(struct load *load)
{
	const char *remedy = "see the load's messages on standard error, and dmesg";
	int status = end_child(load);

	if (status < 0)
		return fail(load, LOAD_REMEDY_DMESG, "the load's process is stuck in the kernel");
	/* The loader starts every driver that is installed, whatever GPU it is for. */
	if (!*load->device) {
		fail(load, LOAD_REMEDY_VULKAN, "Vulkan crashed before it had opened the GPU");
		return LOAD_UNAVAILABLE;
	}
	if (WIFEXITED(status))
		return fail(load, remedy, "the load's process exited with status %d",
			    WEXITSTATUS(status));
	return fail(load, remedy, "the load's process died of signal %d (%s)", WTERMSIG(status),
		    strsignal(WTERMSIG(status)));
}

/* @from has @size bytes too, but need not end. */
static void take_text(char *to, const char *from, size_t size)
{
	size_t length = strnlen(from, size - 1);

	for (size_t i = 0; i < length; i++)
		to[i] = from[i] >= ' ' && from[i] <= '~' ? from[i] : '?';
	to[length] = '\0';
}

static enum load_status take_report(struct load *load, const struct load_report *report)
{
	take_text(load->device, report->device, sizeof(load->device));
	take_text(load->driver, report->driver, sizeof(load->driver));
	if (report->status == LOAD_OK || report->status == LOAD_RUNNING)
		return report->status;

	take_text(load->error, report->error, sizeof(load->error));
	take_text(load->remedy, report->remedy, sizeof(load->remedy));
	load_close(load);
	return report->status == LOAD_UNAVAILABLE ? LOAD_UNAVAILABLE : LOAD_FAILED;
}

/* Take reports until one ends the wait.  Returns LOAD_RUNNING if @until comes first. */
static enum load_status receive(struct load *load, u64 until, struct load_report *report)
{
	struct pollfd child = { .fd = load->fd, .events = POLLIN };
	enum load_status status;
	ssize_t size;

	do {
		poll(&child, 1, timeout_until(min_u64(until, load->deadline)));
		size = recv(load->fd, report, sizeof(*report), MSG_DONTWAIT);
		/* A child that ends with a request unread resets the socket, reports or not. */
		if (size < 0 && errno == ECONNRESET)
			size = recv(load->fd, report, sizeof(*report), MSG_DONTWAIT);

		if (size == sizeof(*report)) {
			status = take_report(load, report);
			if (status != LOAD_RUNNING)
				return status;
			load->deadline = now_ns() + SILENCE_MS * NSEC_PER_MSEC;
		} else if (size >= 0 || errno != EAGAIN) {
			return child_is_gone(load);
		} else if (now_ns() >= load->deadline) {
			return fail(load, LOAD_REMEDY_DMESG,
				    "the load's process does not answer, so the GPU may hang");
		}
	} while (now_ns() < until);
	return LOAD_RUNNING;
}

#ifdef HAVE_VULKAN
static enum load_status start_child(struct load *load, const char *pci_address, enum load_kind kind)
{
	pid_t pid = worker_fork(&load->fd);

	if (pid < 0)
		return fail(load, "try again", "cannot start the load's process: %m");
	if (!pid)
		load_serve(load->fd, pci_address, kind);
	load->pid = pid;
	return LOAD_RUNNING;
}
#else
static enum load_status start_child(struct load *load, const char *pci_address, enum load_kind kind)
{
	fail(load, "install libvulkan-dev and glslang-tools, then build amdgpu-gl2 again",
	     "amdgpu-gl2 was built without Vulkan's headers or glslangValidator");
	return LOAD_UNAVAILABLE;
}
#endif

enum load_status load_open(struct load *load, const char *pci_address, enum load_kind kind)
{
	struct load_report report;
	enum load_status status;

	*load = (struct load){ .fd = -1, .deadline = now_ns() + OPEN_MS * NSEC_PER_MSEC };
	status = start_child(load, pci_address, kind);
	if (status != LOAD_RUNNING)
		return status;

	status = receive(load, load->deadline, &report);
	if (status == LOAD_RUNNING)
		return fail(load, LOAD_REMEDY_DMESG, "the load was not ready after %d s",
			    OPEN_MS / 1000);
	if (status == LOAD_OK) {
		load->pass = report.pass;
		load->pass_ns = report.pass_ns;
	}
	return status;
}

const char *load_kind_name(enum load_kind kind)
{
	static const char *const names[] = {
		[LOAD_COMPUTE] = "compute", [LOAD_ASYNC] = "async", [LOAD_DRAW] = "draw",
		[LOAD_COPY] = "copy",
	};

	return names[kind];
}

pid_t load_pid(const struct load *load)
{
	return load->pid;
}

u64 load_passes_for(const struct load *load, unsigned int ms)
{
	return ms * NSEC_PER_MSEC / (load->pass_ns ?: 1) ?: 1;
}

/* If the send fails the child is gone or stuck, which load_wait() finds out. */
static void request(const struct load *load, u64 word)
{
	send(load->fd, &word, sizeof(word), MSG_DONTWAIT | MSG_NOSIGNAL);
}

void load_start(struct load *load, u64 passes)
{
	if (!load->pid)
		return;
	if (load->running) {
		fail(load, "report a bug", "a run of the load began before the last had ended");
		return;
	}
	request(load, passes ?: 1);
	load->running = true;
	load->deadline = now_ns() + SILENCE_MS * NSEC_PER_MSEC;
}

void load_cut_short(struct load *load)
{
	if (load->running)
		request(load, LOAD_CUT_SHORT);
}

enum load_status load_wait(struct load *load, int timeout_ms, struct load_result *result)
{
	u64 until = timeout_ms < 0 ? NEVER : now_ns() + timeout_ms * NSEC_PER_MSEC;
	struct load_report report;
	enum load_status status;

	if (!load->running)
		return *load->error ? LOAD_FAILED :
				      fail(load, "report a bug", "no run of the load was begun");

	status = receive(load, until, &report);
	if (status != LOAD_OK)
		return status == LOAD_RUNNING ? LOAD_RUNNING : LOAD_FAILED;

	load->running = false;
	*result = (struct load_result){
		.passes = report.run.passes,
		.size.bytes = report.run.passes * load->pass.bytes,
		.size.waves = report.run.passes * load->pass.waves,
		.size.primitives = report.run.passes * load->pass.primitives,
		.size.pixels = report.run.passes * load->pass.pixels,
		.ns = report.run.ns,
		.wrong_words = report.run.wrong_words,
		.correct = !report.run.wrong_words && !report.run.wrong_checksums,
	};
	return LOAD_OK;
}
