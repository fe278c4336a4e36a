// SPDX-License-Identifier: GPL-2.0
/*
 * gpu-client: a process that amdgpu knows, whose work is a load of the emulated GPU.
 * Documentation/developer/emulator-commands.rst describes it.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "../port.h"
#include "drm_client.h"
#include "kfd_client.h"

#define DEVICES		"/sys/bus/pci/devices/"
#define MAX_WAVES	16	/* options */
#define FIRST_POLL_MS	5
#define LAST_POLL_MS	100
#define MAX_POLLS	600	/* for a VMID: about a minute */

struct options {
	const char *gpu, *report;
	const char *waves[MAX_WAVES + 1];
	char load[LINE_SIZE];
	enum { ON_RING, MAPPED_BY_COMMAND, IN_KFD } queue;
	int delay_ms;
};

static const char usage[] =
	"usage: gpu-client [-g PCI] [-n NAME] [-k | -K] [-d MS] [-w WAVES]... [-r FILE]\n"
	"                  [KIND [OPTION...]]";

static struct options options = { .gpu = "*" };
static struct drm_submitter client;
static char gpu[sizeof("0000:00:10.0")];
static sigset_t stop_signals;

static void bad_arguments(void)
{
	errx(2, "%s", usage);
}

static void parse_arguments(int argc, char **argv)
{
	int option, waves = 0;
	char *end;

	while ((option = getopt(argc, argv, "+d:g:kKn:r:w:")) != -1) {
		switch (option) {
		case 'd':
			options.delay_ms = strtol(optarg, &end, 10);
			if (end == optarg || *end || options.delay_ms < 0)
				bad_arguments();
			break;
		case 'g':
			options.gpu = optarg;
			break;
		case 'k':
			options.queue = MAPPED_BY_COMMAND;
			break;
		case 'K':
			options.queue = IN_KFD;
			break;
		case 'n':
			prctl(PR_SET_NAME, optarg);
			break;
		case 'r':
			options.report = optarg;
			break;
		case 'w':
			if (waves == MAX_WAVES)
				errx(2, "-w can be given %d times", MAX_WAVES);
			options.waves[waves++] = optarg;
			break;
		default:
			bad_arguments();
		}
	}
	join_words(options.load, argv + optind);
}

static int open_render_node(void)
{
	char path[256];
	glob_t found;
	int fd;

	snprintf(path, sizeof(path), DEVICES "%s/drm/renderD*", options.gpu);
	if (glob(path, 0, NULL, &found))
		errx(1, "there is no %s", path);
	memcpy(gpu, found.gl_pathv[0] + strlen(DEVICES), sizeof(gpu) - 1);
	snprintf(path, sizeof(path), "/dev/dri/%s", basename(found.gl_pathv[0]));
	globfree(&found);
	fd = open(path, O_RDWR);
	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

static void must(int error, const char *what)
{
	errno = -error;
	if (error < 0)
		err(1, "cannot %s", what);
}

/* Returns false if the client has been told to stop. */
static bool rest(int ms)
{
	const struct timespec time = { ms / 1000, ms % 1000 * 1000000 };

	return sigtimedwait(&stop_signals, NULL, &time) < 0;
}

/* Asking is slow in the guest, so the longer a wait has lasted the rarer it gets. */
static int poll_ms(int polls)
{
	return FIRST_POLL_MS + polls < LAST_POLL_MS ? FIRST_POLL_MS + polls : LAST_POLL_MS;
}

/*
 * With no interrupts, amdgpu sees the end of a job after half a second, or when its list of
 * fences is read. Other clients' jobs may be holding up ours, so read the list if we may.
 */
static void hurry_fences(void)
{
	char path[256], text[4096];
	glob_t found;
	int fd;

	snprintf(path, sizeof(path), DEVICES "%s/drm/card*", gpu);
	if (glob(path, 0, NULL, &found))
		return;
	snprintf(path, sizeof(path), "/sys/kernel/debug/dri/%s/amdgpu_fence_info",
		 basename(found.gl_pathv[0]) + strlen("card"));
	globfree(&found);
	fd = open(path, O_RDONLY);
	if (fd < 0)
		return;
	if (read(fd, text, sizeof(text)) < 0)
		warn("%s", path);
	close(fd);
}

/* amdgpu counts engine time, and lends a VMID, for as long as a job is under way. */
static void keep_submitting(void)
{
	if (options.queue == ON_RING && drm_client_idle(&client))
		must(drm_client_submit(&client), "submit a job");
}

static void become_client(int fd)
{
	int pasid;

	if (options.queue != IN_KFD)
		return must(drm_client_open(&client, fd), "become a client of amdgpu");
	must(kfd_client_open(fd), "become a client of KFD");
	/* On Linux 6.12, KFD has replaced the PASID with its own. */
	pasid = drm_client_pasid(fd);
	must(pasid, "read the PASID");
	client.pasid = pasid;
}

static void get_vmid(void)
{
	if (options.queue == MAPPED_BY_COMMAND)
		port_ask(gpu, "mes map %u", client.pasid);
	for (int polls = 0; polls < MAX_POLLS; polls++) {
		keep_submitting();
		if (!rest(poll_ms(polls)))
			exit(0);
		if (strtoul(port_ask(gpu, "get vmids %u", client.pasid), NULL, 0))
			return;
		hurry_fences();
	}
	errx(1, "PASID %u gets no VMID", client.pasid);
}

static void report_pasid(void)
{
	FILE *file = options.report ? fopen(options.report, "w") : stdout;

	if (!file || fprintf(file, "%u\n", client.pasid) < 0 || fflush(file) ||
	    (options.report && fclose(file)))
		err(1, "%s", options.report ?: "standard output");
}

static void work(void)
{
	for (int polls = 0; rest(poll_ms(polls)); polls++) {
		if (atoi(port_ask(gpu, "get busy pasid=%u", client.pasid)))
			keep_submitting();
		else if (*options.load)
			return;
	}
	port_ask(gpu, "stop pasid=%u", client.pasid);
}

int main(int argc, char **argv)
{
	/* Blocked, they never cut a command short, and reach even a namespace's first process. */
	sigaddset(&stop_signals, SIGTERM);
	sigaddset(&stop_signals, SIGINT);
	sigprocmask(SIG_BLOCK, &stop_signals, NULL);

	parse_arguments(argc, argv);
	become_client(open_render_node());
	get_vmid();
	for (const char **waves = options.waves; *waves; waves++)
		port_ask(gpu, "waves pasid=%u %s", client.pasid, *waves);
	if (rest(options.delay_ms)) {
		if (*options.load)
			port_ask(gpu, "load %s pasid=%u", options.load, client.pasid);
		report_pasid();
		work();
	}
	if (options.queue == MAPPED_BY_COMMAND)
		port_ask(gpu, "mes unmap %u", client.pasid);
	hurry_fences();
	return 0;
}
