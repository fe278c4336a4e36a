/* SPDX-License-Identifier: GPL-2.0 */
/* What the stand-ins for perf and for the built-in load share. */
#ifndef FAKE_H
#define FAKE_H

#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* A process that always exists. */
#define FAKE_LOAD_PID	1

static inline int setting(const char *name)
{
	return atoi(getenv(name) ?: "0");
}

/* Block, as the module does on a GPU that will not wake, while a file exists. */
static inline void wait_while(const char *path)
{
	while (!access(path, F_OK))
		usleep(10000);
}

bool fake_has_events(void);
bool fake_has_filter(void);
int __real_proc_open(void);

#endif
