/* SPDX-License-Identifier: GPL-2.0 */
/* What the shaders and the CPU agree on.  This is both C and GLSL, which defines VULKAN. */
#ifndef LOAD_SHADER_H
#define LOAD_SHADER_H

/* A workgroup of this size is one wave, whether the driver picks wave32 or wave64. */
#define WAVE_LANES		32
#define LANE_VECTORS		32
#define VECTOR_WORDS		4
#define WAVE_BYTES		(WAVE_LANES * LANE_VECTORS * VECTOR_WORDS * 4)

/* The image of the draw, in pixels and in cells of two triangles. */
#define SIDE_PIXELS		1024
#define SIDE_CELLS		128
#define CELL_VERTICES		6

#define BINDING_SOURCE		0
#define BINDING_TARGET		1
#define BINDING_TALLIES		2
#define NR_BINDINGS		3

/* The words of a tally. */
#define TALLY_CHECKSUM		0
#define TALLY_WRONG		1

#ifdef VULKAN
#define static
#define inline
#else
#include <sys/types.h>
#endif

/* The push constants. */
struct pass {
	uint source_seed;	/* of the pattern to expect */
	uint target_seed;	/* of the pattern to write */
	uint tally;		/* the first word of the tally to add to */
};

/*
 * Word n of a pattern is scramble(seed + n + 1) - scramble(seed + n).  Such words do
 * not compress, and yet the sum of a whole buffer telescopes to two terms.
 *
 * Each step can be undone, so no buffer sums to 0.
 */
static inline uint scramble(uint x)
{
	x = (x ^ (x >> 16)) * 0x9e3779b1u;
	x = (x ^ (x >> 15)) * 0x6a09e667u;
	return x ^ (x >> 16);
}

static inline uint pattern_word(uint seed, uint n)
{
	return scramble(seed + n + 1) - scramble(seed + n);
}

static inline uint pattern_sum(uint seed, uint words)
{
	return scramble(seed + words) - scramble(seed);
}

#endif
