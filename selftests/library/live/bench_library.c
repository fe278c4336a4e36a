// SPDX-License-Identifier: GPL-2.0
/* Print what a region's begin or end costs, beside a bare read() of the same descriptor. */
#include <amdgpu-gl2.h>
#include <sys/syscall.h>

#include "../../pmu/lib/cost.h"

#define NAMES(...)	((const char *const []){ __VA_ARGS__, NULL })
#define TRIES		301

/* The first is a group of the same events, but with no lost_ns. */
enum way { UNCHECKED, BARE, LIBRARY, NR_WAYS };

static int last_read;

/* The library's calls come here, which shows its group's descriptor. */
ssize_t read(int fd, void *buf, size_t size)
{
	last_read = fd;
	return syscall(SYS_read, fd, buf, size);
}

static u64 time_two_reads(int leader)
{
	struct group_reading reading;
	u64 start = now_ns();

	for (int i = 0; i < 2; i++)
		if (read(leader, &reading, sizeof(reading)) <= 0)
			err(1, "cannot read a group");
	return now_ns() - start;
}

static u64 time_a_call(struct gl2_regions *regions)
{
	u64 start = now_ns();

	if (gl2_region_begin(regions, "region") < 0 || gl2_region_end(regions, "region") < 0)
		errx(1, "%s", gl2_regions_error(regions));
	return now_ns() - start;
}

static struct gl2_regions *open_regions(const char *const *names)
{
	struct gl2_regions *regions;
	struct gl2_error error;
	struct gl2_gpu *gpu;

	if (gl2_gpu_open(pmu_path("."), &gpu))
		errx(1, "the library does not know %s", pmu_name());
	if (gl2_regions_open(gpu, names, NULL, &regions, &error))
		errx(1, "%s", error.text);
	gl2_gpu_close(gpu);
	return regions;
}

/* The ways take turns, so that a change in the machine's speed affects them alike. */
static void compare(const char *title, const char *const *names, const char *const *events)
{
	struct gl2_regions *regions = open_regions(names);
	int leader = last_read, unchecked = event_open(text("%s,group", *events));
	u64 ns[NR_WAYS][TRIES];

	while (*++events)
		event_join(*events, unchecked);
	for (int i = 0; i < TRIES; i++) {
		ns[UNCHECKED][i] = time_two_reads(unchecked);
		ns[BARE][i] = time_two_reads(leader);
		ns[LIBRARY][i] = time_a_call(regions);
	}

	printf("%-36s", title);
	for (enum way way = 0; way < NR_WAYS; way++) {
		sort_numbers(ns[way], TRIES);
		printf(" %9.1f us", ns[way][TRIES / 2] / 2000.0);
	}
	printf(" %6.3f", 1.0 * ns[LIBRARY][TRIES / 2] / ns[BARE][TRIES / 2]);
	if (emulated())
		printf(" %9llu, %llu without lost_ns", cost_of_reading(leader).reads,
		       cost_of_reading(unchecked).reads);
	printf("\n");
	gl2_regions_close(regions);
	close_events();
}

int main(void)
{
	printf("\n%-36s %12s %12s %12s %6s%s\n",
	       emulated() ? "A begin or an end (emulated times)" : "A region's begin or end",
	       "no lost_ns", "bare read()", "the library", "ratio",
	       emulated() ? "  register reads" : "");
	if (emulated())
		gpu_do("load mixed " FOR_EVER);
	compare("grbm_count", NAMES("grbm_count"), NAMES("grbm_count"));
	compare("l2_hit_rate", NAMES("l2_hit_rate"), NAMES("hit", "miss"));
	compare("Five metrics and events in 3 blocks",
		NAMES("l2_hit_rate", "gpu_busy", "req", "ea_rdreq", "sq_waves"),
		NAMES("hit", "miss", "grbm_gui_active", "grbm_count", "req", "ea_rdreq",
		      "sq_waves"));
	if (emulated())
		gpu_do("stop");
	return 0;
}
