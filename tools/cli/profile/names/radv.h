/* SPDX-License-Identifier: GPL-2.0 */
/* The shaders that RADV logs under RADV_DEBUG=pso_history. */
#ifndef RADV_H
#define RADV_H

#include "reader.h"

#define RADV_LOG	"/tmp/radv_pso_history.log"
#define RADV_LINE_BYTES	128

struct radv_shader {
	struct span span;
	u64 pipeline;		/* its hash */
	char stage[32];
};

struct radv {
	struct radv_shader *shaders;	/* oldest first */
	size_t count, room;
	u64 consumed;			/* bytes of the log */
	char last_line[RADV_LINE_BYTES];
};

bool radv_parse_line(const char *line, struct radv_shader *shader);
bool radv_refresh(struct radv *radv, const struct target *target, long position,
		  char trouble[TEXT_MAX]);
void radv_find(const struct radv *radv, u64 pc, struct find_reply *reply);

#endif
