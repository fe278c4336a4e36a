// SPDX-License-Identifier: GPL-2.0
/* BTF that is cut short or corrupt, at every position. ASan guards both ends of each blob. */
#include <kselftest_harness.h>

#include "fake_amdgpu.h"

static struct blobs blobs;
static struct gl2_blob *victim;
static struct gl2_offsets offsets;
static struct gl2_reason reason;

FIXTURE(damage) {};

FIXTURE_VARIANT(damage) {
	bool kernel, types_last;
};

FIXTURE_VARIANT_ADD(damage, kernel) { .kernel = true };
FIXTURE_VARIANT_ADD(damage, kernel_types_last) { .kernel = true, .types_last = true };
FIXTURE_VARIANT_ADD(damage, amdgpu) {};
FIXTURE_VARIANT_ADD(damage, amdgpu_types_last) { .types_last = true };

static int parse(void)
{
	reason.text[0] = '\0';
	return gl2_offsets_from_btf(&offsets, &blobs.kernel, &blobs.module, &reason);
}

/* Drop the victim's last byte. */
static struct btf_header *shorten(void)
{
	void *old = victim->data;

	victim->data = exact_copy(old, --victim->size);
	free(old);
	return victim->data;
}

FIXTURE_SETUP(damage)
{
	static struct draft draft;

	fake_draft(&draft);
	draft.types_last = variant->types_last;
	blobs = draft_emit(&draft);
	victim = variant->kernel ? &blobs.kernel : &blobs.module;
	ASSERT_EQ(0, parse());
}

FIXTURE_TEARDOWN(damage)
{
	blobs_free(&blobs);
	EXPECT_EQ(0, shim_heap.live);
}

TEST_F(damage, file_cut_short)
{
	while (victim->size) {
		shorten();
		ASSERT_EQ(-EINVAL, parse());
		ASSERT_STREQ(variant->kernel ? "the kernel's BTF is malformed" :
					       "amdgpu's BTF is malformed", reason.text);
	}
}

/* Here the header admits to the loss. */
TEST_F(damage, section_cut_short)
{
	u32 left;

	do {
		struct btf_header *h = shorten();

		left = variant->types_last ? --h->type_len : --h->str_len;
		ASSERT_EQ(-EINVAL, parse())
			TH_LOG("accepted with %u bytes left", left);
		ASSERT_STRNE("", reason.text);
	} while (left);
}

/* Many bytes do not matter, and some move a member. None may lead outside an array. */
TEST_F(damage, byte_changed)
{
	static const u8 flips[] = { 0x01, 0x80, 0xff };
	const struct gl2_offset *member = offsets.member;
	u8 *bytes = victim->data;

	for (size_t i = 0; i < victim->size * ARRAY_SIZE(flips); i++) {
		bytes[i / ARRAY_SIZE(flips)] ^= flips[i % ARRAY_SIZE(flips)];
		if (parse()) {
			ASSERT_STRNE("", reason.text);
		} else {
			ASSERT_LT(offsets.gc_ip, member[GL2_ADEV_IP_VERSIONS].count);
			ASSERT_LT(offsets.gc_bases, member[GL2_ADEV_REG_OFFSET].count);
			ASSERT_LE(16, member[GL2_ADEV_CU_BITMAP].count);
		}
		bytes[i / ARRAY_SIZE(flips)] ^= flips[i % ARRAY_SIZE(flips)];
	}
}

TEST_HARNESS_MAIN
