/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_DRAW_H
#define GL2_DRAW_H

#include <linux/prandom.h>

#include "gpu/gpu.h"
#include "hw/waves.h"

/* Slots that are read in one tick.  If all hold waves, that takes 30 reads. */
#define GL2_DRAWS	4

/**
 * struct gl2_wave - a wave that was found
 * @pc: 0 unless @raw says that it is known
 * @process: its owner, if known; valid while the GPU's lock is held
 * @raw: the rest
 */
struct gl2_wave {
	u64 pc;
	struct pid *process;
	struct gl2_wave_sample raw;
};

/**
 * struct gl2_drawn - what was in the slots of one tick
 * @looked: the shaders were busy, so slots were read
 * @waves: how many of @wave are filled in
 * @unsure: slots of which it is not known whether they held a wave
 * @wave: the waves
 */
struct gl2_drawn {
	bool looked;
	unsigned int waves;
	unsigned int unsure;
	struct gl2_wave wave[GL2_DRAWS];
};

/**
 * struct gl2_draw - what lasts from tick to tick
 * @random: chooses the slots
 * @trust: how many more silent slots can be taken for waves, given the empty ones that answered
 */
struct gl2_draw {
	struct rnd_state random;
	unsigned int trust;
};

/* With the GPU's lock and a usable lease. */
int gl2_draw_prepare(struct gl2_gpu *gpu);
int gl2_draw_slots(struct gl2_gpu *gpu, struct gl2_draw *draw, struct gl2_drawn *drawn);

#endif
