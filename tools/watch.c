// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "process.h"
#include "watch.h"

/* How often we look at sysfs, which disturbs no GPU. */
#define POLL_NS			(250 * NSEC_PER_MSEC)
#define SCAN_NS			(5 * NSEC_PER_SEC)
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
	w->state = state;
}

/* Read the counters, and pass the span on unless this is only a look. */
static void take_sample(struct watchers *all, struct watch *w)
{
	struct span span = { w->session.plan, w->last, w->session.now };
	struct value cycles;

	session_read(&w->session);
	span_value(&span, span.plan->items - 1, &cycles);
	/* A look that cannot tell is worth following up. */
	if (is_missing(&cycles) ? w->state == WATCH_LOOKING :
				  cycles.number > BUSY_CYCLES_PER_NS * span_enabled(&span))
		w->busy_at = span.to->time;

	if (w->state == WATCH_HOLDING) {
		w->lost += span_lost(&span);
		all->consume(all->context, w - all->watch, &span);
	}
	sample_copy(span.plan, w->last, span.to);
}

static void close_session(struct watch *w)
{
	if (!w->session.plan)
		return;
	session_close(&w->session);
	free(w->last);
}

static void let_go(struct watchers *all, struct watch *w, enum watch_state state)
{
	if (w->state == WATCH_HOLDING) {
		session_enable(&w->session, false);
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
	error = session_open(&w->session, plan);
	w->last = sample_new(plan);
	if (error)
		return fail(w, error);

	session_fit_interval(&w->session, all->interval);
	session_enable(&w->session, true);
	set_state(w, state);
	w->last->time = w->booked;
	w->busy_at = state == WATCH_HOLDING ? w->booked : 0;
	w->due = w->booked + (state == WATCH_HOLDING ? all->interval : LOOK_NS);
}

static void poll_open(struct watchers *all, struct watch *w)
{
	session_tick(&w->session);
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

/* Returns when it next has work. */
static u64 poll_one(struct watchers *all, struct watch *w)
{
	u64 soon;

	if (all->paused && w->state != WATCH_PAUSED)
		let_go(all, w, WATCH_PAUSED);
	else if (w->session.plan)
		poll_open(all, w);
	else if (!all->paused)
		poll_closed(all, w);

	if (w->session.plan)
		return min_u64(w->due, w->session.deadline);
	soon = now_ns() + POLL_NS;
	return w->state == WATCH_RELEASED ? min_u64(w->due, soon) : soon;
}

static void add_gpus(struct watchers *all, const struct gpu *gpus, int count)
{
	for (const struct gpu *gpu = gpus; gpu < gpus + count && all->count < MAX_GPUS; gpu++) {
		struct watch *w = all->watch, *end = w + all->count;

		while (w < end && (strcmp(w->gpu.address, gpu->address) ||
				   strcmp(w->gpu.chip, gpu->chip)))
			w++;
		if (w < end)
			continue;
		*w = (struct watch){ .gpu = *gpu, .state = WATCH_ASLEEP, .booked = now_ns() };
		names_of_gpu(&w->names, &all->names, gpu);
		all->count += !!w->names.count;
	}
	all->scan_at = all->choice.count ? NEVER : now_ns() + SCAN_NS;
}

/* What is wrong with the request, rather than with one GPU for now, is fatal. */
void watchers_start(struct watchers *all, const struct gpu *gpus, int count)
{
	int error = perf_permitted(gpus);

	if (error)
		die("%s", gpu_explain(gpus, error));
	add_gpus(all, gpus, count);
}

/* Returns when to call it again. */
u64 watchers_poll(struct watchers *all)
{
	static struct gpu gpus[MAX_GPUS];
	u64 deadline = NEVER;

	if (now_ns() >= all->scan_at)
		add_gpus(all, gpus, gpus_scan(gpus));
	for (int i = 0; i < all->count; i++)
		deadline = min_u64(deadline, poll_one(all, &all->watch[i]));
	return deadline;
}

/* Bring the consumer and the accounts of time up to date. */
void watchers_refresh(struct watchers *all)
{
	for (struct watch *w = all->watch; w < all->watch + all->count; w++) {
		if (w->state == WATCH_HOLDING && now_ns() - w->last->time >= REFRESH_NS)
			take_sample(all, w);
		book_time(w);
	}
}

/* SIGUSR1 pauses and SIGUSR2 resumes.  Returns true if it is time to stop. */
bool watchers_take_signals(struct watchers *all, int fd)
{
	int number;

	while ((number = signals_next(fd, NULL))) {
		if (signal_means_stop(number))
			return true;
		if (number == SIGUSR1 || number == SIGUSR2)
			all->paused = number == SIGUSR1;
	}
	return false;
}

void watchers_stop(struct watchers *all)
{
	for (int i = 0; i < all->count; i++)
		let_go(all, &all->watch[i], WATCH_PAUSED);
}

/* The PMU's status while we count; otherwise why we do not. */
const char *watch_word(const struct watch *w)
{
	switch (w->state) {
	case WATCH_HOLDING:
		if (status_is_fault(w->session.now->status))
			return w->session.now->status;
		return "counting";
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
