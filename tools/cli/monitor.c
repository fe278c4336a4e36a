// SPDX-License-Identifier: GPL-2.0
/* When one GPU is counted, and when it is let go. */
#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>

#include "monitor.h"

#define PROBE_NS		(50 * NSEC_PER_MSEC)
#define PROBE_PERIOD_NS		(2 * NSEC_PER_SEC)
/* However many scrapes come, the registers are read no more often than this. */
#define REFRESH_NS		(100 * NSEC_PER_MSEC)
/* About half a percent of a GPU's clock. */
#define BUSY_CYCLES_PER_NS	0.01

/*
 * Each probe restarts the autosuspend timer, so the next waits until that has run
 * out.  Probes fall on multiples of the period, so that two programs cannot keep
 * a GPU awake by taking turns.
 */
static u64 next_probe(const struct gl2_gpu *gpu)
{
	const char *address = gl2_gpu_pci_address(gpu);
	long delay_ms = read_number(0, PCI_DEVICES "/%s/power/autosuspend_delay_ms", address);
	char control[WORD_MAX];
	u64 period;

	read_line(control, sizeof(control), PCI_DEVICES "/%s/power/control", address);
	if (strcmp(control, "auto") || delay_ms < 0)
		delay_ms = 0;
	period = delay_ms * NSEC_PER_MSEC + PROBE_PERIOD_NS;
	return ((now_ns() + period - PROBE_PERIOD_NS / 4) / period + 1) * period;
}

/* While events are open, the module keeps the account of lost time. */
static void account_time(struct monitor *m)
{
	u64 now = now_ns();

	if (m->state == MONITOR_PAUSED || m->state == MONITOR_FAILED)
		m->lost += now - m->accounted_until;
	if (m->state == MONITOR_RELEASED || m->state == MONITOR_PROBING)
		m->released += now - m->accounted_until;
	if (m->state == MONITOR_ASLEEP && !monitor_is_waiting(m))
		m->asleep += now - m->accounted_until;
	m->accounted_until = now;
}

/*
 * Until leave_perf(), the thread may block, and may touch only @m->counting.  Nor may
 * the thread die(): without the lock, that would restore the terminal while top draws on it.
 */
static void enter_perf(struct monitor *m, enum perf_call call)
{
	account_time(m);
	m->call = call;
	m->called_at = now_ns();
	pthread_mutex_unlock(&m->shared->lock);
}

/* @err is from a call on an open session, and fatal. */
static void leave_perf(struct monitor *m, int err)
{
	pthread_mutex_lock(&m->shared->lock);
	account_time(m);
	m->call = CALL_NONE;
	counting_or_die(&m->counting, err);
}

static bool is_slow(const struct monitor *m)
{
	return m->call && now_ns() - m->called_at >= MONITOR_SLOW_NS;
}

static void announce(struct monitor *m)
{
	eventfd_write(m->shared->news, 1);
}

static void set_state(struct monitor *m, enum monitor_state state)
{
	account_time(m);
	if (state != m->state)
		announce(m);
	m->state = state;
}

void monitor_init(struct monitor *m, struct monitor_shared *shared, int number,
		  const struct gl2_gpu *gpu)
{
	*m = (struct monitor) {
		.state = MONITOR_ASLEEP,
		.shared = shared,
		.number = number,
		.accounted_until = now_ns(),
	};
	ok_or_die(gl2_gpu_copy(gpu, &m->gpu));
	if (shared->options->peak)
		peak_find(&m->peak, gpu, shared->options->peak);
}

static bool saw_work(const struct monitor *m)
{
	const struct gl2_interval *interval = m->counting.interval;
	struct gl2_value cycles;

	gl2_interval_value(interval, gl2_plan_nr_quantities(m->counting.plan) - 1, &cycles);
	/* A probe that cannot tell is worth following up, and shared counters may hide work. */
	if (cycles.missing)
		return m->state == MONITOR_PROBING || cycles.shared;
	return cycles.number > BUSY_CYCLES_PER_NS * gl2_interval_enabled_ns(interval);
}

/* Read the counters, and pass the interval on unless this is only a probe. */
static void read_counters(struct monitor *m)
{
	const struct monitor_options *options = m->shared->options;

	enter_perf(m, CALL_OTHER);
	leave_perf(m, counting_read(&m->counting));

	m->status = gl2_interval_status(m->counting.interval);
	m->read_at = gl2_interval_end(m->counting.interval);
	if (saw_work(m))
		m->busy_at = m->read_at;
	if (m->state == MONITOR_COUNTING) {
		m->lost += gl2_interval_lost_ns(m->counting.interval);
		sampler_end_interval(m->sampler, &m->readings);
		options->consume(options->context, m->number, m->counting.interval);
		announce(m);
	}
}

static void close_session(struct monitor *m)
{
	if (!m->counting.plan)
		return;
	sampler_free(m->sampler);
	m->sampler = NULL;
	enter_perf(m, CALL_OTHER);
	counting_close(&m->counting);
	leave_perf(m, 0);
	announce(m);
}

static void close_until_probe(struct monitor *m, enum monitor_state state)
{
	set_state(m, state);
	close_session(m);
	m->due = next_probe(m->gpu);
}

static void let_go(struct monitor *m, enum monitor_state state)
{
	if (m->state == MONITOR_COUNTING) {
		enter_perf(m, CALL_OTHER);
		leave_perf(m, gl2_session_stop(m->counting.session));
		read_counters(m);
	}
	close_until_probe(m, state);
}

/* A lasting fault must not keep the GPU awake either, but its time is lost, not released. */
static void release(struct monitor *m)
{
	m->failure = gl2_status_name(m->status);
	m->remedy = "counting has stopped; 'sudo amdgpu-gl2 doctor' says why";
	let_go(m, gl2_status_is_fault(m->status) ? MONITOR_FAILED : MONITOR_RELEASED);
}

static const char *failure_of(const struct gl2_gpu *gpu, int err)
{
	if (err == -EBUSY)
		return gl2_status_name(GL2_STATUS_PREEMPTED);
	if (err == -ENODEV)
		return gl2_status_name(GL2_STATUS_UNBOUND);
	if (err != -EIO)
		return "refused";
	if (gl2_gpu_status(gpu) == GL2_STATUS_GATED)
		return gl2_status_name(GL2_STATUS_GATED);
	return gl2_status_name(GL2_STATUS_UNRESPONSIVE);
}

static void fail(struct monitor *m, int err)
{
	m->failure = failure_of(m->gpu, err);
	m->remedy = gl2_explain_error(m->gpu, err);
	close_until_probe(m, MONITOR_FAILED);
}

static struct gl2_plan *make_plan(const struct monitor *m, enum monitor_state state)
{
	const struct monitor_options *options = m->shared->options;
	struct gl2_plan_options plan_options = { GL2_PLAN_PARTIAL, options->interval };
	struct gl2_plan *plan;

	if (state == MONITOR_COUNTING)
		plan = names_make_plan(&options->names, m->gpu, plan_options);
	else
		ok_or_die(gl2_plan_new(m->gpu, &plan_options, &plan));
	ok_or_die(gl2_plan_add_formula(plan, "grbm_gui_active"));
	return plan;
}

/*
 * Call while events are counting: they hold the GPU awake, so that neither question wakes it,
 * and no work goes uncounted if amdgpu is slow to answer.
 */
static void ask_amdgpu(struct monitor *m)
{
	const struct monitor_options *options = m->shared->options;
	struct peak peak;

	if (options->with_sensors) {
		m->sampler = sampler_new(gl2_gpu_pci_address(m->gpu), options->interval);
		sampler_enable(m->sampler, true);
	}
	if (m->peak.bandwidth)
		return;
	enter_perf(m, CALL_OTHER);
	peak_find(&peak, gl2_plan_gpu(m->counting.plan), 0);
	leave_perf(m, 0);
	m->peak = peak;
}

/* @state is MONITOR_PROBING or MONITOR_COUNTING. */
static void open_session(struct monitor *m, enum monitor_state state)
{
	bool counting = state == MONITOR_COUNTING;
	struct gl2_plan *plan;
	int err;

	close_session(m);
	err = gl2_gpu_reload(m->gpu);
	if (err)
		return fail(m, err);

	plan = make_plan(m, state);
	enter_perf(m, CALL_OPEN);
	err = counting_open(&m->counting, plan);
	leave_perf(m, 0);
	if (err)
		return fail(m, err);
	enter_perf(m, CALL_OPEN);
	leave_perf(m, gl2_session_start(m->counting.session));

	set_state(m, state);
	m->status = GL2_STATUS_COUNTING;
	m->read_at = m->accounted_until;
	m->busy_at = counting ? m->read_at : 0;
	m->due = m->read_at + (counting ? m->shared->options->interval : PROBE_NS);
	if (counting)
		ask_amdgpu(m);
}

static void poll_open(struct monitor *m)
{
	const struct monitor_options *options = m->shared->options;

	enter_perf(m, CALL_OTHER);
	leave_perf(m, gl2_session_rotate(m->counting.session));
	if (now_ns() < m->due)
		return;

	read_counters(m);
	m->due = now_ns() + options->interval;
	if (m->state == MONITOR_PROBING && m->busy_at)
		open_session(m, MONITOR_COUNTING);
	else if (m->state == MONITOR_PROBING ||
		 (options->idle && m->read_at - m->busy_at >= options->idle))
		release(m);
}

/* If the module was reloaded, the PMU's directory may be gone or be another card's. */
static bool find_gpu_again(struct gl2_gpu *gpu)
{
	char address[WORD_MAX];

	read_line(address, sizeof(address), "%s/pci_address", gl2_gpu_path(gpu));
	return !strcmp(address, gl2_gpu_pci_address(gpu)) || !gl2_gpu_reload(gpu);
}

static void poll_closed(struct monitor *m)
{
	if (!find_gpu_again(m->gpu) || gl2_gpu_status(m->gpu) == GL2_STATUS_UNBOUND)
		fail(m, -ENODEV);
	else if (gpu_is_asleep(gl2_gpu_pci_address(m->gpu)))
		set_state(m, MONITOR_ASLEEP);
	else if (m->state == MONITOR_ASLEEP || m->state == MONITOR_PAUSED)
		open_session(m, MONITOR_COUNTING);
	else if (now_ns() >= m->due)
		open_session(m, m->state == MONITOR_FAILED ? MONITOR_COUNTING : MONITOR_PROBING);
}

/* Do what is due.  Returns when the monitor next has work. */
u64 monitor_step(struct monitor *m, bool paused)
{
	u64 soon;

	if (paused && m->state != MONITOR_PAUSED)
		let_go(m, MONITOR_PAUSED);
	else if (m->counting.session)
		poll_open(m);
	else if (!paused)
		poll_closed(m);
	m->started = true;

	if (m->counting.session)
		return min_u64(m->due, gl2_session_deadline(m->counting.session));
	soon = now_ns() + MONITOR_POLL_NS;
	return m->state == MONITOR_RELEASED ? min_u64(m->due, soon) : soon;
}

/* Give the consumer the counts up to now. */
void monitor_refresh(struct monitor *m)
{
	if (m->state == MONITOR_COUNTING)
		read_counters(m);
}

void monitor_end(struct monitor *m)
{
	let_go(m, MONITOR_PAUSED);
}

/* Bring the accounts of time up to date.  An open that hangs is a fault before it returns. */
void monitor_update_times(struct monitor *m)
{
	account_time(m);
	if (m->call != CALL_OPEN || !is_slow(m) || m->state == MONITOR_FAILED)
		return;
	if (m->state == MONITOR_ASLEEP)
		m->lost += m->accounted_until - m->called_at;
	m->failure = gl2_status_name(GL2_STATUS_UNRESPONSIVE);
	m->remedy = "the GPU is slow to start its counters; see dmesg";
	set_state(m, MONITOR_FAILED);
}

/* Would fresh counts be worth their register reads? */
bool monitor_is_stale(const struct monitor *m)
{
	return m->state == MONITOR_COUNTING && now_ns() - m->read_at >= REFRESH_NS;
}

/* "asleep" and "paused" promise that no event is open, and "counting" that counts are fresh. */
bool monitor_is_waiting(const struct monitor *m)
{
	if (m->state == MONITOR_ASLEEP || m->state == MONITOR_PAUSED)
		return m->call || !m->started;
	return m->state == MONITOR_COUNTING && is_slow(m);
}

/* The PMU's status while the monitor counts; otherwise why it does not. */
const char *monitor_word(const struct monitor *m)
{
	if (monitor_is_waiting(m))
		return "waiting";

	switch (m->state) {
	case MONITOR_COUNTING:
		return gl2_status_is_fault(m->status) ? gl2_status_name(m->status) : "counting";
	case MONITOR_FAILED:
		return m->failure;
	case MONITOR_PAUSED:
		return "paused";
	case MONITOR_ASLEEP:
		return "asleep";
	default:
		return "idle";
	}
}
