// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A plan's events, open on its GPU.
 *
 * The session switches between the passes itself, where perf could rotate them.  That gives
 * the counts of each turn, for an error bar.  Turns can also be long, which is cheap,
 * and uneven, so that they cannot fall in step with a frame or a token.
 */
#include "pace.h"
#include "sys.h"

/* How often a plan with no turns checks for a fault, and for other programs' events. */
#define CHECK_NS	(100 * NSEC_PER_MSEC)
/* The steady pass is taken to have its counters to itself once it has had them for this long. */
#define UNSHARED_NS	(500 * NSEC_PER_MSEC)
/* How often the events of a gated block are tried again. */
#define REOPEN_NS	(2 * NSEC_PER_SEC)
/* A turn that lost time is taken again, this many times. */
#define RETRIES		2

enum session_state { SESSION_NEW, SESSION_RUNNING, SESSION_STOPPED };

/* What a read of the groups coincides with. */
enum boundary { MID_TURN, END_OF_TURN, END_OF_COUNTING };

struct gl2_session {
	const struct gl2_plan *plan;
	enum session_state state;
	struct group pass[MAX_PASSES], lost, activity[NR_ACTIVITIES];
	struct gl2_snapshot *now;
	struct wait wait[MAX_QUANTITIES];
	u64 recorded_until;		/* @now is complete up to this time */

	/* Turns */
	int current;			/* the pass whose turn it is */
	int retries;			/* of that turn */
	u64 deadline;			/* the end of that turn */
	u64 turn_left;			/* when the session was stopped */
	u64 slice, longest_slice;
	struct pace pace;
	bool new_phase;			/* the next turn is the first of one */
	unsigned int seed;		/* for the lengths of turns */

	/* Other programs' events */
	bool shared;			/* perf is rotating the steady pass with them */
	u64 shared_at;			/* when that was last seen */
	bool pmu_was_taken;		/* an event had the whole PMU at the last read */
	bool evicted;			/* for gl2_session_was_evicted() */
	bool activity_gap[NR_ACTIVITIES];	/* the event has paused since the last read */

	bool delayed;			/* this process was held up between the last reads */
	u64 gated;			/* the blocks whose events could not be opened */
	u64 closed;			/* those that were refused for a closed window */
	u64 reopen_at;
};

static int first_error(const struct gl2_session *s)
{
	int err = s->lost.error;

	for (int p = 0; p < s->plan->nr_passes; p++)
		err = err ?: s->pass[p].error;
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		err = err ?: s->activity[kind].error;
	return err;
}

/* A fault of the whole GPU, where "gated" may be that of one block. */
static bool is_gpu_fault(enum gl2_status status)
{
	return gl2_status_is_fault(status) && status != GL2_STATUS_GATED;
}

/* An event of @block, which is a mask, has been refused with EIO. */
static bool can_do_without(struct gl2_session *s, u64 block)
{
	const struct gl2_gpu *gpu = s->plan->gpu;

	s->closed |= gpu_closed_windows(gpu) & block;
	/* With no fault of the whole GPU, EIO means that this block is gated. */
	return s->closed & block || (plan_is(s->plan, GL2_PLAN_PARTIAL) &&
				     (s->gated & block || !is_gpu_fault(gl2_gpu_status(gpu))));
}

/* Open the quantities' events that are not open yet.  On success, set the blocks left @gated. */
static int open_passes(struct gl2_session *s, u64 *gated)
{
	u64 refused = 0;

	for (int p = 0; p < s->plan->nr_passes; p++) {
		const struct pass *pass = &s->plan->pass[p];

		for (int i = 0; i < pass->nr_needed; i++) {
			u64 block = BIT_ULL(pass->members.member[i].block);
			int err = refused & block ? 0 : group_open(&s->pass[p], i);

			if (err == -EIO && can_do_without(s, block))
				refused |= block;
			else if (err)
				return err;
		}
	}
	*gated = refused;
	return 0;
}

/* A bare formula only serves the named quantities, so it is no reason to go on without them. */
static bool has_something_to_count(const struct gl2_session *s)
{
	for (int i = 0; i < s->plan->nr_quantities; i++) {
		const struct quantity *quantity = &s->plan->quantity[i];

		if (*quantity->info.name && quantity->blocks && !(quantity->blocks & s->gated))
			return true;
	}
	return !(s->gated & ~s->closed);
}

static bool counts_activity(const struct gl2_session *s, int pass, enum activity kind)
{
	int member = s->plan->pass[pass].activity[kind];

	return member >= 0 && (pass != STEADY || s->shared) &&
	       group_is_open(&s->pass[pass], member);
}

/* Activity events only make estimates better, so one that will not open is done without. */
static void open_activity(struct gl2_session *s, int pass)
{
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		int member = s->plan->pass[pass].activity[kind];

		if (member >= 0 && s->pass[pass].nr_open &&
		    !group_open(&s->activity[kind], ACTIVITY_COUNT) &&
		    !group_open(&s->activity[kind], ACTIVITY_LOST_NS))
			group_open(&s->pass[pass], member);
	}
}

/* Count each kind of activity only while a pass needs it. */
static void enable_activity(struct gl2_session *s, bool enable)
{
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		bool needed = false;

		for (int p = 0; p < s->plan->nr_passes; p++)
			needed |= enable && counts_activity(s, p, kind);
		if (needed != s->activity[kind].enabled)
			group_enable(&s->activity[kind], needed);
	}
}

static int init_pass(struct group *group, const struct gl2_plan *plan, int pass, int pid)
{
	int err = group_init(group, plan->gpu, &plan->pass[pass].members,
			     plan_is(plan, GL2_PLAN_PINNED));

	group->pid = plan->pass[pass].filtered ? pid : 0;
	return err;
}

static int open_groups(struct gl2_session *s)
{
	const struct gl2_plan *plan = s->plan;
	/* lost_ns and activity are pinned, to count even while the passes wait for counters. */
	int err = group_init(&s->lost, plan->gpu, &plan->lost, true);

	for (int kind = 0; kind < NR_ACTIVITIES && !err; kind++)
		err = group_init(&s->activity[kind], plan->gpu, &plan->activity[kind], true);
	for (int p = 0; p < plan->nr_passes && !err; p++)
		err = init_pass(&s->pass[p], plan, p, plan->options.pid);
	for (int i = 0; i < plan->lost.count && !err; i++)
		err = group_open(&s->lost, i);
	err = err ?: open_passes(s, &s->gated);
	if (err)
		return err;
	if (!has_something_to_count(s))
		return -EIO;

	for (int p = 1; p < plan->nr_passes; p++)
		open_activity(s, p);
	s->reopen_at = sys_now_ns() + REOPEN_NS;
	return 0;
}

static void update_slice(struct gl2_session *s)
{
	s->slice = pace_slice(s->plan, s->now->enabled - s->pace.began);
	s->longest_slice = max(s->longest_slice, s->slice);
}

static int create_session(const struct gl2_plan *plan, struct gl2_session **result)
{
	struct gl2_session *s = calloc(1, sizeof(*s));
	int err;

	if (!s)
		return -ENOMEM;
	s->plan = plan;
	s->current = takes_turns(plan) ? 1 : STEADY;
	err = gl2_snapshot_new(plan, &s->now) ?: open_groups(s);
	if (err) {
		gl2_session_close(s);
		return err;
	}
	update_slice(s);
	*result = s;
	return 0;
}

/* A number that the field has no room for would be taken for another process's, or for none. */
static int check_process(const struct gl2_gpu *gpu, int pid)
{
	if (!gpu->filterable_blocks)
		return -EOPNOTSUPP;
	return pid > 0 && pid <= LARGEST_PID ? 0 : -ESRCH;
}

int gl2_session_open(struct gl2_plan *plan, struct gl2_session **session)
{
	int err = plan->options.pid ? check_process(plan->gpu, plan->options.pid) : 0;
	int fd = err ?: open_wake_event(plan->gpu);

	if (fd < 0)
		return fd;
	err = plan_arrange(plan) ?: create_session(plan, session);
	sys_perf_close(fd);
	return err;
}

void gl2_session_close(struct gl2_session *s)
{
	if (!s)
		return;
	gl2_session_stop(s);
	for (int p = 0; p < s->plan->nr_passes; p++)
		group_close(&s->pass[p]);
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		group_close(&s->activity[kind]);
	group_close(&s->lost);
	gl2_snapshot_free(s->now);
	free(s);
}

/* "gated" is also the status while a window is closed, be it of another program's block. */
static void read_status(struct gl2_session *s)
{
	enum gl2_status status = gl2_gpu_status(s->plan->gpu);
	u64 closed = 0;

	if (s->gated && !gl2_status_is_fault(status))
		status = GL2_STATUS_GATED;
	if (status == GL2_STATUS_GATED && !(s->gated & ~s->closed))
		closed = s->gated | gpu_closed_windows(s->plan->gpu);
	snapshot_set_status(s->now, status, closed, sys_now_ns());
}

static void read_pass(struct gl2_session *s, int pass)
{
	s->evicted |= !group_read(&s->pass[pass]);
}

static void read_activity(struct gl2_session *s, struct turn *turn)
{
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		const struct group_delta *delta = &s->activity[kind].delta;
		bool counting = group_read(&s->activity[kind]);
		u64 lost;

		if (!group_is_open(&s->activity[kind], ACTIVITY_LOST_NS))
			continue;
		lost = delta->count[ACTIVITY_LOST_NS];
		turn->activity[kind] = (struct turn_activity) {
			.count = delta->count[ACTIVITY_COUNT],
			.time = delta->running - min(lost, delta->running),
			.known = counting && !s->activity_gap[kind] && delta->running &&
				 lost <= SLIGHT_LOSS * delta->running,
			.in_steady = counts_activity(s, STEADY, kind),
			.in_current = counts_activity(s, s->current, kind),
		};
		s->activity_gap[kind] = !counting;
	}
}

/* Only another program's exclusive event can keep lost_ns off the PMU. */
static void read_losses(struct gl2_session *s, struct turn *turn)
{
	bool taken = !group_read(&s->lost);
	int member = 0;

	turn->pmu_taken = taken || s->pmu_was_taken;
	/* That read enabled the group again, so the next turn is sound if a second read works. */
	s->pmu_was_taken = taken && !group_read(&s->lost);
	s->evicted |= turn->pmu_taken && plan_is(s->plan, GL2_PLAN_PINNED);

	for_each_block(block, s->plan->blocks) {
		u64 lost = s->lost.delta.count[member++];

		turn->lost[block] = s->gated & BIT_ULL(block) ? turn->time : lost;
	}
}

/*
 * Read the groups and record all that has happened since the last time.  Groups whose
 * counts are compared are read one straight after the other.  Reading a pass is what
 * shows the module a loss, so lost_ns comes last.
 *
 * Returns false if the pass whose turn it was lost too much time to use the turn.
 */
static bool record_turn(struct gl2_session *s, enum boundary boundary)
{
	u64 start = sys_now_ns(), end;
	struct turn turn = {
		.pass = s->current,
		.ends = boundary != MID_TURN,
		.shared = s->shared,
		.longest_wait = pace_longest_wait(s->plan, s->longest_slice),
		.steady = &s->pass[STEADY].delta,
		.current = &s->pass[s->current].delta,
	};

	if (turn.ends && takes_turns(s->plan))
		group_enable(&s->pass[s->current], false);
	if (boundary == END_OF_COUNTING)
		enable_activity(s, false);
	read_activity(s, &turn);
	end = sys_now_ns();
	turn.time = end - s->recorded_until;
	s->recorded_until = end;
	if (boundary == END_OF_COUNTING)
		group_enable(&s->pass[STEADY], false);
	read_pass(s, STEADY);
	if (takes_turns(s->plan))
		read_pass(s, s->current);
	read_losses(s, &turn);
	read_status(s);
	turn.fault = gl2_status_is_fault(s->now->status);
	turn.closed = s->now->closed;

	/* A delay between those reads falls in this turn for some groups, the next for others. */
	turn.overdue = s->delayed || turn.time > 2 * s->slice + LONG_WAIT_NS;
	s->delayed = sys_now_ns() - start > LONG_WAIT_NS;
	turn.overdue |= s->delayed;
	s->new_phase |= pace_follow(&s->pace, &turn, s->now->enabled + turn.time);
	return snapshot_add_turn(s->now, s->wait, &turn);
}

/*
 * While perf rotates the steady pass with other programs' events, that pass needs
 * activity events too.  Returns true if such sharing has begun or ended.
 */
static bool follow_sharing(struct gl2_session *s)
{
	const struct group_delta *delta = &s->pass[STEADY].delta;
	const struct pass *steady = &s->plan->pass[STEADY];
	bool shared = delta->running < delta->enabled;

	if (is_gpu_fault(s->now->status))
		return false;
	if (shared)
		s->shared_at = sys_now_ns();
	else
		shared = s->shared && sys_now_ns() - s->shared_at <= UNSHARED_NS;
	if (shared == s->shared)
		return false;

	s->shared = shared;
	if (shared)
		open_activity(s, STEADY);
	for (int kind = 0; kind < NR_ACTIVITIES; kind++) {
		if (steady->activity[kind] >= steady->nr_needed)
			group_enable_member(&s->pass[STEADY], steady->activity[kind], shared);
		s->activity_gap[kind] = true;
	}
	enable_activity(s, true);
	return true;
}

/* Activity events start and stop one by one, so keep that time out of a turn that uses them. */
static void update_sharing(struct gl2_session *s)
{
	if (follow_sharing(s))
		record_turn(s, MID_TURN);
}

/*
 * A group's running time may start one read of the counters before its counts, and those start
 * a register write apart.  So discard all up to a first read, in which they are of one instant.
 * A costly plan saves that read if it has an activity event, which starts with the counts.
 */
static void start_turn(struct gl2_session *s)
{
	bool has_activity = false;

	if (!takes_turns(s->plan))
		return;
	group_enable(&s->pass[s->current], true);
	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		has_activity |= counts_activity(s, s->current, kind);
	if (!has_activity || s->now->starts_late || !pace_is_costly(s->plan))
		read_pass(s, s->current);
}

/* A turn's time includes the switch to it, unless that leaves the turn less than half. */
static void set_deadline(struct gl2_session *s)
{
	u64 slice = s->retries ? pace_slice(s->plan, 0) : s->slice, now = sys_now_ns();
	u64 length = pace_turn(s->plan, s->current, slice) * (75 + rand_r(&s->seed) % 51) / 100;

	if (!takes_turns(s->plan))
		length = s->shared || s->now->enabled < CHECK_NS ? min(length, CHECK_NS) : CHECK_NS;
	s->deadline = now + length - min(now - s->recorded_until, length / 2);
}

static void set_state(struct gl2_session *s, enum session_state state)
{
	s->state = state;
	snapshot_set_running(s->now, state == SESSION_RUNNING);
}

/* lost_ns starts first and stops last. */
int gl2_session_start(struct gl2_session *s)
{
	bool resumes = s->state == SESSION_STOPPED;
	struct turn discarded = {};

	if (s->state == SESSION_RUNNING)
		return first_error(s);
	set_state(s, SESSION_RUNNING);
	group_enable(&s->lost, true);
	enable_activity(s, true);
	group_enable(&s->pass[STEADY], true);
	read_pass(s, STEADY);
	read_status(s);
	snapshot_set_starts_late(s->now, gpu_starts_late(s->plan->gpu));
	follow_sharing(s);

	/* All that was counted up to here is discarded. */
	read_activity(s, &discarded);
	s->recorded_until = sys_now_ns();
	if (s->shared)
		read_pass(s, STEADY);
	start_turn(s);
	/* With a fresh turn, regions that are shorter than a turn would all go to one pass. */
	if (resumes)
		s->deadline = sys_now_ns() + s->turn_left;
	else
		set_deadline(s);
	return first_error(s);
}

int gl2_session_stop(struct gl2_session *s)
{
	if (s->state == SESSION_RUNNING) {
		set_state(s, SESSION_STOPPED);
		s->turn_left = s->deadline - min(sys_now_ns(), s->deadline);
		record_turn(s, END_OF_COUNTING);
		group_enable(&s->lost, false);
	}
	return first_error(s);
}

static void next_pass(struct gl2_session *s, bool turn_was_used)
{
	if (!turn_was_used && s->retries++ < RETRIES)
		return;
	s->retries = 0;
	if (++s->current < s->plan->nr_passes)
		return;
	s->current = takes_turns(s->plan) ? 1 : STEADY;
	update_slice(s);
	/* The module learns how selects change only as it counts. */
	if (takes_turns(s->plan) || s->shared)
		snapshot_set_starts_late(s->now, gpu_starts_late(s->plan->gpu));
}

/* Returns the blocks that are still gated. */
static u64 reopen_gated(struct gl2_session *s)
{
	u64 gated = s->gated;

	if (!gated || sys_now_ns() < s->reopen_at)
		return gated;
	open_passes(s, &gated);
	for (int p = 1; p < s->plan->nr_passes && !gated; p++)
		open_activity(s, p);
	enable_activity(s, true);
	s->reopen_at = sys_now_ns() + REOPEN_NS;
	return gated;
}

__u64 gl2_session_deadline(const struct gl2_session *s)
{
	return s->state == SESSION_RUNNING ? s->deadline : GL2_NEVER;
}

int gl2_session_rotate(struct gl2_session *s)
{
	u64 gated;

	if (sys_now_ns() < gl2_session_deadline(s))
		return first_error(s);

	/* A block that has come back still loses the turn in which it did. */
	gated = reopen_gated(s);
	next_pass(s, record_turn(s, END_OF_TURN));
	s->gated = gated;
	if (s->new_phase)
		update_slice(s);
	s->new_phase = false;

	start_turn(s);
	update_sharing(s);
	set_deadline(s);
	return first_error(s);
}

/* Open, for another process, the members that a filtered pass has open. */
static int open_successor(const struct gl2_session *s, int pass, int pid, struct group *next)
{
	int err = init_pass(next, s->plan, pass, pid);

	for (int i = 0; i < s->plan->pass[pass].nr_needed && !err; i++)
		if (group_is_open(&s->pass[pass], i))
			err = group_open(next, i);
	return err;
}

/* Afterwards @other has the groups that were replaced. */
static void swap_filtered_passes(struct gl2_session *s, struct group *other)
{
	bool running = s->state == SESSION_RUNNING;

	if (running)
		record_turn(s, END_OF_TURN);
	for (int p = 0; p < s->plan->nr_passes; p++) {
		struct group before = s->pass[p];

		if (!s->plan->pass[p].filtered)
			continue;
		s->pass[p] = other[p];
		s->pass[p].error = before.error;
		other[p] = before;
		if (before.enabled) {
			group_enable(&other[p], false);
			group_enable(&s->pass[p], true);
			read_pass(s, p);
		}
	}
	if (running) {
		start_turn(s);
		set_deadline(s);
	}
}

int gl2_session_follow(struct gl2_session *s, int pid)
{
	const struct gl2_plan *plan = s->plan;
	struct group *other = calloc(plan->nr_passes, sizeof(*other));
	int err = other ? check_process(plan->gpu, pid) : -ENOMEM;

	for (int p = 0; p < plan->nr_passes && !err; p++)
		if (plan->pass[p].filtered)
			err = open_successor(s, p, pid, &other[p]);
	if (!err)
		swap_filtered_passes(s, other);
	for (int p = 0; other && p < plan->nr_passes; p++)
		group_close(&other[p]);
	free(other);
	return err;
}

int gl2_session_read(struct gl2_session *s, struct gl2_snapshot *snapshot)
{
	u64 time = sys_now_ns();

	if (snapshot->plan != s->plan)
		return -EINVAL;
	if (s->state == SESSION_RUNNING) {
		record_turn(s, MID_TURN);
		update_sharing(s);
	} else {
		read_status(s);
	}
	snapshot_take(snapshot, s->now, time);
	return first_error(s);
}

int gl2_session_read_hardware(struct gl2_session *s)
{
	s->evicted |= !group_read_hardware(&s->pass[s->current]);
	return first_error(s);
}

bool gl2_session_was_evicted(const struct gl2_session *s)
{
	return s->evicted;
}
