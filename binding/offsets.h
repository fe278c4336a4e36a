/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GL2_OFFSETS_H
#define GL2_OFFSETS_H

#include <linux/types.h>

#include "binding/reason.h"

/* The one amdgpu function that we call. */
#define GL2_GFX_OFF_CTRL	"amdgpu_gfx_off_ctrl"

/* amdgpu's cu_info.bitmap is this square, whatever the chip. */
#define GL2_CU_BITMAP_SIDE	4

/* The members that we use; offsets.c gives the name and type of each. */
enum gl2_member {
	GL2_ADEV_PDEV,
	GL2_ADEV_DDEV,
	GL2_ADEV_RMMIO_SIZE,
	GL2_ADEV_VIRT_CAPS,
	GL2_ADEV_IP_VERSIONS,
	GL2_ADEV_REG_OFFSET,
	GL2_ADEV_ENGINES,
	GL2_ADEV_ARRAYS,
	GL2_ADEV_CUS,
	GL2_ADEV_GL2CS,
	GL2_ADEV_GL2C_DISABLED,
	GL2_ADEV_BACKENDS,
	GL2_ADEV_BACKEND_MASK,
	GL2_ADEV_SDMAS,
	GL2_ADEV_DISCOVERY,
	GL2_ADEV_OLD_DISCOVERY,
	GL2_ADEV_CU_COUNT,
	GL2_ADEV_CU_BITMAP,
	GL2_ADEV_INDEX_MUTEX,
	GL2_ADEV_QUEUE_RESET_MUTEX,
	GL2_ADEV_LEVEL_MUTEX,
	GL2_ADEV_LEVEL,
	GL2_ADEV_GFX_OFF_STATE,
	GL2_ADEV_GFX_OFF_HOLDS,
	GL2_ADEV_IN_SUSPEND,
	GL2_ADEV_NO_HW_ACCESS,
	GL2_ADEV_RESET_DOMAIN,
	GL2_ADEV_KFD,
	GL2_RESET_SEM,
	GL2_RESET_ACTIVE,
	GL2_KFD_PROFILER,
	GL2_NR_MEMBERS
};

/**
 * struct gl2_offset - where a member is
 * @present: false only for one that some amdgpu versions lack
 * @offset: bytes from the start of its struct
 * @count: elements in an array, over all its dimensions
 */
struct gl2_offset {
	bool present;
	u32 offset;
	u32 count;
};

/**
 * struct gl2_client_offsets - how to get from a PASID to its process
 * @first_kfd_vmid: in struct amdgpu_device; does not depend on @found
 * @found: the rest are valid
 * @task_info_is_pointer: older versions of amdgpu have the task info inside the VM
 * @file_list: the list of open files, in struct drm_device
 * @file_list_mutex: its lock, likewise
 * @pasid: in struct amdgpu_fpriv, which is a file's private data
 * @task_info: likewise
 * @tgid: in struct amdgpu_task_info
 */
struct gl2_client_offsets {
	struct gl2_offset first_kfd_vmid;
	bool found;
	bool task_info_is_pointer;
	u32 file_list;
	u32 file_list_mutex;
	u32 pasid;
	u32 task_info;
	u32 tgid;
};

/**
 * struct gl2_offsets - all that we know of one build of amdgpu
 * @member: by enum gl2_member
 * @gc_ip: the index of the graphics core's first instance in ip_versions
 * @gc_bases: likewise in reg_offset
 * @has_athub: amdgpu names ATHUB among its IP blocks
 * @athub_ip: if so, as @gc_ip for ATHUB
 * @athub_bases: and as @gc_bases
 * @has_osssys: amdgpu names OSSSYS among its IP blocks
 * @osssys_bases: if so, as @gc_bases for OSSSYS
 * @client: what only the names of processes depend on
 * @profile_levels: the performance levels under which amdgpu runs the perfmon clock
 */
struct gl2_offsets {
	struct gl2_offset member[GL2_NR_MEMBERS];
	u32 gc_ip;
	u32 gc_bases;
	bool has_athub;
	u32 athub_ip;
	u32 athub_bases;
	bool has_osssys;
	u32 osssys_bases;
	struct gl2_client_offsets client;
	u32 profile_levels;
};

struct gl2_blob {
	void *data;
	size_t size;
};

int gl2_offsets_from_btf(struct gl2_offsets *offsets, const struct gl2_blob *kernel,
			 const struct gl2_blob *amdgpu, struct gl2_reason *reason);

#endif
