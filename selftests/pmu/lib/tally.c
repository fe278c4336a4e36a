// SPDX-License-Identifier: GPL-2.0
#include "tally.h"

#define SELECTS_PER_QUERY	8
#define TRIES			20
#define CALIBRATION_MS		2

void tally_add(struct tally *tally, const char *spec, int position)
{
	struct tallied *e = &tally->events[tally->size];
	struct perf_event_attr attr;

	if (tally->size++ == TALLY_SIZE)
		errx(1, "too many events for a tally");
	*e = (struct tallied){ .position = position };
	snprintf(e->name, sizeof(e->name), "%s%s%s", spec, position < 0 ? "" : ",",
		 position < 0 ? "" : instance_term(position));
	attr = event_attr(e->name);
	e->block = attr_block(&attr);
	e->select = attr_select(&attr);

	if (!tally->lost_fd[e->block])
		tally->lost_fd[e->block] =
			event_open(text("lost_ns,pinned,instances=%#llx", BIT(e->block)));
	e->fd = attr_open(&attr, NO_GROUP);
	if (e->fd < 0)
		errx(1, "cannot open %s: %s", e->name, strerror(-e->fd));
}

/* On the first instance alone, which has work whenever its block has, and is cheap to read. */
void tally_add_one_each(struct tally *tally, u64 blocks)
{
	int positions[MAX_INSTANCES];

	for_each_block(b)
		if (blocks & BIT(b) && pmu_instances(b, positions))
			tally_add(tally, plain_event(b, 0), positions[0]);
}

/* Leaves lost_ns open, which keeps the GPU set up for the next events. */
void tally_close(struct tally *tally)
{
	while (tally->size)
		close(tally->events[--tally->size].fd);
}

/* Ask about @first and those after it that fit one query.  Returns how many that is. */
static int ask_truth(const struct tally *tally, const struct tallied *first, u64 *truths)
{
	char selects[64] = "", *answer;
	int count = 0;

	for (const struct tallied *e = first;
	     e < tally->events + tally->size && count < SELECTS_PER_QUERY &&
	     e->block == first->block && e->position == first->position; e++)
		sprintf(strchr(selects, '\0'), "%s%u", count++ ? "," : "", e->select);

	answer = gpu_do("truth %s %s %s", block_name(first->block), selects,
			first->position < 0 ? "" : text("%d", first->position));
	for (int i = 0; i < count; i++)
		truths[i] = to_number(strsep(&answer, " "));
	return count;
}

/* Only these blocks have events that run on between loads. */
static bool counts_when_idle(enum block block)
{
	return block == GRBM || block == GRBM_SE || block == GRBMH;
}

void tally_look(struct tally *tally)
{
	u64 before[SELECTS_PER_QUERY], after[SELECTS_PER_QUERY];
	int count;

	for (struct tallied *e = tally->events; e < tally->events + tally->size; e += count) {
		count = ask_truth(tally, e, before);
		for (int i = 0; i < count; i++)
			e[i].last = (struct sighting){ event_count(e[i].fd), before[i], before[i] };
		if (!counts_when_idle(e->block))
			continue;
		ask_truth(tally, e, after);
		for (int i = 0; i < count; i++)
			e[i].last.most = after[i];
	}
}

static u64 blocks_of(struct tally *tally)
{
	u64 blocks = 0;

	for_each_tallied(e, tally)
		blocks |= BIT(e->block);
	return blocks;
}

void tally_start(struct tally *tally)
{
	u64 blocks = blocks_of(tally);

	tally_look(tally);
	for_each_tallied(e, tally)
		e->start = e->last;
	for_each_block(b)
		if (blocks & BIT(b))
			tally->lost_at_start[b] = event_count(tally->lost_fd[b]);
}

/* Since tally_start(). */
u64 tally_lost(struct tally *tally, enum block block)
{
	return event_count(tally->lost_fd[block]) - tally->lost_at_start[block];
}

static bool is_sane(const struct tallied *e, struct sighting since)
{
	if (e->last.count >= since.count &&
	    e->last.count - since.count <= e->last.most - since.least)
		return true;
	warnx("%s went from %llu to %llu, while the truth rose by %llu", e->name, since.count,
	      e->last.count, e->last.most - since.least);
	return false;
}

static u64 missing(const struct tallied *e, struct sighting since)
{
	u64 gained = e->last.count - since.count, least = e->last.least - since.most;

	return least > gained ? least - gained : 0;
}

/*
 * Every event counts a new load exactly.  An event may miss some of a load if its block says
 * that it lost time, as one does that stops to be read, but it must then get another right.
 */
bool tally_counts(struct tally *tally, const char *load)
{
	struct sighting before[TALLY_SIZE];
	bool exact[TALLY_SIZE] = {}, right = true;
	int left = tally->size;

	for (int try = 1; left && right; try++) {
		for (int i = 0; i < tally->size; i++)
			before[i] = tally->events[i].last;
		gpu_load(load);
		tally_look(tally);

		for (int i = 0; i < tally->size; i++) {
			const struct tallied *e = &tally->events[i];
			u64 missed = missing(e, before[i]);

			right &= is_sane(e, before[i]);
			left -= !missed && !exact[i];
			exact[i] |= !missed;
			if (!missed || (tally_lost(tally, e->block) && (exact[i] || try < TRIES)))
				continue;
			warnx("%s missed %llu of load %d, with %llu ns lost", e->name, missed, try,
			      tally_lost(tally, e->block));
			right = false;
		}
	}
	return right;
}

/* What the events in @blocks miss of mixed loads would have fitted in their lost time. */
bool tally_accounted(struct tally *tally, u64 blocks)
{
	struct sighting before[TALLY_SIZE];
	u64 lost[TALLY_SIZE];
	bool right = true;

	tally_look(tally);
	for (int i = 0; i < tally->size; i++) {
		right &= is_sane(&tally->events[i], tally->events[i].start);
		before[i] = tally->events[i].last;
		lost[i] = tally_lost(tally, tally->events[i].block);
	}
	gpu_load(text("mixed ms=%d", CALIBRATION_MS));
	tally_look(tally);

	for (int i = 0; i < tally->size; i++) {
		struct tallied e = tally->events[i];
		double per_ms = 1.01 * (e.last.most - before[i].least) / CALIBRATION_MS;

		e.last = before[i];
		if (!(blocks & BIT(e.block)) ||
		    missing(&e, e.start) <= per_ms * lost[i] / NSEC_PER_MSEC)
			continue;
		warnx("%s (%s) misses %llu at %.0f a ms, but only %llu ns are lost", e.name,
		      block_name(e.block), missing(&e, e.start), per_ms, lost[i]);
		right = false;
	}
	return right;
}

/* No time is lost, but in the blocks that always lose some. */
bool tally_lost_nothing(struct tally *tally)
{
	u64 blocks = lossless_blocks(blocks_of(tally));
	bool right = true;

	for_each_block(b) {
		if (!(blocks & BIT(b)) || !tally_lost(tally, b))
			continue;
		warnx("%s lost %llu ns", block_name(b), tally_lost(tally, b));
		right = false;
	}
	return right;
}

/* A zero that equals a true zero shows nothing. */
bool tally_all_moved(struct tally *tally)
{
	bool right = tally->size;

	for_each_tallied(e, tally) {
		if (counted(e))
			continue;
		warnx("%s counted nothing", e->name);
		right = false;
	}
	return right;
}
