// SPDX-License-Identifier: GPL-2.0
/* Drive gpu/ and counters/ as the rest of the module and perf do, and know the true counts. */
#include "fake/module.h"

/* A closed event is neither scheduled nor committed. */
#define for_each_event(e)	for (__auto_type e = events; (e) < events + nr_events; (e)++)

struct gl2_counters *counters;
u64 longest_hold;

static struct event events[GL2_MAX_LOST_RECORDS + 32];
static unsigned int nr_events;
static u64 followed_blocks, accesses_before_hold;

static u64 true_rate(const struct gl2_event *event)
{
	const struct gl2_event_spec *spec = &event->spec;
	unsigned long instances = event->instances[0] & fake_filtered_instances(spec);
	u64 rate = 0;

	for (unsigned int t = 0; t < spec->terms; t++)
		rate += fake_rate(spec->block, spec->key[t].select, &instances) *
			spec->weight[t] * (spec->key[t].flags & GL2_GAUGE ? FAKE_LEVEL_FACTOR : 1);
	return rate;
}

static void on_time(u64 ns)
{
	fake_count_under_masks(ns);
	for_each_event(event) {
		u64 rate = event->scheduled || event->committed ? true_rate(&event->gl2) : 0;

		event->rate = max(event->rate, rate);
		event->most += rate * ns;
		if (event->scheduled && event->committed)
			event->least += rate * ns;
	}
}

/* The module asserts its lock, or releases it, between any two changes of one state. */
static void on_lock(void)
{
	struct gl2_block *block;

	if (counters && counters->blocks.created != followed_blocks) {
		gl2_for_each_block(block, counters, counters->blocks.created & ~followed_blocks) {
			follow_state(HEALTH, &block->health.state);
			follow_state(WINDOW, &block->window.state);
			for (unsigned int n = 0; n < gl2_nr_selects(block); n++)
				follow_state(SAVED, &block->selects.reg[n].state);
			if (block->desc->style)
				follow_state(SAVED, &block->control.reg.state);
		}
		followed_blocks = counters->blocks.created;
	}
	look_at_states();
}

static void on_unlock(void)
{
	shim_require(gpu.index == GRBM_INDEX_BROADCAST, "the index is left at %#x", gpu.index);
	if (shim_in_thread())
		longest_hold = max(longest_hold, gpu.accesses - accesses_before_hold);
	accesses_before_hold = gpu.accesses;
}

int bind_amdgpu(void)
{
	struct gl2_host *host = gl2_host_create(NULL, NULL);
	struct gl2_reason reason;
	int err;

	if (!host)
		return -ENOMEM;
	the_gpu = the_gpu ?: gl2_gpu_create(host);
	if (!the_gpu) {
		gl2_host_destroy(host);
		return -ENOMEM;
	}

	err = gl2_gpu_attach(the_gpu, host, &reason);
	if (err)
		pr_warn("%s\n", reason.text);
	return err;
}

void unbind_amdgpu(void)
{
	gl2_gpu_detach(the_gpu);
}

int load_module(void)
{
	int err;

	shim.on_time = on_time;
	shim.on_lock = on_lock;
	shim.on_unlock = on_unlock;

	err = bind_amdgpu();
	counters = err ? NULL : gl2_counters_create(the_gpu, false);
	if (!counters) {
		unload_module();
		return err ?: -ENOMEM;
	}

	follow_state(LEASE, &the_gpu->lease.state);
	follow_state(CLAIM, &counters->claim.state);
	follow_state(MASK, &counters->mask.state);
	follow_state(RESELECT, &counters->reselect.way);
	for (unsigned int i = 0; i < GL2_NR_ENABLES; i++)
		follow_state(SAVED, &counters->enables.reg[i].state);
	return 0;
}

void unload_module(void)
{
	close_all();
	shim_require(!shim_has_thread() && !amdgpu.awake, "the GPU is awake with no event open");
	if (the_gpu)
		unbind_amdgpu();

	forget_states();
	followed_blocks = 0;
	gl2_counters_destroy(xchg(&counters, NULL));
	if (the_gpu)
		gl2_gpu_destroy(xchg(&the_gpu, NULL));
	shim_require(!shim_pid_references, "a process is still referred to");
	shim_require(!shim_heap.live, "%zu bytes have leaked", shim_heap.live);
}

void change_gpu(const struct gl2_chip *chip, u32 fused)
{
	unload_module();
	fake_build(chip, fused);
	masks = (struct fake_masks){};
	shim_require(!load_module(), "the module does not load");
}

/* amdgpu flags a reset, waits for its locks, and takes a while. */
void begin_reset(void)
{
	amdgpu.outage = GL2_OUTAGE_RESETTING;
	fake_take_locks(1);
	fake_lose_state();
	run(MS / 2);
}

void end_reset(void)
{
	amdgpu.outage = GL2_NO_OUTAGE;
}

u64 config_of(const char *name)
{
	const struct gl2_catalog *catalog = gl2_counters_catalog(counters);
	struct gl2_listing listing;

	for (unsigned int i = 0; i < gl2_catalog_size(catalog); i++)
		if (gl2_catalog_list(catalog, i, &listing) && !strcmp(listing.name, name))
			return listing.config;
	shim_fail("there is no event %s", name);
}

u64 raw_config(enum gl2_block_id id, u16 select)
{
	return FIELD_PREP(GL2_CONFIG_BLOCK, id) | select;
}

int try_open(struct event **opened, u64 config, u64 instances, unsigned int flags)
{
	const u64 words[2] = { instances };
	struct event *event = events;
	int err;

	while (event->open)
		event++;
	assert(event + 1 < events + ARRAY_SIZE(events));
	*event = (struct event){};

	err = gl2_counters_init_event(counters, &event->gl2, config, words, &event->count);
	if (err)
		return err;
	event->gl2.pinned = flags & PINNED;
	err = gl2_counters_open(counters, &event->gl2, flags & TAKEOVER, !(flags & SIBLING));
	if (err) {
		gl2_counters_free_event(&event->gl2);
		return err;
	}

	event->open = true;
	nr_events = max_t(unsigned int, nr_events, event - events + 1);
	follow_state(EVENT, &event->gl2.state);
	if (opened)
		*opened = event;
	return 0;
}

void close_event(struct event *event)
{
	if (event->scheduled)
		disable(event);
	gl2_counters_close(counters, &event->gl2);
	gl2_counters_free_event(&event->gl2);
	forget_state(&event->gl2.state);
	event->open = false;
	event->committed = false;
	shim_require(shim_has_thread() || the_gpu->lease.state == GL2_LEASE_STOPPED,
		     "the lease has no thread, but is not stopped");
}

void close_all(void)
{
	for_each_event(event)
		if (event->open)
			close_event(event);
}

struct event *open_config(u64 config, u64 instances)
{
	struct event *event;
	int err = try_open(&event, config, instances, 0);

	shim_require(!err, "cannot open config %#llx: %s", config, strerror(-err));
	return event;
}

struct event *open_event(const char *name)
{
	return open_config(config_of(name), 0);
}

struct event *start_config(u64 config, u64 instances)
{
	struct event *event = open_config(config, instances);

	enable(event);
	return event;
}

struct event *start_event(const char *name)
{
	return start_config(config_of(name), 0);
}

void fill_block(enum gl2_block_id id, struct event **events)
{
	for (unsigned int n = 0; n < gpu.chip->gen->blocks[id].counters; n++) {
		events[n] = start_config(raw_config(id, FIRST_PLAIN + n), 0);
		assert(!(events[n]->gl2.spec.key[0].flags & ~GL2_SLOW));
	}
}

static void link_group(struct list_head *head, struct event **group)
{
	INIT_LIST_HEAD(head);
	for (; *group; group++)
		list_add_tail(&(*group)->gl2.in_group, head);
}

static void unlink_group(struct list_head *head)
{
	while (!list_empty(head))
		list_del_init(head->next);
}

int add_group(struct event **group)
{
	struct list_head head;
	int err;

	link_group(&head, group);
	err = gl2_counters_add(counters, &head);
	unlink_group(&head);
	for (; *group; group++)
		(*group)->scheduled = !err;
	return err;
}

int add(struct event *event)
{
	return add_group(GROUP(event));
}

void del(struct event *event)
{
	event->scheduled = false;
	gl2_counters_del(counters, &event->gl2);
}

void commit(void)
{
	gl2_counters_commit(counters);
	for_each_event(event) {
		event->committed = event->scheduled;
		shim_require(event->gl2.state == (event->scheduled ? GL2_EVENT_ON : GL2_EVENT_OFF),
			     "an event is left in state %d", event->gl2.state);
	}
}

void enable(struct event *event)
{
	int err = add(event);

	shim_require(!err, "cannot add an event: %s", strerror(-err));
	commit();
}

void disable(struct event *event)
{
	del(event);
	commit();
}

void rotate(struct event *off, struct event *on)
{
	del(off);
	enable(on);
}

void read_group(struct event **group)
{
	struct list_head head;

	link_group(&head, group);
	gl2_counters_read(counters, &head);
	unlink_group(&head);
}

u64 read_event(struct event *event)
{
	read_group(GROUP(event));
	return event->count.value;
}

const char *status(void)
{
	return gl2_counters_status(counters);
}

enum gl2_answer answer(enum gl2_question question)
{
	return gl2_counters_answer(counters, question);
}

struct gl2_block *block_of(enum gl2_block_id id)
{
	return counters->blocks.block[id];
}

bool is_between(u64 value, u64 least, u64 most)
{
	if (value >= least && value <= most)
		return true;
	fprintf(stderr, "# %llu is not between %llu and %llu\n", value, least, most);
	return false;
}

/* With the clock stopped, so that the truth cannot move on after the strobe. */
static u64 read_at_once(struct event *event)
{
	u64 access_ns = xchg(&gpu.access_ns, 0), count = read_event(event);

	gpu.access_ns = access_ns;
	return count;
}

/* Is the count no more than the truth, and no further below than so much time would explain? */
bool is_short_by_at_most(struct event *event, u64 ns)
{
	u64 count = read_at_once(event);

	return is_between(count, event->least - min(event->least, ns * event->rate), event->most);
}

bool is_exact(struct event *event)
{
	return is_short_by_at_most(event, 0);
}

/* Whatever the event has missed so far, does it count all of the next few milliseconds? */
bool counts_exactly_again(struct event *event)
{
	u64 count = read_at_once(event), truth = event->most;

	run(5 * MS);
	count = read_at_once(event) - count;
	truth = event->most - truth;
	return is_between(truth, 1, U64_MAX) && is_between(count, truth, truth);
}

bool settings_are(const struct fake_settings *settings)
{
	const u32 *wanted = (const u32 *)settings, *found = (const u32 *)&gpu.settings;

	for (size_t i = 0; i < sizeof(*settings) / sizeof(u32); i++) {
		if (found[i] != wanted[i]) {
			fprintf(stderr, "# setting %zu is %#x, not %#x\n", i, found[i], wanted[i]);
			return false;
		}
	}
	return true;
}

bool nothing_logged(void)
{
	if (*shim_log)
		fprintf(stderr, "# the log has: %s", shim_log);
	return !*shim_log;
}

bool logged(const char *text)
{
	if (!strstr(shim_log, text)) {
		nothing_logged();
		return false;
	}
	*shim_log = '\0';
	return true;
}
