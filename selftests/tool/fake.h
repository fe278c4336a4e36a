/* SPDX-License-Identifier: GPL-2.0 */
/* What the stand-ins for perf and for the built-in load share. */
#ifndef FAKE_H
#define FAKE_H

#include <stdbool.h>
#include <stdlib.h>

static inline int setting(const char *name)
{
	return atoi(getenv(name) ?: "0");
}

bool fake_has_events(void);

#endif
