// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>

#include "client.h"

/*
 * Takes gpu-client's arguments as the shell would, and returns once its load runs.
 * The client ends with the calling thread, at the latest.
 */
struct client client_start(const char *fmt, ...)
{
	char arguments[512], *command;
	struct client client;
	va_list args;
	int ends[2];
	FILE *output;

	va_start(args, fmt);
	vsnprintf(arguments, sizeof(arguments), fmt, args);
	va_end(args);
	command = text("exec gpu-client -g %s %s", pmu_text("pci_address"), arguments);
	if (pipe2(ends, O_CLOEXEC))
		err(1, "pipe");

	client.pid = must_fork();
	if (!client.pid) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		dup2(ends[1], STDOUT_FILENO);
		/* The client must not keep the test's events open. */
		close_range(STDERR_FILENO + 1, ~0U, 0);
		execl("/bin/sh", "sh", "-c", command, NULL);
		err(1, "sh");
	}
	close(ends[1]);
	output = fdopen(ends[0], "r");
	if (!output || fscanf(output, "%u", &client.pasid) != 1)
		errx(1, "no PASID from: %s", command);
	fclose(output);
	return client;
}

/* Returns when the client and its load have ended. */
void client_stop(struct client client)
{
	kill(client.pid, SIGTERM);
	if (!guest_finish(client.pid))
		errx(1, "the client with PASID %u failed", client.pasid);
}

/* Like gpu_truth(), for the client's work alone. */
u64 client_truth(struct client client, const char *what)
{
	return gpu_truth(text("%s pasid=%u", what, client.pasid));
}
