// SPDX-License-Identifier: GPL-2.0
/*
 * Which numbering does a gfx12 GPU's GL2C follow, and is it the one that is loaded?
 * Documentation/reference/select-numbers.rst gives the procedure and the evidence.
 */
#include "lib/fixture.h"

#define COUNTERS	4

PMU_FIXTURE(numbering);

#define NEEDS_GFX12()	needs(_metadata, pmu_is_gfx12(), "only gfx12 has two numberings")

/* Count a group under the load.  @specs ends with NULL. */
static void count_group(u64 *counts, const char *const *specs)
{
	struct group_reading reading;
	int fd[COUNTERS] = {}, members = 0;

	while (specs[members])
		members++;
	for (int i = 0; i < members; i++)
		fd[i] = i ? event_join(specs[i], fd[0]) :
			    event_open(text("%s,group,disabled", specs[0]));
	event_ioctl(fd[0], PERF_EVENT_IOC_ENABLE, 0);
	some_load();
	event_ioctl(fd[0], PERF_EVENT_IOC_DISABLE, 0);

	reading = group_read(fd[0]);
	for (int i = 0; i < members; i++) {
		counts[i] = reading.member[i].value;
		printf("#   %-16s %20llu\n", specs[i], counts[i]);
		close(fd[i]);
	}
}

#define COUNT(counts, ...)	count_group(counts, (const char *[]){ __VA_ARGS__, NULL })

/* No source promises equality. */
static bool about(u64 a, u64 b)
{
	return distance(a, b) <= b / 20;
}

static bool alive(void)
{
	int positions[MAX_INSTANCES];
	u64 c[3];

	COUNT(c, "event=1", "event=3", "grbm_gui_active");
	c[0] /= pmu_instances(GL2C, positions);
	/* L2 and GRBM have clocks of their own. */
	return c[1] && c[0] > c[2] / 2 && c[0] < c[2] * 2;
}

/* "amd", "soc24", or NULL if the load does not tell. */
static const char *silicon_numbering(void)
{
	u64 kinds[4], amd[3], soc24[3], sizes[4];
	bool sizes_add_up;

	if (!alive())
		return NULL;
	COUNT(kinds, "event=39", "event=40", "event=41", "event=42");
	COUNT(amd, "event=3", "event=41", "event=42");
	COUNT(soc24, "event=3", "event=39", "event=40");
	COUNT(sizes, "event=140", "event=147", "event=148", "event=149");
	sizes_add_up = about(sizes[1] + sizes[2] + sizes[3], sizes[0]);
	printf("#   147 to 149 %s to 140\n", sizes_add_up ? "add up" : "do not add up");

	if (about(amd[1] + amd[2], amd[0]) == about(soc24[1] + soc24[2], soc24[0]))
		return NULL;
	/* Under soc24, 41 and 42 are kinds of hit, and 140 to 149 are unrelated. */
	if (about(amd[1] + amd[2], amd[0]))
		return kinds[2] + kinds[3] > kinds[0] ? "amd" : NULL;
	return kinds[2] + kinds[3] <= kinds[0] && !(sizes[0] && sizes_add_up) ? "soc24" : NULL;
}

TEST_F(numbering, hit_is_the_loaded_maps_select)
{
	bool soc24 = same(pmu_text("caps/select_map"), "soc24");
	u64 c[3];

	NEEDS_GFX12();
	NEEDS_LOAD();
	COUNT(c, "hit", "event=39", "event=41");
	if (c[1] == c[2] && !emulated())
		SKIP(return, "selects 39 and 41 counted the same: is the load using memory?");
	EXPECT_EQ(soc24 ? c[1] : c[2], c[0]);
	EXPECT_NE(soc24 ? c[2] : c[1], c[0]);
}

TEST_F(numbering, the_gpu_follows_the_loaded_map)
{
	const char *found;

	NEEDS_GFX12();
	NEEDS_LOAD();
	found = silicon_numbering();
	if (!found && !emulated())
		SKIP(return, "inconclusive: the counters must run, and the load must use memory");
	ASSERT_NE(NULL, found);

	printf("# this GPU follows the %s numbering\n", found);
	fflush(stdout);
	EXPECT_STREQ(found, pmu_text("caps/select_map"))
		TH_LOG("load the module with gfx12_selects=%s", found);
}

TEST_HARNESS_MAIN
