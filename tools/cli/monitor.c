// SPDX-License-Identifier: GPL-2.0
/* When one GPU is counted, and when it is let go. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "monitor.h"

#define LOOK_NS			(50 * NSEC_PER_MSEC)
#define LOOK_PERIOD_NS		(2 * NSEC_PER_SEC)
/* However often we are asked, the registers are read no more than this. */
#define REFRESH_NS		(100 * NSEC_PER_MSEC)
/* About half a percent of a GPU's clock. */
#define BUSY_CYCLES_PER_NS	0.01

static bool is_asleep(const struct gpu *gpu)
{
	char status[WORD_MAX];

	read_line(status, sizeof(status), PCI_DEVICES "/%s/power/runtime_status", gpu->address);
	return starts_with(status, "suspend");
}

/*
 * Each look restarts the autosuspend timer, so the next waits until that has run
 * out.  Looks fall on multiples of the period, so that two watchers cannot keep
 * a GPU awake by taking turns.
 */
static u64 next_look(const struct gpu *gpu)
{
	long delay_ms = read_number(0, PCI_DEVICES "/%s/power/autosuspend_delay_ms", gpu->address);
	char control[WORD_MAX];
	u64 period;

	read_line(control, sizeof(control), PCI_DEVICES "/%s/power/control", gpu->address);
	if (strcmp(control, "auto") || delay_ms < 0)
		delay_ms = 0;
	period = delay_ms * NSEC_PER_MSEC + LOOK_PERIOD_NS;
	return ((now_ns() + period - LOOK_PERIOD_NS / 4) / period + 1) * period;
}

/* Until leave_perf(), the thread may block, and may touch only the session. */
static void enter_perf(struct watch *w)
{
	w->called_at = now_ns();
	pthread_mutex_unlock(&w->all->lock);
}

static void leave_perf(struct watch *w)
{
	pthread_mutex_lock(&w->all->lock);
	w->called_at = 0;
}

static bool is_slow(const struct watch *w)
{
	return w->called_at && now_ns() - w->called_at >= WATCH_SLOW_NS;
}

static void announce(struct watch *w)
{
	eventfd_write(w->all->news, 1);
}

/* While events are open, the driver keeps the account of lost time. */
static void book_time(struct watch *w)
{
	u64 now = now_ns();

	if (w->state == WATCH_PAUSED || w->state == WATCH_FAILED)
		w->lost += now - w->booked;
	if (w->state == WATCH_RELEASED || w->state == WATCH_LOOKING)
		w->released += now - w->booked;
	w->booked = now;
}

static void set_state(struct watch *w, enum watch_state state)
{
	book_time(w);
	if (state != w->state)
		announce(w);
	w->state = state;
}

/* Read the counters, and pass the span on unless this is only a look. */
static void take_sample(struct watchers *all, struct watch *w)
{
	struct span span = { w->session.plan, w->last, w->session.now };
	struct value cycles;

	enter_perf(w);
	session_read(&w->session);
	leave_perf(w);
	memcpy(w->status, span.to->status, WORD_MAX);
	w->sampled_at = span.to->time;

	span_value(&span, span.plan->items - 1, &cycles);
	/* A look that cannot tell is worth following up, and shared counters may hide work. */
	if (is_missing(&cycles) ? w->state == WATCH_LOOKING || cycles.shared :
				  cycles.number > BUSY_CYCLES_PER_NS * span_enabled(&span))
		w->busy_at = span.to->time;

	if (w->state == WATCH_HOLDING) {
		w->lost += span_lost(&span);
		all->consume(all->context, w - all->watch, &span);
		announce(w);
	}
	sample_copy(span.plan, w->last, span.to);
}

static void close_session(struct watch *w)
{
	if (!w->session.plan)
		return;
	enter_perf(w);
	session_close(&w->session);
	leave_perf(w);
	free(w->last);
	announce(w);
}

static void let_go(struct watchers *all, struct watch *w, enum watch_state state)
{
	if (w->state == WATCH_HOLDING) {
		enter_perf(w);
		session_enable(&w->session, false);
		leave_perf(w);
		take_sample(all, w);
	}
	set_state(w, state);
	close_session(w);
	w->due = next_look(&w->gpu);
}

/* A lasting fault must not keep the GPU awake either, but nor is it rest. */
static void release(struct watchers *all, struct watch *w)
{
	memcpy(w->failure, w->session.now->status, WORD_MAX);
	w->remedy = "counting has stopped; 'sudo amdgpu-gl2 doctor' says why";
	let_go(all, w, status_is_fault(w->failure) ? WATCH_FAILED : WATCH_RELEASED);
}

static void fail(struct watch *w, int error)
{
	const char *word = "refused";
	char status[WORD_MAX];

	gpu_status(&w->gpu, status);
	if (error == EBUSY)
		word = "preempted";
	else if (error == ENODEV)
		word = "unbound";
	else if (error == EIO)
		word = strcmp(status, "gated") ? "unresponsive" : "gated";
	put_text(w->failure, WORD_MAX, "%s", word);
	w->remedy = gpu_explain(&w->gpu, error);

	set_state(w, WATCH_FAILED);
	close_session(w);
	w->due = next_look(&w->gpu);
}

/* Returns 0 or an error number. */
static int start_session(struct watch *w, struct plan *plan)
{
	int error;

	w->opening = true;
	enter_perf(w);
	error = session_open(&w->session, plan);
	w->last = sample_new(plan);
	if (!error) {
		session_fit_interval(&w->session, w->all->interval);
		session_enable(&w->session, true);
	}
	leave_perf(w);
	w->opening = false;
	return error;
}

/* @state is WATCH_LOOKING or WATCH_HOLDING. */
static void open_session(struct watchers *all, struct watch *w, enum watch_state state)
{
	struct plan *plan;
	int error;

	close_session(w);
	if (!gpu_reload(&w->gpu))
		return fail(w, ENODEV);

	plan = plan_new(&w->gpu);
	if (state == WATCH_HOLDING)
		plan_add_names(plan, &w->names);
	plan_add_formula(plan, "grbm_gui_active");
	plan->partial = true;
	error = start_session(w, plan);
	if (error)
		return fail(w, error);

	set_state(w, state);
	*w->status = '\0';
	w->last->time = w->booked;
	w->sampled_at = w->booked;
	w->busy_at = state == WATCH_HOLDING ? w->booked : 0;
	w->due = w->booked + (state == WATCH_HOLDING ? all->interval : LOOK_NS);
}

static void poll_open(struct watchers *all, struct watch *w)
{
	enter_perf(w);
	session_tick(&w->session);
	leave_perf(w);
	if (now_ns() < w->due)
		return;

	take_sample(all, w);
	w->due = now_ns() + all->interval;
	if (w->state == WATCH_LOOKING && w->busy_at)
		open_session(all, w, WATCH_HOLDING);
	else if (w->state == WATCH_LOOKING ||
		 (all->idle && w->last->time - w->busy_at >= all->idle))
		release(all, w);
}

static void poll_closed(struct watchers *all, struct watch *w)
{
	char status[WORD_MAX];

	/* If the module was reloaded, our directory may be gone or be another card's. */
	read_line(status, sizeof(status), "%s/pci_address", w->gpu.dir);
	if (strcmp(status, w->gpu.address) && !gpu_reload(&w->gpu))
		return fail(w, ENODEV);

	gpu_status(&w->gpu, status);
	if (!strcmp(status, "unbound"))
		fail(w, ENODEV);
	else if (is_asleep(&w->gpu))
		set_state(w, WATCH_ASLEEP);
	else if (w->state == WATCH_ASLEEP || w->state == WATCH_PAUSED)
		open_session(all, w, WATCH_HOLDING);
	else if (now_ns() >= w->due)
		open_session(all, w, w->state == WATCH_FAILED ? WATCH_HOLDING : WATCH_LOOKING);
}

/* Do what is due, in the GPU's thread.  Returns when it next has work. */
u64 watch_step(struct watch *w)
{
	struct watchers *all = w->all;
	u64 soon;

	if (w->asked_at && w->state == WATCH_HOLDING)
		take_sample(all, w);
	w->asked_at = 0;

	if (all->paused && w->state != WATCH_PAUSED)
		let_go(all, w, WATCH_PAUSED);
	else if (w->session.plan)
		poll_open(all, w);
	else if (!all->paused)
		poll_closed(all, w);

	if (w->session.plan)
		return min_u64(w->due, w->session.deadline);
	soon = now_ns() + WATCH_POLL_NS;
	return w->state == WATCH_RELEASED ? min_u64(w->due, soon) : soon;
}

void watch_end(struct watch *w)
{
	let_go(w->all, w, WATCH_PAUSED);
}

/* Bring the accounts of time up to date.  An open that hangs is a fault before it returns. */
void watch_book(struct watch *w)
{
	book_time(w);
	if (!w->opening || !is_slow(w) || w->state == WATCH_FAILED)
		return;
	if (w->state == WATCH_ASLEEP)
		w->lost += w->booked - w->called_at;
	put_text(w->failure, WORD_MAX, "unresponsive");
	w->remedy = "the GPU is slow to start its counters; see dmesg";
	w->state = WATCH_FAILED;
}

/* Would a fresh sample be worth its reads? */
bool watch_is_stale(const struct watch *w)
{
	return w->state == WATCH_HOLDING && now_ns() - w->sampled_at >= REFRESH_NS;
}

/* "asleep" and "paused" promise that no event is open, and "counting" that counts are fresh. */
bool watch_is_waiting(const struct watch *w)
{
	if (w->state == WATCH_ASLEEP || w->state == WATCH_PAUSED)
		return w->called_at || !w->started;
	return w->state == WATCH_HOLDING && is_slow(w);
}

/* The PMU's status while we count; otherwise why we do not. */
const char *watch_word(const struct watch *w)
{
	if (watch_is_waiting(w))
		return "waiting";

	switch (w->state) {
	case WATCH_HOLDING:
		return status_is_fault(w->status) ? w->status : "counting";
	case WATCH_FAILED:
		return w->failure;
	case WATCH_PAUSED:
		return "paused";
	case WATCH_ASLEEP:
		return "asleep";
	default:
		return "idle";
	}
}
