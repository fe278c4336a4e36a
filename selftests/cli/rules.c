// SPDX-License-Identifier: GPL-2.0
/*
 * Put figures through the rules of stat's summary.
 *
 *	rules peak CHIP VRAM_TYPE BITS MHZ GL2CS
 *	rules verdict [no_peak] FIGURE=VALUE[+-ERROR]...
 *
 * A figure that is not given is missing.
 */
#include <amdgpu_drm.h>
#include <stdlib.h>
#include <string.h>

#include "peak.h"
#include "stat/report.h"

static const char *const figure_names[NR_FIGURES] = {
	"busy", "memory", "alu", "lds", "controller", "conflicts", "occupancy", "waiting",
	"no_vgprs", "no_lds", "no_scratch", "no_barriers", "no_workgroups", "no_wave_slots",
};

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

static void set_figure(struct verdict *verdict, char *word)
{
	const char *name = strsep(&word, "=");
	double value, error = 0;
	int id = 0;

	while (id < NR_FIGURES && strcmp(figure_names[id], name))
		id++;
	if (id == NR_FIGURES || !word || sscanf(word, "%lf+-%lf", &value, &error) < 1)
		die_usage("%s is no figure with a value", name);
	verdict->figure[id] = (struct figure){ value, value - error, value + error };
}

static void print_verdict(char **word)
{
	struct verdict verdict = { .has_peak = true };

	for (int id = 0; id < NR_FIGURES; id++)
		verdict.figure[id] = UNKNOWN_FIGURE;
	for (; *word; word++) {
		if (strcmp(*word, "no_peak"))
			set_figure(&verdict, *word);
		else
			verdict.has_peak = false;
	}
	verdict_judge(&verdict);
	verdict_print(stdout, &verdict);
}

int main(int argc, char **argv)
{
	if (argc == 7 && !strcmp(argv[1], "peak"))
		print_peak(argv + 2);
	else if (argc > 1 && !strcmp(argv[1], "verdict"))
		print_verdict(argv + 2);
	else
		die_usage("usage: see rules.c");
	return 0;
}
