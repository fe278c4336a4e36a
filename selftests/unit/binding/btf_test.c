// SPDX-License-Identifier: GPL-2.0
/* The BTF walker. */
#include <kselftest_harness.h>

#include "binding/btf.h"
#include "draft.h"

#define INT_ID		1
#define OWNER_ID	2

static struct draft draft, *const d = &draft;
static struct gl2_btf base, btf;
static struct blobs blobs;

/* The kernel has an int, and the module an empty struct. */
static void begin(void)
{
	draft_init(d);
	d->last_in_kernel = draft_int(d, "int", 4);
	draft_add(d, BTF_KIND_STRUCT, "owner", 4096);
}

static int open_blobs(void)
{
	gl2_btf_close(&btf);
	gl2_btf_close(&base);
	return gl2_btf_open(&base, blobs.kernel.data, blobs.kernel.size, NULL) ?:
	       gl2_btf_open(&btf, blobs.module.data, blobs.module.size, &base);
}

static void emit(void)
{
	blobs_free(&blobs);
	blobs = draft_emit(d);
}

static int open_draft(void)
{
	emit();
	return open_blobs();
}

/* The offset of a member of the first struct, or an error. */
static long offset_of(const char *path)
{
	const struct btf_type *type;
	u32 offset;
	int err;

	if (open_draft())
		abort();
	err = gl2_btf_member(&btf, gl2_btf_type(&btf, OWNER_ID), path, &offset, &type);
	return err ? err : (long)offset;
}

/* Give @id an anonymous member of a new type, 8 bytes in. */
static u32 nest(u32 id, u32 kind)
{
	u32 inner = draft_add(d, kind, NULL, 64);

	draft_item(d, id, NULL, inner, 64);
	return inner;
}

TEST(steps_over_every_kind)
{
	begin();
	draft_every_kind(d);
	ASSERT_EQ(0, open_draft());
	for (u32 kind = BTF_KIND_INT; kind <= BTF_KIND_ENUM64; kind++) {
		u32 id = 0;

		ASSERT_NE(NULL, gl2_btf_next(&btf, &id, kind, "sample"));
		EXPECT_EQ(OWNER_ID + kind, id);
		EXPECT_EQ(NULL, gl2_btf_next(&btf, &id, kind, "sample"));
	}
}

TEST(refuses_unknown_kinds)
{
	static const u32 kinds[] = { BTF_KIND_UNKN, BTF_KIND_ENUM64 + 1, 31 };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		begin();
		draft_add(d, kinds[i], NULL, 0);
		EXPECT_EQ(-EINVAL, open_draft());
	}
}

TEST(refuses_bad_headers)
{
	static const struct {
		size_t field, size;
		u32 value;
	} faults[] = {
		{ offsetof(struct btf_header, magic), 2, 0x9feb },
		{ offsetof(struct btf_header, version), 1, 2 },
		{ offsetof(struct btf_header, hdr_len), 4, 0 },
		{ offsetof(struct btf_header, hdr_len), 4, 0xfffffffc },
		{ offsetof(struct btf_header, type_off), 4, 2 },
		/* These wrap to something small if they are added in 32 bits. */
		{ offsetof(struct btf_header, type_off), 4, 0xfffffff4 },
		{ offsetof(struct btf_header, type_len), 4, 0xfffffff4 },
		{ offsetof(struct btf_header, str_off), 4, 0xfffffff4 },
		{ offsetof(struct btf_header, str_len), 4, 0xfffffff4 },
	};

	begin();
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		emit();
		memcpy(blobs.module.data + faults[i].field, &faults[i].value, faults[i].size);
		EXPECT_EQ(-EINVAL, open_blobs())
			TH_LOG("fault %zu", i);
	}
}

TEST(section_offset_does_not_wrap_back_into_place)
{
	struct btf_header *h;

	begin();
	emit();
	h = blobs.module.data;
	h->hdr_len += 4;
	h->type_off -= 4;
	h->str_off -= 4;
	EXPECT_EQ(-EINVAL, open_blobs());
}

TEST(accepts_a_longer_header)
{
	struct btf_header *h;

	begin();
	d->types_last = true;
	emit();
	/* The strings come first, and become the rest of the header. */
	h = blobs.module.data;
	h->hdr_len += h->type_off;
	h->type_off = 0;
	h->str_len = 0;
	ASSERT_EQ(0, open_blobs());
	EXPECT_EQ(4096, gl2_btf_type(&btf, OWNER_ID)->size);
}

TEST(refuses_an_unterminated_string)
{
	begin();
	emit();
	((char *)blobs.module.data)[blobs.module.size - 1] = 'x';
	EXPECT_EQ(-EINVAL, open_blobs());
}

TEST(refuses_items_past_the_end)
{
	struct btf_type *owner;

	begin();
	d->types_last = true;
	emit();
	owner = blobs.module.data + blobs.module.size - sizeof(*owner);
	owner->info++;
	EXPECT_EQ(-EINVAL, open_blobs());
	gl2_btf_close(&base);
	EXPECT_EQ(0, shim_heap.live);
}

TEST(module_continues_the_kernel)
{
	u32 id = 0, own;

	begin();
	own = draft_int(d, "int", 2);
	ASSERT_EQ(0, open_draft());
	EXPECT_EQ(4, gl2_btf_type(&btf, INT_ID)->size);
	EXPECT_TRUE(gl2_btf_named(&btf, gl2_btf_type(&btf, OWNER_ID)->name_off, "owner"));

	/* A search leaves out the kernel's types, but not its strings. */
	ASSERT_NE(NULL, gl2_btf_next(&btf, &id, BTF_KIND_INT, "int"));
	EXPECT_EQ(own, id);
}

TEST(numbers_out_of_range_name_nothing)
{
	begin();
	ASSERT_EQ(0, open_draft());
	EXPECT_EQ(NULL, gl2_btf_type(&btf, 0));
	EXPECT_EQ(NULL, gl2_btf_type(&btf, d->last + 1));
	EXPECT_EQ(NULL, gl2_btf_type(&btf, U32_MAX));
	EXPECT_EQ(NULL, gl2_btf_type(&base, OWNER_ID));
	EXPECT_TRUE(gl2_btf_named(&btf, base.strings_len + btf.strings_len, ""));
	EXPECT_TRUE(gl2_btf_named(&btf, U32_MAX, ""));
}

TEST(skips_typedefs_and_qualifiers)
{
	static const u32 kinds[] = {
		BTF_KIND_TYPEDEF, BTF_KIND_CONST, BTF_KIND_VOLATILE, BTF_KIND_RESTRICT,
		BTF_KIND_TYPE_TAG,
	};
	u32 id = INT_ID;

	begin();
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		id = draft_add(d, kinds[i], NULL, id);
	ASSERT_EQ(0, open_draft());
	EXPECT_EQ(gl2_btf_type(&btf, INT_ID), gl2_btf_type(&btf, id));
}

TEST(typedef_loop_ends)
{
	begin();
	draft_item(d, OWNER_ID, "a", draft_add(d, BTF_KIND_TYPEDEF, "loop", d->last + 1), 0);
	EXPECT_EQ(-EINVAL, offset_of("a"));
	EXPECT_EQ(NULL, gl2_btf_type(&btf, d->last));
}

TEST(pointers_reach_defined_and_declared_structs)
{
	u32 defined, declared, to_int, to_void;

	begin();
	defined = draft_pointer(d, draft_add(d, BTF_KIND_CONST, NULL, OWNER_ID));
	declared = draft_pointer(d, draft_add(d, BTF_KIND_FWD, "owner", 0));
	to_int = draft_pointer(d, INT_ID);
	to_void = draft_pointer(d, 0);
	ASSERT_EQ(0, open_draft());
	EXPECT_TRUE(gl2_btf_points_to(&btf, gl2_btf_type(&btf, defined), "owner"));
	EXPECT_TRUE(gl2_btf_points_to(&btf, gl2_btf_type(&btf, declared), "owner"));
	EXPECT_FALSE(gl2_btf_points_to(&btf, gl2_btf_type(&btf, defined), "own"));
	EXPECT_FALSE(gl2_btf_points_to(&btf, gl2_btf_type(&btf, to_int), "int"));
	EXPECT_FALSE(gl2_btf_points_to(&btf, gl2_btf_type(&btf, to_void), ""));
	EXPECT_FALSE(gl2_btf_points_to(&btf, gl2_btf_type(&btf, OWNER_ID), "owner"));
	EXPECT_FALSE(gl2_btf_points_to(&btf, NULL, "owner"));
}

TEST(member_names_match_whole)
{
	begin();
	draft_item(d, OWNER_ID, "gf", INT_ID, 0);
	draft_item(d, OWNER_ID, "gfxhub", INT_ID, 32);
	draft_item(d, OWNER_ID, "gfx", INT_ID, 64);
	EXPECT_EQ(8, offset_of("gfx"));
	EXPECT_EQ(-ENOENT, offset_of("g"));
	EXPECT_EQ(-ENOENT, offset_of("gfx.config"));
}

TEST(offsets_add_up_through_anonymous_members)
{
	u32 inner, named;

	begin();
	draft_item(d, nest(OWNER_ID, BTF_KIND_STRUCT), "elsewhere", INT_ID, 0);
	inner = nest(nest(OWNER_ID, BTF_KIND_UNION), BTF_KIND_STRUCT);
	named = draft_add(d, BTF_KIND_STRUCT, "named", 16);
	draft_item(d, inner, "a", named, 128);
	draft_item(d, named, "b", INT_ID, 32);
	EXPECT_EQ(8 + 8 + 16 + 4, offset_of("a.b"));
	EXPECT_EQ(-ENOENT, offset_of("b"));
}

TEST(bit_fields_have_no_offset)
{
	begin();
	d->type[OWNER_ID].kflag = true;
	draft_item(d, OWNER_ID, "flag", INT_ID, 1 << 24);
	draft_item(d, OWNER_ID, NULL, INT_ID, 7 << 24 | 1);
	draft_item(d, OWNER_ID, "whole", INT_ID, 32);
	draft_item(d, OWNER_ID, "between_bytes", INT_ID, 68);
	/* Large enough that the field's width, taken for an offset, would lie inside it. */
	d->type[OWNER_ID].size = 1 << 24;
	EXPECT_EQ(-EINVAL, offset_of("flag"));
	EXPECT_EQ(-EINVAL, offset_of("between_bytes"));
	EXPECT_EQ(4, offset_of("whole"));
}

TEST(member_lies_inside_its_struct)
{
	begin();
	draft_item(d, OWNER_ID, "last", INT_ID, 8 * 4095);
	draft_item(d, OWNER_ID, "past", INT_ID, 8 * 4096);
	draft_item(d, nest(OWNER_ID, BTF_KIND_STRUCT), "wraps", INT_ID, -32);
	EXPECT_EQ(4095, offset_of("last"));
	EXPECT_EQ(-EINVAL, offset_of("past"));
	EXPECT_EQ(-EINVAL, offset_of("wraps"));
}

/* The padding buys visits enough to overflow the stack, if depth had no limit of its own. */
TEST(struct_inside_itself_ends)
{
	static char padding[200 << 10];

	begin();
	memset(padding, 'x', sizeof(padding) - 1);
	draft_int(d, padding, 4);
	draft_item(d, OWNER_ID, NULL, OWNER_ID, 0);
	EXPECT_EQ(-EINVAL, offset_of("a"));
}

/* A full search would visit 32^8 members. */
TEST(wide_nesting_ends)
{
	u32 id = OWNER_ID;

	begin();
	for (int depth = 0; depth < 8; depth++) {
		u32 inner = draft_add(d, BTF_KIND_UNION, NULL, 4);

		for (int i = 0; i < DRAFT_ITEMS; i++)
			draft_item(d, id, NULL, inner, 0);
		id = inner;
	}
	EXPECT_EQ(-EINVAL, offset_of("a"));
}

TEST_HARNESS_MAIN
