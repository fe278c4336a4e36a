// SPDX-License-Identifier: GPL-2.0
#include "pace.h"
#include "turns.h"

#define ROUNDS		10
#define MAX_TURNS	(ROUNDS * MAX_PASSES)
#define ACTIVITY	1000000000

struct turns {
	struct gl2_snapshot *from, *to;
	struct gl2_interval *interval;
	struct wait waits[MAX_QUANTITIES];
	u64 time;
};

static const char *setting(char **settings, const char *key)
{
	for (; *settings && strcmp(*settings, "/"); settings++)
		if (starts_with(*settings, key) && (*settings)[strlen(key)] == '=')
			return *settings + strlen(key) + 1;
	return NULL;
}

static u64 number(char **settings, const char *key)
{
	return strtoull(setting(settings, key) ?: "0", NULL, 0);
}

static __uint128_t total_of(const struct gl2_plan *plan, const struct member *member,
			    char **settings)
{
	char key[2 * GL2_NAME_SIZE] = "";

	for (int i = 0; i < plan->nr_quantities; i++)
		for_each_input(input, &plan->quantity[i])
			if (input->event.config == member->config)
				sprintf(key, "%s", input->name);
	if (member->position != GL2_ALL_INSTANCES)
		sprintf(key + strlen(key), "@%d", member->position);
	return number(settings, key);
}

struct second {
	const struct gl2_plan *plan;
	char **settings;
	int turns;
	u64 percent;
	bool shared;
	u64 work[MAX_TURNS + 1];	/* before each turn */
};

static bool is_set_to(const struct second *s, const char *key, const char *word)
{
	return !strcmp(setting(s->settings, key) ?: "", word);
}

static void share_work_out(struct second *s)
{
	int from = number(s->settings, "from"), to = number(s->settings, "to") ?: s->turns;
	int seed = number(s->settings, "noise");

	srandom(seed);
	for (int t = 0; t < s->turns; t++)
		s->work[t + 1] = s->work[t] + (t < from || t >= to ? 0 : seed ? random() % 100 : 1);
}

/* What falls to one turn of a second's total. */
static u64 part_of(const struct second *s, __uint128_t total, int t)
{
	return total * s->work[t + 1] / s->work[s->turns] - total * s->work[t] / s->work[s->turns];
}

static u64 activity_in(const struct second *s, int t)
{
	if (is_set_to(s, "activity", "zero"))
		return 0;
	return is_set_to(s, "activity", "steady") ? ACTIVITY / s->turns : part_of(s, ACTIVITY, t);
}

static void fill_delta(const struct second *s, struct group_delta *delta, const struct pass *pass,
		       int t)
{
	u64 percent = t < number(s->settings, "pinned") ? 0 : s->percent;

	delta->enabled = NSEC_PER_SEC / s->turns;
	delta->running = delta->enabled * percent / 100;
	delta->count = calloc(pass->members.count + 1, sizeof(u64));
	for (int i = 0; i < pass->members.count; i++) {
		const struct member *member = &pass->members.member[i];
		__uint128_t all = i >= pass->nr_needed ? activity_in(s, t) :
				  part_of(s, total_of(s->plan, member, s->settings), t);

		delta->count[i] = all * percent / 100;
	}
}

static void add_turn(const struct second *s, struct turns *turns, int t)
{
	const struct gl2_plan *plan = s->plan;
	bool blind = setting(s->settings, "blind_in") && number(s->settings, "blind_in") == t;
	bool known = !blind && !is_set_to(s, "activity", "unknown");
	u64 skew = number(s->settings, "skew");
	struct group_delta steady, current;
	char key[GL2_NAME_SIZE];
	struct turn turn = {
		.time = NSEC_PER_SEC / s->turns,
		.pass = takes_turns(plan) ? 1 + t % (plan->nr_passes - 1) : STEADY,
		.ends = true,
		.shared = s->shared,
		.overdue = number(s->settings, "stopped"),
		.pmu_taken = number(s->settings, "evicted"),
		.fault = gl2_status_is_fault(turns->to->status),
		.longest_wait = LONG_WAIT_NS,
		.steady = &steady,
		.current = &current,
	};

	for (int kind = 0; kind < NR_ACTIVITIES; kind++)
		turn.activity[kind] = (struct turn_activity) {
			activity_in(s, t) * (100 + skew) / 100, turn.time * (100 + skew) / 100,
			known && plan->activity[kind].count, true, true
		};
	for_each_block(id, plan->blocks) {
		format_to(key, sizeof(key), "%s.lost", plan->gpu->block[id].info.name);
		turn.lost[id] = number(s->settings, key) * NSEC_PER_MSEC;
		if (!setting(s->settings, "lost_in"))
			turn.lost[id] /= s->turns;
		else if (number(s->settings, "lost_in") != t)
			turn.lost[id] = 0;
	}
	fill_delta(s, &steady, &plan->pass[STEADY], t);
	fill_delta(s, &current, &plan->pass[turn.pass], t);
	snapshot_add_turn(turns->to, turns->waits, &turn);
	free(steady.count);
	free(current.count);
}

static enum gl2_status status_named(const char *word)
{
	enum gl2_status status = 0;

	while (status < GL2_STATUS_UNKNOWN && strcmp(gl2_status_name(status), word))
		status++;
	return status;
}

void turns_add_second(struct turns *turns, char **settings)
{
	const struct gl2_plan *plan = turns->to->plan;
	struct second s = { plan, settings, 1, 100 };

	if (setting(settings, "running"))
		s.percent = number(settings, "running");
	s.shared = s.percent < 100 || number(settings, "pinned");
	if (!number(settings, "stopped") && (takes_turns(plan) || s.shared))
		s.turns = ROUNDS * (plan->nr_passes - 1 ?: 1);
	share_work_out(&s);

	snapshot_set_status(turns->to, status_named(setting(settings, "fault") ?: "counting"), 0,
			    turns->time + 1);
	for (int t = 0; t < s.turns; t++)
		add_turn(&s, turns, t);
	turns->time += NSEC_PER_SEC;
}

void turns_print_passes(const struct gl2_plan *plan)
{
	for (const struct pass *pass = plan->pass; pass < plan->pass + plan->nr_passes; pass++) {
		if (!pass->members.count)
			continue;
		if (pass == &plan->pass[STEADY] && takes_turns(plan))
			printf("always: ");
		for (int i = 0; i < plan->nr_quantities; i++)
			if (pass->has[i])
				printf("%s ", plan->quantity[i].info.name);
		putchar('\n');
	}
}

struct turns *turns_new(struct gl2_plan *plan)
{
	struct turns *turns = calloc(1, sizeof(*turns));

	if (plan_arrange(plan) || gl2_snapshot_new(plan, &turns->from) ||
	    gl2_snapshot_new(plan, &turns->to) || gl2_interval_new(plan, &turns->interval))
		abort();
	return turns;
}

void turns_free(struct turns *turns)
{
	gl2_interval_free(turns->interval);
	gl2_snapshot_free(turns->to);
	gl2_snapshot_free(turns->from);
	free(turns);
}

const struct gl2_interval *turns_end_interval(struct turns *turns, bool last)
{
	turns->to->time = turns->time;
	snapshot_set_running(turns->to, !last);
	gl2_interval_set(turns->interval, turns->from, turns->to);
	snapshot_take(turns->from, turns->to, turns->time);
	return turns->interval;
}
