/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * libamdgpu-gl2: events and metrics from the amdgpu_gl2 PMU.
 * To measure parts of a program, start at "Regions" below, and see libamdgpu-gl2(3).
 *
 * A function that can fail returns a negative errno.  The library never prints, exits or
 * starts a thread, and has no global state.  Only one thread at a time may change a handle.
 * Each *_free() and *_close() accepts NULL.  Times are in ns, and instants on CLOCK_MONOTONIC.
 *
 * Later releases may add values to an enum, and members to the end of a struct that only the
 * library allocates.  A struct that the caller allocates keeps its size, and new members take
 * the place of its @reserved ones.  So start from a zeroed struct of options: unknown flags and
 * reserved members that are not zero get -EINVAL.
 */
#ifndef AMDGPU_GL2_H
#define AMDGPU_GL2_H

#include <linux/types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GL2_BLOCK_LIMIT		64	/* block numbers are below this */
#define GL2_POSITION_LIMIT	128	/* and the positions of a block's instances below this */
#define GL2_QUANTITY_LIMIT	256	/* in one plan */
#define GL2_EVENT_LIMIT		16	/* in one formula, with those of the metrics in it */
#define GL2_NESTING_LIMIT	16	/* of brackets, functions and metrics in a formula */
#define GL2_REGION_LIMIT	1024	/* in one handle */
#define GL2_DEPTH_LIMIT		32	/* of regions within regions */
#define GL2_WORD_SIZE		24
#define GL2_NAME_SIZE		64
#define GL2_FORMULA_SIZE	256
#define GL2_TEXT_SIZE		512

#define GL2_ALL_INSTANCES	(-1)
#define GL2_SINCE_OPEN		(-1)	/* the region around all others */
#define GL2_NEVER		(~0ULL)

struct gl2_gpu;		/* one PMU, as sysfs described it when it was last read */
struct gl2_plan;	/* what to count on one GPU */
struct gl2_session;	/* a plan's open perf events */
struct gl2_snapshot;	/* all of a session's counts at one moment */
struct gl2_interval;	/* what happened between two snapshots */
struct gl2_total;	/* a count that only rises, over many intervals */
struct gl2_regions;	/* one group of open events, and what they counted in each region */

/* GPUs.  None of these calls wakes one. */

/* The PMU's status file.  Documentation/reference/abi.rst lists the words. */
enum gl2_status {
	GL2_STATUS_IDLE,
	GL2_STATUS_COUNTING,
	/* The rest are faults. */
	GL2_STATUS_GATED,
	GL2_STATUS_PREEMPTED,
	GL2_STATUS_UNRESPONSIVE,
	GL2_STATUS_RESETTING,
	GL2_STATUS_SUSPENDED,
	GL2_STATUS_UNBOUND,
	GL2_STATUS_UNKNOWN,	/* a word of a newer module */
};

struct gl2_block_info {
	char name[GL2_WORD_SIZE];
	int nr_counters;			/* in each instance */
	int nr_instances;			/* 0 while the module does not know */
	__u8 position[GL2_POSITION_LIMIT];	/* of each instance; harvested ones leave gaps */
	bool is_global;				/* a read needs no GRBM_GFX_INDEX */
	bool follows_shaders;			/* busy with waves, not with memory traffic */
};

/* Open up to @size of the machine's PMUs, in order of number.  Returns how many. */
int gl2_gpu_scan(struct gl2_gpu **gpus, int size);
/* Open one PMU by its sysfs directory.  -ENODEV if that is no PMU of a known generation. */
int gl2_gpu_open(const char *path, struct gl2_gpu **gpu);
int gl2_gpu_copy(const struct gl2_gpu *gpu, struct gl2_gpu **copy);
/* Read sysfs again.  Reloading the module may renumber a card.  -ENODEV if the card is gone. */
int gl2_gpu_reload(struct gl2_gpu *gpu);
void gl2_gpu_close(struct gl2_gpu *gpu);

int gl2_gpu_number(const struct gl2_gpu *gpu);			/* the N of amdgpu_gl2_N */
const char *gl2_gpu_path(const struct gl2_gpu *gpu);		/* the PMU's sysfs directory */
const char *gl2_gpu_pci_address(const struct gl2_gpu *gpu);
const char *gl2_gpu_chip(const struct gl2_gpu *gpu);		/* such as "gfx1201" */
const char *gl2_gpu_generation(const struct gl2_gpu *gpu);	/* such as "gfx12" */
const char *gl2_gpu_select_map(const struct gl2_gpu *gpu);	/* "amd" or "soc24" */
enum gl2_status gl2_gpu_status(const struct gl2_gpu *gpu);	/* read afresh */

/* NULL if the loaded module offers no such block. */
const struct gl2_block_info *gl2_gpu_block(const struct gl2_gpu *gpu, int block);
/* Returns the block's number, or -ENOENT. */
int gl2_gpu_find_block(const struct gl2_gpu *gpu, const char *name);

/* Returns 0 if this process may count, or else -EACCES or -EPERM. */
int gl2_gpu_check_permission(const struct gl2_gpu *gpu);
/*
 * The cause of an error from opening events, and its remedy, in one line of constant text.
 * With @gpu NULL and -ENODEV, why no GPU was found.
 */
const char *gl2_explain_error(const struct gl2_gpu *gpu, int err);

const char *gl2_status_name(enum gl2_status status);
bool gl2_status_is_fault(enum gl2_status status);

/* Names of metrics and events */

/* A metric or an event in a listing.  The strings last only as long as the callback. */
struct gl2_entry {
	const char *name, *unit, *description;	/* the last two may be empty */
	bool inferred;				/* AMD does not document it for this chip */

	const char *formula;			/* NULL for an event */
	const char *amd_names[2];		/* of a metric; or NULL */

	const char *block;			/* NULL for a metric */
	int select;				/* -1 if computed, or in a generation's listing */
	const char *only_on;			/* in a generation's listing, who has it; or NULL */

	const char *group, *section;		/* of a metric; or NULL */
};

typedef void gl2_entry_fn(const struct gl2_entry *entry, void *arg);

/* Call @fn for each metric and then each event that a GPU can count... */
int gl2_gpu_list(const struct gl2_gpu *gpu, gl2_entry_fn *fn, void *arg);
/* ...or that some chip of a generation can. */
int gl2_generation_list(const char *generation, gl2_entry_fn *fn, void *arg);

/* ...or for each metric of a group, as the newest generation that has it.  -ENOENT if unknown. */
int gl2_group_list(const char *group, gl2_entry_fn *fn, void *arg);

/* The groups of metrics, from 0.  NULL after the last. */
const char *gl2_group_name(int index);
const char *gl2_group_description(int index);

/* The generations and blocks that the library was built with, from 0.  NULL after the last. */
const char *gl2_generation_name(int index);
const char *gl2_block_name(int block);

/* The library's name for the metric that @name means, or NULL. */
const char *gl2_name_of_metric(const char *name);
/* Is @name one of the ways to write @event, such as GL2C_HIT_sum for hit? */
bool gl2_name_means_event(const char *name, const char *event);
/* The ending of @name that says how to combine instances, such as "_max"; or "". */
const char *gl2_name_reduction(const char *name);
/* Does any chip have a metric, event or block of this name?  A raw select is not checked. */
bool gl2_name_is_known(const char *name);

/* What a name or a formula means on one GPU. */
struct gl2_quantity {
	char name[GL2_NAME_SIZE];	/* as it was given; empty for a formula */
	char formula[GL2_FORMULA_SIZE];
	char event[GL2_NAME_SIZE];	/* if the formula only scales one event's sum, that event */
	char unit[GL2_WORD_SIZE];
	const char *description;
	bool available;			/* this GPU can count it */
	bool inferred;
	bool is_count;			/* a whole number that only rises */
	bool uses_peak, uses_clock;
	bool filtered;			/* covers only the plan's process, and not the whole GPU */
	__u64 reserved[8];
};

/*
 * Look up a metric or an event, by its own name or AMD's in any letter case, or as BLOCK:SELECT.
 * -ENOENT if no chip has the name.  If only other chips have it, it is not @available.
 */
int gl2_resolve(const struct gl2_gpu *gpu, const char *name, struct gl2_quantity *quantity);

/* Plans */

enum gl2_plan_flags {
	GL2_PLAN_ONE_PASS = 1 << 0,	/* refuse to open if the quantities must take turns */
	GL2_PLAN_PINNED	  = 1 << 1,	/* take the counters from other programs' events */
	GL2_PLAN_ROUGH	  = 1 << 2,	/* scale by time alone, and give even a poor estimate */
	GL2_PLAN_PARTIAL  = 1 << 3,	/* a gated block does not keep the others from opening */
	GL2_PLAN_ANY_NAME = 1 << 4,	/* add an unknown name too, as one that is not available */
};

/* Zero is the default of each. */
struct gl2_plan_options {
	unsigned int flags;
	__u64 interval_ns;	/* how often the caller reads; each pass gets turns in between */
	double peak;		/* the value of "peak" in formulas, in GB/s */
	double loss_allowed;	/* a share of lost time that does not make a value missing */
	int pid;		/* filter each quantity whose events can all be, by this process */
	__u64 reserved[8];
};

/* The plan keeps its own copy of @gpu.  @options may be NULL. */
int gl2_plan_new(const struct gl2_gpu *gpu, const struct gl2_plan_options *options,
		 struct gl2_plan **plan);
/* Free the plan's session, snapshots and intervals first. */
void gl2_plan_free(struct gl2_plan *plan);

/*
 * Add a quantity, and return its index.  One that is not available is added, and its value is
 * always missing.  -ENOENT: as gl2_resolve().  -EINVAL: a malformed formula, or the plan has
 * been opened.  -E2BIG: too many quantities, or a formula is past a limit.
 *
 * A formula that needs more counters than a block has is worked out from an estimate of each
 * event.  Its events are then quantities too, which the caller does not see.
 */
int gl2_plan_add(struct gl2_plan *plan, const char *name);
int gl2_plan_add_formula(struct gl2_plan *plan, const char *formula);
/* As gl2_plan_add_formula(), but for the whole GPU even if the plan has a process. */
int gl2_plan_add_unfiltered(struct gl2_plan *plan, const char *formula);

/* What is wrong with a definition. */
struct gl2_formula_error {
	int offset;		/* in the formula, in bytes; -1 if the metric's name is at fault */
	int length;		/* of the name that is at @offset, or 0 */
	int number;		/* a negative errno; -ENODEV if only other chips have that name */
	const char *cause;	/* NULL if nothing is wrong */
	__u64 reserved[4];
};

/*
 * Add a metric of the caller's own, which later formulas of the plan can use.  As
 * gl2_plan_add_formula(), but -ENOENT if no chip has a name in @formula, and -EEXIST if @name
 * is taken.  If the metric is added but is not available, @error says why.
 */
int gl2_plan_define(struct gl2_plan *plan, const char *name, const char *formula,
		    struct gl2_formula_error *error);

/* Set "clock" in formulas: the shader clock while the GPU is busy, in Hz.  Call at any time. */
void gl2_plan_set_clock(struct gl2_plan *plan, double hz);

const struct gl2_gpu *gl2_plan_gpu(const struct gl2_plan *plan);
int gl2_plan_nr_quantities(const struct gl2_plan *plan);
const struct gl2_quantity *gl2_plan_quantity(const struct gl2_plan *plan, int index);
/* Returns the index of the quantity that was added as @name, or -ENOENT. */
int gl2_plan_find(const struct gl2_plan *plan, const char *name);
/* Once a plan has been opened: how many passes take turns, or 0 if all fits at once. */
int gl2_plan_nr_turns(const struct gl2_plan *plan);

/* Sessions */

/*
 * Open a plan's events, stopped.  This wakes the GPU, and keeps it awake until the session
 * is closed.  Errors are those of perf_event_open(), and -ENOSPC for GL2_PLAN_ONE_PASS.
 * -ENODEV also if the module was reloaded with other numbers; reload the GPU and plan again.
 * For a plan with a process, -ESRCH if there is none, and -EOPNOTSUPP if the GPU cannot filter.
 */
int gl2_session_open(struct gl2_plan *plan, struct gl2_session **session);
/* This stops the events, so a child of fork() must not close its parent's session. */
void gl2_session_close(struct gl2_session *session);

/* Once one of these four has failed, the session can only be closed. */
int gl2_session_start(struct gl2_session *session);
int gl2_session_stop(struct gl2_session *session);
/* Switch passes and check for faults.  Does nothing before gl2_session_deadline(). */
int gl2_session_rotate(struct gl2_session *session);
int gl2_session_read(struct gl2_session *session, struct gl2_snapshot *snapshot);

/*
 * From now on, add another process's work to the filtered quantities, in place of the last one's.
 * Fails as gl2_session_open() does, and then changes nothing.
 */
int gl2_session_follow(struct gl2_session *session, int pid);

/* GL2_NEVER while the session is stopped. */
__u64 gl2_session_deadline(const struct gl2_session *session);
/* A pinned plan has been without counters at some time, so its counts are void. */
bool gl2_session_was_evicted(const struct gl2_session *session);

/* Snapshots, intervals and values.  The plan must have been opened. */

/* A new snapshot stands for the moment before the first start. */
int gl2_snapshot_new(const struct gl2_plan *plan, struct gl2_snapshot **snapshot);
void gl2_snapshot_free(struct gl2_snapshot *snapshot);

int gl2_interval_new(const struct gl2_plan *plan, struct gl2_interval **interval);
void gl2_interval_free(struct gl2_interval *interval);
/*
 * Both snapshots must be of one session.  With @from NULL, the interval begins at the first
 * start.  -EINVAL for another plan's snapshot, or if @from is the later.
 */
int gl2_interval_set(struct gl2_interval *interval, const struct gl2_snapshot *from,
		     const struct gl2_snapshot *to);

const struct gl2_plan *gl2_interval_plan(const struct gl2_interval *interval);
__u64 gl2_interval_end(const struct gl2_interval *interval);
/* The time for which the session was started. */
__u64 gl2_interval_enabled_ns(const struct gl2_interval *interval);
/* The most that a block lost, or a quantity in long waits for its counters. */
__u64 gl2_interval_lost_ns(const struct gl2_interval *interval);
/* The PMU's status at the end. */
enum gl2_status gl2_interval_status(const struct gl2_interval *interval);
/* The latest fault that was seen in the interval, or GL2_STATUS_IDLE. */
enum gl2_status gl2_interval_fault(const struct gl2_interval *interval);

enum gl2_missing {
	GL2_NOT_MISSING,
	GL2_MISSING_UNAVAILABLE,	/* this GPU cannot count the quantity */
	GL2_MISSING_NOT_STARTED,	/* the session was stopped throughout */
	GL2_MISSING_LOST,		/* the module lost @missed_ns in @block */
	GL2_MISSING_CROWDED_OUT,	/* other programs had the counters for @missed_ns */
	GL2_MISSING_OVERDUE,		/* gl2_session_rotate() was not called for @missed_ns */
	GL2_MISSING_NO_TURN,
	GL2_MISSING_FEW_TURNS,
	GL2_MISSING_BURSTS,		/* the turns disagree, or the work fell between them */
	GL2_MISSING_UNSURE_ZERO,	/* the turns saw nothing, but may have missed a burst */
	GL2_MISSING_ZERO_DIVISOR,	/* @divisor came to zero */
	GL2_MISSING_OUT_OF_RANGE,	/* the formula's result is too large for a double */
};

struct gl2_value {
	long double number;	/* which holds every 64-bit count exactly */
	long double error;	/* of an estimate, either way, with 95% confidence */
	double counted;		/* the share of the time, up to 1 */
	__u64 enabled_ns;
	__u64 lost_ns;		/* all that the quantity lost, but for turns that were discarded */
	bool estimate;
	bool shared;		/* other programs had its counters for some of the time */
	bool takes_turns;	/* with other quantities of the plan */
	bool split;		/* its own events take turns, as no one pass has room for them */
	bool window_closed;	/* for GL2_MISSING_LOST: @block had work, and did not count it */

	enum gl2_missing missing;
	__u64 missed_ns;
	int block;
	enum gl2_status fault;	/* for GL2_MISSING_LOST: the cause, or GL2_STATUS_IDLE */
	char divisor[2 * GL2_NAME_SIZE];
	__u64 reserved[8];
};

/* -EINVAL if the plan has no such quantity. */
int gl2_interval_value(const struct gl2_interval *interval, int index, struct gl2_value *value);
/* Say in one line why a value of @plan is missing.  @text is empty if the value is there. */
void gl2_explain_missing(const struct gl2_plan *plan, const struct gl2_value *value,
			 char text[GL2_TEXT_SIZE]);
/*
 * What the first event in a quantity's formula counted, unscaled, at one position or in
 * GL2_ALL_INSTANCES.  Only an event in max() or min() is counted by position; others give 0.
 */
__u64 gl2_interval_count(const struct gl2_interval *interval, int index, int position);

/* One interval out of several */

/* Make an interval empty, as it was when new. */
void gl2_interval_clear(struct gl2_interval *interval);
/* Add an interval of the same plan.  A value that takes turns is then estimated from them all. */
int gl2_interval_add(struct gl2_interval *sum, const struct gl2_interval *interval);

/*
 * Work that can be repeated needs no turns.  Make a plan of one pass of @whole, which has been
 * opened; @pass is below gl2_plan_nr_turns().  Other passes' quantities are not available in it.
 */
int gl2_plan_new_pass(const struct gl2_plan *whole, int pass, struct gl2_plan **plan);
/*
 * Give @whole the quantities that it lacks and that @run counted, with a plan of one of its passes.
 * @earlier runs have been joined; 0 begins anew.  Each value covers the time of its own run, and
 * @whole lasts as long as the mean run.  -EINVAL if @run's plan is no part of @whole's.
 */
int gl2_interval_join(struct gl2_interval *whole, const struct gl2_interval *run, int earlier);

/* Totals, for a caller that cannot show a missing value.  They outlast sessions and plans. */

struct gl2_total_value {
	long double count;	/* scaled across short waits for counters, never across a loss */
	long double error;	/* the error bars of all that scaling has added */
	__u64 counted_ns, estimated_ns, lost_ns;
};

int gl2_total_new(struct gl2_total **total);
void gl2_total_free(struct gl2_total *total);
/* Add each of a session's intervals in order.  -EINVAL unless the quantity is one event's sum. */
int gl2_total_add(struct gl2_total *total, const struct gl2_interval *interval, int index);
const struct gl2_total_value *gl2_total_value(const struct gl2_total *total);

/* The mean and spread of a series of numbers.  Start from a zeroed struct, which will not grow. */

struct gl2_spread {
	__u64 n;
	double mean;
	double squares;		/* the sum of the squared distances from the mean */
	double min, max;
};

void gl2_spread_add(struct gl2_spread *spread, double number);
/* Of a sample, so NaN for fewer than two numbers. */
double gl2_spread_stddev(const struct gl2_spread *spread);

/*
 * Regions: named parts of a program, which nest and repeat.  The counts are of the whole GPU,
 * so wait for the GPU before a region begins and before it ends.
 *
 * A handle has one nesting, so give each thread its own.  A child of fork() may only close its
 * parent's handle, which does not disturb the parent.
 */

enum gl2_regions_flags {
	GL2_REGIONS_SHARE = 1 << 0,	/* do not take the counters from other programs' events */
};

/* Zero is the default of each. */
struct gl2_regions_options {
	unsigned int flags;
	double peak;		/* "peak" in formulas: the memory's bandwidth, in GB/s */
	double clock;		/* "clock" in formulas: the shader clock while busy, in Hz */
	__u64 reserved[8];
};

struct gl2_error {
	int number;			/* the negative errno that was returned, or 0 */
	int index;			/* of the name that is at fault, or -1 */
	char text[GL2_TEXT_SIZE];	/* the cause and the remedy, in one line */
	bool fits[GL2_QUANTITY_LIMIT];	/* for -ENOSPC: names that can be counted together */
	__u64 reserved[8];
};

/*
 * Start to count @names, which ends with NULL.  Each is a metric, an event or NAME=FORMULA, and
 * its place in @names is its index.  A name that only other chips have is always missing.  With
 * @gpu NULL, take the lowest-numbered GPU.  @options and @error may be NULL.
 *
 * -ENOENT: no chip has a name.  -EINVAL, -EEXIST, -E2BIG: as gl2_plan_define(); -EINVAL also if
 * a formula needs a peak or a clock that @options lacks.  -ENOSPC: the names need more counters
 * than a block has.  -EBUSY: another profiler, or other pinned events, have the counters.
 * -ENODEV: there is no GPU.  The rest are those of perf_event_open().
 */
int gl2_regions_open(const struct gl2_gpu *gpu, const char *const *names,
		     const struct gl2_regions_options *options, struct gl2_regions **regions,
		     struct gl2_error *error);
void gl2_regions_close(struct gl2_regions *regions);
/* For the names, units and descriptions of the quantities, and the GPU. */
const struct gl2_plan *gl2_regions_plan(const struct gl2_regions *regions);

/* Give up the counters and let the GPU sleep, but keep the figures.  -EINVAL inside a region. */
int gl2_regions_pause(struct gl2_regions *regions);
/* Fails as gl2_regions_open() does, and then the handle stays paused. */
int gl2_regions_resume(struct gl2_regions *regions, struct gl2_error *error);

/*
 * Begin a call of the region @name within the innermost region, or end the innermost region,
 * which must be @name.  Each makes one read() and allocates nothing, and returns the region's
 * number.  Trouble with the GPU is no error here, but makes values missing.
 *
 * -EINVAL: the handle is paused, @name is empty, or is not the one to end.  -E2BIG: @name has
 * GL2_NAME_SIZE bytes or more, or a limit is reached.  A call that fails changes nothing, so do
 * not end a region that failed to begin.
 */
int gl2_region_begin(struct gl2_regions *regions, const char *name);
int gl2_region_end(struct gl2_regions *regions, const char *name);
/* Why the latest of those two, or of gl2_regions_pause(), to fail did so; or "". */
const char *gl2_regions_error(const struct gl2_regions *regions);

/* Read the counters, which brings GL2_SINCE_OPEN up to date, as a begin or an end does too. */
void gl2_regions_read(struct gl2_regions *regions);
/* Forget the calls that have ended, as after a warm-up, and start GL2_SINCE_OPEN afresh. */
void gl2_regions_reset(struct gl2_regions *regions);

struct gl2_region_info {
	char name[GL2_NAME_SIZE];
	int parent;		/* GL2_SINCE_OPEN for an outermost region */
	int depth;		/* 0 for an outermost region */
	__u64 calls, ns;	/* of the calls that have ended */
};

/* Regions are numbered from 0 as they first begin.  One name under two parents is two regions. */
int gl2_regions_count(const struct gl2_regions *regions);
/* Returns the region's number, or -ENOENT. */
int gl2_region_find(const struct gl2_regions *regions, int parent, const char *name);
/* NULL if there is no such region.  The struct lasts, and stays up to date, until the close. */
const struct gl2_region_info *gl2_region_get(const struct gl2_regions *regions, int region);

/* A quantity in some calls of a region, with the regions inside them.  What is unknown is NaN. */
struct gl2_region_value {
	double total;		/* the formula, of the counts and the time of all the calls */
	__u64 count;		/* if the quantity is_count: what was counted, even if missing */
	__u64 ns, lost_ns;	/* the calls' time, and how much of that was not counted */

	__u64 calls;		/* that had a value of their own; the next four are of those */
	double mean, stddev, min, max;

	enum gl2_missing missing;	/* why there is no @total */
	char reason[GL2_TEXT_SIZE];	/* the same in words, with a remedy; or "" */
	__u64 reserved[8];
};

/* Of all the calls that have ended, or of the latest.  -EINVAL: no such region or quantity. */
int gl2_region_total(const struct gl2_regions *regions, int region, int index,
		     struct gl2_region_value *value);
int gl2_region_last(const struct gl2_regions *regions, int region, int index,
		    struct gl2_region_value *value);

#ifdef __cplusplus
}
#endif

#endif
