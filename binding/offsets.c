// SPDX-License-Identifier: GPL-2.0
/*
 * Find amdgpu's members in its BTF, and refuse any that is not what we expect.
 * This file also builds in user space.
 */
#include <linux/kernel.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/string.h>

#include "binding/btf.h"
#include "binding/offsets.h"

/* A struct is repeated in BTF about a dozen times at most. */
#define MAX_COPIES	256
#define MAX_DIMENSIONS	4

/**
 * struct expected - what a member must look like
 * @owner: the struct that the member is in
 * @path: the member's name there
 * @kind: the BTF kind of the member, or of its elements; an enum passes for an integer
 * @name: of the struct that the member is or points to; NULL for a pointer to an integer
 * @size: of the member, or of its elements; 0 for a struct that we never look into
 * @target: the size of the integer that the member points to
 * @elements: for an array, the least number of elements
 * @optional: some versions of amdgpu lack the member
 * @dispensable: only some blocks need the member, so one that is not as expected counts as absent
 */
struct expected {
	const char *owner;
	const char *path;
	u32 kind;
	const char *name;
	u32 size;
	u32 target;
	u32 elements;
	bool optional;
	bool dispensable;
};

#define ADEV(member)		.owner = "amdgpu_device", .path = member
#define INTEGER(bytes)		.kind = BTF_KIND_INT, .size = bytes
#define POINTER(to)		.kind = BTF_KIND_PTR, .name = to, .size = sizeof(void *)
#define POINTER_TO(type)	.target = sizeof(type), POINTER(NULL)
#define LOCK(type)		.kind = BTF_KIND_STRUCT, .name = #type, .size = sizeof(struct type)

static const struct expected members[GL2_NR_MEMBERS] = {
	[GL2_ADEV_PDEV]		= { ADEV("pdev"), POINTER("pci_dev") },
	[GL2_ADEV_DDEV]		= { ADEV("ddev"), BTF_KIND_STRUCT, "drm_device" },
	[GL2_ADEV_RMMIO_SIZE]	= { ADEV("rmmio_size"), INTEGER(8) },
	[GL2_ADEV_VIRT_CAPS]	= { ADEV("virt.caps"), INTEGER(4) },
	[GL2_ADEV_IP_VERSIONS]	= { ADEV("ip_versions"), INTEGER(4), .elements = 1 },
	[GL2_ADEV_REG_OFFSET]	= { ADEV("reg_offset"), POINTER_TO(u32), .elements = 1 },
	[GL2_ADEV_ENGINES]	= { ADEV("gfx.config.max_shader_engines"), INTEGER(4) },
	[GL2_ADEV_ARRAYS]	= { ADEV("gfx.config.max_sh_per_se"), INTEGER(4) },
	[GL2_ADEV_CUS]		= { ADEV("gfx.config.max_cu_per_sh"), INTEGER(4) },
	[GL2_ADEV_GL2CS]	= { ADEV("gfx.config.max_texture_channel_caches"), INTEGER(4) },
	[GL2_ADEV_GL2C_DISABLED] = { ADEV("gfx.config.tcc_disabled_mask"), INTEGER(8) },
	[GL2_ADEV_BACKENDS]	= { ADEV("gfx.config.max_backends_per_se"), INTEGER(4),
				    .dispensable = true },
	[GL2_ADEV_BACKEND_MASK]	= { ADEV("gfx.config.backend_enable_mask"), INTEGER(4),
				    .dispensable = true },
	[GL2_ADEV_SDMAS]	= { ADEV("sdma.num_instances"), INTEGER(4), .dispensable = true },
	[GL2_ADEV_DISCOVERY]	= { ADEV("discovery.bin"), POINTER_TO(u8), .optional = true },
	[GL2_ADEV_OLD_DISCOVERY] = { ADEV("mman.discovery_bin"), POINTER_TO(u8), .optional = true },
	[GL2_ADEV_CU_COUNT]	= { ADEV("gfx.cu_info.number"), INTEGER(4) },
	[GL2_ADEV_CU_BITMAP]	= { ADEV("gfx.cu_info.bitmap"), INTEGER(4),
				    .elements = GL2_CU_BITMAP_SIDE * GL2_CU_BITMAP_SIDE },
	[GL2_ADEV_INDEX_MUTEX]	= { ADEV("grbm_idx_mutex"), LOCK(mutex) },
	[GL2_ADEV_QUEUE_RESET_MUTEX] = { ADEV("gfx.reset_sem_mutex"), LOCK(mutex),
					 .optional = true },
	[GL2_ADEV_LEVEL_MUTEX]	= { ADEV("pm.stable_pstate_ctx_lock"), LOCK(mutex) },
	[GL2_ADEV_LEVEL]	= { ADEV("pm.dpm.forced_level"), INTEGER(4) },
	[GL2_ADEV_GFX_OFF_STATE] = { ADEV("gfx.gfx_off_state"), INTEGER(1) },
	[GL2_ADEV_GFX_OFF_HOLDS] = { ADEV("gfx.gfx_off_req_count"), INTEGER(4) },
	[GL2_ADEV_IN_SUSPEND]	= { ADEV("in_suspend"), INTEGER(1) },
	[GL2_ADEV_NO_HW_ACCESS]	= { ADEV("no_hw_access"), INTEGER(1) },
	[GL2_ADEV_RESET_DOMAIN]	= { ADEV("reset_domain"), POINTER("amdgpu_reset_domain") },
	[GL2_ADEV_KFD]		= { ADEV("kfd.dev"), POINTER("kfd_dev"), .optional = true },
	[GL2_RESET_SEM]		= { "amdgpu_reset_domain", "sem", LOCK(rw_semaphore) },
	/* An atomic_t, which is a struct without a name. */
	[GL2_RESET_ACTIVE]	= { "amdgpu_reset_domain", "in_gpu_reset.counter", INTEGER(4) },
	[GL2_KFD_PROFILER]	= { "kfd_dev", "profiler_process", POINTER("kfd_process"),
				    .optional = true },
};

static bool is_integer(const struct btf_type *t, u32 size)
{
	/* Old BTF describes a bit field as an integer with fewer bits than its size. */
	if (gl2_btf_is(t, BTF_KIND_INT)) {
		u32 encoding = *(const u32 *)gl2_btf_tail(t);

		return t->size == size && BTF_INT_BITS(encoding) == 8 * size &&
		       !BTF_INT_OFFSET(encoding);
	}
	return gl2_btf_is(t, BTF_KIND_ENUM) && t->size == size;
}

static bool type_matches(const struct gl2_btf *btf, const struct btf_type *t,
			 const struct expected *e)
{
	if (e->kind == BTF_KIND_INT)
		return is_integer(t, e->size);
	if (!gl2_btf_is(t, e->kind))
		return false;
	if (e->kind == BTF_KIND_STRUCT)
		return gl2_btf_named(btf, t->name_off, e->name) && (!e->size || t->size == e->size);
	if (e->name)
		return gl2_btf_points_to(btf, t, e->name);
	return is_integer(gl2_btf_type(btf, t->type), e->target);
}

/* Look for @e in one copy of its struct.  A member that is not there is no error. */
static int find_in_copy(struct gl2_btf *btf, const struct btf_type *owner,
			const struct expected *e, struct gl2_offset *found)
{
	const struct btf_type *t;
	u64 count = 1;
	int err, dims;

	err = gl2_btf_member(btf, owner, e->path, &found->offset, &t);
	if (err)
		return err == -ENOENT ? 0 : err;

	/* pahole flattens an array of arrays; compilers that write BTF do not. */
	for (dims = 0; gl2_btf_is(t, BTF_KIND_ARRAY); dims++) {
		const struct btf_array *array = gl2_btf_tail(t);

		count *= array->nelems;
		if (dims == MAX_DIMENSIONS || count > owner->size)
			return -EINVAL;
		t = gl2_btf_type(btf, array->type);
	}
	if (!dims != !e->elements || count < e->elements || !type_matches(btf, t, e) ||
	    found->offset + count * e->size > owner->size)
		return -EINVAL;

	found->present = true;
	found->count = count;
	return 0;
}

static int find_member(struct gl2_btf *btf, const struct expected *e, struct gl2_offset *found,
		       struct gl2_reason *reason)
{
	const struct btf_type *owner;
	u32 id = 0, copies = 0;

	while ((owner = gl2_btf_next(btf, &id, BTF_KIND_STRUCT, e->owner))) {
		struct gl2_offset here = {};

		if (copies == MAX_COPIES || find_in_copy(btf, owner, e, &here))
			return gl2_refuse(reason, "%s.%s has an unexpected type", e->owner,
					  e->path);
		if (copies++ && (here.present != found->present || here.offset != found->offset ||
				 here.count != found->count))
			return gl2_refuse(reason, "copies of %s disagree on %s", e->owner, e->path);
		*found = here;
	}
	if (!found->present && !e->optional)
		return gl2_refuse(reason, "amdgpu's BTF lacks %s.%s", e->owner, e->path);
	return 0;
}

/* For a member that the module can do without, even if its type is not what we expect. */
static bool has_member(struct gl2_btf *btf, const struct expected *e, u32 *offset)
{
	struct gl2_offset found = {};
	struct gl2_reason unused;

	if (find_member(btf, e, &found, &unused))
		return false;
	*offset = found.offset;
	return true;
}

#define HAS_MEMBER(offset, ...)	has_member(btf, &(struct expected){ __VA_ARGS__ }, offset)

static void find_client_offsets(struct gl2_btf *btf, struct gl2_offsets *offsets)
{
	u32 ddev = offsets->member[GL2_ADEV_DDEV].offset;
	struct gl2_client_offsets *at = &offsets->client;

	at->first_kfd_vmid.present = HAS_MEMBER(&at->first_kfd_vmid.offset,
						ADEV("vm_manager.first_kfd_vmid"), INTEGER(4));
	at->task_info_is_pointer = HAS_MEMBER(&at->task_info, "amdgpu_fpriv", "vm.task_info",
					      POINTER("amdgpu_task_info"));
	if (!at->task_info_is_pointer &&
	    !HAS_MEMBER(&at->task_info, "amdgpu_fpriv", "vm.task_info", BTF_KIND_STRUCT,
			"amdgpu_task_info"))
		return;

	at->found = HAS_MEMBER(&at->pasid, "amdgpu_fpriv", "vm.pasid", INTEGER(4)) &&
		    HAS_MEMBER(&at->tgid, "amdgpu_task_info", "tgid", INTEGER(4)) &&
		    HAS_MEMBER(&at->file_list, ADEV("ddev.filelist"), BTF_KIND_STRUCT,
			       "list_head") &&
		    HAS_MEMBER(&at->file_list_mutex, ADEV("ddev.filelist_mutex"), LOCK(mutex));
	at->file_list -= ddev;
	at->file_list_mutex -= ddev;
}

static int enumerator(const struct gl2_btf *btf, const char *type, const char *name, u32 *value,
		      struct gl2_reason *reason)
{
	const struct btf_type *t;
	bool found = false;
	u32 id = 0, i;

	while ((t = gl2_btf_next(btf, &id, BTF_KIND_ENUM, type))) {
		const struct btf_enum *e = gl2_btf_tail(t);

		for (i = 0; i < BTF_INFO_VLEN(t->info); i++, e++) {
			if (!gl2_btf_named(btf, e->name_off, name))
				continue;
			if (found && *value != (u32)e->val)
				return gl2_refuse(reason, "copies of %s disagree on %s", type,
						  name);
			*value = e->val;
			found = true;
		}
	}
	return found ? 0 : gl2_refuse(reason, "amdgpu's BTF lacks %s", name);
}

/* ip_versions and reg_offset have a row for each kind of IP block, of a length that varies. */
static int find_ip_rows(const struct gl2_btf *btf, struct gl2_offsets *offsets,
			struct gl2_reason *reason)
{
	u32 versions = offsets->member[GL2_ADEV_IP_VERSIONS].count;
	u32 bases = offsets->member[GL2_ADEV_REG_OFFSET].count;
	u32 gc = 0, athub = 0, osssys = 0, rows = 0;
	struct gl2_reason unused;
	int err;

	err = enumerator(btf, "amd_hw_ip_block_type", "GC_HWIP", &gc, reason) ?:
	      enumerator(btf, "amd_hw_ip_block_type", "MAX_HWIP", &rows, reason);
	if (err)
		return err;
	if (gc >= rows || versions % rows || bases % rows)
		return gl2_refuse(reason, "ip_versions and reg_offset do not have MAX_HWIP rows");

	offsets->gc_ip = gc * (versions / rows);
	offsets->gc_bases = gc * (bases / rows);

	if (!enumerator(btf, "amd_hw_ip_block_type", "OSSSYS_HWIP", &osssys, &unused) &&
	    osssys < rows) {
		offsets->has_osssys = true;
		offsets->osssys_bases = osssys * (bases / rows);
	}

	if (enumerator(btf, "amd_hw_ip_block_type", "ATHUB_HWIP", &athub, &unused) || athub >= rows)
		return 0;
	offsets->has_athub = true;
	offsets->athub_ip = athub * (versions / rows);
	offsets->athub_bases = athub * (bases / rows);
	return 0;
}

static int find_profile_levels(const struct gl2_btf *btf, struct gl2_offsets *offsets,
			       struct gl2_reason *reason)
{
	static const char * const names[] = {
		"AMD_DPM_FORCED_LEVEL_PROFILE_STANDARD",
		"AMD_DPM_FORCED_LEVEL_PROFILE_MIN_SCLK",
		"AMD_DPM_FORCED_LEVEL_PROFILE_MIN_MCLK",
		"AMD_DPM_FORCED_LEVEL_PROFILE_PEAK",
	};
	u32 i, level = 0;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		int err = enumerator(btf, "amd_dpm_forced_level", names[i], &level, reason);

		if (err)
			return err;
		offsets->profile_levels |= level;
	}
	return 0;
}

/* void (struct amdgpu_device *, bool) */
static bool prototype_matches(const struct gl2_btf *btf, const struct btf_type *proto)
{
	const struct btf_param *param;

	if (!gl2_btf_is(proto, BTF_KIND_FUNC_PROTO) || proto->type ||
	    BTF_INFO_VLEN(proto->info) != 2)
		return false;
	param = gl2_btf_tail(proto);
	return gl2_btf_points_to(btf, gl2_btf_type(btf, param[0].type), "amdgpu_device") &&
	       is_integer(gl2_btf_type(btf, param[1].type), sizeof(bool));
}

static int check_prototype(const struct gl2_btf *btf, struct gl2_reason *reason)
{
	const struct btf_type *func;
	bool found = false;
	u32 id = 0;

	while ((func = gl2_btf_next(btf, &id, BTF_KIND_FUNC, GL2_GFX_OFF_CTRL))) {
		if (!prototype_matches(btf, gl2_btf_type(btf, func->type)))
			return gl2_refuse(reason, GL2_GFX_OFF_CTRL " has an unexpected prototype");
		found = true;
	}
	return found ? 0 : gl2_refuse(reason, "amdgpu's BTF lacks " GL2_GFX_OFF_CTRL);
}

static int open_blob(struct gl2_btf *btf, const struct gl2_blob *blob, const struct gl2_btf *base,
		     struct gl2_reason *reason)
{
	int err = gl2_btf_open(btf, blob->data, blob->size, base);

	if (!err)
		return 0;
	return gl2_refuse(reason, "%s BTF %s", base ? "amdgpu's" : "the kernel's",
			  err == -ENOMEM ? "does not fit in memory" : "is malformed");
}

int gl2_offsets_from_btf(struct gl2_offsets *offsets, const struct gl2_blob *kernel,
			 const struct gl2_blob *amdgpu, struct gl2_reason *reason)
{
	struct gl2_btf base = {}, btf = {};
	int err, i;

	memset(offsets, 0, sizeof(*offsets));
	err = open_blob(&base, kernel, NULL, reason) ?: open_blob(&btf, amdgpu, &base, reason);
	for (i = 0; !err && i < GL2_NR_MEMBERS; i++) {
		err = find_member(&btf, &members[i], &offsets->member[i], reason);
		if (err && members[i].dispensable) {
			offsets->member[i] = (struct gl2_offset){};
			err = 0;
		}
	}
	if (!err)
		err = find_ip_rows(&btf, offsets, reason) ?:
		      find_profile_levels(&btf, offsets, reason) ?: check_prototype(&btf, reason);
	if (!err)
		find_client_offsets(&btf, offsets);

	gl2_btf_close(&btf);
	gl2_btf_close(&base);
	return err;
}
