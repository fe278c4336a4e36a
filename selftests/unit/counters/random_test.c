// SPDX-License-Identifier: GPL-2.0
/*
 * A random walk of opens, rotations, reads and faults, in which the lease thread is preempted
 * at random too.  Every count must be exact, or lost_ns must cover the difference.
 *
 * The walk leaves out what usage.rst lists under "What can go unseen".  SEED=N in the
 * environment takes other walks.
 */
#include "fake/two_processes.h"
#include "random.h"

#define WALKS		(3 * NR_FAULTS)
#define STEPS		60
#define EVENTS		10
/* Longer than any fault takes to be noticed, or to be got over. */
#define SETTLE_NS	(1300 * MS)

enum fault {
	NO_FAULT, YIELD, LONG_YIELD, RESET, SUSPEND, UNBIND, DEAD, PROFILER, LEVEL, GATED,
	IGNORED_WRITES, STARVED, MIGRATION, NR_FAULTS
};

FIXTURE(walk) {
};

FIXTURE_VARIANT(walk) {
	bool gfx11;
	enum gl2_reselect_way reselect;
	unsigned int write_only;
	bool no_latch;
	bool select_clears;
	bool filters;
	u64 lag_ns;
};

FIXTURE_VARIANT_ADD(walk, gfx12) { .reselect = GL2_RESELECT_RUNNING };
FIXTURE_VARIANT_ADD(walk, gfx11) {
	.gfx11 = true, .reselect = GL2_RESELECT_RUNNING, .write_only = FAKE_INDEX,
	.select_clears = true,
};

FIXTURE_VARIANT_ADD(walk, stopped) { .reselect = GL2_RESELECT_STOPPED, .no_latch = true };
FIXTURE_VARIANT_ADD(walk, reset) { .reselect = GL2_RESELECT_RESET };
FIXTURE_VARIANT_ADD(walk, reset_unlatched) { .reselect = GL2_RESELECT_RESET, .no_latch = true };
FIXTURE_VARIANT_ADD(walk, filters) { .reselect = GL2_RESELECT_RUNNING, .filters = true };
FIXTURE_VARIANT_ADD(walk, filters_with_a_lag) {
	.gfx11 = true, .reselect = GL2_RESELECT_RUNNING, .filters = true, .lag_ns = MS,
};

FIXTURE_VARIANT_ADD(walk, filters_and_resets) { .reselect = GL2_RESELECT_RESET, .filters = true };

static bool with_filters;
static struct event *events[EVENTS];
static enum gl2_block_id blocks[2];

/* Starts and stops use the last update while the lease is yielded, and so are off by that much. */
static bool in_routine_yield(void)
{
	return the_gpu->lease.state != GL2_LEASE_HELD &&
	       counters->claim.state == GL2_CLAIM_COUNTING;
}

static void open_one(struct event **event)
{
	enum gl2_block_id id = blocks[random_below(2)];
	const struct gl2_block_desc *desc = &gpu.chip->gen->blocks[id];
	u64 config = raw_config(id, random_below(4) ? FIRST_PLAIN + random_below(10) :
						      desc->clock_ref);
	DECLARE_BITMAP(present, GL2_MAX_INSTANCES);
	int err;

	if (id == GL2_GL2C && !random_below(5))
		config = config_of("write_bytes");
	if (id == GL2_SQ && !random_below(3))
		config = config_of("sq_level_waves");
	if (with_filters && gl2_is_filterable(desc) && random_below(4))
		config |= random_below(3) ? PID(OURS) : VMID(THEIR_VMID);
	gl2_gpu_instances(the_gpu, id, present);

	err = try_open(event, config, random_below(2) ? random_u64() & *present : 0, SIBLING);
	shim_require(!err || strcmp(status(), "counting") || gpu.gated || gpu.ignores_writes ||
		     shim.starved, "a healthy GPU refuses an open: %s", strerror(-err));
}

/* One batch, as in a rotation: some events are deleted, and some added, in any order. */
static void reschedule(void)
{
	for (unsigned int changes = 1 + random_below(2 * EVENTS); changes--;) {
		struct event *event = events[random_below(EVENTS)];

		if (event && event->scheduled && random_below(2))
			del(event);
		else if (event && !event->scheduled)
			add(event);
	}
	commit();
}

/* A closed event is kept, because the loss that explains its count may be noticed later. */
static struct event closed[STEPS + EVENTS];
static unsigned int nr_closed;

static void close_one(struct event **event)
{
	close_event(*event);
	closed[nr_closed++] = **event;
	*event = NULL;
}

static void take_step(bool may_open)
{
	struct event **event = &events[random_below(EVENTS)];

	for (unsigned int turns = random_below(20); turns--;)
		shim_step(shim.now + random_up_to(3 * MS));

	if (!*event && may_open)
		open_one(event);
	if (in_routine_yield())
		return;
	if (*event && !random_below(8))
		close_one(event);
	else if (*event && random_below(2))
		shim_require(read_event(*event) <= (*event)->most, "a count is too high");
	else
		reschedule();
}

static void take_steps(unsigned int steps, bool may_open)
{
	while (steps--)
		take_step(may_open);
}

static void migrate(void)
{
	bool was_scheduled[EVENTS];

	run_until(!in_routine_yield());
	gl2_counters_set_migrating(counters, true);
	for (int i = 0; i < EVENTS; i++) {
		was_scheduled[i] = events[i] && events[i]->scheduled;
		if (was_scheduled[i])
			disable(events[i]);
	}
	shim_spend(random_up_to(MS));
	for (int i = 0; i < EVENTS; i++)
		if (was_scheduled[i] && !add(events[i]))
			commit();
	gl2_counters_set_migrating(counters, false);
}

static void suffer(enum fault fault)
{
	switch (fault) {
	case YIELD:
	case LONG_YIELD:
		fake_take_locks(fault == YIELD ? MS : 200 * MS);
		break;
	case RESET:
		begin_reset();
		break;
	case SUSPEND:
		gl2_lease_set_paused(the_gpu, true);
		fake_lose_state();
		break;
	case UNBIND:
		unbind_amdgpu();
		break;
	case DEAD:
		gpu.dead = true;
		break;
	case PROFILER:
		fake_start_profiler(7);
		break;
	case LEVEL:
		fake_set_level(FAKE_PROFILE);
		run(60 * MS);
		fake_set_level(FAKE_AUTO);
		break;
	case GATED:
		/* The perfmon clock does not drive RPB, which is outside the graphics core. */
		gpu.gated = GL2_ALL_BLOCKS & ~BIT_ULL(GL2_RPB);
		run(SETTLE_NS);
		break;
	case IGNORED_WRITES:
		gpu.ignores_writes = FAKE_STATE | FAKE_ENABLES | FAKE_SELECTS | FAKE_RESULTS |
				     FAKE_CONTROLS;
		run(SETTLE_NS);
		break;
	case STARVED:
		shim.starved = true;
		run(100 * MS);
		break;
	case MIGRATION:
		migrate();
		break;
	default:
		break;
	}
}

static void recover(enum fault fault)
{
	end_reset();
	gpu.dead = false;
	gpu.gated = 0;
	gpu.ignores_writes = 0;
	shim.starved = false;
	if (fault == SUSPEND)
		gl2_lease_set_paused(the_gpu, false);
	if (fault == UNBIND)
		shim_require(!bind_amdgpu(), "cannot bind");
	if (fault == PROFILER)
		gpu.settings.state = CP_PERFMON_RESET;
}

/* Returns whether every count is right. */
static bool take_walk(enum fault fault)
{
	struct event *lost[2];
	bool right = true;

	nr_closed = 0;
	for (int i = 0; i < 2; i++) {
		do
			blocks[i] = random_below(2) ? random_below(GL2_NR_BLOCKS) : i * GL2_SQ;
		while (!gpu.chip->gen->blocks[blocks[i]].counters);
		if (with_filters && i)
			blocks[i] = random_below(2) ? GL2_SQ : GL2_SQG;
		lost[i] = start_config(config_of("lost_ns"), BIT_ULL(blocks[i]));
	}

	take_steps(STEPS / 2, true);
	suffer(fault);
	take_steps(STEPS / 4, fault != STARVED);
	recover(fault);
	take_steps(STEPS / 4, true);
	run(fault == NO_FAULT ? MS : SETTLE_NS);
	run_until(!in_routine_yield());

	for (int i = 0; i < EVENTS; i++)
		if (events[i])
			close_one(&events[i]);
	for (struct event *event = closed; event < closed + nr_closed; event++) {
		u64 ns = read_event(lost[event->gl2.spec.block == blocks[1]]);
		u64 excused = min(event->least, ns * event->rate);

		right &= is_between(event->count.value, event->least - excused, event->most);
		/* Reporting all time as lost would pass that test. */
		if (fault == NO_FAULT || fault == YIELD)
			right &= is_between(ns, 0, 20 * MS);
	}
	return right;
}

FIXTURE_SETUP(walk)
{
	if (getenv("SEED"))
		random_state[1] += atoi(getenv("SEED"));
}

FIXTURE_TEARDOWN(walk)
{
	unload_module();
}

TEST_F(walk, a_count_is_exact_or_lost_ns_covers_the_difference)
{
	for (unsigned int walk = 0; walk < WALKS; walk++) {
		enum fault fault = walk % NR_FAULTS;

		change_gpu(variant->gfx11 ? GFX11 : GFX12, 0);
		gpu.reselect = variant->reselect;
		gpu.write_only = variant->write_only;
		gpu.no_latch = variant->no_latch;
		gpu.select_clears = variant->select_clears;
		fake_set_scale(GL2_SQ, gpu.chip->gen->blocks[GL2_SQ].clock_ref, 16);
		with_filters = variant->filters;
		if (with_filters) {
			start_two_processes();
			masks.lag_ns = variant->lag_ns;
			masks.reach = GL2_MASKABLE_BLOCKS;
		}

		EXPECT_TRUE(take_walk(fault))
			TH_LOG("walk %u, with fault %u, in blocks %u and %u", walk, fault,
			       blocks[0], blocks[1]);
	}
}

TEST_HARNESS_MAIN
