// SPDX-License-Identifier: GPL-2.0
/* Print the library's own time for a region's begin or end, with a read() that takes none. */
#include <err.h>
#include <stdio.h>
#include <time.h>

#include "fake_sys.h"

#define NAMES(...)	((const char *const []){ __VA_ARGS__, NULL })
#define CALLS		200000
#define REGIONS		100
#define TRIES		5

/* Every count moves, and lost_ns by far too little to matter. */
int __wrap_sys_perf_read(int fd, void *buf, size_t size)
{
	static __u64 nr_reads;
	__u64 *words = buf;

	nr_reads++;
	for (int i = 1; i < size / sizeof(*words); i++)
		words[i] = nr_reads * (i < 3 ? MSEC : i);
	return size;
}

static double cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return 1e9 * now.tv_sec + now.tv_nsec;
}

static void measure(const char *title, const char *const *names)
{
	struct gl2_regions *regions;
	char name[REGIONS][GL2_NAME_SIZE];
	struct gl2_spread spread = {};
	struct gl2_error error;

	if (gl2_regions_open(NULL, names, NULL, &regions, &error))
		errx(1, "%s", error.text);
	for (int i = 0; i < REGIONS; i++)
		sprintf(name[i], "attention of layer %d", i);
	for (int try = 0; try < TRIES; try++) {
		double start = cpu_ns();

		for (int i = 0; i < CALLS; i++) {
			gl2_region_begin(regions, name[i % REGIONS]);
			gl2_region_end(regions, name[i % REGIONS]);
		}
		gl2_spread_add(&spread, (cpu_ns() - start) / CALLS / 2);
	}
	printf("%-36s %9.2f us\n", title, spread.min / 1000);
	gl2_regions_close(regions);
}

int main(void)
{
	fake_add_gpu(0, "gfx1201", "0000:03:00.0");
	printf("\nWhat the library adds to one read, on this machine's CPU\n");
	measure("grbm_count", NAMES("grbm_count"));
	measure("l2_hit_rate", NAMES("l2_hit_rate"));
	measure("Five metrics and events in 3 blocks",
		NAMES("l2_hit_rate", "gpu_busy", "req", "ea_rdreq", "sq_waves"));
	return 0;
}
