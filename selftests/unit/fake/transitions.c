// SPDX-License-Identifier: GPL-2.0
/* The legal transitions of each of the module's states, and which of them the tests have seen. */
#include <sys/mman.h>

#include "counters/state.h"
#include "fake/transitions.h"

#define MAX_STATES	8

#define LOSING	(BIT(GL2_CLAIM_PREEMPTED) | BIT(GL2_CLAIM_UNRESPONSIVE) | \
		 BIT(GL2_CLAIM_RESETTING) | BIT(GL2_CLAIM_SUSPENDED) | BIT(GL2_CLAIM_UNBOUND))

/* For each state, the set of those that may follow. */
static const struct {
	const char *name;
	unsigned long next[MAX_STATES];
} legal[NR_MACHINES] = {
	[LEASE] = { "gl2_lease_state", {
		[GL2_LEASE_STOPPED] = BIT(GL2_LEASE_WAKING),
		[GL2_LEASE_WAKING] = BIT(GL2_LEASE_HELD) | BIT(GL2_LEASE_STALLED) |
				     BIT(GL2_LEASE_STOPPED),
		[GL2_LEASE_HELD] = BIT(GL2_LEASE_YIELDED),
		[GL2_LEASE_YIELDED] = BIT(GL2_LEASE_HELD) | BIT(GL2_LEASE_WAKING) |
				      BIT(GL2_LEASE_STALLED) | BIT(GL2_LEASE_STOPPED),
		[GL2_LEASE_STALLED] = BIT(GL2_LEASE_HELD) | BIT(GL2_LEASE_WAKING) |
				      BIT(GL2_LEASE_STOPPED),
	} },
	[CLAIM] = { "gl2_claim_state", {
		[GL2_CLAIM_IDLE] = BIT(GL2_CLAIM_COUNTING) | LOSING,
		[GL2_CLAIM_COUNTING] = BIT(GL2_CLAIM_IDLE) | LOSING,
		[GL2_CLAIM_PREEMPTED] = BIT(GL2_CLAIM_COUNTING) | LOSING,
		[GL2_CLAIM_UNRESPONSIVE] = BIT(GL2_CLAIM_COUNTING) | LOSING,
		[GL2_CLAIM_RESETTING] = BIT(GL2_CLAIM_COUNTING) | LOSING,
		[GL2_CLAIM_SUSPENDED] = BIT(GL2_CLAIM_COUNTING) | LOSING,
		[GL2_CLAIM_UNBOUND] = BIT(GL2_CLAIM_COUNTING) | LOSING,
	} },
	[HEALTH] = { "gl2_health_state", {
		[GL2_HEALTH_UNKNOWN] = BIT(GL2_HEALTH_EXCUSED) | BIT(GL2_HEALTH_RUNNING) |
				       BIT(GL2_HEALTH_GATED),
		[GL2_HEALTH_EXCUSED] = BIT(GL2_HEALTH_UNKNOWN) | BIT(GL2_HEALTH_RUNNING) |
				       BIT(GL2_HEALTH_GATED),
		[GL2_HEALTH_RUNNING] = BIT(GL2_HEALTH_UNKNOWN) | BIT(GL2_HEALTH_GATED),
		[GL2_HEALTH_GATED] = BIT(GL2_HEALTH_UNKNOWN) | BIT(GL2_HEALTH_EXCUSED) |
				     BIT(GL2_HEALTH_RUNNING),
	} },
	[WINDOW] = { "gl2_window_state", {
		[GL2_WINDOW_UNKNOWN] = BIT(GL2_WINDOW_EXCUSED) | BIT(GL2_WINDOW_OPEN) |
				       BIT(GL2_WINDOW_CLOSED),
		[GL2_WINDOW_EXCUSED] = BIT(GL2_WINDOW_UNKNOWN) | BIT(GL2_WINDOW_OPEN),
		[GL2_WINDOW_OPEN] = BIT(GL2_WINDOW_UNKNOWN) | BIT(GL2_WINDOW_CLOSED),
		[GL2_WINDOW_CLOSED] = BIT(GL2_WINDOW_UNKNOWN) | BIT(GL2_WINDOW_OPEN),
	} },
	[EVENT] = { "gl2_event_state", {
		[GL2_EVENT_OFF] = BIT(GL2_EVENT_STARTING),
		[GL2_EVENT_STARTING] = BIT(GL2_EVENT_ON) | BIT(GL2_EVENT_OFF),
		[GL2_EVENT_ON] = BIT(GL2_EVENT_STOPPING),
		[GL2_EVENT_STOPPING] = BIT(GL2_EVENT_OFF) | BIT(GL2_EVENT_MOVING),
		[GL2_EVENT_MOVING] = BIT(GL2_EVENT_ON) | BIT(GL2_EVENT_STARTING) |
				     BIT(GL2_EVENT_STOPPING),
	} },
	[SAVED] = { "gl2_saved_state", {
		[GL2_SAVED_UNTOUCHED] = BIT(GL2_SAVED_WRITTEN),
		[GL2_SAVED_WRITTEN] = BIT(GL2_SAVED_UNTOUCHED) | BIT(GL2_SAVED_UNSURE),
		[GL2_SAVED_UNSURE] = BIT(GL2_SAVED_UNTOUCHED) | BIT(GL2_SAVED_WRITTEN),
	} },
	[RESELECT] = { "gl2_reselect_way", {
		[GL2_RESELECT_UNTRIED] = BIT(GL2_RESELECT_RUNNING) | BIT(GL2_RESELECT_STOPPED) |
					 BIT(GL2_RESELECT_RESET),
		[GL2_RESELECT_RUNNING] = BIT(GL2_RESELECT_UNTRIED),
		[GL2_RESELECT_STOPPED] = BIT(GL2_RESELECT_UNTRIED),
		[GL2_RESELECT_RESET] = BIT(GL2_RESELECT_UNTRIED),
	} },
	[MASK] = { "gl2_mask_state", {
		[GL2_MASK_WIDE] = BIT(GL2_MASK_SETTLING),
		[GL2_MASK_UNCHECKED] = BIT(GL2_MASK_ON_TRIAL) | BIT(GL2_MASK_SETTLING) |
				       BIT(GL2_MASK_NARROW),
		[GL2_MASK_ON_TRIAL] = BIT(GL2_MASK_SETTLING),
		[GL2_MASK_SETTLING] = BIT(GL2_MASK_WIDE) | BIT(GL2_MASK_UNCHECKED) |
				      BIT(GL2_MASK_NARROW),
		[GL2_MASK_NARROW] = BIT(GL2_MASK_UNCHECKED) | BIT(GL2_MASK_SETTLING),
	} },
};

static struct follower {
	const unsigned int *state;
	unsigned int last;
	enum machine machine;
} followers[1024];
static unsigned int nr_followers;

static unsigned long seen_in_test[NR_MACHINES][MAX_STATES];
static unsigned long (*seen_in_program)[MAX_STATES];

/* Each test is a process of its own, so the memory must be mapped before the first starts. */
__attribute__((__constructor__)) static void share_between_tests(void)
{
	seen_in_program = mmap(NULL, sizeof(seen_in_test), PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	assert(seen_in_program != MAP_FAILED);
}

/* Every state starts as the first of its enum. */
void follow_state(enum machine machine, const void *state)
{
	assert(nr_followers < ARRAY_SIZE(followers));
	followers[nr_followers++] = (struct follower){ .state = state, .machine = machine };
}

void forget_state(const void *state)
{
	for (unsigned int i = nr_followers; i--;)
		if (followers[i].state == state)
			followers[i] = followers[--nr_followers];
}

void forget_states(void)
{
	nr_followers = 0;
}

void look_at_states(void)
{
	for (struct follower *f = followers; f < followers + nr_followers; f++) {
		unsigned int from = f->last, to = *f->state;

		if (from == to)
			continue;
		shim_require(to < MAX_STATES && legal[f->machine].next[from] & BIT(to),
			     "enum %s may not go from %u to %u", legal[f->machine].name, from, to);
		seen_in_test[f->machine][from] |= BIT(to);
		seen_in_program[f->machine][from] |= BIT(to);
		f->last = to;
	}
}

bool saw(enum machine machine, unsigned int from, unsigned int to)
{
	return seen_in_test[machine][from] & BIT(to);
}

unsigned int transitions_missed(enum machine machine)
{
	unsigned int missed = 0, to;

	for (unsigned int from = 0; from < MAX_STATES; from++) {
		unsigned long unseen = legal[machine].next[from] & ~BIT(from) &
				       ~seen_in_program[machine][from];

		for_each_set_bit(to, &unseen, MAX_STATES)
			fprintf(stderr, "# no test takes enum %s from %u to %u\n",
				legal[machine].name, from, to);
		missed += hweight_long(unseen);
	}
	return missed;
}
