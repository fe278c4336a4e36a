// SPDX-License-Identifier: GPL-2.0
/*
 * Keep the perfmon clock running while events are open.  amdgpu turns that clock off in
 * a reset, and on leaving a profile level.
 */
#include "gpu/gpu.h"

#define CHECK_NS	(250 * NSEC_PER_MSEC)

/* Is the performance level one from which amdgpu would stop the clock, or has it changed? */
bool gl2_clock_may_stop(const struct gl2_clock *clock, const struct gl2_host *host)
{
	return gl2_host_at_profile_level(host) || gl2_host_level(host) != clock->last.level;
}

bool gl2_clock_look_is_due(const struct gl2_clock *clock, const struct gl2_host *host)
{
	return !clock->seen_on || gl2_now() - clock->last.at >= CHECK_NS ||
	       gl2_host_clock_stops(host) != clock->last.stops || gl2_clock_may_stop(clock, host);
}

/*
 * Returns 1 if the clock was off and is on now, 0 if nothing changed, -EBUSY or -EIO.
 * A bit that would not set is left alone: the clients' probes show whether counters run.
 */
static int turn_on(struct gl2_clock *clock, struct gl2_host *host)
{
	enum gl2_answer took;
	int ret;

	if (clock->bit_sets == GL2_NO)
		return 0;
	ret = gl2_host_set_clock(host, true, &took);
	if (ret <= 0)
		return ret;

	if (clock->bit_sets == GL2_UNTESTED)
		WRITE_ONCE(clock->bit_sets, took);
	if (clock->bit_sets == GL2_NO)
		return 0;
	clock->turned_on = true;
	return 1;
}

/**
 * gl2_clock_look() - see to it that the clock is on
 * @clock: the GPU's clock
 * @host: a locked host that is in reach
 * @look: filled in, for gl2_clock_note_look()
 *
 * Return: 1 if the clock has been off since the last look; otherwise 0, -EBUSY while amdgpu
 * is changing the level, or -EIO.
 */
int gl2_clock_look(struct gl2_clock *clock, struct gl2_host *host, struct gl2_clock_look *look)
{
	int was_off;

	look->stops = gl2_host_clock_stops(host);
	look->level = gl2_host_level(host);
	look->at = gl2_now();

	was_off = turn_on(clock, host);
	if (was_off < 0)
		return was_off;
	return clock->seen_on && (was_off || look->stops != clock->last.stops);
}

/* This hides a stop from gl2_clock_stopped(), so the clients must have been told of it first. */
void gl2_clock_note_look(struct gl2_clock *clock, const struct gl2_clock_look *look)
{
	WRITE_ONCE(clock->last.stops, look->stops);
	WRITE_ONCE(clock->last.at, look->at);
	WRITE_ONCE(clock->seen_on, true);
	clock->last.level = look->level;
}

/* Has amdgpu turned the clock off since the lease thread saw it on, at *@last_on? */
bool gl2_clock_stopped(const struct gl2_clock *clock, const struct gl2_host *host, u64 *last_on)
{
	if (!READ_ONCE(clock->seen_on) ||
	    gl2_host_clock_stops(host) == READ_ONCE(clock->last.stops))
		return false;
	*last_on = READ_ONCE(clock->last.at);
	return true;
}

/* Turn the clock off if we turned it on, unless a profile level has come to need it. */
int gl2_clock_restore(struct gl2_clock *clock, struct gl2_host *host)
{
	enum gl2_answer took;
	int ret = clock->turned_on ? gl2_host_set_clock(host, false, &took) : 0;

	if (ret < 0)
		return ret;
	/* On some chips amdgpu never touches the bit, so a later close must try again. */
	clock->turned_on &= gl2_host_at_profile_level(host);
	return 0;
}

/* No counter is running, so a stop of the clock from now on loses nothing. */
void gl2_clock_forget(struct gl2_clock *clock)
{
	WRITE_ONCE(clock->seen_on, false);
}

void gl2_clock_forget_tests(struct gl2_clock *clock)
{
	WRITE_ONCE(clock->bit_sets, GL2_UNTESTED);
}
