/* SPDX-License-Identifier: GPL-2.0 */
/* Drive gpu/ and counters/ as the rest of the module and perf do, and know the true counts. */
#ifndef FAKE_MODULE_H
#define FAKE_MODULE_H

#include "counters/counters.h"
#include "counters/state.h"
#include "fake/clients.h"
#include "fake/host.h"
#include "fake/masks.h"
#include "fake/registers.h"
#include "fake/transitions.h"

#define US	NSEC_PER_USEC
#define MS	NSEC_PER_MSEC
#define SEC	NSEC_PER_SEC

#define GFX11	gl2_chip_find(GL2_GC_VERSION(11, 0, 0))
#define GFX12	gl2_chip_find(GL2_GC_VERSION(12, 0, 1))

/**
 * struct event - an event as perf has it
 * @gl2: the module's part
 * @count: perf's count
 * @open: this entry is in use
 * @scheduled: perf has added the event, and not deleted it since
 * @committed: @scheduled, at the end of the last commit
 * @least: the true count from the end of each commit that started the event until its deletion
 * @most: the true count from each addition until the end of the commit that stopped the event
 * @rate: the most that the event has truly added in a nanosecond
 */
struct event {
	struct gl2_event gl2;
	local64_t count;
	bool open;
	bool scheduled;
	bool committed;
	u64 least;
	u64 most;
	u64 rate;
};

/* These two are NULL while the module is not loaded. */
extern struct gl2_counters *counters;
#define the_gpu		(amdgpu.user)

/* The most register accesses that the lease thread has made in one hold of the lock. */
extern u64 longest_hold;

int load_module(void);
/* This closes every event, and ends the test if memory or power is still held afterwards. */
void unload_module(void);
/* Unload the module, change the card, and load the module again. */
void change_gpu(const struct gl2_chip *chip, u32 fused);
int bind_amdgpu(void);
void unbind_amdgpu(void);
void begin_reset(void);
void end_reset(void);

/* Let the lease thread run until @condition holds, at any point where it can be preempted. */
#define run_until(condition) ({							\
	u64 _limit = shim.now + 20 * SEC;					\
										\
	while (!(condition)) {							\
		shim_require(shim.now < _limit, "this never held: %s", #condition); \
		shim_step(_limit);						\
	}									\
})
#define run	shim_sleep

/* From here on, a few selects in any block are of events that prove nothing about its clock. */
#define FIRST_PLAIN	31

enum { TAKEOVER = 1, SIBLING = 2, PINNED = 4 };

u64 config_of(const char *name);
u64 raw_config(enum gl2_block_id id, u16 select);
/* Returns the errno.  @event may be NULL. */
int try_open(struct event **event, u64 config, u64 instances, unsigned int flags);
void close_event(struct event *event);
void close_all(void);

/* These end the test if they fail. */
struct event *open_config(u64 config, u64 instances);
struct event *open_event(const char *name);
struct event *start_config(u64 config, u64 instances);
struct event *start_event(const char *name);
/* Start an event on each of a block's counters, with selects from FIRST_PLAIN up. */
void fill_block(enum gl2_block_id id, struct event **events);
void enable(struct event *event);
void disable(struct event *event);
/* One rotation, which takes one event off and puts another on. */
void rotate(struct event *off, struct event *on);

#define GROUP(...)	((struct event *[]){ __VA_ARGS__, NULL })

int add_group(struct event **group);
int add(struct event *event);
void del(struct event *event);
void commit(void);
void read_group(struct event **group);
u64 read_event(struct event *event);

const char *status(void);
enum gl2_answer answer(enum gl2_question question);
struct gl2_block *block_of(enum gl2_block_id id);

/* Each of these explains itself if it returns false. */
bool is_exact(struct event *event);
bool is_short_by_at_most(struct event *event, u64 ns);
bool counts_exactly_again(struct event *event);
bool is_between(u64 value, u64 least, u64 most);
bool settings_are(const struct fake_settings *settings);
bool nothing_logged(void);
/* Is @text in the kernel's log?  If so, the log is emptied. */
bool logged(const char *text);

#endif
