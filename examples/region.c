// SPDX-License-Identifier: GPL-2.0
/*
 * Measure one region of a benchmark from inside it, with libamdgpu-gl2(3).
 *
 *	make region && sudo ./region 'COMMAND'
 *
 * The counts cover the whole GPU: every process on it, the compositor included.
 * Here the region is a shell command.  In a benchmark, wait for the GPU (with
 * hipDeviceSynchronize(), say) before the region begins and before it ends.
 */
#include <amdgpu-gl2.h>
#include <stdio.h>
#include <stdlib.h>

/* Together they take three of the four GL2C counters. */
enum { HIT, MISS, BYTES, HIT_RATE, BANDWIDTH, NR_NAMES };
static const char *const names[NR_NAMES + 1] = {
	"hit", "miss", "mem_read_bytes", "l2_hit_rate", "mem_read_bandwidth", NULL
};

static void print_metric(const struct gl2_quantity *metric, const struct gl2_region_value *value)
{
	if (value->missing)
		printf("%s is missing: %s\n", metric->name, value->reason);
	else
		printf("%s is %.1f %s\n", metric->name, value->total, metric->unit);
}

static int report(const struct gl2_regions *regions, int region)
{
	struct gl2_region_value value[NR_NAMES];

	for (int i = 0; i < NR_NAMES; i++) {
		gl2_region_total(regions, region, i, &value[i]);
		if (i <= BYTES && value[i].missing) {
			fprintf(stderr, "part of the region was not counted: %s\n",
				value[i].reason);
			return 1;
		}
	}
	printf("%llu hits, %llu misses and %llu bytes read, on the whole GPU\n",
	       value[HIT].count, value[MISS].count, value[BYTES].count);
	for (int i = HIT_RATE; i < NR_NAMES; i++)
		print_metric(gl2_plan_quantity(gl2_regions_plan(regions), i), &value[i]);
	return 0;
}

int main(int argc, char **argv)
{
	struct gl2_regions *regions;
	struct gl2_error error;
	int region, status;

	if (argc != 2) {
		fprintf(stderr, "usage: %s 'COMMAND'\n", argv[0]);
		return 2;
	}
	if (gl2_regions_open(NULL, names, NULL, &regions, &error)) {
		fprintf(stderr, "%s\n", error.text);
		return 1;
	}

	region = gl2_region_begin(regions, "command");
	if (system(argv[1]))
		fputs("the command failed\n", stderr);
	gl2_region_end(regions, "command");

	status = report(regions, region);
	gl2_regions_close(regions);
	return status;
}
