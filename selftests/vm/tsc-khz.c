// SPDX-License-Identifier: GPL-2.0
/*
 * Print the rate of this machine's time stamp counter, which a guest under TCG
 * reads as its own. /proc/cpuinfo will not do: it follows frequency scaling.
 */
#include <stdio.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

#define INTERVAL_US	100000
#define TRIES		100

struct instant {
	double ms;
	unsigned long long ticks;
};

/* Read both clocks, keeping the try in which we were least interrupted. */
static struct instant now(void)
{
	unsigned long long shortest = -1ULL;
	struct instant best = {};

	for (int i = 0; i < TRIES; i++) {
		unsigned long long before, taken;
		struct timespec ts;

		before = __rdtsc();
		clock_gettime(CLOCK_MONOTONIC, &ts);
		taken = __rdtsc() - before;
		if (taken < shortest) {
			shortest = taken;
			best.ms = ts.tv_sec * 1e3 + ts.tv_nsec / 1e6;
			best.ticks = before;
		}
	}
	return best;
}

int main(void)
{
	struct instant start = now(), end;

	usleep(INTERVAL_US);
	end = now();
	printf("%.0f\n", (end.ticks - start.ticks) / (end.ms - start.ms));
	return 0;
}
