// SPDX-License-Identifier: GPL-2.0
/*
 * Put figures through the rules of stat's summary.
 *
 *	rules peak CHIP VRAM_TYPE BITS MHZ GL2CS
 */
#include <amdgpu_drm.h>
#include <stdlib.h>
#include <string.h>

#include "peak.h"

static void print_peak(char **word)
{
	struct drm_amdgpu_info_device info = {
		.vram_type = atoi(word[1]),
		.vram_bit_width = atoi(word[2]),
		.max_memory_clock = 1000ULL * atoi(word[3]),
		.num_tcc_blocks = atoi(word[4]),
	};
	struct peak peak;

	peak_of_memory(&peak, &info, word[0]);
	printf("%g %s\n", peak.bandwidth, peak.source);
}

int main(int argc, char **argv)
{
	if (argc == 7 && !strcmp(argv[1], "peak"))
		print_peak(argv + 2);
	else
		die_usage("usage: see rules.c");
	return 0;
}
