/* SPDX-License-Identifier: GPL-2.0 */
/* What one file of stat --json holds, with each value summed up over its runs. */
#ifndef RESULTS_H
#define RESULTS_H

#include "choice.h"
#include "runs.h"
#include "series.h"

/* The most that one file may have, over all its GPUs and regions. */
#define MAX_SERIES	250000

enum part_type { PART_RUN, PART_REGION, PART_FRAMES };

/* The whole run, one of its regions, or its frames. */
struct part {
	enum part_type type;
	char *key;		/* the same in every file */
	char *label;		/* such as "decode/attention"; empty for the whole run */
	bool lacks_calls;	/* some had no end */
	int count;
	struct series **series;
	struct json_object *by_key;
};

/* The strings are safe to print. */
struct gpu_results {
	int number;
	char *address, *chip, *select_map;
	double peak;		/* in GB/s; or 0 */
	struct runs runs;
	long repeated_line;	/* the first that has the time of the one before; or 0 */
	long short_line;	/* the first of a stat -r that ended early; or 0 */
	long failed_line;	/* the first that has a run whose command failed; or 0 */
	int exit_status;	/* of that command */
	bool replays_differ;
	int count;
	struct part **part;
	struct json_object *by_key;
};

struct results {
	char *name;		/* of the file, and safe to print */
	long skipped, first_skipped;	/* lines that stat did not write */
	int count;
	struct gpu_results gpu[MAX_GPUS];
};

void results_read(struct results *results, const char *path, enum unmarked unmarked);
void results_free(struct results *results);

#endif
