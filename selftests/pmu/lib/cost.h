/* SPDX-License-Identifier: GPL-2.0 */
/* The cost of each operation.  The benchmark prints it, and cost_test asserts the accesses. */
#ifndef COST_H
#define COST_H

#include "gpu.h"
#include "trace.h"

/* The counts come from the emulated GPU, and are 0 on a card. */
struct cost {
	u64 reads, writes, select_writes;
	u64 median_ns;
};

/* Rates, per second. */
struct background {
	double reads, writes, wakeups, cpu_ns;
};

struct cost cost_of_reading(int fd);
struct cost cost_of_opening(const char *spec, int leader);
struct cost cost_of_readding(void);
struct background background_cost(unsigned int ms);

int open_four_gl2c(const char *leader_flags);
int open_each_gl2c_instance(void);
void open_eight_fast_sq(void);
void open_every_counter(void);
void open_one_rotating_counter(void);
void open_two_rotating_groups(int leaders[2]);
void await_rotations(int count);
void close_events(void);

#endif
