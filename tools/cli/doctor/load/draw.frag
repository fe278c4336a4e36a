// SPDX-License-Identifier: GPL-2.0
// Write the pattern, or its inverse where the depth test should leave the other layer.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "load_shader.h"

layout(push_constant) uniform Constants { pass this_pass; };
layout(location = 0) flat in uint hidden;
layout(location = 0) out uint colour;

void main()
{
	uvec2 pixel = uvec2(gl_FragCoord.xy);

	colour = pattern_word(this_pass.target_seed, pixel.y * SIDE_PIXELS + pixel.x) ^ hidden;
}
