/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's random numbers, which here are the same in every run. */
#ifndef SHIM_PRANDOM_H
#define SHIM_PRANDOM_H

struct rnd_state {
	unsigned short state[3];
};

#define get_random_u64()		0x9e3779b97f4a7c15ULL
#define prandom_seed_state(s, seed)	memcpy((s)->state, &(u64){ seed }, sizeof((s)->state))
#define prandom_u32_state(s)		((u32)jrand48((s)->state))
#define reciprocal_scale(value, range)	((u32)((u64)(value) * (range) >> 32))

#endif
