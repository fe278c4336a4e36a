// SPDX-License-Identifier: GPL-2.0
/*
 * We take the passes in turn ourselves, where perf could rotate them.  That gives
 * the counts of each turn, for an error bar.  It also lets turns be long, which is
 * cheap, and uneven, so that they cannot fall in step with a frame or a token.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "session.h"

/* How often a plan with no turns looks for a fault, and for other programs' events. */
#define LOOK_NS		(100 * NSEC_PER_MSEC)
/* The steady pass has the counters to itself again once it has had them for this long. */
#define UNSHARED_NS	(500 * NSEC_PER_MSEC)
#define REOPEN_NS	(2 * NSEC_PER_SEC)
/* A turn that lost time is taken again, this often. */
#define RETRIES		2

/* With no other fault to show for it, EIO means that the event's block stands still. */
static bool only_gated(const struct session *s)
{
	char status[WORD_MAX];

	gpu_status(&s->plan->gpu, status);
	return !status_is_fault(status) || !strcmp(status, "gated");
}

/* Open the items' events that are not open yet.  Returns the gated blocks, or a negative error. */
static int open_passes(struct session *s)
{
	unsigned int gated = 0;

	for (int p = 0; p < s->plan->passes; p++) {
		const struct pass *pass = &s->plan->pass[p];

		for (int i = 0; i < pass->item_taps; i++) {
			unsigned int block = BIT(pass->taps.tap[i].block);
			int error = gated & block ? 0 : group_open(&s->pass[p], i);

			if (error == EIO && s->plan->partial && (s->gated & block || only_gated(s)))
				gated |= block;
			else if (error)
				return -error;
		}
	}
	return gated;
}

static bool has_something_to_count(const struct session *s)
{
	for (const struct item *item = s->plan->item; item < s->plan->item + s->plan->items; item++)
		if (*item->name.text && item->inputs && !(item_blocks(item) & s->gated))
			return true;
	return !s->gated;
}

static bool is_watched(const struct session *s, int pass, enum activity kind)
{
	int tap = s->plan->pass[pass].activity[kind];

	return tap >= 0 && (pass != STEADY || s->shared_at) && group_has(&s->pass[pass], tap);
}

/* Activity events only make estimates better, so one that will not open is done without. */
static void open_activity(struct session *s, int pass)
{
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		int tap = s->plan->pass[pass].activity[kind];

		if (tap >= 0 && s->pass[pass].opened && !group_open(&s->activity[kind], 0) &&
		    !group_open(&s->activity[kind], 1))
			group_open(&s->pass[pass], tap);
	}
}

/* Count each kind of activity only while a pass needs it. */
static void switch_activity(struct session *s, bool enabled)
{
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		bool on = false;

		for (int p = 0; p < s->plan->passes; p++)
			on |= enabled && is_watched(s, p, kind);
		if (on != s->activity[kind].enabled)
			group_switch(&s->activity[kind], on);
	}
}

/* Returns 0 or a negative error. */
static int open_events(struct session *s)
{
	int error = 0, gated;

	for (int i = 0; i < s->plan->lost.count && !error; i++)
		error = group_open(&s->lost, i);
	gated = error ? -error : open_passes(s);
	if (gated < 0)
		return gated;
	s->gated = gated;
	if (!has_something_to_count(s))
		return -EIO;

	for (int p = 1; p < s->plan->passes; p++)
		open_activity(s, p);
	s->reopen_at = now_ns() + REOPEN_NS;
	return 0;
}

static void close_events(struct session *s)
{
	for (int p = 0; p < s->plan->passes; p++)
		group_close(&s->pass[p]);
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		group_close(&s->activity[kind]);
	group_close(&s->lost);
}

static void set_slice(struct session *s)
{
	s->slice = pace_slice(s->plan, s->now->enabled - s->pace.began, s->interval);
	if (s->slice > s->longest_slice)
		s->longest_slice = s->slice;
}

/**
 * session_open() - arrange a plan and open its events, disabled
 * @s: needs session_close() afterwards, even on failure
 * @plan: has its items; the session takes it over
 *
 * Return: 0 or an error number for gpu_explain().
 */
int session_open(struct session *s, struct plan *plan)
{
	int hold = perf_hold(&plan->gpu), error;

	/* If the GPU was asleep when the driver found it, an open teaches it the instances. */
	error = hold < 0 ? -hold : gpu_reload(&plan->gpu) ? 0 : ENODEV;
	plan_arrange(plan);

	*s = (struct session) {
		.plan = plan,
		.now = sample_new(plan),
		.deadline = NEVER,
		.current = takes_turns(plan) ? 1 : STEADY,
	};
	set_slice(s);
	/* Pinned, these count even when other groups wait for counters. */
	group_init(&s->lost, &plan->gpu, &plan->lost, true);
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		group_init(&s->activity[kind], &plan->gpu, &plan->activity[kind], true);
	for (int p = 0; p < plan->passes; p++)
		group_init(&s->pass[p], &plan->gpu, &plan->pass[p].taps, plan->pinned);

	error = error ?: -open_events(s);
	s->open = !error;
	if (error)
		close_events(s);
	if (hold >= 0)
		close(hold);
	return error;
}

void session_close(struct session *s)
{
	session_enable(s, false);
	close_events(s);
	plan_free(s->plan);
	free(s->now);
	*s = (struct session){ .deadline = NEVER };
}

/* Let every pass have several turns in each interval. */
void session_fit_interval(struct session *s, u64 interval)
{
	s->interval = interval;
	set_slice(s);
}

static bool answer_is(const struct gpu *gpu, const char *question, const char *word)
{
	char answer[WORD_MAX];

	read_line(answer, sizeof(answer), "%s/hardware/%s", gpu->dir, question);
	return !strcmp(answer, word);
}

/* The driver finds this out as it goes. */
static void note_hardware(struct session *s)
{
	const struct gpu *gpu = &s->plan->gpu;

	s->plan->starts_late = !answer_is(gpu, "select_change", "running") ||
			       answer_is(gpu, "counters_latch", "no") ||
			       answer_is(gpu, "selects_share_latch", "no");
}

static void note_status(struct session *s)
{
	gpu_status(&s->plan->gpu, s->now->status);
	if (s->gated && !status_is_fault(s->now->status))
		put_text(s->now->status, WORD_MAX, "gated");
	if (status_is_fault(s->now->status)) {
		memcpy(s->now->fault, s->now->status, WORD_MAX);
		s->now->fault_time = now_ns();
	}
}

static void read_pass(struct session *s, int pass)
{
	s->evicted |= !group_read(&s->pass[pass]);
}

static void read_activity(struct session *s, struct turn *turn)
{
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		const struct rise *rise = &s->activity[kind].rise;
		bool counting = group_read(&s->activity[kind]);

		if (!group_has(&s->activity[kind], 1))
			continue;
		turn->activity[kind].count = rise->count[0];
		turn->activity[kind].time = rise->running - min_u64(rise->count[1], rise->running);
		turn->activity[kind].known = counting && !s->blinked[kind] && rise->running &&
					     rise->count[1] <= SLIGHT_LOSS * rise->running;
		turn->activity[kind].in_steady = is_watched(s, STEADY, kind);
		turn->activity[kind].in_current = is_watched(s, s->current, kind);
		s->blinked[kind] = !counting;
	}
}

/* Only an exclusive event can keep lost_ns off the PMU. */
static void read_losses(struct session *s, struct turn *turn)
{
	const struct taps *taps = &s->plan->lost;
	bool evicted = !group_read(&s->lost);

	turn->evicted = evicted || s->was_evicted;
	/* Reading enabled it again, so the next turn is sound if that has worked. */
	s->was_evicted = evicted && !group_read(&s->lost);
	s->evicted |= turn->evicted && s->plan->pinned;

	for (int i = 0; i < taps->count; i++) {
		enum block_id id = taps->tap[i].block;

		if (id < NR_BLOCKS)
			turn->lost[id] = s->gated & BIT(id) ? turn->time : s->lost.rise.count[i];
	}
}

/*
 * Read the groups and book all that has happened since the last time.  Groups whose
 * counts are compared are read one straight after the other.  Reading a pass is what
 * shows the driver a loss, so lost_ns comes last.
 *
 * Returns false if the pass whose turn it was lost too much time to use it.
 */
static bool book(struct session *s, bool ends, bool stops)
{
	u64 start = now_ns(), end;
	struct turn turn = {
		.pass = s->current,
		.ends = ends,
		.shared = s->shared_at,
		.longest_wait = pace_longest_wait(s->plan, s->longest_slice),
		.steady = &s->pass[STEADY].rise,
		.current = &s->pass[s->current].rise,
	};

	if (ends && takes_turns(s->plan))
		group_switch(&s->pass[s->current], false);
	if (stops)
		switch_activity(s, false);
	read_activity(s, &turn);
	end = now_ns();
	turn.time = end - s->booked;
	s->booked = end;
	if (stops)
		group_switch(&s->pass[STEADY], false);
	read_pass(s, STEADY);
	if (takes_turns(s->plan))
		read_pass(s, s->current);
	read_losses(s, &turn);
	note_status(s);
	turn.fault = status_is_fault(s->now->status);

	/* A stop between those reads falls in this turn for some groups, the next for others. */
	turn.late = s->torn || turn.time > 2 * s->slice + LONG_WAIT_NS;
	s->torn = now_ns() - start > LONG_WAIT_NS;
	turn.late |= s->torn;
	if (pace_follow(&s->pace, &turn, s->now->enabled + turn.time))
		s->hurry = true;
	return sample_add_turn(s->plan, s->now, s->wait, &turn);
}

/*
 * While perf rotates the steady pass with other programs' events, it needs activity
 * events too.  Returns true if that has begun or ended.
 */
static bool follow_sharing(struct session *s)
{
	const struct rise *rise = &s->pass[STEADY].rise;
	bool was_shared = s->shared_at;

	if (status_is_fault(s->now->status) && strcmp(s->now->status, "gated"))
		return false;
	if (rise->running < rise->enabled)
		s->shared_at = now_ns();
	else if (now_ns() - s->shared_at > UNSHARED_NS)
		s->shared_at = 0;
	if (was_shared == !!s->shared_at)
		return false;

	if (s->shared_at)
		open_activity(s, STEADY);
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		const struct pass *steady = &s->plan->pass[STEADY];

		if (steady->activity[kind] >= steady->item_taps)
			group_switch_tap(&s->pass[STEADY], steady->activity[kind], s->shared_at);
	}
	switch_activity(s, true);
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		s->blinked[kind] = true;
	return true;
}

/* Activity events start and stop one by one, so keep that time out of a turn that uses them. */
static void settle_sharing(struct session *s)
{
	if (follow_sharing(s))
		book(s, false, false);
}

/*
 * A group's running time may start a sweep before its counts, and those start a register
 * write apart.  So leave out all up to a first read, in which they are of one instant.
 * A costly plan saves that sweep if it has an activity event, which starts with the counts.
 */
static void start_turn(struct session *s)
{
	bool watched = false;

	if (!takes_turns(s->plan))
		return;
	group_switch(&s->pass[s->current], true);
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		watched |= is_watched(s, s->current, kind);
	if (!watched || s->plan->starts_late || !pace_is_costly(s->plan))
		read_pass(s, s->current);
}

/* A turn's time includes the switch to it, unless that leaves it less than half. */
static void set_deadline(struct session *s)
{
	u64 slice = s->retries ? pace_slice(s->plan, 0, s->interval) : s->slice;
	u64 length = pace_turn(s->plan, s->current, slice) * (75 + random() % 51) / 100;

	if (!takes_turns(s->plan))
		length = min_u64(s->shared_at || s->now->enabled < LOOK_NS ? length : NEVER,
				 LOOK_NS);
	s->deadline = now_ns() + length - min_u64(now_ns() - s->booked, length / 2);
}

static void start(struct session *s)
{
	struct turn before = {};

	group_switch(&s->lost, true);
	switch_activity(s, true);
	group_switch(&s->pass[STEADY], true);
	read_pass(s, STEADY);
	note_status(s);
	note_hardware(s);
	follow_sharing(s);

	/* All up to here is left out. */
	read_activity(s, &before);
	s->booked = now_ns();
	if (s->shared_at)
		read_pass(s, STEADY);
	start_turn(s);
	set_deadline(s);
	/* Otherwise regions that are shorter than a turn would all go to one pass. */
	if (s->rest)
		s->deadline = now_ns() + s->rest;
}

/* lost_ns starts first and stops last. */
void session_enable(struct session *s, bool enabled)
{
	if (!s->open || s->enabled == enabled)
		return;

	s->enabled = enabled;
	s->now->counting = enabled;
	if (enabled)
		return start(s);
	s->rest = 1 + s->deadline - min_u64(now_ns(), s->deadline);
	book(s, true, true);
	group_switch(&s->lost, false);
	s->deadline = NEVER;
}

static void next_pass(struct session *s, bool used)
{
	if (!used && s->retries++ < RETRIES)
		return;
	s->retries = 0;
	if (++s->current < s->plan->passes)
		return;
	s->current = takes_turns(s->plan) ? 1 : STEADY;
	set_slice(s);
	if (takes_turns(s->plan) || s->shared_at)
		note_hardware(s);
}

/* Returns the blocks that are still gated. */
static unsigned int reopen(struct session *s)
{
	int gated;

	if (!s->gated || now_ns() < s->reopen_at)
		return s->gated;
	gated = open_passes(s);
	for (int p = 1; p < s->plan->passes && !gated; p++)
		open_activity(s, p);
	switch_activity(s, true);
	s->reopen_at = now_ns() + REOPEN_NS;
	return gated < 0 ? s->gated : (unsigned int)gated;
}

/* Does nothing before the deadline. */
void session_tick(struct session *s)
{
	unsigned int gated;

	if (now_ns() < s->deadline)
		return;

	/* A block that has come back still loses the turn in which it did. */
	gated = reopen(s);
	next_pass(s, book(s, true, false));
	s->gated = gated;
	if (s->hurry)
		set_slice(s);
	s->hurry = false;

	start_turn(s);
	settle_sharing(s);
	set_deadline(s);
}

void session_read(struct session *s)
{
	s->now->time = now_ns();
	if (!s->enabled)
		return note_status(s);
	book(s, false, false);
	settle_sharing(s);
}

/* How long it takes to read the pass that is running. */
u64 session_time_read(struct session *s)
{
	u64 start = now_ns();

	s->evicted |= !group_touch(&s->pass[s->current]);
	return now_ns() - start;
}
