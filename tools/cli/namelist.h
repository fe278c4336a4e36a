/* SPDX-License-Identifier: GPL-2.0 */
/* Lists of names, in our syntax, perf's and rocprofv3's. */
#ifndef NAMELIST_H
#define NAMELIST_H

#include "choice.h"
#include "resolve.h"

struct name_source {
	enum { NAMES_METRICS, NAMES_EVENTS, NAMES_MIXED } kind;
	const char *file;	/* NULL for the command line */
	int line;
};

void namelist_read(struct names *names, const char *list, const struct name_source *source);
bool namelist_looks_like(const char *list);
bool namelist_is_all_known(const char *list);
size_t namelist_next(const char **list);
void namelist_unwrap(struct name *name, const char *word, size_t length);

void names_of_gpu(struct names *subset, const struct names *names, const struct gpu *gpu);
int names_choose_gpus(struct gpu *gpus, const struct names *names, const struct gpu_choice *choice);

#endif
