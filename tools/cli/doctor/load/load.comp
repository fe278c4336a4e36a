// SPDX-License-Identifier: GPL-2.0
// One pass of the load: check one buffer's pattern, and write another to the other buffer.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "load_shader.h"
#include "tally.glsl"

layout(binding = BINDING_SOURCE) restrict readonly buffer Source { uvec4 source[]; };
layout(binding = BINDING_TARGET) restrict writeonly buffer Target { uvec4 target[]; };

uvec4 pattern(uint seed, uint vector)
{
	uint n = seed + vector * VECTOR_WORDS;
	uvec4 terms = uvec4(scramble(n), scramble(n + 1), scramble(n + 2), scramble(n + 3));

	return uvec4(terms.yzw, scramble(n + 4)) - terms;
}

uint total(uvec4 v)
{
	return v.x + v.y + v.z + v.w;
}

void main()
{
	uint lane = gl_LocalInvocationID.x;
	uint first = gl_WorkGroupID.x * WAVE_LANES * LANE_VECTORS + lane;
	uint sum = 0, wrong = 0;

	// Each access of a wave covers whole cache lines, so no write has to read first.
	// What is written does not depend on what was read, so a wrong word counts once.
	for (uint i = 0; i < LANE_VECTORS; i++) {
		uint vector = first + i * WAVE_LANES;
		uvec4 found = source[vector];

		target[vector] = pattern(this_pass.target_seed, vector);
		sum += total(found);
		wrong += total(uvec4(notEqual(found, pattern(this_pass.source_seed, vector))));
	}
	add_to_tally(sum, wrong);
}
