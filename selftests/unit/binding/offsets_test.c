// SPDX-License-Identifier: GPL-2.0
/* Finding amdgpu's members: sound BTF is accepted, and each fault is refused for its reason. */
#include <kselftest_harness.h>

#include "fake_amdgpu.h"

#define ACCEPTED	""
#define LACKS		"amdgpu's BTF lacks %s.%s"
#define UNEXPECTED	"%s.%s has an unexpected type"
#define DISAGREE	"copies of %s disagree on %s"
#define BAD_ROWS	"ip_versions and reg_offset do not have MAX_HWIP rows"
#define BAD_PROTOTYPE	"amdgpu_gfx_off_ctrl has an unexpected prototype"

static struct draft draft, *const d = &draft;
static struct gl2_offsets offsets;

/* Why the blobs are refused, or ACCEPTED. */
static const char *judge(const struct gl2_blob *kernel, const struct gl2_blob *module)
{
	static struct gl2_reason reason;
	int err;

	reason = (struct gl2_reason){ "refused with no reason" };
	err = gl2_offsets_from_btf(&offsets, kernel, module, &reason);
	if (shim_heap.live)
		return "leaked memory";
	return err ? reason.text : ACCEPTED;
}

static const char *verdict(void)
{
	struct blobs blobs = draft_emit(d);
	const char *text = judge(&blobs.kernel, &blobs.module);

	blobs_free(&blobs);
	return text;
}

/* The verdict on BTF that has a fault in this member. */
static const char *about(const char *format, const struct fake_member *m)
{
	static char text[200];

	if (m->dispensable)
		return ACCEPTED;
	snprintf(text, sizeof(text), format, m->owner, m->path);
	return text;
}

/* Start again from sound BTF, and return a member to spoil. */
static struct draft_item *fresh(const struct fake_member *m)
{
	fake_draft(d);
	return draft_member(d, draft_find(d, BTF_KIND_STRUCT, m->owner), m->path);
}

/* The same, in a second copy of its struct. */
static struct draft_item *fresh_twin(const struct fake_member *m)
{
	fake_draft(d);
	return draft_member(d, draft_copy(d, draft_find(d, BTF_KIND_STRUCT, m->owner)), m->path);
}

/* Replace *@id by a copy that can be changed alone. */
static struct draft_type *unshare_type(u32 *id)
{
	*id = draft_copy(d, draft_resolve(d, *id) - d->type);
	return &d->type[*id];
}

/* The type of a member, or that of its elements. */
static struct draft_type *element_of(struct draft_item *item)
{
	struct draft_type *t = unshare_type(&item->type);

	return t->kind == BTF_KIND_ARRAY ? unshare_type(&t->type) : t;
}

static struct draft_item *enumerator(const char *type, const char *name)
{
	return draft_member(d, draft_find(d, BTF_KIND_ENUM, type), name);
}

static struct draft_type *fresh_prototype(void)
{
	fake_draft(d);
	return &d->type[d->type[draft_find(d, BTF_KIND_FUNC, "amdgpu_gfx_off_ctrl")].type];
}

static const struct fake_member *const members_end = fake_members + GL2_NR_MEMBERS;

TEST(finds_what_the_compiler_laid_out)
{
	fake_draft(d);
	ASSERT_STREQ(ACCEPTED, verdict());
	for (int i = 0; i < GL2_NR_MEMBERS; i++) {
		ASSERT_NE(NULL, fake_members[i].path)
			TH_LOG("fake_members[] lacks member %d", i);
		EXPECT_TRUE(offsets.member[i].present);
		EXPECT_EQ(fake_members[i].offset, offsets.member[i].offset);
		EXPECT_EQ(fake_members[i].count, offsets.member[i].count);
	}
	EXPECT_EQ(FAKE_GC_HWIP * FAKE_INSTANCES, offsets.gc_ip);
	EXPECT_EQ(FAKE_GC_HWIP * (FAKE_INSTANCES + 1), offsets.gc_bases);
	EXPECT_TRUE(offsets.has_athub);
	EXPECT_EQ(FAKE_ATHUB_HWIP * FAKE_INSTANCES, offsets.athub_ip);
	EXPECT_EQ(FAKE_ATHUB_HWIP * (FAKE_INSTANCES + 1), offsets.athub_bases);
	EXPECT_EQ(FAKE_PROFILE_LEVELS, offsets.profile_levels);
}

TEST(missing_member)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		fresh(m)->name = "renamed";
		EXPECT_STREQ(m->optional ? ACCEPTED : about(LACKS, m), verdict());
		EXPECT_FALSE(offsets.member[m - fake_members].present);
	}
}

TEST(a_dispensable_member_with_a_fault_is_never_used)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		for (int twin = 0; m->dispensable && twin <= 1; twin++) {
			(twin ? fresh_twin(m) : fresh(m))->type = 0;
			EXPECT_STREQ(ACCEPTED, verdict());
			EXPECT_FALSE(offsets.member[m - fake_members].present);
		}
	}
}

TEST(missing_struct)
{
	fake_draft(d);
	d->type[draft_find(d, BTF_KIND_STRUCT, "amdgpu_device")].name = "radeon_device";
	EXPECT_STREQ("amdgpu's BTF lacks amdgpu_device.pdev", verdict());
}

TEST(wrong_kind)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		struct draft_type *t = element_of(fresh(m));

		/* It keeps its name and size. */
		t->kind = t->kind == BTF_KIND_STRUCT ? BTF_KIND_UNION : BTF_KIND_FLOAT;
		t->items = 0;
		EXPECT_STREQ(about(UNEXPECTED, m), verdict());
	}
}

/* This covers the locks, whose size changes with the kernel's debugging options. */
TEST(wrong_size)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		for (int larger = 0; larger <= 1; larger++) {
			struct draft_type *t = element_of(fresh(m));

			/* Pointers have no size, and the module never looks into ddev. */
			if (t->kind == BTF_KIND_PTR || m == &fake_members[GL2_ADEV_DDEV])
				continue;
			t->size = larger ? t->size * 2 : t->size / 2;
			t->count = 8 * t->size;
			EXPECT_STREQ(about(UNEXPECTED, m), verdict());
		}
	}
}

TEST(another_struct_or_pointer)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		struct draft_type *t = element_of(fresh(m));

		if (t->kind == BTF_KIND_STRUCT)
			t->name = "rt_mutex";
		else if (t->kind == BTF_KIND_PTR)
			t->type = draft_find(d, BTF_KIND_STRUCT, "mutex");
		else
			continue;
		EXPECT_STREQ(about(UNEXPECTED, m), verdict());
	}
}

TEST(pointer_to_a_wider_integer)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		struct draft_type *t = element_of(fresh(m));

		if (t->kind != BTF_KIND_PTR)
			continue;
		t->type = draft_find(d, BTF_KIND_TYPEDEF, "u64");
		EXPECT_STREQ(about(UNEXPECTED, m), verdict());
	}
}

TEST(array_for_scalar_and_scalar_for_array)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		struct draft_item *item = fresh(m);

		item->type = m->count > 1 ? d->type[item->type].type :
					    draft_array(d, item->type, 1);
		EXPECT_STREQ(about(UNEXPECTED, m), verdict());
	}
}

TEST(bit_field)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		fresh(m)->value |= 1 << 24;
		for (u32 id = 1; id <= d->last; id++)
			d->type[id].kflag = d->type[id].kind == BTF_KIND_STRUCT;
		d->type[draft_find(d, BTF_KIND_STRUCT, m->owner)].size = 1 << 24;
		EXPECT_STREQ(about(UNEXPECTED, m), verdict());
	}
}

/* Without the kind flag, BTF gives a bit field an integer type of its own. */
TEST(bit_field_in_the_old_encoding)
{
	const struct fake_member *m = &fake_members[GL2_ADEV_VIRT_CAPS];

	element_of(fresh(m))->count = 3;
	EXPECT_STREQ(about(UNEXPECTED, m), verdict());

	/* All 32 bits, starting from the second. */
	element_of(fresh(m))->count |= 1 << 16;
	EXPECT_STREQ(about(UNEXPECTED, m), verdict());
}

TEST(member_overhangs_its_struct)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		struct draft_item *item = fresh(m);
		struct draft_type *owner = &d->type[draft_find(d, BTF_KIND_STRUCT, m->owner)];

		if (m == &fake_members[GL2_ADEV_DDEV])
			continue;
		item->value += 8 * 4096;
		owner->size = m->offset + 4096 + m->size;
		EXPECT_STREQ(ACCEPTED, verdict());
		owner->size--;
		EXPECT_STREQ(about(UNEXPECTED, m), verdict());
	}
}

TEST(type_is_void_dangling_or_a_loop)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		struct draft_item *item = fresh(m);
		const u32 types[] = {
			0, DRAFT_TYPES, draft_add(d, BTF_KIND_TYPEDEF, "loop", d->last + 1),
			draft_array(d, d->last + 1, 1),
		};

		for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
			item->type = types[i];
			EXPECT_STREQ(about(UNEXPECTED, m), verdict());
		}
	}
}

TEST(array_bounds)
{
	const struct fake_member *m = &fake_members[GL2_ADEV_CU_BITMAP];
	static const struct {
		u32 bounds[3], count;
	} cases[] = {
		{ { 1, 4, 4 }, 16 },
		{ { 2, 4, 4 }, 32 },
		{ { 1, 3, 5 } },
		{ { 0, 4, 4 } },
		/* The product is 16 in 32 bits. */
		{ { 1, 16, 0x10000001 } },
		/* The size in bytes is 0 in 64 bits. */
		{ { 1, 1U << 31, 1U << 31 } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct draft_item *item = fresh(m);
		u32 count = cases[i].count;

		item->type = d->type[item->type].type;
		for (int n = 0; n < 3; n++)
			item->type = draft_array(d, item->type, cases[i].bounds[n]);
		EXPECT_STREQ(count ? "" : about(UNEXPECTED, m), verdict());
		EXPECT_EQ(count, offsets.member[GL2_ADEV_CU_BITMAP].count);
	}
}

TEST(copies_that_agree)
{
	u32 adev;

	fake_draft(d);
	adev = draft_find(d, BTF_KIND_STRUCT, "amdgpu_device");
	for (int i = 0; i < 20; i++)
		draft_copy(d, adev);
	draft_copy(d, draft_find(d, BTF_KIND_ENUM, "amd_hw_ip_block_type"));
	draft_copy(d, draft_find(d, BTF_KIND_FUNC, "amdgpu_gfx_off_ctrl"));
	EXPECT_STREQ(ACCEPTED, verdict());

	for (int i = 0; i < 300; i++)
		draft_copy(d, adev);
	EXPECT_STREQ("amdgpu_device.pdev has an unexpected type", verdict());
}

TEST(copies_that_disagree)
{
	for (const struct fake_member *m = fake_members; m < members_end; m++) {
		u32 twin;

		fake_draft(d);
		twin = draft_copy(d, draft_find(d, BTF_KIND_STRUCT, m->owner));
		d->type[twin].size += 8;
		draft_member(d, twin, m->path)->value += 64;
		EXPECT_STREQ(about(DISAGREE, m), verdict());

		fresh_twin(m)->name = "renamed";
		EXPECT_STREQ(about(DISAGREE, m), verdict());

		fresh_twin(m)->type = 0;
		EXPECT_STREQ(about(UNEXPECTED, m), verdict());

		if (m->count == 1)
			continue;
		unshare_type(&fresh_twin(m)->type)->count--;
		EXPECT_STREQ(about(DISAGREE, m), verdict());
	}
}

TEST(enumerators)
{
	static const struct fake_member needed[] = {
		{ "amd_hw_ip_block_type", "GC_HWIP" },
		{ "amd_hw_ip_block_type", "MAX_HWIP" },
		{ "amd_dpm_forced_level", "AMD_DPM_FORCED_LEVEL_PROFILE_STANDARD" },
		{ "amd_dpm_forced_level", "AMD_DPM_FORCED_LEVEL_PROFILE_MIN_SCLK" },
		{ "amd_dpm_forced_level", "AMD_DPM_FORCED_LEVEL_PROFILE_MIN_MCLK" },
		{ "amd_dpm_forced_level", "AMD_DPM_FORCED_LEVEL_PROFILE_PEAK" },
	};

	for (const struct fake_member *e = needed; e < needed + ARRAY_SIZE(needed); e++) {
		fake_draft(d);
		enumerator(e->owner, e->path)->name = "RENAMED";
		EXPECT_STREQ(about("amdgpu's BTF lacks %.0s%s", e), verdict());

		fake_draft(d);
		draft_copy(d, draft_find(d, BTF_KIND_ENUM, e->owner));
		enumerator(e->owner, e->path)->value++;
		EXPECT_STREQ(about(DISAGREE, e), verdict());
	}
}

TEST(rows_that_do_not_fit)
{
	/* ip_versions has 15 elements and reg_offset has 20. */
	static const u32 gc_and_max[][2] = { { 0, 0 }, { 5, 5 }, { -1, 5 }, { 1, 3 }, { 1, 4 } };

	for (size_t i = 0; i < ARRAY_SIZE(gc_and_max); i++) {
		fake_draft(d);
		enumerator("amd_hw_ip_block_type", "GC_HWIP")->value = gc_and_max[i][0];
		enumerator("amd_hw_ip_block_type", "MAX_HWIP")->value = gc_and_max[i][1];
		EXPECT_STREQ(BAD_ROWS, verdict());
	}
}

TEST(missing_function)
{
	fake_draft(d);
	d->type[draft_find(d, BTF_KIND_FUNC, "amdgpu_gfx_off_ctrl")].name =
		"amdgpu_gfx_off_ctrl_immediate";
	EXPECT_STREQ("amdgpu's BTF lacks amdgpu_gfx_off_ctrl", verdict());
}

TEST(wrong_prototype)
{
	struct draft_type *proto = fresh_prototype();

	proto->type = draft_find(d, BTF_KIND_INT, "int");
	EXPECT_STREQ(BAD_PROTOTYPE, verdict());

	for (u32 params = 0; params <= 3; params++) {
		fresh_prototype()->items = params;
		EXPECT_STREQ(params == 2 ? ACCEPTED : BAD_PROTOTYPE, verdict());
	}

	proto = fresh_prototype();
	proto->item[0].type = draft_pointer(d, draft_add(d, BTF_KIND_FWD, "amdgpu_ip_block", 0));
	EXPECT_STREQ(BAD_PROTOTYPE, verdict());

	proto = fresh_prototype();
	proto->item[1].type = draft_find(d, BTF_KIND_INT, "int");
	EXPECT_STREQ(BAD_PROTOTYPE, verdict());

	/* A sound function does not excuse a second of the same name. */
	fake_draft(d);
	draft_add(d, BTF_KIND_FUNC, "amdgpu_gfx_off_ctrl", 0);
	EXPECT_STREQ(BAD_PROTOTYPE, verdict());
}

TEST(out_of_memory)
{
	fake_draft(d);
	shim_heap.fail_in = 1;
	EXPECT_STREQ("the kernel's BTF does not fit in memory", verdict());
	shim_heap.fail_in = 2;
	EXPECT_STREQ("amdgpu's BTF does not fit in memory", verdict());
}

TEST_HARNESS_MAIN
