/* SPDX-License-Identifier: GPL-2.0 */
/* Lists of names, in our syntax, perf's and rocprofv3's. */
#ifndef NAMELIST_H
#define NAMELIST_H

#include "names.h"

/* A group can be named among metrics too, but "occupancy" is both, and there means the metric. */
enum name_kind { NAMES_METRICS, NAMES_EVENTS, NAMES_MIXED, NAMES_GROUPS };

struct name_source {
	enum name_kind kind;
	const char *file;	/* NULL for the command line */
	int line;
	bool optional;
};

void namelist_read(struct names *names, const char *list, const struct name_source *source);
void namelist_read_defaults(struct names *names, const char *const *lists, enum name_kind kind);
bool namelist_looks_like(const char *list);
bool namelist_is_all_known(const char *list);
size_t namelist_next(const char **list);
void namelist_unwrap(struct name *name, const char *word, size_t length);

#endif
