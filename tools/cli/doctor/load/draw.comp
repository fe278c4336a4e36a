// SPDX-License-Identifier: GPL-2.0
// Read the image that was drawn, as a texture, and check its pattern.  A wave takes one row.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require

#include "load_shader.h"
#include "tally.glsl"

layout(binding = BINDING_SOURCE) uniform utexture2D image;

void main()
{
	uint y = gl_WorkGroupID.x, sum = 0, wrong = 0;

	for (uint x = gl_LocalInvocationID.x; x < SIDE_PIXELS; x += WAVE_LANES) {
		uint found = texelFetch(image, ivec2(x, y), 0).x;

		sum += found;
		wrong += uint(found != pattern_word(this_pass.source_seed, y * SIDE_PIXELS + x));
	}
	add_to_tally(sum, wrong);
}
