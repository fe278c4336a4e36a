// SPDX-License-Identifier: GPL-2.0
/* The checks on a live amdgpu_device, before anything is locked or written. */
#include <kselftest_harness.h>

#include "fake_amdgpu.h"
#include "random.h"

#define ACCEPTED	""
#define NOT_OURS	"amdgpu's data does not point back to the PCI device"

static struct fake_gpu fake;
static struct gl2_offsets offsets;
static struct gl2_amdgpu gpu;
static struct gl2_reason reason;

/* A direct read through any of these would crash. */
static void *const wild[] = {
	(void *)0x1000, (void *)0xdead000000000100, (void *)0xffff888000000000,
};

static void fresh(void)
{
	static struct draft draft;
	struct blobs blobs;

	fake_gpu_init(&fake);
	if (offsets.member[GL2_ADEV_PDEV].present)
		return;
	fake_draft(&draft);
	blobs = draft_emit(&draft);
	if (gl2_offsets_from_btf(&offsets, &blobs.kernel, &blobs.module, &reason))
		abort();
	blobs_free(&blobs);
}

/* Why the GPU is refused, or ACCEPTED. */
static const char *judge(void *drvdata, u64 bar_size)
{
	struct fake_gpu before;
	int err;

	memcpy(&before, &fake, sizeof(fake));
	memset(&gpu, 0xff, sizeof(gpu));
	reason = (struct gl2_reason){ "refused with no reason" };
	err = gl2_validate_identity(&gpu, &offsets, &fake.pci_dev, drvdata, &reason) ?:
	      gl2_validate_hardware(&gpu, bar_size, &reason);
	if (memcmp(&before, &fake, sizeof(fake)))
		return "wrote to amdgpu's data";
	return err ? reason.text : ACCEPTED;
}

static const char *verdict(void)
{
	return judge(fake.adev.ddev, FAKE_BAR_SIZE);
}

TEST(sound_device)
{
	fresh();
	ASSERT_STREQ(ACCEPTED, verdict());
	EXPECT_EQ((void *)&fake.adev, gpu.adev);
	EXPECT_EQ((void *)&fake.reset_domain, gpu.reset_domain);
	EXPECT_EQ(0x1260, gpu.base[0]);
	EXPECT_EQ(0xa000, gpu.base[1]);
}

TEST(both_packings_of_ip_versions)
{
	static const struct {
		u32 packed, version;
	} cases[] = {
		{ 0x000b0003, GL2_GC_VERSION(11, 0, 3) },	/* Linux 6.1 */
		{ 0x000c0001, GL2_GC_VERSION(12, 0, 1) },
		{ 0x0b000300, GL2_GC_VERSION(11, 0, 3) },	/* later */
		{ 0x0b050100, GL2_GC_VERSION(11, 5, 1) },
		{ 0x0c000021, GL2_GC_VERSION(12, 0, 0) },	/* with a variant and subrevision */
		{ 0, 0 },					/* before IP discovery */
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		fresh();
		memset(fake.adev.ip_versions, 9, sizeof(fake.adev.ip_versions));
		fake.adev.ip_versions[FAKE_GC_HWIP][0] = cases[i].packed;
		ASSERT_STREQ(ACCEPTED, verdict());
		EXPECT_EQ(cases[i].version, gpu.gc_version);
	}
}

TEST(no_driver_data)
{
	fresh();
	EXPECT_STREQ("amdgpu keeps no data for it", judge(NULL, FAKE_BAR_SIZE));
}

TEST(wrong_pdev)
{
	fresh();
	fake.adev.pdev = &fake.pci_dev + 1;
	EXPECT_STREQ(NOT_OURS, verdict());
	fake.adev.pdev = (void *)((unsigned long)&fake.pci_dev ^ BIT(40));
	EXPECT_STREQ(NOT_OURS, verdict());
}

/* As with BTF from another build of amdgpu. */
TEST(offsets_of_another_build)
{
	static const enum gl2_member checked[] = {
		GL2_ADEV_PDEV, GL2_ADEV_DDEV, GL2_ADEV_RMMIO_SIZE, GL2_ADEV_REG_OFFSET,
		GL2_ADEV_ENGINES, GL2_ADEV_ARRAYS, GL2_ADEV_CUS, GL2_ADEV_GL2CS,
		GL2_ADEV_CU_COUNT, GL2_ADEV_CU_BITMAP, GL2_ADEV_RESET_DOMAIN,
	};

	fresh();
	for (size_t i = 0; i < ARRAY_SIZE(checked); i++) {
		offsets.member[checked[i]].offset += 8;
		EXPECT_STRNE(ACCEPTED, verdict())
			TH_LOG("%s moved", fake_members[checked[i]].path);
		offsets.member[checked[i]].offset -= 8;
	}
}

TEST(wrong_bar_size)
{
	fresh();
	EXPECT_STREQ("amdgpu has 524288 bytes of registers but BAR 5 has 1048576",
		     judge(fake.adev.ddev, 1 << 20));
	fake.adev.rmmio_size += BIT(32);
	EXPECT_STREQ("amdgpu has 4295491584 bytes of registers but BAR 5 has 524288", verdict());
}

TEST(virtual_function)
{
	/* Bit 2 is AMDGPU_SRIOV_CAPS_IS_VF. The host of VFs and a passed-through GPU are fine. */
	for (int bit = 0; bit < 32; bit++) {
		fresh();
		fake.adev.virt.caps = BIT(bit);
		EXPECT_STREQ(bit == 2 ? "it is an SR-IOV virtual function" : ACCEPTED, verdict());
	}
}

TEST(wild_pointers)
{
	for (size_t i = 0; i <= ARRAY_SIZE(wild); i++) {
		void *pointer = i < ARRAY_SIZE(wild) ? wild[i] : NULL;

		fresh();
		if (pointer)
			EXPECT_STREQ(NOT_OURS, judge(pointer, FAKE_BAR_SIZE));

		fake.adev.reset_domain = pointer;
		EXPECT_STREQ("amdgpu's reset lock cannot be reached", verdict());

		fresh();
		fake.adev.reg_offset[FAKE_GC_HWIP][0] = pointer;
		EXPECT_STREQ("register segment 0 at 0 is not inside BAR 5", verdict());
	}
}

TEST(segment_outside_the_bar)
{
	const u32 last = FAKE_BAR_SIZE / 4 - GL2_SEGMENT_DWORDS;
	const u32 bases[] = { last, last + 1, 0, FAKE_BAR_SIZE / 4 + 1, 0x40001260, U32_MAX };
	char text[80];

	for (int segment = 0; segment < 2; segment++) {
		for (size_t i = 0; i < ARRAY_SIZE(bases); i++) {
			fresh();
			fake.gc_bases[segment] = bases[i];
			snprintf(text, sizeof(text),
				 "register segment %d at %#x is not inside BAR 5",
				 segment, bases[i]);
			EXPECT_STREQ(bases[i] == last ? ACCEPTED : text, verdict());
		}
	}
}

TEST(implausible_topology)
{
	/* Engines, arrays, CUs, GL2Cs, and the GL2Cs that are fused off. */
	static const u32 topologies[][5] = {
		{ 0, 2, 8, 32 }, { 9, 2, 8, 32 }, { U32_MAX, 2, 8, 32 },
		{ 4, 0, 8, 32 }, { 4, 3, 8, 32 },
		{ 4, 2, 0, 32 }, { 4, 2, 1, 32 }, { 4, 2, 9, 32 }, { 4, 2, 18, 32 },
		{ 4, 2, 8, 0 }, { 4, 2, 8, 33 }, { 4, 2, 8, 200 },
		{ 4, 2, 8, 32, U32_MAX }, { 4, 2, 8, 16, 0xffff },
	};
	char text[100];

	for (size_t i = 0; i < ARRAY_SIZE(topologies); i++) {
		const u32 *t = topologies[i];

		fresh();
		fake.adev.gfx.config = (struct fake_config){
			.max_shader_engines = t[0],
			.max_sh_per_se = t[1],
			.max_cu_per_sh = t[2],
			.max_texture_channel_caches = t[3],
			.tcc_disabled_mask = t[4],
		};
		snprintf(text, sizeof(text),
			 "implausible topology: %u SE x %u SA x %u CU, %u GL2C less %#x",
			 t[0], t[1], t[2], t[3], t[4]);
		EXPECT_STREQ(text, verdict());
	}
}

TEST(core_not_started)
{
	fresh();
	memset(&fake.adev.gfx.cu_info, 0, sizeof(fake.adev.gfx.cu_info));
	EXPECT_STREQ("amdgpu has not started the graphics core", verdict());
}

TEST(cu_map_disagrees_with_the_count)
{
	fresh();
	*fake_gpu_cus(&fake, 3, 1) = 0x3f;
	EXPECT_STREQ("amdgpu counts 64 CUs but its map has 62", verdict());

	/* Half a WGP is never fused off. */
	*fake_gpu_cus(&fake, 3, 1) = 0x7f;
	fake.adev.gfx.cu_info.number = 63;
	EXPECT_STREQ("amdgpu counts 63 CUs but its map has 64", verdict());
}

/* A harvested Navi31: its fifth and sixth engines are in the last two columns. */
TEST(six_engines_are_found_in_four_columns)
{
	static const u32 bitmap[4][4] = {
		{ 0xff, 0xfc, 0x3f, 0x0f },
		{ 0xf3, 0xff, 0xf0, 0xc3 },
		{ 0xcf, 0x00 },
		{ 0xff, 0x3c },
	};
	static const u8 live[GL2_MAX_ENGINES][GL2_MAX_ARRAYS] = {
		{ 0xf, 0xe }, { 0xd, 0xf }, { 0xb, 0x0 }, { 0xf, 0x6 }, { 0x7, 0x3 }, { 0xc, 0x9 },
	};

	fresh();
	fake_gpu_topology(&fake, 6, 2, 4, 24);
	memcpy(fake.adev.gfx.cu_info.bitmap[0], bitmap, sizeof(bitmap));
	fake.adev.gfx.cu_info.number = 64;
	ASSERT_STREQ(ACCEPTED, verdict());
	EXPECT_EQ(0, memcmp(live, gpu.topology.live_wgps, sizeof(live)));
}

/* The table only adds the GL2A block, so a fault in it refuses nothing. */
static int gl2as(void)
{
	return strcmp(ACCEPTED, verdict()) ? -1 : gpu.topology.gl2as;
}

TEST(discovery_table_in_either_member)
{
	fresh();
	EXPECT_EQ(4, gl2as());

	offsets.member[GL2_ADEV_DISCOVERY] = (struct gl2_offset){};
	fake.adev.mman.discovery_bin = &fake.table;
	fake.adev.discovery.bin = NULL;
	EXPECT_EQ(4, gl2as());

	/* An absent member has offset 0. */
	offsets.member[GL2_ADEV_OLD_DISCOVERY] = (struct gl2_offset){};
	fake.adev.dev = &fake.table;
	EXPECT_EQ(0, gl2as());
}

TEST(doubtful_discovery_table_gives_no_gl2a)
{
	for (size_t i = 0; i <= ARRAY_SIZE(wild); i++) {
		fresh();
		fake.adev.discovery.bin = i < ARRAY_SIZE(wild) ? wild[i] : NULL;
		EXPECT_EQ(0, gl2as());
	}
	fresh();
	fake.table.signature++;
	EXPECT_EQ(0, gl2as());

	fresh();
	fake.table.gc_info.offset = 0xffff;
	EXPECT_EQ(0, gl2as());

	fresh();
	fake.table.gc.major = 2;
	EXPECT_EQ(0, gl2as());

	fresh();
	fake.table.gc.gl2cs = 16;
	EXPECT_EQ(0, gl2as());

	fresh();
	fake.table.gc.gl2as = GL2_MAX_GL2AS;
	EXPECT_EQ(GL2_MAX_GL2AS, gl2as());
	fake.table.gc.gl2as++;
	EXPECT_EQ(0, gl2as());
}

TEST(an_athub_that_cannot_be_used_costs_only_its_block)
{
	fresh();
	ASSERT_STREQ(ACCEPTED, verdict());
	EXPECT_TRUE(gpu.topology.has_athub);
	EXPECT_EQ(0xc00, gpu.base[GL2_ATHUB_SEGMENT]);

	for (int fault = 0; fault < 6; fault++) {
		fresh();
		offsets.has_athub = fault != 0;
		if (fault == 1)
			fake.adev.ip_versions[FAKE_ATHUB_HWIP][0] = 0x03000000;
		else if (fault == 2 || fault == 3)
			fake.adev.reg_offset[FAKE_ATHUB_HWIP][0] = fault == 2 ? NULL : wild[1];
		else if (fault == 4)
			fake.athub_bases[0] = FAKE_BAR_SIZE / 4 - GL2_ATHUB_DWORDS + 1;
		else if (fault == 5)
			fake.athub_bases[0] = U32_MAX;
		EXPECT_STREQ(ACCEPTED, verdict());
		EXPECT_FALSE(gpu.topology.has_athub)
			TH_LOG("fault %d", fault);
	}
}

TEST(backends_and_copy_engines_that_are_unknown_cost_only_their_blocks)
{
	static const u32 implausible[] = { 3, 10, 0x80000000 };

	for (size_t i = 0; i < ARRAY_SIZE(implausible); i++) {
		fresh();
		fake.adev.gfx.config.max_backends_per_se = implausible[i];
		fake.adev.sdma.num_instances = implausible[i];
		EXPECT_STREQ(ACCEPTED, verdict());
		EXPECT_EQ(0, gpu.topology.backends | gpu.topology.sdmas);
	}

	fresh();
	offsets.member[GL2_ADEV_BACKEND_MASK].present = false;
	offsets.member[GL2_ADEV_SDMAS].present = false;
	EXPECT_STREQ(ACCEPTED, verdict());
	EXPECT_EQ(0, gpu.topology.live_backends | gpu.topology.sdmas);
}

TEST(any_topology_with_any_harvest)
{
	for (int round = 0; round < 2000; round++) {
		struct gl2_topology s;

		memset(&s, 0, sizeof(s));
		s.gl2as = 4;
		s.backends = 2;
		s.sdmas = 2;
		s.has_athub = true;
		s.engines = 1 + random_below(8);
		s.arrays = 1 + random_below(2);
		s.wgps = 1 + random_below(8);
		s.gl2cs = 1 + random_below(32);
		s.gl2c_fused = random_below(BIT(s.gl2cs) - 1);
		s.live_backends = GENMASK(s.engines * s.arrays * s.backends - 1, 0);
		fresh();
		fake_gpu_topology(&fake, s.engines, s.arrays, s.wgps, s.gl2cs);
		fake.adev.gfx.config.tcc_disabled_mask = s.gl2c_fused;

		for (u32 i = 0; i < s.engines * s.arrays * s.wgps; i++) {
			u32 wgp = i % s.wgps, array = i / s.wgps % s.arrays;
			u32 engine = i / s.wgps / s.arrays;

			if (fake.adev.gfx.cu_info.number == 2 || random_below(3)) {
				s.live_wgps[engine][array] |= BIT(wgp);
			} else {
				*fake_gpu_cus(&fake, engine, array) &= ~(3 << 2 * wgp);
				fake.adev.gfx.cu_info.number -= 2;
			}
		}
		ASSERT_STREQ(ACCEPTED, verdict());
		ASSERT_EQ(0, memcmp(&s, &gpu.topology, sizeof(s)))
			TH_LOG("round %d", round);
	}
}

TEST_HARNESS_MAIN
