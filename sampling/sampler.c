// SPDX-License-Identifier: GPL-2.0
/*
 * One GPU's wave sampler: a client of the GPU's lease, whose ticks serve all its events.
 *
 * Our samples do not pass through perf's throttling, so the pace is set here.  Ticks come as
 * often as the fastest event asks, however many events there are, and within a share of the CPU.
 */
#include <linux/atomic.h>
#include <linux/bitfield.h>
#include <linux/minmax.h>
#include <linux/random.h>
#include <linux/slab.h>

#include "sampling/sampler.h"

/* Often enough to measure lost time, and to keep what is known of processes from expiring. */
#define MAX_INTERVAL_NS	(100 * NSEC_PER_MSEC)
/* The ticks of all GPUs together take at most a quarter of a CPU, as perf's own samples may. */
#define CPU_SHARE	4
/* The cost of a tick is averaged over about so many. */
#define COST_TICKS	32

/**
 * struct gl2_sampler - one GPU's wave sampler, guarded by the GPU's lock
 * @gpu: the GPU
 * @client: of its lease
 * @draw: chooses the slots, and the jitter
 * @events: how many are open
 * @migrating: the events are moving to another CPU
 * @outage: what the lease thread has reported since it last held the lease
 * @dead: the GPU did not answer the last tick
 * @ticks: how many there have been
 * @planned_ns: the delay that the last tick, or an event since then, asked for
 * @busy_cost_ns: how long a tick takes, on average, if it reads slots
 * @idle_cost_ns: the same, for a tick that reads no slot
 */
struct gl2_sampler {
	struct gl2_gpu *gpu;
	struct gl2_client client;
	struct gl2_draw draw;
	unsigned int events;
	bool migrating;
	enum gl2_outage outage;
	bool dead;
	u32 ticks;
	u64 planned_ns;
	u64 busy_cost_ns;
	u64 idle_cost_ns;
};

/* Lists of running events that are not empty.  That is one for each GPU being sampled. */
static atomic_t busy_timers;

static const struct {
	const char *word;
	enum gl2_message message;
} outages[] = {
	[GL2_OUTAGE_UNRESPONSIVE]	= { "unresponsive", GL2_LOG_UNRESPONSIVE },
	[GL2_OUTAGE_RESETTING]		= { "resetting", GL2_LOG_RESETTING },
	[GL2_OUTAGE_SUSPENDED]		= { "suspended", GL2_LOG_SUSPENDED },
	[GL2_OUTAGE_UNBOUND]		= { "unbound", GL2_LOG_UNBOUND },
};

static struct gl2_sampler *to_sampler(struct gl2_client *client)
{
	return container_of(client, struct gl2_sampler, client);
}

static void on_attached(struct gl2_client *client)
{
	to_sampler(client)->draw.trust = 0;
}

static void on_outage(struct gl2_client *client, enum gl2_outage outage)
{
	struct gl2_sampler *s = to_sampler(client);
	unsigned long flags = gl2_lock(s->gpu);

	if (outage && outage != s->outage && s->events)
		gl2_log(s->gpu, outages[outage].message);
	s->outage = outage;
	gl2_unlock(s->gpu, flags);
	gl2_log_flush(s->gpu);
}

/* Any outage is over.  This also prints the messages that ticks have noted. */
static u64 on_poll(struct gl2_client *client)
{
	on_outage(client, GL2_NO_OUTAGE);
	return U64_MAX;
}

/* A tick leaves nothing in the registers, and needs no perfmon clock. */
static const struct gl2_client_ops client_ops = {
	.attached	= on_attached,
	.poll		= on_poll,
	.outage		= on_outage,
};

/* For a GPU that has been attached, and whose lease has no users yet. */
struct gl2_sampler *gl2_sampler_create(struct gl2_gpu *gpu)
{
	struct gl2_sampler *s = kzalloc(sizeof(*s), GFP_KERNEL);

	if (!s)
		return NULL;
	s->gpu = gpu;
	prandom_seed_state(&s->draw.random, get_random_u64());
	gl2_lease_add_client(gpu, &s->client, &client_ops);
	return s;
}

/* No event may be open.  @s may be NULL. */
void gl2_sampler_destroy(struct gl2_sampler *s)
{
	if (!s)
		return;
	gl2_lease_remove_client(s->gpu, &s->client);
	kfree(s);
}

struct opening {
	struct gl2_sampler *s;
	struct gl2_wave_event *event;
};

static int admit(void *arg)
{
	struct opening *o = arg;
	struct gl2_gpu *gpu = o->s->gpu;
	struct pid *owners[GL2_VMIDS];

	if (o->event->process && !gl2_owners_available(gpu))
		return -EOPNOTSUPP;
	if (!gl2_gpu_answers(gpu) || gl2_draw_prepare(gpu)) {
		gl2_log(gpu, GL2_LOG_UNRESPONSIVE);
		return -EIO;
	}

	/* Have the processes that are there already looked up before the first tick. */
	if (gl2_owners_scan(gpu, owners) == -EOPNOTSUPP)
		gl2_log(gpu, GL2_LOG_NO_OWNERS);
	o->s->outage = GL2_NO_OUTAGE;
	o->s->dead = false;
	if (!o->s->events++)
		o->s->draw.trust = 0;
	return 0;
}

static int decode(struct gl2_sampler *s, struct gl2_wave_event *event, u64 config)
{
	u32 pid = FIELD_GET(GL2_WAVES_CONFIG_PID, config);

	event->id = FIELD_GET(GL2_WAVES_CONFIG_EVENT, config);
	if (config & ~(GL2_WAVES_CONFIG_EVENT | GL2_WAVES_CONFIG_PID) ||
	    event->id > GL2_WAVES_LOST_NS) {
		pr_debug("%s: there is no such wave event\n", s->gpu->address);
		return -EINVAL;
	}
	event->process = pid ? gl2_process_get(pid) : NULL;
	return pid && !event->process ? -ESRCH : 0;
}

/**
 * gl2_sampler_open() - get the GPU ready for an event
 * @s: the sampler
 * @event: zeroed, apart from its namespace and its count
 * @config: as in perf_event_attr
 * @may_wait: as for gl2_lease_run()
 *
 * Return: 0; -EINVAL; -ESRCH if there is no such process; -EOPNOTSUPP if processes cannot be
 * told apart; -ENODEV if the GPU is gone; -EIO if it is out of reach; or -EINTR.
 */
int gl2_sampler_open(struct gl2_sampler *s, struct gl2_wave_event *event, u64 config,
		     bool may_wait)
{
	struct opening o = { .s = s, .event = event };
	int err;

	err = decode(s, event, config);
	if (err)
		return err;
	err = gl2_lease_get(s->gpu);
	if (err)
		goto err_process;

	err = gl2_lease_run(s->gpu, may_wait, admit, &o);
	gl2_log_flush(s->gpu);
	if (err)
		goto err_lease;
	gl2_owners_wait(s->gpu);
	return 0;

err_lease:
	gl2_lease_put(s->gpu);
err_process:
	put_pid(event->process);
	return err;
}

/* The event must have been deleted. */
void gl2_sampler_close(struct gl2_sampler *s, struct gl2_wave_event *event)
{
	unsigned long flags = gl2_lock(s->gpu);

	s->events--;
	gl2_unlock(s->gpu, flags);

	gl2_lease_put(s->gpu);
	gl2_log_flush(s->gpu);
	put_pid(event->process);
}

void gl2_sampler_set_migrating(struct gl2_sampler *s, bool migrating)
{
	unsigned long flags = gl2_lock(s->gpu);

	s->migrating = migrating;
	gl2_unlock(s->gpu, flags);
}

unsigned int gl2_sampler_slots(struct gl2_sampler *s)
{
	unsigned long flags = gl2_lock(s->gpu);
	unsigned int slots = gl2_wave_slots(&s->gpu->harvest.topology);

	gl2_unlock(s->gpu, flags);
	return slots;
}

static enum gl2_outage outage_now(struct gl2_sampler *s)
{
	struct gl2_host *host = gl2_host_of(s->gpu);

	if (!host)
		return GL2_OUTAGE_UNBOUND;
	return gl2_host_outage(host) ?: s->outage ?:
	       s->dead ? GL2_OUTAGE_UNRESPONSIVE : GL2_NO_OUTAGE;
}

/* The word for the status file. */
const char *gl2_sampler_status(struct gl2_sampler *s)
{
	unsigned long flags = gl2_lock(s->gpu);
	enum gl2_outage outage = outage_now(s);
	const char *word = outage ? outages[outage].word : "sampling";

	if (!s->events && gl2_host_of(s->gpu))
		word = "idle";
	gl2_unlock(s->gpu, flags);
	return word;
}

/* The delay for ticks that should come every @interval_ns.  Jitter keeps them off a load's beat. */
static u64 plan_delay(struct gl2_sampler *s, u64 interval_ns)
{
	u64 cost = max(s->busy_cost_ns, s->idle_cost_ns);
	u64 affordable = cost * CPU_SHARE * atomic_read(&busy_timers);
	u64 mean = max(min_t(u64, interval_ns, MAX_INTERVAL_NS), affordable);

	return mean / 2 + (mean * (u16)prandom_u32_state(&s->draw.random) >> 16);
}

/* Returns the time within which the event wants a tick. */
u64 gl2_sampler_add(struct gl2_sampler *s, struct list_head *running, struct gl2_wave_event *event)
{
	unsigned long flags = gl2_lock(s->gpu);
	unsigned int slots = gl2_wave_slots(&s->gpu->harvest.topology);
	bool first = list_empty(running);
	u64 delay;

	if (first)
		atomic_inc(&busy_timers);
	list_add_tail(&event->node, running);
	gl2_wave_event_start(event, gl2_now());

	delay = plan_delay(s, gl2_wave_event_interval(event, slots));
	if (first)
		s->planned_ns = delay + event->unseen_ns;
	gl2_unlock(s->gpu, flags);
	return delay;
}

void gl2_sampler_del(struct gl2_sampler *s, struct list_head *running, struct gl2_wave_event *event)
{
	unsigned long flags = gl2_lock(s->gpu);

	gl2_wave_event_stop(event, gl2_now(), s->migrating);
	list_del(&event->node);
	if (list_empty(running))
		atomic_dec(&busy_timers);
	gl2_unlock(s->gpu, flags);
}

static enum gl2_tick_result look(struct gl2_sampler *s, struct gl2_drawn *drawn)
{
	int err;

	if (!gl2_lease_usable(s->gpu))
		return outage_now(s) ? GL2_TICK_LOST : GL2_TICK_POSTPONED;

	gl2_owners_keep_fresh(s->gpu);
	err = gl2_draw_slots(s->gpu, &s->draw, drawn);
	if (err == -EIO && !s->dead)
		gl2_log(s->gpu, GL2_LOG_UNRESPONSIVE);
	s->dead = err == -EIO;
	if (err)
		return GL2_TICK_LOST;
	if (drawn->unsure)
		gl2_log(s->gpu, GL2_LOG_SILENT_SLOTS);
	return GL2_TICK_DRAWN;
}

static void add_to_average(u64 *average, u64 took_ns)
{
	*average = (*average * (COST_TICKS - 1) + took_ns) / COST_TICKS;
}

/*
 * A delay that followed from the last tick's cost would depend on what that tick found, and so
 * give busy and idle moments unequal chances.  Hence two averages, of which the larger counts.
 */
static void note_cost(struct gl2_sampler *s, const struct gl2_tick *tick, u64 took_ns)
{
	if (tick->drawn.looked)
		add_to_average(&s->busy_cost_ns, took_ns);
	/* A busy tick does all that an idle one does, and a GPU may never be idle again. */
	if (!tick->drawn.looked || took_ns < s->idle_cost_ns)
		add_to_average(&s->idle_cost_ns, took_ns);
}

/**
 * gl2_sampler_tick() - look at the GPU, and give each running event its samples
 * @s: the sampler
 * @running: not empty
 * @emit: takes the samples; NULL if none can be recorded just now
 *
 * Return: the time from now to the next tick.
 */
u64 gl2_sampler_tick(struct gl2_sampler *s, struct list_head *running, gl2_emit_fn *emit)
{
	unsigned long flags = gl2_lock(s->gpu);
	struct gl2_tick tick = {
		.number = ++s->ticks,
		.at = gl2_now(),
		.planned_ns = s->planned_ns,
		.interval_ns = MAX_INTERVAL_NS,
		.emit = emit,
	};
	struct gl2_wave_event *event;
	bool lost = false;
	u64 took, delay;

	tick.result = emit ? look(s, &tick.drawn) : GL2_TICK_POSTPONED;
	tick.slots = gl2_wave_slots(&s->gpu->harvest.topology);
	list_for_each_entry(event, running, node)
		tick.interval_ns = min(tick.interval_ns,
				       gl2_wave_event_interval(event, tick.slots));
	list_for_each_entry(event, running, node)
		lost |= gl2_wave_event_tick(event, &tick);
	if (lost && !outage_now(s))
		gl2_log(s->gpu, GL2_LOG_TICKS);

	took = gl2_now() - tick.at;
	note_cost(s, &tick, took);
	/* However the average lags, the CPU gets as much time as this tick took. */
	s->planned_ns = max(plan_delay(s, tick.interval_ns), 2 * took);
	delay = s->planned_ns - took;
	gl2_unlock(s->gpu, flags);
	return delay;
}
