/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Small stand-ins for amdgpu's structs, with its member names and types, and the
 * BTF that describes them. The compiler's offsetof() is then the oracle.
 */
#ifndef FAKE_AMDGPU_H
#define FAKE_AMDGPU_H

#include "binding/validate.h"
#include "draft.h"

#define FAKE_GC_HWIP		1
#define FAKE_ATHUB_HWIP		3
#define FAKE_MAX_HWIP		5
#define FAKE_INSTANCES		3
#define FAKE_PROFILE_LEVELS	0xf0
#define FAKE_BAR_SIZE		(512 << 10)

struct fake_config {
	u32 max_shader_engines;
	u32 max_cu_per_sh;
	u32 max_sh_per_se;
	u32 max_texture_channel_caches;
	u64 tcc_disabled_mask;
	u32 max_backends_per_se;
	u32 backend_enable_mask;
};

struct fake_cu_info {
	u32 simd_per_cu;
	u32 number;
	u32 bitmap[2][4][4];
};

struct fake_gfx {
	bool gfx_off_state;
	u32 gfx_off_req_count;
	struct fake_config config;
	struct fake_cu_info cu_info;
	struct mutex reset_sem_mutex;	/* never locked */
};

struct fake_dpm {
	u32 state;
	u32 forced_level;
};

struct fake_pm {
	struct fake_dpm dpm;
	struct mutex stable_pstate_ctx_lock;	/* never locked */
};

struct fake_sdma {
	u32 num_instances;
};

struct fake_virt {
	u32 caps;
};

struct fake_reset_domain {
	long refcount;
	struct rw_semaphore sem;
	struct {
		int counter;
	} in_gpu_reset;
};

struct fake_kfd_dev {
	void *adev;
	void *profiler_process;
};

struct fake_kfd {
	struct fake_kfd_dev *dev;
};

/* A real amdgpu has one of these two. */
struct fake_discovery {
	void *bin;
};

struct fake_mman {
	void *discovery_bin;
};

struct fake_adev {
	void *dev;
	const void *pdev;
	long ddev[6];
	u64 rmmio_size;
	struct mutex grbm_idx_mutex;	/* never locked */
	struct fake_gfx gfx;
	struct fake_pm pm;
	struct fake_kfd kfd;
	struct fake_virt virt;
	struct fake_sdma sdma;
	struct fake_discovery discovery;
	struct fake_mman mman;
	u32 *reg_offset[FAKE_MAX_HWIP][FAKE_INSTANCES + 1];
	bool in_suspend;
	bool no_hw_access;
	u32 ip_versions[FAKE_MAX_HWIP][FAKE_INSTANCES];
	struct fake_reset_domain *reset_domain;
};

/* The IP discovery table: binary_header and gc_info_v1_0 of the kernel's discovery.h. */
struct fake_table {
	u32 signature;
	u16 version[2], checksum, size;
	struct {
		u16 offset, checksum, size, padding;
	} ip_list, gc_info, others[4];
	struct {
		u32 id;
		u16 major, minor;
		u32 size;
		u32 before[4], gl2cs, between[13], gl2as;
	} gc;
};

/* A bound GPU: everything that can be reached from its amdgpu_device. */
struct fake_gpu {
	struct fake_adev adev;
	struct fake_reset_domain reset_domain;
	struct fake_table table;
	u32 gc_bases[4];
	u32 athub_bases[2];
	long pci_dev;
};

/* What the module should find for each enum gl2_member. */
struct fake_member {
	const char *owner, *path;
	u32 offset, size, count;
	bool optional;
	bool dispensable;
};

extern const struct fake_member fake_members[GL2_NR_MEMBERS];

void fake_draft(struct draft *d);
void fake_gpu_init(struct fake_gpu *gpu);
void fake_gpu_topology(struct fake_gpu *gpu, u32 engines, u32 arrays, u32 wgps, u32 gl2cs);
u32 *fake_gpu_cus(struct fake_gpu *gpu, u32 engine, u32 array);

#endif
