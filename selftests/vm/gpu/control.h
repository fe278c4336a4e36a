/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that carry out commands share. */
#ifndef CONTROL_H
#define CONTROL_H

#include "gpu.h"

struct request {
	struct gpu *gpu;
	char **arg;		/* after the command's name, ending with NULL */
	char *reply;
};

/* control.c */
void __printf(2, 3) answer(const struct request *rq, const char *fmt, ...);
bool parse_option(const char *word, const char *prefix, u64 min, u64 max, u64 *value);
struct owner *parse_owner(const struct request *rq, const char *word);
struct owner *expect_owner(const struct request *rq, const char *word);

/* waves/commands.c */
void do_waves(const struct request *rq);
void do_resident(const struct request *rq);
void do_mes(const struct request *rq);

#endif
