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
	return gl2_host_at_profile_level(host) || gl2_host_level(host) != clock->level;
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
 * gl2_clock_keep() - see to it that the clock is on, if a look is due
 * @clock: the GPU's clock
 * @host: a locked host that is in reach
 * @last_on: set if the result is 1
 *
 * Return: 1 if the clock has been off since it was seen on at *@last_on; otherwise 0,
 * -EBUSY while amdgpu is changing the level, or -EIO.
 */
int gl2_clock_keep(struct gl2_clock *clock, struct gl2_host *host, u64 *last_on)
{
	unsigned int stops = gl2_host_clock_stops(host);
	bool stopped = stops != clock->stops;
	u32 level = gl2_host_level(host);
	u64 now = gl2_now();
	int ret;

	if (clock->seen_on && now - clock->seen_at < CHECK_NS && !stopped &&
	    !gl2_clock_may_stop(clock, host))
		return 0;

	ret = turn_on(clock, host);
	if (ret < 0)
		return ret;

	*last_on = clock->seen_at;
	ret = clock->seen_on && (ret || stopped);
	WRITE_ONCE(clock->stops, stops);
	WRITE_ONCE(clock->seen_at, now);
	WRITE_ONCE(clock->seen_on, true);
	clock->level = level;
	return ret;
}

/* Has amdgpu turned the clock off since the lease thread saw it on, at *@last_on? */
bool gl2_clock_stopped(const struct gl2_clock *clock, const struct gl2_host *host, u64 *last_on)
{
	if (!READ_ONCE(clock->seen_on) || gl2_host_clock_stops(host) == READ_ONCE(clock->stops))
		return false;
	*last_on = READ_ONCE(clock->seen_at);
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
