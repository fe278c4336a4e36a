// SPDX-License-Identifier: GPL-2.0
/* Describe the stand-in structs in BTF, and fill them as amdgpu would. */
#include "fake_amdgpu.h"

#define PLACE(...)	.offset = offsetof(__VA_ARGS__), .size = sizeof_field(__VA_ARGS__)
#define ADEV(m)		.owner = "amdgpu_device", #m, PLACE(struct fake_adev, m)
#define RESET(m)	.owner = "amdgpu_reset_domain", #m, PLACE(struct fake_reset_domain, m)

const struct fake_member fake_members[GL2_NR_MEMBERS] = {
	[GL2_ADEV_PDEV]		= { ADEV(pdev), 1 },
	[GL2_ADEV_DDEV]		= { ADEV(ddev), 1 },
	[GL2_ADEV_RMMIO_SIZE]	= { ADEV(rmmio_size), 1 },
	[GL2_ADEV_VIRT_CAPS]	= { ADEV(virt.caps), 1 },
	[GL2_ADEV_IP_VERSIONS]	= { ADEV(ip_versions), FAKE_MAX_HWIP * FAKE_INSTANCES },
	[GL2_ADEV_REG_OFFSET]	= { ADEV(reg_offset), FAKE_MAX_HWIP * (FAKE_INSTANCES + 1) },
	[GL2_ADEV_ENGINES]	= { ADEV(gfx.config.max_shader_engines), 1 },
	[GL2_ADEV_ARRAYS]	= { ADEV(gfx.config.max_sh_per_se), 1 },
	[GL2_ADEV_CUS]		= { ADEV(gfx.config.max_cu_per_sh), 1 },
	[GL2_ADEV_GL2CS]	= { ADEV(gfx.config.max_texture_channel_caches), 1 },
	[GL2_ADEV_GL2C_DISABLED] = { ADEV(gfx.config.tcc_disabled_mask), 1 },
	[GL2_ADEV_BACKENDS]	= { ADEV(gfx.config.max_backends_per_se), 1, .dispensable = true },
	[GL2_ADEV_BACKEND_MASK]	= { ADEV(gfx.config.backend_enable_mask), 1, .dispensable = true },
	[GL2_ADEV_SDMAS]	= { ADEV(sdma.num_instances), 1, .dispensable = true },
	[GL2_ADEV_DISCOVERY]	= { ADEV(discovery.bin), 1, .optional = true },
	[GL2_ADEV_OLD_DISCOVERY] = { ADEV(mman.discovery_bin), 1, .optional = true },
	[GL2_ADEV_CU_COUNT]	= { ADEV(gfx.cu_info.number), 1 },
	[GL2_ADEV_CU_BITMAP]	= { ADEV(gfx.cu_info.bitmap), 32 },
	[GL2_ADEV_INDEX_MUTEX]	= { ADEV(grbm_idx_mutex), 1 },
	[GL2_ADEV_QUEUE_RESET_MUTEX] = { ADEV(gfx.reset_sem_mutex), 1, .optional = true },
	[GL2_ADEV_LEVEL_MUTEX]	= { ADEV(pm.stable_pstate_ctx_lock), 1 },
	[GL2_ADEV_LEVEL]	= { ADEV(pm.dpm.forced_level), 1 },
	[GL2_ADEV_GFX_OFF_STATE] = { ADEV(gfx.gfx_off_state), 1 },
	[GL2_ADEV_GFX_OFF_HOLDS] = { ADEV(gfx.gfx_off_req_count), 1 },
	[GL2_ADEV_IN_SUSPEND]	= { ADEV(in_suspend), 1 },
	[GL2_ADEV_NO_HW_ACCESS]	= { ADEV(no_hw_access), 1 },
	[GL2_ADEV_RESET_DOMAIN]	= { ADEV(reset_domain), 1 },
	[GL2_ADEV_KFD]		= { ADEV(kfd.dev), 1, .optional = true },
	[GL2_RESET_SEM]		= { RESET(sem), 1 },
	[GL2_RESET_ACTIVE]	= { RESET(in_gpu_reset.counter), 1 },
	[GL2_KFD_PROFILER]	= { "kfd_dev", "profiler_process",
				    PLACE(struct fake_kfd_dev, profiler_process), 1,
				    .optional = true },
};

/* The types that amdgpu takes from the kernel. */
struct basics {
	u32 u8, u32, u64, boolean, atomic, mutex, rwsem, pci_dev;
};

#define STRUCT(d, name, s)	draft_add(d, BTF_KIND_STRUCT, name, sizeof(struct s))
#define MEMBER(d, id, s, f, type)	draft_item(d, id, #f, type, 8 * offsetof(struct s, f))

static u32 alias(struct draft *d, const char *name, u32 type)
{
	return draft_add(d, BTF_KIND_TYPEDEF, name, type);
}

static void draft_kernel(struct draft *d, struct basics *b)
{
	u32 id;

	b->u8 = alias(d, "uint8_t", draft_int(d, "unsigned char", 1));
	b->u32 = alias(d, "uint32_t", alias(d, "u32", draft_int(d, "unsigned int", 4)));
	b->u64 = alias(d, "u64", draft_int(d, "long long unsigned int", 8));
	b->boolean = alias(d, "bool", draft_int(d, "_Bool", 1));
	b->mutex = STRUCT(d, "mutex", mutex);
	b->rwsem = STRUCT(d, "rw_semaphore", rw_semaphore);
	b->pci_dev = draft_add(d, BTF_KIND_STRUCT, "pci_dev", 2048);

	id = draft_add(d, BTF_KIND_STRUCT, NULL, sizeof(int));
	draft_item(d, id, "counter", draft_int(d, "int", 4), 0);
	b->atomic = alias(d, "atomic_t", id);
	d->last_in_kernel = d->last;
}

static u32 draft_gfx(struct draft *d, const struct basics *b)
{
	u32 config = STRUCT(d, "amdgpu_gfx_config", fake_config);
	u32 cu_info = STRUCT(d, "amdgpu_cu_info", fake_cu_info);
	u32 gfx = STRUCT(d, "amdgpu_gfx", fake_gfx);

	MEMBER(d, config, fake_config, max_shader_engines, b->u32);
	MEMBER(d, config, fake_config, max_cu_per_sh, b->u32);
	MEMBER(d, config, fake_config, max_sh_per_se, b->u32);
	MEMBER(d, config, fake_config, max_texture_channel_caches, b->u32);
	MEMBER(d, config, fake_config, tcc_disabled_mask, b->u64);
	MEMBER(d, config, fake_config, max_backends_per_se, b->u32);
	MEMBER(d, config, fake_config, backend_enable_mask, b->u32);

	MEMBER(d, cu_info, fake_cu_info, simd_per_cu, b->u32);
	MEMBER(d, cu_info, fake_cu_info, number, b->u32);
	MEMBER(d, cu_info, fake_cu_info, bitmap, draft_array(d, b->u32, 32));

	MEMBER(d, gfx, fake_gfx, gfx_off_state, b->boolean);
	MEMBER(d, gfx, fake_gfx, gfx_off_req_count, b->u32);
	MEMBER(d, gfx, fake_gfx, config, config);
	MEMBER(d, gfx, fake_gfx, cu_info, cu_info);
	MEMBER(d, gfx, fake_gfx, reset_sem_mutex, b->mutex);
	return gfx;
}

static u32 draft_pm(struct draft *d, const struct basics *b)
{
	u32 level = draft_add(d, BTF_KIND_ENUM, "amd_dpm_forced_level", 4);
	u32 dpm = STRUCT(d, "amdgpu_dpm", fake_dpm);
	u32 pm = STRUCT(d, "amdgpu_pm", fake_pm);

	draft_item(d, level, "AMD_DPM_FORCED_LEVEL_AUTO", 0, 0x1);
	draft_item(d, level, "AMD_DPM_FORCED_LEVEL_PROFILE_STANDARD", 0, 0x10);
	draft_item(d, level, "AMD_DPM_FORCED_LEVEL_PROFILE_MIN_SCLK", 0, 0x20);
	draft_item(d, level, "AMD_DPM_FORCED_LEVEL_PROFILE_MIN_MCLK", 0, 0x40);
	draft_item(d, level, "AMD_DPM_FORCED_LEVEL_PROFILE_PEAK", 0, 0x80);
	draft_item(d, level, "AMD_DPM_FORCED_LEVEL_PROFILE_EXIT", 0, 0x100);

	MEMBER(d, dpm, fake_dpm, state, b->u32);
	MEMBER(d, dpm, fake_dpm, forced_level, level);
	MEMBER(d, pm, fake_pm, dpm, dpm);
	MEMBER(d, pm, fake_pm, stable_pstate_ctx_lock, b->mutex);
	return pm;
}

static u32 draft_kfd(struct draft *d)
{
	u32 process = draft_add(d, BTF_KIND_FWD, "kfd_process", 0);
	u32 dev = STRUCT(d, "kfd_dev", fake_kfd_dev);
	u32 kfd = STRUCT(d, "amdgpu_kfd_dev", fake_kfd);

	MEMBER(d, dev, fake_kfd_dev, adev, draft_pointer(d, 0));
	MEMBER(d, dev, fake_kfd_dev, profiler_process, draft_pointer(d, process));
	MEMBER(d, kfd, fake_kfd, dev, draft_pointer(d, dev));
	return kfd;
}

static u32 draft_device(struct draft *d, const struct basics *b)
{
	u32 drm = draft_add(d, BTF_KIND_STRUCT, "drm_device", sizeof_field(struct fake_adev, ddev));
	u32 reset = STRUCT(d, "amdgpu_reset_domain", fake_reset_domain);
	u32 virt = STRUCT(d, "amdgpu_virt", fake_virt);
	u32 sdma = STRUCT(d, "amdgpu_sdma", fake_sdma);
	u32 discovery = STRUCT(d, "amdgpu_discovery_info", fake_discovery);
	u32 mman = STRUCT(d, "amdgpu_mman", fake_mman);
	u32 adev = STRUCT(d, "amdgpu_device", fake_adev);

	MEMBER(d, reset, fake_reset_domain, refcount, b->u64);
	MEMBER(d, reset, fake_reset_domain, sem, b->rwsem);
	MEMBER(d, reset, fake_reset_domain, in_gpu_reset, b->atomic);
	MEMBER(d, virt, fake_virt, caps, b->u32);
	MEMBER(d, sdma, fake_sdma, num_instances, b->u32);
	MEMBER(d, discovery, fake_discovery, bin, draft_pointer(d, b->u8));
	MEMBER(d, mman, fake_mman, discovery_bin, draft_pointer(d, b->u8));

	MEMBER(d, adev, fake_adev, dev, draft_pointer(d, 0));
	MEMBER(d, adev, fake_adev, pdev, draft_pointer(d, b->pci_dev));
	MEMBER(d, adev, fake_adev, ddev, drm);
	MEMBER(d, adev, fake_adev, rmmio_size, b->u64);
	MEMBER(d, adev, fake_adev, grbm_idx_mutex, b->mutex);
	MEMBER(d, adev, fake_adev, gfx, draft_gfx(d, b));
	MEMBER(d, adev, fake_adev, pm, draft_pm(d, b));
	MEMBER(d, adev, fake_adev, kfd, draft_kfd(d));
	MEMBER(d, adev, fake_adev, virt, virt);
	MEMBER(d, adev, fake_adev, sdma, sdma);
	MEMBER(d, adev, fake_adev, discovery, discovery);
	MEMBER(d, adev, fake_adev, mman, mman);
	MEMBER(d, adev, fake_adev, reg_offset,
	       draft_array(d, draft_pointer(d, b->u32), fake_members[GL2_ADEV_REG_OFFSET].count));
	MEMBER(d, adev, fake_adev, in_suspend, b->boolean);
	MEMBER(d, adev, fake_adev, no_hw_access, b->boolean);
	MEMBER(d, adev, fake_adev, ip_versions,
	       draft_array(d, b->u32, fake_members[GL2_ADEV_IP_VERSIONS].count));
	MEMBER(d, adev, fake_adev, reset_domain, draft_pointer(d, reset));
	return adev;
}

/* BTF that the module should accept. It has no type to spare at its end. */
void fake_draft(struct draft *d)
{
	u32 adev, hwip, proto;
	struct basics b;

	draft_init(d);
	draft_kernel(d, &b);
	adev = draft_device(d, &b);

	hwip = draft_add(d, BTF_KIND_ENUM, "amd_hw_ip_block_type", 4);
	draft_item(d, hwip, "GC_HWIP", 0, FAKE_GC_HWIP);
	draft_item(d, hwip, "HDP_HWIP", 0, FAKE_GC_HWIP + 1);
	draft_item(d, hwip, "ATHUB_HWIP", 0, FAKE_ATHUB_HWIP);
	draft_item(d, hwip, "MAX_HWIP", 0, FAKE_MAX_HWIP);

	proto = draft_add(d, BTF_KIND_FUNC_PROTO, NULL, 0);
	draft_item(d, proto, "adev", draft_pointer(d, adev), 0);
	draft_item(d, proto, "enable", b.boolean, 0);
	draft_add(d, BTF_KIND_FUNC, "amdgpu_gfx_off_ctrl", proto);
}

/* Where gfx_v11_0_get_cu_info() puts the CU mask of an array. */
u32 *fake_gpu_cus(struct fake_gpu *gpu, u32 engine, u32 array)
{
	u32 (*bitmap)[4] = gpu->adev.gfx.cu_info.bitmap[0];

	return engine < 4 ? &bitmap[engine][array] : &bitmap[engine - 4][array + 2];
}

/* A full die. */
void fake_gpu_topology(struct fake_gpu *gpu, u32 engines, u32 arrays, u32 wgps, u32 gl2cs)
{
	struct fake_gfx *gfx = &gpu->adev.gfx;

	gfx->config = (struct fake_config){
		.max_shader_engines = engines,
		.max_sh_per_se = arrays,
		.max_cu_per_sh = 2 * wgps,
		.max_texture_channel_caches = gl2cs,
		.max_backends_per_se = 2 * arrays,
		.backend_enable_mask = GENMASK(2 * arrays * engines - 1, 0),
	};
	gpu->table.gc.gl2cs = gl2cs;
	gfx->cu_info = (struct fake_cu_info){ .number = engines * arrays * wgps * 2 };
	for (u32 engine = 0; engine < engines; engine++)
		for (u32 array = 0; array < arrays; array++)
			*fake_gpu_cus(gpu, engine, array) = BIT(2 * wgps) - 1;
}

/* A Navi48, as a recent amdgpu records it. */
void fake_gpu_init(struct fake_gpu *gpu)
{
	*gpu = (struct fake_gpu){
		.adev = {
			.pdev = &gpu->pci_dev,
			.rmmio_size = FAKE_BAR_SIZE,
			.reg_offset[FAKE_GC_HWIP][0] = gpu->gc_bases,
			.ip_versions[FAKE_GC_HWIP][0] = 0x0c000100,
			.reg_offset[FAKE_ATHUB_HWIP][0] = gpu->athub_bases,
			.ip_versions[FAKE_ATHUB_HWIP][0] = 0x04010000,
			.sdma.num_instances = 2,
			.reset_domain = &gpu->reset_domain,
			.discovery.bin = &gpu->table,
		},
		.table = {
			.signature = 0x28211407,
			.gc_info.offset = offsetof(struct fake_table, gc),
			.gc = { .major = 1, .minor = 3, .gl2as = 4 },
		},
		.gc_bases = { 0x1260, 0xa000, 0x1c000, 0x2402c00 },
		.athub_bases = { 0xc00, 0x2408c00 },
	};
	fake_gpu_topology(gpu, 4, 2, 4, 32);

	shim_unmap_all();
	shim_map(&gpu->adev, sizeof(gpu->adev));
	shim_map(&gpu->reset_domain, sizeof(gpu->reset_domain));
	shim_map(&gpu->table, sizeof(gpu->table));
	shim_map(gpu->gc_bases, sizeof(gpu->gc_bases));
	shim_map(gpu->athub_bases, sizeof(gpu->athub_bases));
}
