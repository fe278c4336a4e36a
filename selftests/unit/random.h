/* SPDX-License-Identifier: GPL-2.0 */
/* Repeatable random numbers. Each test runs in its own process, so each starts from the seed. */
#ifndef RANDOM_H
#define RANDOM_H

static unsigned short random_state[3] = { 0x616d, 0x6467, 0x7075 };

static inline u64 random_u64(void)
{
	u64 high = (u32)jrand48(random_state);

	return high << 32 | (u32)jrand48(random_state);
}

static inline u64 random_below(u64 limit)
{
	return (__uint128_t)random_u64() * limit >> 64;
}

/* From 0 to @most, with both ends and every order of magnitude likely. */
static inline u64 random_up_to(u64 most)
{
	u64 small = random_below(most + 1) >> random_below(64 - __builtin_clzll(most | 1));

	return random_below(4) ? small : most - small;
}

#endif
