/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One emulated GPU as a guest sees it: registers, configuration space and the
 * control line. Only bench.c includes the model's headers.
 */
#ifndef BENCH_H
#define BENCH_H

#include "../util.h"

void bench_open(const char *chip);
void bench_add_gpu(const char *chip);
void bench_close(void);
const char *bench_chip(int n);

u32 rd(u32 reg);
void wr(u32 reg, u32 value);
void ring_doorbell(void);
void set_power_state(u32 state);

/* Time passes only in pass_ms(). */
void pass_ms(u64 ms);

/* The reply to a whole line, or to a command for the first GPU. */
const char *send_line(const char *line);
__printf(1, 2) const char *ctl(const char *fmt, ...);
/* A command that must succeed. Returns the number that it answers, if any. */
__printf(1, 2) u64 ask(const char *fmt, ...);

#endif
