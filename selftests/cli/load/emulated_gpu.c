// SPDX-License-Identifier: GPL-2.0
/* Finding the emulated GPUs in sysfs, and giving them work through the control port. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "emulated.h"

#define DEVICES			"/sys/bus/pci/devices/"
#define DEFAULT_PORT		"/dev/ttyS1"
#define LINE_SIZE		256
#define BUSY_POLL_US		500
#define VMID_POLL_US		5000
#define WAKE_EVERY_US		20000
/* A load that is still busy after this many polls may be waiting for a VMID. */
#define PATIENT_POLLS		20
#define SLOTS_PERCENT		75

#define CP_PERFMON_CNTL		0xd808
#define  PERFMON_STATE_MASK	0xf
#define  PERFMON_STATE_COUNT	1

/* The uapi headers of DRM are in a package of their own.  All zeroes ask for no strings. */
#define DRM_VERSION_SIZE	64
#define DRM_IOCTL_VERSION	_IOWR('d', 0, char[DRM_VERSION_SIZE])

/* Returns the value in the answer, until the next call, or NULL if the command was refused. */
static __printf(2, 3) const char *command(const struct gpu *gpu, const char *fmt, ...)
{
	const char *path = getenv("GL2_EMULATOR") ?: DEFAULT_PORT;
	static char line[LINE_SIZE];
	static int port = -1;
	size_t used = 0;
	va_list args;

	va_start(args, fmt);
	vsnprintf(line, sizeof(line), fmt, args);
	va_end(args);

	if (port < 0)
		port = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
	/* A caller that was killed may have left its answer unread. */
	if (port < 0 || flock(port, LOCK_EX) || tcflush(port, TCIFLUSH) ||
	    dprintf(port, "%s %s\n", gpu->address, line) < 0)
		err(1, "%s", path);
	do {
		ssize_t size = read(port, line + used, sizeof(line) - used);

		if (size <= 0)
			errx(1, "%s does not answer", path);
		used += size;
	} while (line[used - 1] != '\n');
	flock(port, LOCK_UN);

	line[used - 1] = '\0';
	if (!strncmp(line, "ok", 2))
		return line + 2 + (line[2] == ' ');
	warnx("%s: %s", gpu->address, line);
	return NULL;
}

static u64 number(const char *answer)
{
	if (!answer)
		exit(1);
	return strtoull(answer, NULL, 0);
}

static u64 read_vram_bytes(const struct gpu *gpu)
{
	char path[PATH_MAX];
	u64 bytes;
	FILE *file;

	snprintf(path, sizeof(path), DEVICES "%s/mem_info_vram_total", gpu->address);
	file = fopen(path, "re");
	if (!file || fscanf(file, "%llu", &bytes) != 1)
		err(1, "%s", path);
	fclose(file);
	return bytes;
}

/* Like Mesa, this leaves out a GPU whose render node the user cannot open. */
int gpus_find(struct gpu gpus[MAX_GPUS])
{
	glob_t nodes;
	int count = 0;

	if (glob(DEVICES "*/drm/renderD*", 0, NULL, &nodes))
		return 0;
	for (size_t i = 0; i < nodes.gl_pathc && count < MAX_GPUS; i++) {
		const char *path = nodes.gl_pathv[i], *address = path + strlen(DEVICES), *chip;
		struct gpu *gpu = &gpus[count];

		snprintf(gpu->address, sizeof(gpu->address), "%.*s", (int)strcspn(address, "/"),
			 address);
		snprintf(gpu->node, sizeof(gpu->node), "/dev/dri/%s", basename(path));
		chip = access(gpu->node, R_OK | W_OK) ? NULL : command(gpu, "get chip");
		if (!chip)
			continue;
		snprintf(gpu->chip, sizeof(gpu->chip), "%s", chip);
		gpu->vram_bytes = read_vram_bytes(gpu);
		count++;
	}
	globfree(&nodes);
	return count;
}

bool gpu_was_reset(struct gpu *gpu)
{
	return number(command(gpu, "get resets")) != gpu->resets;
}

/*
 * amdgpu gives the process a VMID for a job, and leaves it until another client needs it.
 * A job's fence takes half a second here, so the loads have no jobs of their own.
 */
static bool hold_vmid(struct gpu *gpu)
{
	while (gpu->client.pasid && !number(command(gpu, "get vmids %u", gpu->client.pasid))) {
		if (gpu_was_reset(gpu) ||
		    (drm_client_idle(&gpu->client) && drm_client_submit(&gpu->client)))
			return false;
		usleep(VMID_POLL_US);
	}
	return true;
}

bool gpu_open(struct gpu *gpu)
{
	int error;

	gpu->node_fd = open(gpu->node, O_RDWR | O_CLOEXEC);
	gpu->resets = number(command(gpu, "get resets"));
	if (gpu->node_fd < 0)
		return false;

	/* On the host, the node is a plain file, which has no PASID. */
	error = drm_client_open(&gpu->client, gpu->node_fd);
	if (error && error != -ENODATA)
		return false;
	snprintf(gpu->owner, sizeof(gpu->owner), "%s=%u", error ? "vmid" : "pasid",
		 gpu->client.pasid);
	return hold_vmid(gpu) && command(gpu, "waves %s slots=%d", gpu->owner, SLOTS_PERCENT);
}

bool gpu_is_counting(struct gpu *gpu)
{
	return (number(command(gpu, "get reg %d", CP_PERFMON_CNTL)) & PERFMON_STATE_MASK) ==
	       PERFMON_STATE_COUNT;
}

/* Any ioctl wakes the GPU and restarts its autosuspend timer, as a submission does. */
static void wake(const struct gpu *gpu)
{
	char version[DRM_VERSION_SIZE] = {};

	ioctl(gpu->node_fd, DRM_IOCTL_VERSION, version);
}

static u64 now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

/*
 * Returns when the load has ended, or false if the GPU refused it or was reset before it.
 * A command takes a while in the guest, so the resets are asked for while the GPU works.
 */
bool gpu_run(struct gpu *gpu, const char *load, u64 ms)
{
	u64 end, now;

	wake(gpu);
	if (!command(gpu, "load %s ms=%llu %s", load, ms, gpu->owner))
		return false;
	end = now_us() + ms * 1000;
	if (gpu_was_reset(gpu))
		return false;

	while ((now = now_us()) < end) {
		usleep(min_u64(end - now, WAKE_EVERY_US));
		wake(gpu);
	}
	for (int polls = 1; number(command(gpu, "get busy %s", gpu->owner)); polls++) {
		if (!(polls % PATIENT_POLLS) && !hold_vmid(gpu))
			return false;
		usleep(BUSY_POLL_US);
	}
	return true;
}
