// SPDX-License-Identifier: GPL-2.0
/*
 * Check that the offsets describe a live amdgpu_device before anything is locked
 * or written through them.  BTF alone is not proof: a kernel may be built to
 * accept a module's mismatched BTF.  This file also builds in user space.
 */
#include <linux/bitops.h>
#include <linux/bits.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "binding/validate.h"

#define AMDGPU_SRIOV_CAPS_IS_VF	BIT(2)
#define CUS_PER_WGP		2
/* The one version of ATHUB whose counters are in our tables. */
#define KNOWN_ATHUB		GL2_GC_VERSION(4, 1, 0)

/* Byte offsets in the IP discovery table, whose format the firmware fixes. */
#define DISCOVERY_SIGNATURE	0x28211407
#define DISCOVERY_GC_INFO_AT	20
#define GC_INFO_MAJOR		4
#define GC_INFO_V1_GL2CS	28
#define GC_INFO_V1_GL2AS	84

/* A wrong offset leads to wild pointers.  What cannot be read is 0, which fails the checks. */
static u64 peek(const void *address, size_t size)
{
	u64 value = 0;

	return copy_from_kernel_nofault(&value, address, size) ? 0 : value;
}

static u64 peek_member(const struct gl2_amdgpu *gpu, enum gl2_member m, u32 index, size_t size)
{
	return peek(gpu->adev + gpu->offsets->member[m].offset + index * size, size);
}

static u32 peek_u32(const struct gl2_amdgpu *gpu, enum gl2_member m, u32 index)
{
	return peek_member(gpu, m, index, sizeof(u32));
}

static void *peek_pointer(const struct gl2_amdgpu *gpu, enum gl2_member m, u32 index)
{
	return (void *)(unsigned long)peek_member(gpu, m, index, sizeof(void *));
}

/* 0 if this amdgpu lacks the member. */
static u32 peek_optional(const struct gl2_amdgpu *gpu, enum gl2_member m)
{
	return gpu->offsets->member[m].present ? peek_u32(gpu, m, 0) : 0;
}

static u32 ip_version(const struct gl2_amdgpu *gpu, u32 index)
{
	u32 version = peek_u32(gpu, GL2_ADEV_IP_VERSIONS, index);

	/* Later kernels append a byte of variant and subrevision. */
	return version >> 24 ? version >> 8 : version;
}

/* Find the amdgpu_device behind a PCI device's @drvdata, and which core it has. */
int gl2_validate_identity(struct gl2_amdgpu *gpu, const struct gl2_offsets *offsets,
			  const void *pdev, void *drvdata, struct gl2_reason *reason)
{
	memset(gpu, 0, sizeof(*gpu));
	if (!drvdata)
		return gl2_refuse(reason, "amdgpu keeps no data for it");

	gpu->offsets = offsets;
	gpu->adev = drvdata - offsets->member[GL2_ADEV_DDEV].offset;
	if (peek_pointer(gpu, GL2_ADEV_PDEV, 0) != pdev)
		return gl2_refuse(reason, "amdgpu's data does not point back to the PCI device");

	gpu->gc_version = ip_version(gpu, offsets->gc_ip);
	return 0;
}

static bool is_inside_bar(u32 base, u32 dwords, u64 bar_size)
{
	return base && (u64)base + dwords <= bar_size / sizeof(u32);
}

/* Where the first segment of an IP block starts, or 0 if its @dwords are out of reach. */
static u32 first_base(const struct gl2_amdgpu *gpu, u32 index, u32 dwords, u64 bar_size)
{
	const u32 *bases = peek_pointer(gpu, GL2_ADEV_REG_OFFSET, index);
	u32 base = bases ? peek(bases, sizeof(u32)) : 0;

	return is_inside_bar(base, dwords, bar_size) ? base : 0;
}

/* An ATHUB that cannot be used costs only its own block. */
static void find_athub(struct gl2_amdgpu *gpu, u64 bar_size)
{
	if (!gpu->offsets->has_athub || ip_version(gpu, gpu->offsets->athub_ip) != KNOWN_ATHUB)
		return;
	gpu->base[GL2_ATHUB_SEGMENT] = first_base(gpu, gpu->offsets->athub_bases, GL2_ATHUB_DWORDS,
						  bar_size);
	gpu->topology.has_athub = gpu->base[GL2_ATHUB_SEGMENT];
}

static int validate_bases(struct gl2_amdgpu *gpu, u64 bar_size, struct gl2_reason *reason)
{
	const u32 *bases = peek_pointer(gpu, GL2_ADEV_REG_OFFSET, gpu->offsets->gc_bases);
	u64 size = peek_member(gpu, GL2_ADEV_RMMIO_SIZE, 0, sizeof(u64));
	int i;

	if (size != bar_size)
		return gl2_refuse(reason, "amdgpu has %llu bytes of registers but BAR 5 has %llu",
				  size, bar_size);

	for (i = 0; i < GL2_GC_SEGMENTS; i++) {
		gpu->base[i] = bases ? peek(bases + i, sizeof(u32)) : 0;
		if (!is_inside_bar(gpu->base[i], GL2_SEGMENT_DWORDS, bar_size))
			return gl2_refuse(reason, "register segment %d at %#x is not inside BAR 5",
					  i, gpu->base[i]);
	}
	find_athub(gpu, bar_size);
	/* Without OSSSYS, only the names of processes are missing. */
	if (gpu->offsets->has_osssys)
		gpu->base[GL2_OSSSYS_SEGMENT] = first_base(gpu, gpu->offsets->osssys_bases,
							   GL2_OSSSYS_DWORDS, bar_size);
	return 0;
}

static u8 live_wgps(const struct gl2_amdgpu *gpu, u32 engine, u32 array)
{
	/* amdgpu puts the engines past the fourth in spare columns. */
	u32 row = engine % GL2_CU_BITMAP_SIDE;
	u32 column = array + engine / GL2_CU_BITMAP_SIDE * GL2_MAX_ARRAYS;
	u32 cus = peek_u32(gpu, GL2_ADEV_CU_BITMAP, row * GL2_CU_BITMAP_SIDE + column);
	u32 wgp, live = 0;

	for (wgp = 0; wgp < gpu->topology.wgps; wgp++)
		if (cus >> (wgp * CUS_PER_WGP) & GENMASK(CUS_PER_WGP - 1, 0))
			live |= BIT(wgp);
	return live;
}

/* amdgpu keeps this number only in its copy of the discovery table. */
static u32 count_gl2as(const struct gl2_amdgpu *gpu)
{
	enum gl2_member m = gpu->offsets->member[GL2_ADEV_DISCOVERY].present ?
			    GL2_ADEV_DISCOVERY : GL2_ADEV_OLD_DISCOVERY;
	const u8 *table = gpu->offsets->member[m].present ? peek_pointer(gpu, m, 0) : NULL;
	const u8 *info;
	u32 count;

	if (!table || peek(table, sizeof(u32)) != DISCOVERY_SIGNATURE)
		return 0;
	info = table + peek(table + DISCOVERY_GC_INFO_AT, sizeof(u16));
	if (peek(info + GC_INFO_MAJOR, sizeof(u16)) != 1 ||
	    peek(info + GC_INFO_V1_GL2CS, sizeof(u32)) != gpu->topology.gl2cs)
		return 0;
	count = peek(info + GC_INFO_V1_GL2AS, sizeof(u32));
	return count <= GL2_MAX_GL2AS ? count : 0;
}

/* A number that is missing or implausible costs only the blocks that depend on it. */
static void count_backends_and_sdmas(struct gl2_amdgpu *gpu)
{
	u32 backends = peek_optional(gpu, GL2_ADEV_BACKENDS);
	u32 sdmas = peek_optional(gpu, GL2_ADEV_SDMAS);
	struct gl2_topology *s = &gpu->topology;

	if (backends % s->arrays == 0 && backends <= GL2_MAX_BACKENDS / s->engines) {
		s->backends = backends / s->arrays;
		s->live_backends = peek_optional(gpu, GL2_ADEV_BACKEND_MASK);
	}
	if (sdmas <= GL2_MAX_SDMAS)
		s->sdmas = sdmas;
}

static int validate_topology(struct gl2_amdgpu *gpu, struct gl2_reason *reason)
{
	u32 cus = peek_u32(gpu, GL2_ADEV_CUS, 0), active = peek_u32(gpu, GL2_ADEV_CU_COUNT, 0);
	struct gl2_topology *s = &gpu->topology;
	u32 engine, array, found = 0;

	s->engines = peek_u32(gpu, GL2_ADEV_ENGINES, 0);
	s->arrays = peek_u32(gpu, GL2_ADEV_ARRAYS, 0);
	s->wgps = cus / CUS_PER_WGP;
	s->gl2cs = peek_u32(gpu, GL2_ADEV_GL2CS, 0);
	s->gl2as = count_gl2as(gpu);
	s->gl2c_fused = peek_member(gpu, GL2_ADEV_GL2C_DISABLED, 0, sizeof(u64));

	if (!s->engines || s->engines > GL2_MAX_ENGINES ||
	    !s->arrays || s->arrays > GL2_MAX_ARRAYS ||
	    !s->wgps || s->wgps > GL2_MAX_WGPS || cus % CUS_PER_WGP ||
	    !s->gl2cs || s->gl2cs > GL2_MAX_GL2CS || !(GENMASK(s->gl2cs - 1, 0) & ~s->gl2c_fused))
		return gl2_refuse(reason,
				  "implausible topology: %u SE x %u SA x %u CU, %u GL2C less %#x",
				  s->engines, s->arrays, cus, s->gl2cs, s->gl2c_fused);
	if (!active)
		return gl2_refuse(reason, "amdgpu has not started the graphics core");

	for (engine = 0; engine < s->engines; engine++) {
		for (array = 0; array < s->arrays; array++) {
			s->live_wgps[engine][array] = live_wgps(gpu, engine, array);
			found += hweight8(s->live_wgps[engine][array]) * CUS_PER_WGP;
		}
	}
	if (found != active)
		return gl2_refuse(reason, "amdgpu counts %u CUs but its map has %u", active, found);

	count_backends_and_sdmas(gpu);
	return 0;
}

/* The remaining checks, which make sense only for a core that we support. */
int gl2_validate_hardware(struct gl2_amdgpu *gpu, u64 bar_size, struct gl2_reason *reason)
{
	int active;

	if (peek_u32(gpu, GL2_ADEV_VIRT_CAPS, 0) & AMDGPU_SRIOV_CAPS_IS_VF)
		return gl2_refuse(reason, "it is an SR-IOV virtual function");

	gpu->reset_domain = peek_pointer(gpu, GL2_ADEV_RESET_DOMAIN, 0);
	if (!gpu->reset_domain ||
	    copy_from_kernel_nofault(&active, gpu->reset_domain +
				     gpu->offsets->member[GL2_RESET_ACTIVE].offset, sizeof(active)))
		return gl2_refuse(reason, "amdgpu's reset lock cannot be reached");

	return validate_bases(gpu, bar_size, reason) ?: validate_topology(gpu, reason);
}
