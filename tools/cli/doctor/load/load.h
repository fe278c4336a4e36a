/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A Vulkan load that does a known amount of work of one kind, and checks its results.
 * The load runs in a child, with the rights of the user behind sudo.  See
 * Documentation/developer/load.rst.
 *
 * No call blocks for ever, whatever the GPU or the child does.  None prints.
 */
#ifndef LOAD_H
#define LOAD_H

#include <sys/types.h>

#include "util.h"

/* A GPU that finishes nothing for this long is taken to hang. */
#define LOAD_HANG_MS	10000

#define LOAD_NAME_MAX	128

enum load_kind {
	LOAD_COMPUTE,		/* on AMD's GPUs, from the graphics queue */
	LOAD_ASYNC,		/* the same shader, from compute queues */
	LOAD_DRAW,
	LOAD_COPY,		/* by a DMA engine */
	NR_LOAD_KINDS
};

/* An amount of work.  What a kind does not make, or does not know, is 0. */
struct load_size {
	u64 bytes;		/* that are written, and as many that are read and checked */
	u64 waves;
	u64 primitives;		/* triangles, each with three vertices of its own */
	u64 pixels;		/* that pass the depth test */
};

enum load_status {
	LOAD_OK,
	LOAD_RUNNING,		/* the run has not ended yet */
	LOAD_UNAVAILABLE,	/* no Vulkan, or none for this kind; no fault of the GPU */
	LOAD_FAILED,		/* a hang, a lost device, or any error in a run */
};

/* One run, which gives the GPU no work besides these passes. */
struct load_result {
	u64 passes;
	struct load_size size;
	u64 ns;			/* from the first submission to the last fence */
	u64 wrong_words;	/* 32-bit words that were not what had been written */
	bool correct;		/* no word was wrong, and the checksums show that all were read */
};

/* The texts are printable ASCII. */
struct load {
	char device[LOAD_NAME_MAX];	/* Vulkan's name for the GPU; empty until it is found */
	char driver[LOAD_NAME_MAX];	/* the Vulkan driver's name and version */
	struct load_size pass;
	u64 pass_ns;			/* as measured in the warm-up */

	/* After LOAD_UNAVAILABLE or LOAD_FAILED: lower-case clauses with no full stop. */
	char error[TEXT_MAX];
	char remedy[TEXT_MAX];

	/* During a run, poll() may watch @fd; call load_wait() at least once a second. */
	int fd;

	/* Private. */
	pid_t pid;			/* 0 if there is no child */
	bool running;
	u64 deadline;			/* for the child's next sign of life */
};

/*
 * Start the child, set Vulkan up on the GPU at @pci_address ("0000:03:00.0"), and
 * warm up for about 0.2 s.  Wrong results in the warm-up are LOAD_FAILED.  After
 * LOAD_OK the load is idle.  After anything else there is no child.
 */
enum load_status load_open(struct load *load, const char *pci_address, enum load_kind kind);

const char *load_kind_name(enum load_kind kind);

/* The process that uses the GPU, or 0. */
pid_t load_pid(const struct load *load);

/* How many passes take about @ms; at least 1. */
u64 load_passes_for(const struct load *load, unsigned int ms);

/*
 * Begin a run and return at once.  With NEVER for @passes, it lasts until
 * load_cut_short().  The run before must have ended.  load_wait() reports any failure.
 */
void load_start(struct load *load, u64 passes);

/* Have the run end within some 50 ms.  load_wait() tells how many passes ran. */
void load_cut_short(struct load *load);

/*
 * Wait up to @timeout_ms for the run to end: 0 only checks, and -1 waits as long as
 * the GPU makes progress.  LOAD_OK fills @result in, correct or not, and leaves the
 * load idle.  After LOAD_FAILED there is no child, and every later run fails alike.
 */
enum load_status load_wait(struct load *load, int timeout_ms, struct load_result *result);

/* End the child, in mid-run too.  Harmless on a load that is zeroed, failed or closed. */
void load_close(struct load *load);

#endif
