/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests link in the place of tools/lib/sys.c: a sysfs in memory, a PMU and a clock. */
#ifndef FAKE_SYS_H
#define FAKE_SYS_H

#include <amdgpu-gl2-private.h>

#define MSEC	1000000ULL
#define SEC	(1000 * MSEC)

/* A test may change all but the last group of members. */
struct fake {
	int block_shift;	/* where the PMU takes the block field from */
	__u64 losing_blocks;	/* lose all their time, and count nothing */
	__u64 gated_blocks;	/* their events fail to open with EIO */
	bool crowded;		/* only pinned groups get counters */
	bool evicting;		/* perf gives up on pinned groups, as time passes or at an enable */
	int open_error;		/* a negative errno, for the open that counts @opens_left down */
	int opens_left;
	int read_error;		/* a negative errno, for every read */
	int allocations_left;	/* the allocation that counts this down to zero fails */

	int nr_fds, nr_allocations;
	int nr_calls, nr_reads;	/* so far: of anything in sys.h, and of sys_perf_read() */
	int allocations_made;	/* so far, whether freed or not */
	int most_selects;	/* that the enabled groups have ever asked of one block at once */
};

extern struct fake fake;

/* Make amdgpu_gl2_@number, with every event of @chip, and four instances of each block. */
void fake_add_gpu(int number, const char *chip, const char *address);
/* Add a block to amdgpu_gl2_0, with the event NAME_busy as its select 5. */
void fake_add_block(int block, const char *name);
/* A relative @path is below /sys/bus/event_source/devices. */
void fake_write(const char *path, const char *text);
void fake_remove(const char *path_prefix);

/*
 * In each microsecond, select S of the instance at position P counts S * (P + 1).
 * With a filter, it counts PID times that.
 */
void fake_pass_time(__u64 ns);
/* Add to lost_ns at once, as the module does when it finds that a block has not been counting. */
void fake_report_loss(int block, __u64 ns);
__u64 sys_now_ns(void);

#endif
