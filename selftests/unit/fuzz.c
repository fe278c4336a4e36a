// SPDX-License-Identifier: GPL-2.0
/* A libFuzzer target for all that the module parses: BTF, amdgpu's data and its discovery table. */
#include <assert.h>

#include "fuzz.h"

static void check_layout(const struct gl2_layout *layout)
{
	for (int i = 0; i < GL2_NR_MEMBERS; i++)
		assert(layout->member[i].present || fake_members[i].optional);
	assert(layout->gc_ip < layout->member[GL2_ADEV_IP_VERSIONS].count);
	assert(layout->gc_bases < layout->member[GL2_ADEV_REG_OFFSET].count);
	assert(layout->member[GL2_ADEV_CU_BITMAP].count >= 16);
}

/* The rest of the module sizes arrays and addresses registers by these. */
static void check_gpu(const struct gl2_amdgpu *gpu)
{
	const struct gl2_shape *s = &gpu->shape;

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

static void inspect(const struct gl2_layout *layout, const u8 *damage)
{
	static struct fake_gpu fake;
	struct gl2_why why = {};
	struct gl2_amdgpu gpu;

	fake_gpu_init(&fake);
	for (size_t i = 0; i < sizeof(fake); i++)
		((u8 *)&fake)[i] ^= damage[i];

	if (gl2_inspect_identity(&gpu, layout, &fake.pci_dev, fake.adev.ddev, &why) ||
	    gl2_inspect_hardware(&gpu, FAKE_BAR_SIZE, &why))
		assert(*why.text);
	else
		check_gpu(&gpu);
}

int fuzz_one(const u8 *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

int fuzz_one(const u8 *data, size_t size)
{
	const struct fuzz_input *input = (const void *)data;
	struct gl2_layout layout;
	struct gl2_why why = {};
	struct blobs blobs;

	if (size < sizeof(*input))
		return 0;
	size -= sizeof(*input);
	blobs.kernel.size = min(input->kernel_size, size);
	blobs.kernel.data = exact_copy(input->btf, blobs.kernel.size);
	blobs.module.size = size - blobs.kernel.size;
	blobs.module.data = exact_copy(input->btf + blobs.kernel.size, blobs.module.size);

	shim_heap.peak = 0;
	if (gl2_layout_from_btf(&layout, &blobs.kernel, &blobs.module, &why)) {
		assert(*why.text);
	} else {
		check_layout(&layout);
		inspect(&layout, input->damage);
	}
	/* One word for each type, and no type is shorter than three. */
	assert(!shim_heap.live && shim_heap.peak <= size / 3);
	blobs_free(&blobs);
	return 0;
}
