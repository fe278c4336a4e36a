// SPDX-License-Identifier: GPL-2.0
/* Slot allocation, against an oracle that tries every arrangement. */
#include <kselftest_harness.h>

#include "counters/slots.h"
#include "random.h"

#define SELECTS		16
#define MAX_GROUPS	6
#define ROUNDS		30000

/* Select 0 is a real event in several blocks, and must not pass for an empty slot. */
static struct gl2_key key_of(u16 select)
{
	static const u16 flags[8] = { 0, GL2_SLOW, GL2_GAUGE, GL2_EVEN, 0, GL2_NEEDS_CLOCK,
				      GL2_EVEN | GL2_SLOW, GL2_GAUGE | GL2_EVEN };

	return (struct gl2_key){ select, flags[select % ARRAY_SIZE(flags)] };
}

static u32 where(const struct gl2_slots *slots, u16 select)
{
	u32 mask = 0;

	for (unsigned int n = 0; n < GL2_MAX_COUNTERS; n++)
		if (slots->assigned[n].flags & GL2_FILLED && slots->assigned[n].select == select)
			mask |= BIT(n);
	return mask;
}

/* The counters that @key takes if it starts at @n; 0 if it cannot start there. */
static u32 footprint(struct gl2_key key, unsigned int n)
{
	if (n % 2 && key.flags & (GL2_GAUGE | GL2_EVEN))
		return 0;
	return (key.flags & GL2_GAUGE ? 3 : 1) << n;
}

/* Can every select in the mask @selects be given some of the @vacant counters? */
static bool arrangement_exists(u32 selects, u32 vacant)
{
	if (!selects)
		return true;
	if (__builtin_popcount(selects) > __builtin_popcount(vacant))
		return false;
	for (unsigned int n = 0; n < GL2_MAX_COUNTERS; n++) {
		u32 mask = footprint(key_of(__builtin_ctz(selects)), n);

		if (mask && !(mask & ~vacant) &&
		    arrangement_exists(selects & (selects - 1), vacant & ~mask))
			return true;
	}
	return false;
}

/* The same, if those in @fixed that have counters must keep them. */
static bool fits_around(const struct gl2_slots *slots, u32 selects, u32 fixed)
{
	u32 vacant = BIT(slots->count) - 1;

	for (u16 select = 0; select < SELECTS; select++) {
		if (fixed & BIT(select) && where(slots, select)) {
			vacant &= ~where(slots, select);
			selects &= ~BIT(select);
		}
	}
	return arrangement_exists(selects, vacant);
}

static u32 held(const struct gl2_slots *slots)
{
	u32 selects = 0;

	for (u16 select = 0; select < SELECTS; select++)
		if (where(slots, select))
			selects |= BIT(select);
	return selects;
}

static u32 moved(const struct gl2_slots *before, const struct gl2_slots *after)
{
	u32 selects = 0;

	for (u16 select = 0; select < SELECTS; select++)
		if (where(before, select) && where(before, select) != where(after, select))
			selects |= BIT(select);
	return selects;
}

struct block {
	struct gl2_slots slots;
	/* The groups that are scheduled: their selects, and the counter that each reads. */
	u32 group[MAX_GROUPS];
	unsigned int reads[MAX_GROUPS][SELECTS];
};

FIXTURE(block) {
	struct block block;
};

FIXTURE_VARIANT(block) {
	unsigned int counters;
};

FIXTURE_VARIANT_ADD(block, of_2) { 2 };
FIXTURE_VARIANT_ADD(block, of_3) { 3 };
FIXTURE_VARIANT_ADD(block, of_4) { 4 };
FIXTURE_VARIANT_ADD(block, of_8) { 8 };

FIXTURE_SETUP(block)
{
	self->block.slots.count = variant->counters;
}

FIXTURE_TEARDOWN(block)
{
}

static u32 in_use(const struct block *b)
{
	u32 selects = 0;

	for (int g = 0; g < MAX_GROUPS; g++)
		selects |= b->group[g];
	return selects;
}

/* What is wrong with the block, or "". */
static const char *audit(const struct block *b)
{
	const struct gl2_slots *slots = &b->slots;
	u32 users[GL2_MAX_COUNTERS] = {};

	for (u16 select = 0; select < SELECTS; select++) {
		u32 mask = where(slots, select), first, last;
		struct gl2_key key = key_of(select);

		if (!mask)
			continue;
		first = __builtin_ctz(mask);
		last = 31 - __builtin_clz(mask);
		if (mask != footprint(key, first) || last >= slots->count)
			return "a select is on counters that cannot count it";
		if (slots->assigned[first].flags != (key.flags | GL2_FILLED) ||
		    (last != first && slots->assigned[last].flags != (GL2_GAUGE_SUM | GL2_FILLED)))
			return "a counter has the wrong flags";

		for (int g = 0; g < MAX_GROUPS; g++) {
			if (!(b->group[g] & BIT(select)))
				continue;
			if (b->reads[g][select] != last)
				return "an event reads the wrong counter";
			for (u32 n = first; n <= last; n++)
				users[n]++;
		}
	}
	if (in_use(b) & ~held(slots))
		return "a scheduled select has no counter";
	return memcmp(users, slots->users, sizeof(users)) ? "users are miscounted" : "";
}

static const char *place(struct block *b, const struct gl2_request *request,
			 u32 selects, enum gl2_placement how, bool *placed)
{
	const struct gl2_slots before = b->slots, *after = &b->slots;
	bool without_evicting = fits_around(&before, selects, ~0U);
	const bool possible[] = {
		[GL2_PLACE_NONE] = !(selects & ~held(&before)),
		[GL2_PLACE_EMPTY] = without_evicting,
		[GL2_PLACE_EVICT] = fits_around(&before, selects, in_use(b)),
	};

	*placed = gl2_slots_place(&b->slots, request, how);
	if (*placed != possible[how])
		return *placed ? "placed what cannot fit" : "refused what fits";
	if (!*placed)
		return memcmp(&before, after, sizeof(before)) ? "a refusal changed something" : "";
	if (selects & ~held(after) || held(after) & ~held(&before) & ~selects)
		return "placed other selects than were asked for";
	if (without_evicting && moved(&before, after))
		return "evicted a select when there was room";
	if (moved(&before, after) & selects &&
	    fits_around(&before, selects, in_use(b) | selects))
		return "moved a select that could have stayed";
	return "";
}

static const char *schedule(struct block *b, int g)
{
	struct gl2_request request = {};
	const char *fault;
	u32 selects = 0;
	bool placed;

	for (int i = random_up_to(b->slots.count - 1); i >= 0; i--) {
		u16 select = random_below(SELECTS);

		gl2_request_add(&request, key_of(select));
		selects |= BIT(select);
	}
	fault = place(b, &request, selects, min(random_below(5), GL2_PLACE_EVICT), &placed);
	if (*fault || !placed)
		return fault;

	b->group[g] = selects;
	for (u16 select = 0; select < SELECTS; select++)
		if (selects & BIT(select))
			b->reads[g][select] = gl2_slots_get(&b->slots, select);
	return "";
}

static const char *unschedule(struct block *b, int g)
{
	const struct gl2_slots before = b->slots;

	for (u16 select = 0; select < SELECTS; select++)
		if (b->group[g] & BIT(select))
			gl2_slots_put(&b->slots, b->reads[g][select]);
	b->group[g] = 0;
	return moved(&before, &b->slots) ? "a select left with its last user" : "";
}

static const char *forget(struct block *b, u16 select)
{
	const struct gl2_slots before = b->slots;

	if (in_use(b) & BIT(select))
		return "";
	gl2_slots_forget(&b->slots, select);
	return held(&b->slots) != (held(&before) & ~BIT(select)) ? "forgot the wrong one" : "";
}

TEST_F(block, random_groups_come_and_go)
{
	struct block *b = &self->block;
	int scheduled = 0, refused = 0;

	for (int round = 0; round < ROUNDS; round++) {
		int g = random_below(1 + round / 100 % MAX_GROUPS);
		const char *fault;

		if (!random_below(8)) {
			fault = forget(b, random_below(SELECTS));
		} else if (b->group[g]) {
			fault = unschedule(b, g);
		} else {
			fault = schedule(b, g);
			scheduled += !!b->group[g];
			refused += !b->group[g];
		}
		ASSERT_STREQ("", *fault ? fault : audit(b))
			TH_LOG("round %d", round);
	}
	EXPECT_GT(scheduled, ROUNDS / 20);
	EXPECT_GT(refused, ROUNDS / 20);
}

/* perf deletes some groups and adds groups in any order, and only then is the block programmed. */
TEST_F(block, a_batch_moves_a_select_only_if_it_must)
{
	struct block *b = &self->block;
	int spared = 0;

	for (int round = 0; round < ROUNDS; round++) {
		const struct gl2_slots before = b->slots;
		u32 evicted;

		for (int g = 0; g < MAX_GROUPS; g++)
			unschedule(b, g);
		for (int g = 0; g < MAX_GROUPS; g++)
			ASSERT_STREQ("", schedule(b, g));
		evicted = moved(&before, &b->slots) & in_use(b);

		gl2_slots_keep(&b->slots, before.assigned);
		if (fits_around(&before, in_use(b), in_use(b))) {
			ASSERT_EQ(0, moved(&before, &b->slots) & in_use(b));
			spared += !!evicted;
		}
		for (int g = 0; g < MAX_GROUPS; g++)
			for (u16 select = 0; select < SELECTS; select++)
				if (b->group[g] & BIT(select))
					b->reads[g][select] = gl2_slots_find(&b->slots, select);
		ASSERT_STREQ("", audit(b));
	}
	EXPECT_GT(spared, 0);
}

/* Events arrive one at a time, so those that can go anywhere must leave room for the rest. */
TEST(plain_selects_leave_room)
{
	static const u16 arrivals[][4] = {
		{ 0, 1, 2, 2 },		/* two plain selects, then a gauge */
		{ 0, 3, 2, 2 },		/* a plain one and an even one, then a gauge */
		{ 0, 3, 6, 1 },		/* a plain one, then two even ones */
	};

	for (size_t i = 0; i < ARRAY_SIZE(arrivals); i++) {
		struct gl2_slots slots = { .count = 4 };

		for (int n = 0; n < 4; n++) {
			struct gl2_request request = { 1, { key_of(arrivals[i][n]) } };

			ASSERT_TRUE(gl2_slots_place(&slots, &request, GL2_PLACE_EVICT))
				TH_LOG("sequence %zu, arrival %d", i, n);
			gl2_slots_get(&slots, arrivals[i][n]);
		}
	}
}

/* A counter that is skipped needs a filler, and a write of its own. */
TEST(a_block_without_pairs_fills_in_order)
{
	struct gl2_slots slots = { .count = 4, .lowest_first = true };

	for (u16 n = 0; n < 4; n++) {
		struct gl2_request request = { 1, { { .select = 10 + n } } };

		ASSERT_TRUE(gl2_slots_place(&slots, &request, GL2_PLACE_EVICT));
		EXPECT_EQ(n, gl2_slots_get(&slots, 10 + n));
	}
}

TEST(request_holds_each_select_once)
{
	struct gl2_request request = {};

	for (int i = 0; i < 2 * GL2_MAX_COUNTERS; i++)
		EXPECT_TRUE(gl2_request_add(&request, key_of(i / 2)));
	EXPECT_FALSE(gl2_request_add(&request, key_of(GL2_MAX_COUNTERS)));
	EXPECT_TRUE(gl2_request_add(&request, key_of(0)));
	EXPECT_EQ(GL2_MAX_COUNTERS, request.count);
}

TEST_HARNESS_MAIN
