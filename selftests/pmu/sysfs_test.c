// SPDX-License-Identifier: GPL-2.0
/* What the PMU publishes. */
#include <glob.h>
#include <libgen.h>
#include <limits.h>

#include "lib/fixture.h"

PMU_FIXTURE(sysfs);

TEST_F(sysfs, format)
{
	EXPECT_STREQ("config:0-9", pmu_text("format/event"));
	EXPECT_STREQ("config:16-23", pmu_text("format/block"));
	EXPECT_STREQ("config:24-39", pmu_text("format/vmid"));
	EXPECT_STREQ("config:40-61", pmu_text("format/pid"));
	EXPECT_STREQ("config:62", pmu_text("format/any_block"));
	EXPECT_STREQ("config1:0-63", pmu_text("format/instances"));
	EXPECT_STREQ("config2:0-63", pmu_text("format/instances_hi"));
}

TEST_F(sysfs, counters)
{
	static const u64 counters[MAX_BLOCKS] = {
		4, 2, 8, 8, 4, 4, 4, 2, [SPI] = 6, [TD] = 2, [GL1A] = 4, [CPC ... CPG] = 2,
		[GRBM_SE] = 1, [GRBMH ... GCEA_CPWD] = 2, [GL1XA ... CHCG] = 4, [GCR ... SDMA] = 2,
		[CB ... PA_SU] = 4, [PA_SC] = 8, [SX ... PC] = 4, [PA_PH] = 8, [GDS] = 4,
		[GCMC_VM_L2] = 8, [GCVML2] = 2, [GCUTCL2] = 4, [RLC] = 2, [RPB] = 4,
	};
	glob_t in_caps;

	ASSERT_EQ(0, glob(pmu_path("caps/*_counters"), 0, NULL, &in_caps));
	for_each_block(b) {
		EXPECT_EQ(b == UTCL1 ? (pmu_is_gfx12() ? 4 : 2) : counters[b], pmu_counters(b))
			TH_LOG("%s", block_name(b));
		in_caps.gl_pathc--;
	}
	EXPECT_EQ(0, in_caps.gl_pathc)
		TH_LOG("lib/blocks.c does not know every block in caps/");
}

TEST_F(sysfs, instances_are_the_devices)
{
	NEEDS_EMULATOR();
	for (int b = 0; block_name(b); b++) {
		EXPECT_STREQ(gpu_do("get instances %s", block_name(b)),
			     pmu_has_block(b) ? pmu_text(text("caps/%s_instances", block_name(b))) :
						"0x0")
			TH_LOG("%s", block_name(b));
	}
}

TEST_F(sysfs, identifier)
{
	static const char *const chips[][2] = {
		{ "navi31", "gfx1100" }, { "rx7900xt", "gfx1100" }, { "navi32", "gfx1101" },
		{ "navi33", "gfx1102" }, { "phoenix", "gfx1103" }, { "phoenix2", "gfx1103" },
		{ "strix", "gfx1150" }, { "strix-halo", "gfx1151" }, { "krackan", "gfx1152" },
		{ "navi44", "gfx1200" }, { "navi48", "gfx1201" }, { "rx9070", "gfx1201" },
		{ "gc11.5.3", "gfx1153" }, { "gc11.5.4", "gfx1154" }, { "gc11.5.6", "gfx1154" },
		{ "gc11.7.0", "gfx1170" }, { "gc11.7.1", "gfx1171" },
	};
	const char *expected = "a chip that this test knows";

	NEEDS_EMULATOR();
	for (size_t i = 0; i < ARRAY_SIZE(chips); i++)
		if (same(chips[i][0], gpu_do("get chip")))
			expected = chips[i][1];
	EXPECT_STREQ(expected, pmu_text("identifier"));
}

TEST_F(sysfs, pci_address_is_bound_to_amdgpu)
{
	EXPECT_EQ(0, access(text("/sys/bus/pci/drivers/amdgpu/%s", pmu_text("pci_address")), F_OK));
}

TEST_F(sysfs, cpumask_is_one_online_cpu)
{
	u64 cpu = pmu_number("cpumask");

	EXPECT_EQ(0, access(text("/sys/devices/system/cpu/cpu%llu/topology", cpu), F_OK));
}

TEST_F(sysfs, status_follows_the_events)
{
	int fd;

	if (!same(pmu_text("status"), "idle") && !emulated())
		SKIP(return, "the PMU is %s", pmu_text("status"));
	EXPECT_STREQ("idle", pmu_text("status"));
	fd = event_open("hit");
	EXPECT_STREQ("counting", pmu_text("status"));
	close(fd);
	EXPECT_STREQ("idle", pmu_text("status"));
}

TEST_F(sysfs, events_are_well_formed)
{
	char **names = pmu_events();
	glob_t scales;

	ASSERT_NE(NULL, names[0]);
	for (; *names; names++) {
		const char *value = pmu_text(text("events/%s", *names));

		EXPECT_EQ(strlen(*names), strspn(*names, "abcdefghijklmnopqrstuvwxyz0123456789_"));
		EXPECT_EQ(0, strncmp(value, "event=0x", 8))
			TH_LOG("%s is %s", *names, value);
	}
	EXPECT_EQ(GLOB_NOMATCH, glob(pmu_path("events/*.scale"), 0, NULL, &scales));
	EXPECT_STREQ("ns", pmu_text("events/lost_ns.unit"));
	EXPECT_STREQ("bytes", pmu_text("events/mem_read_bytes.unit"));
	EXPECT_STREQ("cycles", pmu_text("events/grbm_gui_active.unit"));
}

TEST_F(sysfs, computed_events)
{
	static const char *const names[] = {
		"lost_ns", "read_bytes", "write_bytes", "read_bytes_compressed",
		"write_bytes_compressed", "mem_read_bytes", "mem_write_bytes",
	};
	bool compressed = pmu_is_gfx12() && same(pmu_text("caps/select_map"), "amd");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *file = text("events/%s", names[i]);

		EXPECT_EQ(compressed || !strstr(names[i], "compressed"), pmu_has(file));
		if (pmu_has(file))
			EXPECT_STREQ(text("event=0x%zx,block=0xff", i), pmu_text(file));
	}
}

static FILE *open_pinned(const char *map)
{
	char self[PATH_MAX] = "";
	FILE *list = NULL;

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) > 0)
		list = fopen(text("%s/pinned/%s.txt", dirname(self), map), "r");
	if (!list)
		err(1, "the pinned list %s", map);
	return list;
}

/* Check the events in one of this chip's pinned lists.  Returns how many it should have. */
static int check_pinned(struct __test_metadata *_metadata, const char *listing)
{
	const char *chip = strdupa(pmu_text("identifier"));
	FILE *list = open_pinned(text("%s-%s-%s", chip, pmu_text("caps/select_map"), listing));
	char line[128];
	int pinned = 0;

	while (fgets(line, sizeof(line), list)) {
		char *name = strndupa(line, strcspn(line, " "));
		enum block block = atoi(line + strlen(name));

		ASSERT_NE(NULL, block_name(block))
			TH_LOG("the block of %s is not in caps/", name);
		if (!pmu_has_block(block))
			continue;
		pinned++;
		ASSERT_STREQ(line, text("%s %d %u\n", name, event_block(name), event_select(name)));
	}
	EXPECT_GT(pinned, 0);
	return pinned;
}

TEST_F(sysfs, lists_exactly_the_pinned_events)
{
	int pinned = check_pinned(_metadata, "listed"), listed = 0;

	if (same(file_text("/sys/module/amdgpu_gl2/parameters/all_events"), "Y"))
		pinned += check_pinned(_metadata, "obscure");
	for (char **names = pmu_events(); *names; names++)
		listed += !strstr(pmu_text(text("events/%s", *names)), "block=0xff");
	EXPECT_EQ(pinned, listed);
}

TEST_F(sysfs, reading_touches_no_register)
{
	glob_t files;
	u64 before;

	NEEDS_EMULATOR();
	ASSERT_EQ(0, glob(pmu_path("{caps/*,format/*,status,identifier,pci_address}"), GLOB_BRACE,
			  NULL, &files));
	before = gpu_accesses();
	for (size_t i = 0; i < files.gl_pathc; i++)
		file_text(files.gl_pathv[i]);
	EXPECT_EQ(before, gpu_accesses());
}

TEST_HARNESS_MAIN
