// SPDX-License-Identifier: GPL-2.0
// Cover the image with square cells of two triangles.  The instance is the layer.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "load_shader.h"

// All ones in a cell that the other layer must end up showing.
layout(location = 0) flat out uint hidden;

const uvec2 corners[CELL_VERTICES] = {
	uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(0, 1), uvec2(1, 0), uvec2(1, 1)
};

void main()
{
	uint number = gl_VertexIndex / CELL_VERTICES;
	uvec2 cell = uvec2(number % SIDE_CELLS, number / SIDE_CELLS);
	vec2 corner = vec2(cell + corners[gl_VertexIndex % CELL_VERTICES]);
	// The second layer is in front of the first in the white squares of a chessboard.
	bool second = gl_InstanceIndex == 1, white = (cell.x + cell.y) % 2 == 0;

	gl_Position = vec4(corner * 2 / SIDE_CELLS - 1, !second ? 0.5 : white ? 0.25 : 0.75, 1);
	hidden = second == white ? 0 : ~0u;
}
