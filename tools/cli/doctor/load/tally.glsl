// SPDX-License-Identifier: GPL-2.0
// How a compute shader of one wave tells the CPU what it has read.

layout(local_size_x = WAVE_LANES) in;

layout(push_constant) uniform Constants { pass this_pass; };
layout(binding = BINDING_TALLIES) restrict buffer Tallies { uint tallies[]; };

shared uint wave_sum, wave_wrong;

// Summing in shared memory first leaves one access to the tally for each wave.
void add_to_tally(uint sum, uint wrong)
{
	if (gl_LocalInvocationID.x == 0) {
		wave_sum = 0;
		wave_wrong = 0;
	}
	barrier();
	atomicAdd(wave_sum, sum);
	atomicAdd(wave_wrong, wrong);
	barrier();
	if (gl_LocalInvocationID.x == 0) {
		atomicAdd(tallies[this_pass.tally + TALLY_CHECKSUM], wave_sum);
		if (wave_wrong != 0)
			atomicAdd(tallies[this_pass.tally + TALLY_WRONG], wave_wrong);
	}
}
