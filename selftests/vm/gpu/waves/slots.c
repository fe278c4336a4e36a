// SPDX-License-Identifier: GPL-2.0
/*
 * Whose wave is in each slot, and for how long each owner's have been resident.
 *
 * The running loads fill a WGP one after another, from slot 0 of its SIMDs up. So only a
 * sampler that visits every slot equally often finds the true shares.
 */
#include <string.h>

#include "../gpu.h"

/* Call before the slots are filled anew, or a profile changes. */
void slots_settle(struct gpu *gpu)
{
	const struct schedule *s = &gpu->schedule;

	for (int i = 0; i < s->nr_running; i++) {
		struct wave_profile *waves = &s->running[i]->waves;
		u64 ns = (gpu->now - gpu->waves.settled) * waves->slots;

		waves->resident_ns += ns;
		for (int n = 0; n < waves->nr_spots; n++)
			waves->spots[n].resident_ns +=
				(__uint128_t)ns * waves->spots[n].weight / waves->weights;
	}
	gpu->waves.settled = gpu->now;
}

static u64 percent_in(const struct owner *owner, int wgp)
{
	bool has_waves = owner->load->kind->working & BIT(BLOCK_SQ) && owner->load->wgps & BIT(wgp);

	return has_waves ? owner->waves.percent : 0;
}

/* The WGP is number @nth of the @live ones. Each rounds differently, so that errors cancel. */
static void fill_wgp(struct gpu *gpu, int wgp, int nth, int live)
{
	const struct schedule *s = &gpu->schedule;
	u64 whole = 0, filled = 0;
	u32 slot = 0;

	for (int i = 0; i < s->nr_running; i++)
		whole += percent_in(s->running[i], wgp);
	whole = max_u64(whole, 100);

	for (int i = 0; i < s->nr_running; i++) {
		struct owner *owner = s->running[i];

		filled += percent_in(owner, wgp);
		for (; slot < (filled * SLOTS_PER_WGP * live / whole + nth) / live; slot++) {
			gpu->waves.slots[wgp][slot] = owner;
			owner->waves.slots++;
		}
	}
}

void slots_fill(struct gpu *gpu)
{
	const struct block *sq = &gpu->blocks[BLOCK_SQ];
	int live = block_instances(gpu, BLOCK_SQ), nth = 0;

	memset(gpu->waves.slots, 0, sq->count * sizeof(*gpu->waves.slots));
	for (int i = 0; i < gpu->schedule.nr_running; i++)
		gpu->schedule.running[i]->waves.slots = 0;
	for (int wgp = 0; wgp < sq->count; wgp++)
		if (sq->instance[wgp].present)
			fill_wgp(gpu, wgp, nth++, live);
}
