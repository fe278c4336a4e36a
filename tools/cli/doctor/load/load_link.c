// SPDX-License-Identifier: GPL-2.0
/* The child's end of the socket to load.c. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "load_vulkan.h"

static struct load_report report;
static int parent;

void link_open(int fd)
{
	parent = fd;
}

/* Every later report carries the GPU's names. */
void link_set_names(const char *device, const char *driver)
{
	format_to(report.device, sizeof(report.device), "%s", device);
	format_to(report.driver, sizeof(report.driver), "%s", driver);
}

static void send_report(enum load_status status)
{
	report.status = status;
	/* A parent that has signs of life left to read needs no more. */
	send(parent, &report, sizeof(report),
	     MSG_NOSIGNAL | (status == LOAD_RUNNING ? MSG_DONTWAIT : 0));
}

void send_progress(void)
{
	send_report(LOAD_RUNNING);
}

void send_ready(struct load_size pass, u64 pass_ns)
{
	report.pass = pass;
	report.pass_ns = pass_ns;
	send_report(LOAD_OK);
}

void send_result(struct load_run run)
{
	report.run = run;
	send_report(LOAD_OK);
}

void give_up(enum load_status status, const char *remedy, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(report.error, sizeof(report.error), fmt, args);
	va_end(args);
	format_to(report.remedy, sizeof(report.remedy), "%s", remedy);
	send_report(status);
	_exit(EXIT_FAILURE);
}

/* Returns false if the parent has sent no request yet. */
bool next_request(u64 *request, int flags)
{
	ssize_t size = recv(parent, request, sizeof(*request), flags);

	if (size == sizeof(*request))
		return true;
	if (size < 0 && (errno == EAGAIN || errno == EINTR))
		return false;
	_exit(EXIT_SUCCESS);
}
