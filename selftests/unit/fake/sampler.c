// SPDX-License-Identifier: GPL-2.0
/* Drive sampling/ as its PMU and perf do. */
#include "fake/sampler.h"

struct gl2_sampler *sampler;
struct ticks ticks;

static struct wave_event events[64];
static unsigned int nr_events;
static struct list_head running;
static u64 next_tick;

static struct fake_wave half_full(unsigned int slot)
{
	return slot % 4 == 0 ? WAVE_A : slot % 4 == 1 ? WAVE_B : (struct fake_wave){};
}

void load_sampler(const struct gl2_chip *chip, u32 fused)
{
	unload_sampler();
	change_gpu(chip, fused);
	sampler = gl2_sampler_create(the_gpu);
	INIT_LIST_HEAD(&running);
	ticks = (struct ticks){};

	waves.in_slot = half_full;
	fake_set_vmid(1, 0x8001);
	fake_set_client(0x8001, PID_A);
	fake_set_vmid(9, 0x8002);
	fake_set_client(0x8002, PID_B);
}

void unload_sampler(void)
{
	while (nr_events) {
		struct wave_event *event = &events[--nr_events];

		del_wave_event(event);
		gl2_sampler_close(sampler, &event->gl2);
	}
	close_all();
	gl2_sampler_destroy(xchg(&sampler, NULL));
	unload_module();
}

void add_wave_event(struct wave_event *event)
{
	u64 planned = list_empty(&running) ? U64_MAX : next_tick;

	next_tick = min(planned, shim.now + gl2_sampler_add(sampler, &running, &event->gl2));
}

void del_wave_event(struct wave_event *event)
{
	gl2_sampler_del(sampler, &running, &event->gl2);
}

int try_sampling(struct wave_event **opened, enum gl2_wave_event_id id, pid_t pid, u64 rate)
{
	struct wave_event *event = &events[nr_events];
	int err;

	assert(nr_events < ARRAY_SIZE(events));
	*event = (struct wave_event){ .gl2 = { .ns = &init_pid_ns, .count = &event->count } };
	err = gl2_sampler_open(sampler, &event->gl2, id | (u64)pid << 40, true);
	if (err)
		return err;

	event->gl2.period = rate ? gl2_sampler_slots(sampler) * SEC / rate : 0;
	nr_events++;
	add_wave_event(event);
	*opened = event;
	return 0;
}

struct wave_event *sample_waves(pid_t pid, u64 rate)
{
	struct wave_event *event;

	shim_require(!try_sampling(&event, GL2_WAVE_NS, pid, rate), "cannot open wave_ns");
	return event;
}

struct wave_event *count_lost(pid_t pid)
{
	struct wave_event *event;

	shim_require(!try_sampling(&event, GL2_WAVES_LOST_NS, pid, 0), "cannot open lost_ns");
	return event;
}

static void emit(struct gl2_wave_event *gl2, struct gl2_sample *sample)
{
	struct wave_event *event = container_of(gl2, struct wave_event, gl2);

	shim_require(gl2->period, "a sample for an event that only counts");
	event->samples++;
	event->weight += sample->weight;
	if (sample->pid == PID_A && sample->ip == PC_A)
		event->weight_of_a += sample->weight;
	if (sample->pid == PID_B && sample->ip == PC_B)
		event->weight_of_b += sample->weight;
	event->last = *sample;
}

void tick_once(void)
{
	u64 began, accesses, delay;

	if (next_tick > shim.now)
		run(next_tick - shim.now);
	began = shim.now;
	accesses = gpu.accesses;
	delay = gl2_sampler_tick(sampler, &running, ticks.cannot_record ? NULL : emit);
	next_tick = shim.now + delay;

	ticks.count++;
	ticks.busy_ns += shim.now - began;
	ticks.most_accesses = max(ticks.most_accesses, gpu.accesses - accesses);
}

u64 tick_for(u64 ns)
{
	u64 began = shim.now;

	do {
		tick_once();
	} while (shim.now - began < ns);
	return shim.now - began;
}
