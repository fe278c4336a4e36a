/* SPDX-License-Identifier: GPL-2.0 */
/* Names for the GPU addresses of one process; see Documentation/user/kernel-names.rst. */
#ifndef SYMBOLS_H
#define SYMBOLS_H

#include <sys/types.h>

#include "util.h"

/* A kernel, a device function or a RADV shader.  The texts are the process's, and not escaped. */
struct symbol {
	const char *name;		/* demangled, without parameters */
	const char *linkage_name;	/* as in the code object */
	const char *object;		/* the code object's URI, or the path of RADV's log */
	u64 address, size;
};

struct hot_address {
	u64 pc;
	double share;			/* of the symbol's wave time, from 0 to 1 */
	u64 samples;
};

struct symbols;

struct symbols *symbols_new(pid_t pid);
void symbols_refresh(struct symbols *s);
const struct symbol *symbols_find(struct symbols *s, u64 pc);
const char *symbols_trouble(const struct symbols *s);
bool symbols_annotate(FILE *out, struct symbols *s, const struct symbol *symbol,
		      const struct hot_address *hot, int count);
void symbols_free(struct symbols *s);

#endif
