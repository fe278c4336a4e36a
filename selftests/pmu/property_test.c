// SPDX-License-Identifier: GPL-2.0
/*
 * Random events, neighbours, switches and faults, against one invariant: a count never
 * passes the truth, and what it misses fits into lost_ns and the time not running.
 *
 * GL2_SEED and GL2_SECONDS choose another run, or a longer one.  The seed fixes the steps
 * but not their timing.  What usage.rst lists under "What can go unseen" is left out.
 */
#include "lib/amdgpu.h"
#include "lib/audit.h"
#include "lib/cost.h"
#include "lib/fixture.h"

#define SHORT_RUN_ROUNDS	12
#define ROUNDS_PER_GPU		3
#define STRETCHES		6
#define STEPS			5
#define MAX_SUBJECTS		4
#define NEIGHBOURS		3
#define MAX_MEMBERS		3
#define GL2C_CHOICES		9
/* perf starts an event's clock a moment before the module can.  Rotations add that up. */
#define LATE_START_SHARE	0.25
#define LATE_STOP_NS		(50 * NSEC_PER_MSEC)

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT	(24 * 60 * 60)

#define any_of(array)		((array)[below(ARRAY_SIZE(array))])

static struct choice {
	const char *spec, *truth;
	double per_ns;
} choices[] = {
	{ "hit", "gl2c HIT" },
	{ "hit,instances=0x8", "gl2c HIT 3" },
	{ "miss", "gl2c MISS" },
	{ "req", "gl2c REQ" },
	{ "cycle,instances=0x1", "gl2c CYCLE 0" },
	{ "ea_rdreq_32b", "gl2c EA_RDREQ_32B" },
	{ "ea_wrreq_64b", "gl2c EA_WRREQ_64B" },
	{ "ea_rdreq_dram_32b", "gl2c EA_RDREQ_DRAM_32B" },
	{ "event=0x3fe", "gl2c 1022" },
	{ "grbm_spi_busy", "grbm SPI_BUSY" },
	{ "sq_waves", "sq WAVES" },
	{ "sq_insts_valu", "sq INSTS_VALU" },
	{ "sq_wave_cycles,instances=0x4", "sq WAVE_CYCLES 2" },
	{ "sq_level_waves,instances=0x2", "sq LEVEL_WAVES 1" },
	{ "sqg_waves", "sqg WAVES" },
	{ "ta_busy,instances=0x1", "ta BUSY 0" },
	{ "ta_buffer_load_wavefronts,instances=0x1", "ta BUFFER_LOAD_WAVEFRONTS 0" },
	{ "ta_buffer_store_wavefronts,instances=0x2", "ta BUFFER_STORE_WAVEFRONTS 1" },
};

static const char *const switches[][2] = {
	{ "select_clears", "1" }, { "select_clears", "latch" }, { "none_counts", "1" },
	{ "select_deferred", "1" }, { "select_deferred", "reset" }, { "latches", "0" },
	{ "stale_read", "engine" }, { "index_readback", "0" }, { "broadcast_read", "sum" },
	{ "sq_overflow", "saturate" }, { "width", "48" }, { "busy_bits", "flicker" },
};

/* An event that is held to the invariant, with the lost_ns of its block. */
struct subject {
	const struct choice *choice;
	int fd, lost_fd;
	u64 origin, count;
	/* As of the end of the last stretch of load. */
	u64 judged, missing, lost, enabled, running;
};

/* An exclusive group keeps even a pinned lost_ns out, so rounds with one have no faults. */
enum kind { HEALTHY, EXCLUSIVE, FAULTY };

struct round {
	enum kind kind;
	int subjects;
	struct subject subject[MAX_SUBJECTS];
	int neighbour[NEIGHBOURS][MAX_MEMBERS];
};

static unsigned int below(unsigned int limit)
{
	return random() % limit;
}

/* Mostly in GL2C, so that events meet. */
static const struct choice *any_event(void)
{
	return &choices[below(below(2) ? GL2C_CHOICES : ARRAY_SIZE(choices))];
}

static void calibrate(void)
{
	for (struct choice *c = choices; c < choices + ARRAY_SIZE(choices); c++)
		c->per_ns = gpu_truth(c->truth);
	gpu_load("mixed ms=100");
	for (struct choice *c = choices; c < choices + ARRAY_SIZE(choices); c++)
		c->per_ns = (gpu_truth(c->truth) - c->per_ns) * 1.01 / (100 * NSEC_PER_MSEC);
}

static void become_another_gpu(void)
{
	gpu_undo_sets();
	for (int i = below(3); i; i--) {
		const char *const *setting = any_of(switches);

		printf("# %s=%s\n", setting[0], setting[1]);
		gpu_set(setting[0], setting[1]);
	}
	gpu_become("index_glitch", "0");
}

static void open_subjects(struct round *r)
{
	int leader = NO_GROUP, pinned = 0;

	r->subjects = 1 + below(MAX_SUBJECTS);
	for (struct subject *s = r->subject; s < r->subject + r->subjects; s++) {
		const char *lost;

		s->choice = any_event();
		s->fd = leader != NO_GROUP && below(2) ? event_try(s->choice->spec, leader) : -1;
		if (s->fd < 0) {
			bool pin = r->kind != EXCLUSIVE && !below(3) && pinned++ < 2;

			s->fd = event_open(text("%s%s", s->choice->spec, pin ? ",pinned" : ""));
			/* A member might not fit beside another pinned group. */
			leader = pin ? NO_GROUP : s->fd;
		}
		lost = text("lost_ns,instances=%#llx", BIT(event_block(s->choice->spec)));
		s->lost_fd = r->kind == EXCLUSIVE ? event_join(lost, leader) :
						    event_open(text("%s,pinned", lost));
		s->origin = gpu_truth(s->choice->truth);
	}
}

/* A neighbour may be refused, or find no room: that is its own affair. */
static void stir_neighbour(struct round *r)
{
	int *fd = any_of(r->neighbour), action = below(6);
	const char *flags = below(2) ? "" : ",pinned";

	if (r->kind == EXCLUSIVE && !below(3))
		flags = below(2) ? ",exclusive" : ",exclusive,pinned";
	if (*fd <= 0) {
		int members = 1 + below(MAX_MEMBERS);

		for (int i = 0; i < members; i++) {
			const char *spec = any_event()->spec;

			if (!i)
				*fd = event_try(text("%s,disabled%s", spec, flags), NO_GROUP);
			else if (*fd > 0)
				fd[i] = event_try(spec, *fd);
		}
		action = 0;
	}
	if (*fd > 0)
		event_ioctl(*fd, action < 2 ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
	for (int i = 0; action == 5 && i < MAX_MEMBERS; i++) {
		if (fd[i] > 0)
			close(fd[i]);
		fd[i] = 0;
	}
}

/* Blocks in which nothing stands still are not judged, so the status need not change. */
static void last_until_noticed(void)
{
	u64 deadline = now_ns() + 4 * NSEC_PER_SEC;

	while (same(pmu_text("status"), "counting") && now_ns() < deadline)
		sleep_ms(20);
	sleep_ms(300);
}

static void strike(void)
{
	static const char *const spells[][2] = {
		{ "set all_ones 1", "set all_ones 0" },
		{ "set gated 1", "set gated 0" },
		{ "set ignore_strobe 1", "set ignore_strobe 0" },
		{ "set ignore_writes 1", "set ignore_writes 0" },
		{ "foreign start", "foreign stop" },
	};
	unsigned int which = below(ARRAY_SIZE(spells) + 2);

	if (which < ARRAY_SIZE(spells)) {
		printf("# %s\n", spells[which][0]);
		gpu_do("%s", spells[which][0]);
		last_until_noticed();
		gpu_do("%s", spells[which][1]);
		if (!status_becomes("counting"))
			exit(1);
	} else if (which == ARRAY_SIZE(spells)) {
		printf("# index_glitch\n");
		gpu_do("set index_glitch 1");
	} else {
		printf("# performance levels\n");
		flip_levels(3);
	}
}

static bool stays_below_the_truth(struct subject *s)
{
	u64 before = s->count, truth;

	s->count = event_count(s->fd);
	truth = gpu_truth(s->choice->truth) - s->origin;
	if (s->count >= before && s->count <= truth)
		return true;
	warnx("%s went from %llu to %llu; the truth is %llu", s->choice->spec, before, s->count,
	      truth);
	return false;
}

/*
 * Judge the stretch of load that has just ended.  A read while amdgpu has its mutex gets
 * the previous total, so a short count has a second try.
 */
static bool accounts_for_the_rest(struct subject *s, int *exact)
{
	struct subject before = *s;
	double missing, excused;

	for (int try = 0; try < 2 && stays_below_the_truth(s); try++) {
		struct reading r = event_read(s->fd);
		u64 running = r.running - before.running, enabled = r.enabled - before.enabled;

		s->missing = gpu_truth(s->choice->truth) - s->origin - r.value;
		s->lost = event_count(s->lost_fd);
		s->enabled = r.enabled;
		s->running = r.running;
		missing = (double)s->missing - before.missing;
		excused = s->lost - before.lost + enabled - running;
		if (running < enabled)
			excused += LATE_START_SHARE * running;

		/* Nor may an event that took turns have been given the others' time. */
		if (running < enabled && r.value - before.judged >
		    s->choice->per_ns * (running * (1 + LATE_START_SHARE) + LATE_STOP_NS)) {
			warnx("%s counted %llu in %llu ns", s->choice->spec,
			      r.value - before.judged, running);
			return false;
		}
		s->judged = r.value;

		*exact += s->choice->per_ns && !missing && !excused;
		if (missing <= excused * s->choice->per_ns + (excused ? MAX_INSTANCES : 0))
			return true;
		warnx("%s misses %.0f ns of counts; it ran %llu of %llu ns, and %llu are lost",
		      s->choice->spec, missing / s->choice->per_ns, running, enabled,
		      s->lost - before.lost);
		sleep_ms(300);
	}
	return false;
}

static bool play_stretch(struct round *r, int registers, int *exact)
{
	gpu_do("load mixed " FOR_EVER);
	for (int step = 0; step < STEPS; step++) {
		unsigned int what = below(12);

		if (what < 8)
			stir_neighbour(r);
		else if (what == 8)
			banked_read(registers, 0, 0, 0);
		else if (what == 9 && r->kind == FAULTY)
			strike();
		else if (!stays_below_the_truth(&r->subject[below(r->subjects)]))
			return false;
		sleep_ms(below(30));
	}
	gpu_do("stop");
	for (int i = 0; i < r->subjects; i++)
		if (!accounts_for_the_rest(&r->subject[i], exact))
			return false;
	return true;
}

static bool play_round(enum kind kind, int *exact)
{
	int registers = registers_open();
	struct round r = { kind };
	bool holds = true;

	open_subjects(&r);
	for (int stretch = 0; holds && stretch < STRETCHES; stretch++)
		holds = play_stretch(&r, registers, exact);
	gpu_do("set index_glitch 0");
	close_events();
	return holds;
}

PMU_FIXTURE(property);

TEST_F(property, a_count_is_right_or_visibly_short)
{
	u64 seed = to_number(getenv("GL2_SEED") ?: "1");
	u64 end = now_ns() + to_number(getenv("GL2_SECONDS") ?: "0") * NSEC_PER_SEC;
	int round, exact = 0;

	NEEDS_EMULATOR();
	self->found.check = false;
	setlinebuf(stdout);
	calibrate();
	for (round = 0; round < SHORT_RUN_ROUNDS || now_ns() < end; round++) {
		printf("# seed %llu, round %d\n", seed, round);
		srandom(seed * 1000003 + round);
		if (round % ROUNDS_PER_GPU == 0)
			become_another_gpu();
		ASSERT_TRUE(play_round(round % ROUNDS_PER_GPU, &exact));
	}
	TH_LOG("%d rounds; %d stretches of a count were exact with nothing lost", round, exact);
	/* A module that called all time lost would have passed so far. */
	EXPECT_GT(exact, 0);
}

TEST_HARNESS_MAIN
