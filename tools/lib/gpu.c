// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

#define TAKEOVER	"/sys/module/amdgpu_gl2/parameters/takeover"

const char *const block_names[NR_BLOCKS] = {
	"gl2c", "grbm", "sq", "sqg", "gl2a", "gl1c", "tcp", "ta"
};

const char *const generation_names[NR_GENERATIONS] = { "gfx11", "gfx12" };

/* The mask can be wider than any integer, so take it a digit at a time. */
static void parse_instances(struct block *block, const char *mask)
{
	int digits = starts_with(mask, "0x") ? strlen(mask + 2) : 0;

	block->instances = 0;
	for (int i = 0; i < 4 * digits && i < MAX_INSTANCES; i++) {
		const char digit[] = { mask[1 + digits - i / 4], '\0' };

		if (strtoul(digit, NULL, 16) & BIT(i % 4))
			block->position[block->instances++] = i;
	}
}

/* Returns false if @dir is not a PMU of a generation that we know. */
bool gpu_load(struct gpu *gpu, const char *dir)
{
	const char *number = strrchr(dir, '_');
	char mask[MAX_INSTANCES];

	put_text(gpu->dir, sizeof(gpu->dir), "%s", dir);
	gpu->number = number ? atoi(number + 1) : 0;
	gpu->type = read_number(-1, "%s/type", dir);
	gpu->cpu = read_number(0, "%s/cpumask", dir);
	read_line(gpu->address, WORD_MAX, "%s/pci_address", dir);
	read_line(gpu->chip, WORD_MAX, "%s/identifier", dir);
	read_line(gpu->select_map, WORD_MAX, "%s/caps/select_map", dir);

	for (int id = 0; id < NR_BLOCKS; id++) {
		gpu->block[id].counters = read_number(0, "%s/caps/%s_counters", dir,
						      block_names[id]);
		read_line(mask, sizeof(mask), "%s/caps/%s_instances", dir, block_names[id]);
		parse_instances(&gpu->block[id], mask);
	}

	for (gpu->generation = 0; gpu->generation < NR_GENERATIONS; gpu->generation++)
		if (starts_with(gpu->chip, generation_names[gpu->generation]))
			return gpu->type >= 0;
	return false;
}

static int by_number(const void *a, const void *b)
{
	return ((const struct gpu *)a)->number - ((const struct gpu *)b)->number;
}

/* Fill an array of MAX_GPUS.  Returns how many there are. */
int gpus_scan(struct gpu *gpus)
{
	int count = 0;
	glob_t dirs;

	if (glob(PMU_DEVICES "/" PMU_PREFIX "*", 0, NULL, &dirs))
		return 0;
	for (size_t i = 0; i < dirs.gl_pathc && count < MAX_GPUS; i++)
		count += gpu_load(&gpus[count], dirs.gl_pathv[i]);
	globfree(&dirs);
	qsort(gpus, count, sizeof(*gpus), by_number);
	return count;
}

/* Find the same card again.  If the module was reloaded, it has another type and maybe name. */
bool gpu_reload(struct gpu *gpu)
{
	struct gpu *gpus = need(calloc(MAX_GPUS, sizeof(*gpus)));
	bool found = false;

	/* A card that was swapped for another chip leaves its old PMU behind. */
	for (int i = gpus_scan(gpus) - 1; i >= 0 && !found; i--) {
		found = !strcmp(gpus[i].address, gpu->address) && !strcmp(gpus[i].chip, gpu->chip);
		if (found)
			*gpu = gpus[i];
	}
	free(gpus);
	return found;
}

/* @word has room for WORD_MAX bytes. */
void gpu_status(const struct gpu *gpu, char *word)
{
	if (!read_line(word, WORD_MAX, "%s/status", gpu->dir))
		put_text(word, WORD_MAX, "unbound");
}

bool status_is_fault(const char *word)
{
	return *word && strcmp(word, "idle") && strcmp(word, "counting");
}

static const char no_capability[] = "permission denied; use sudo, or give this program CAP_PERFMON";
static const char too_paranoid[] =
	"permission denied; use sudo (with perf_event_paranoid above 2, CAP_PERFMON is not enough)";
static const char preempted[] =
	"another profiler has the counters; wait for it, or if it died write 1 to " TAKEOVER;
static const char gated[] =
	"the counters stand still on a busy GPU; write profile_standard to its " LEVEL_FILE;
static const char unresponsive[] =
	"the counters will not start; see dmesg, then try profile_standard in " LEVEL_FILE;

/* What an error from perf_event_open() means, and the remedy. */
const char *gpu_explain(const struct gpu *gpu, int error)
{
	char status[WORD_MAX];

	switch (error) {
	case EACCES:
	case EPERM:
		/* Debian's kernel has a level of its own. */
		if (read_number(2, "/proc/sys/kernel/perf_event_paranoid") > 2)
			return too_paranoid;
		return no_capability;
	case EBUSY:
		return preempted;
	case ENODEV:
	case ENOENT:
		return "amdgpu is not bound to this GPU; bind it again";
	case EIO:
		gpu_status(gpu, status);
		return strcmp(status, "gated") ? unresponsive : gated;
	case EINVAL:
		return "the driver refuses an event; check raw selects against 'amdgpu-gl2 list'";
	case EMFILE:
		return "too many open files; raise 'ulimit -n' or count less";
	default:
		return strerror(error);
	}
}
