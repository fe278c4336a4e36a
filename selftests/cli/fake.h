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

/* Block, as the driver does on a GPU that will not wake, while a file exists. */
#define wait_while(...) do { } while (exists(__VA_ARGS__) && !usleep(10000))

bool fake_has_events(void);

#endif
