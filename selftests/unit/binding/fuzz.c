// SPDX-License-Identifier: GPL-2.0
/* A libFuzzer target for all that the module parses: BTF, amdgpu's data and its discovery table. */
#include <assert.h>

#include "fuzz.h"

static void check_offsets(const struct gl2_offsets *offsets)
{
	for (int i = 0; i < GL2_NR_MEMBERS; i++)
		assert(offsets->member[i].present || fake_members[i].optional ||
		       fake_members[i].dispensable);
	assert(offsets->gc_ip < offsets->member[GL2_ADEV_IP_VERSIONS].count);
	assert(offsets->gc_bases < offsets->member[GL2_ADEV_REG_OFFSET].count);
	assert(offsets->member[GL2_ADEV_CU_BITMAP].count >= 16);
}

/* The rest of the module sizes arrays and addresses registers by these. */
static void check_gpu(const struct gl2_amdgpu *gpu)
{
	const struct gl2_topology *s = &gpu->topology;

	for (int i = 0; i < GL2_SEGMENTS; i++)
		assert(4 * ((u64)gpu->base[i] + GL2_SEGMENT_DWORDS) <= FAKE_BAR_SIZE);
	assert(s->engines - 1 < GL2_MAX_ENGINES && s->arrays - 1 < GL2_MAX_ARRAYS);
	assert(s->wgps - 1 < GL2_MAX_WGPS && s->gl2cs - 1 < GL2_MAX_GL2CS);
	assert(s->gl2as <= GL2_MAX_GL2AS);
	for (u32 engine = 0; engine < GL2_MAX_ENGINES; engine++)
		for (u32 array = 0; array < GL2_MAX_ARRAYS; array++)
			assert(s->live_wgps[engine][array] <
			       (engine < s->engines && array < s->arrays ? BIT(s->wgps) : 1));
}

static void inspect(const struct gl2_offsets *offsets, const u8 *damage)
{
	static struct fake_gpu fake;
	struct gl2_reason reason = {};
	struct gl2_amdgpu gpu;

	fake_gpu_init(&fake);
	for (size_t i = 0; i < sizeof(fake); i++)
		((u8 *)&fake)[i] ^= damage[i];

	if (gl2_validate_identity(&gpu, offsets, &fake.pci_dev, fake.adev.ddev, &reason) ||
	    gl2_validate_hardware(&gpu, FAKE_BAR_SIZE, &reason))
		assert(*reason.text);
	else
		check_gpu(&gpu);
}

int fuzz_one(const u8 *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

int fuzz_one(const u8 *data, size_t size)
{
	const struct fuzz_input *input = (const void *)data;
	struct gl2_offsets offsets;
	struct gl2_reason reason = {};
	struct blobs blobs;

	if (size < sizeof(*input))
		return 0;
	size -= sizeof(*input);
	blobs.kernel.size = min(input->kernel_size, size);
	blobs.kernel.data = exact_copy(input->btf, blobs.kernel.size);
	blobs.module.size = size - blobs.kernel.size;
	blobs.module.data = exact_copy(input->btf + blobs.kernel.size, blobs.module.size);

	shim_heap.peak = 0;
	if (gl2_offsets_from_btf(&offsets, &blobs.kernel, &blobs.module, &reason)) {
		assert(*reason.text);
	} else {
		check_offsets(&offsets);
		inspect(&offsets, input->damage);
	}
	/* One word for each type, and no type is shorter than three. */
	assert(!shim_heap.live && shim_heap.peak <= size / 3);
	blobs_free(&blobs);
	return 0;
}
