/* SPDX-License-Identifier: GPL-2.0 */
/* Where a code object came from: "Loaded Code Object Path URI" in LLVM's AMDGPU usage guide. */
#ifndef URI_H
#define URI_H

#include <limits.h>

#include "util.h"

/* Each byte of the path may take three. */
#define URI_BYTES	(3 * PATH_MAX + 64)

struct uri {
	bool in_memory;
	char path[PATH_MAX];
	u64 offset;		/* in the file, or an address */
	u64 size;		/* 0 for the whole file */
};

bool uri_parse(const char *text, struct uri *uri);

#endif
