// SPDX-License-Identifier: GPL-2.0
/* The way from a PASID to its process, in BTF.  Whatever is wrong there, the GPU is accepted. */
#include <kselftest_harness.h>

#include "fake_amdgpu.h"

#define OSSSYS_HWIP	4

static struct draft draft, *const d = &draft;
static struct gl2_offsets offsets;

static u32 find_struct(const char *name)
{
	return draft_find(d, BTF_KIND_STRUCT, name);
}

static void draft_clients(bool task_info_is_pointer)
{
	u32 integer, info, vm, manager;

	fake_draft(d);
	integer = draft_find(d, BTF_KIND_INT, "int");
	info = draft_add(d, BTF_KIND_STRUCT, "amdgpu_task_info", 44);
	draft_item(d, info, "tgid", integer, 8 * 36);
	vm = draft_add(d, BTF_KIND_STRUCT, "amdgpu_vm", 200);
	draft_item(d, vm, "pasid", integer, 8 * 20);
	draft_item(d, vm, "task_info", task_info_is_pointer ? draft_pointer(d, info) : info,
		   8 * 64);
	draft_item(d, draft_add(d, BTF_KIND_STRUCT, "amdgpu_fpriv", 300), "vm", vm, 8 * 8);

	draft_item(d, find_struct("drm_device"), "filelist_mutex", find_struct("mutex"), 0);
	draft_item(d, find_struct("drm_device"), "filelist",
		   draft_add(d, BTF_KIND_STRUCT, "list_head", 16), 8 * 32);

	manager = draft_add(d, BTF_KIND_STRUCT, "amdgpu_vm_manager", 8);
	draft_item(d, manager, "first_kfd_vmid", integer, 8 * 4);
	draft_item(d, find_struct("amdgpu_device"), "vm_manager", manager, 0);
	draft_item(d, draft_find(d, BTF_KIND_ENUM, "amd_hw_ip_block_type"), "OSSSYS_HWIP", 0,
		   OSSSYS_HWIP);
}

static int read_draft(void)
{
	struct blobs blobs = draft_emit(d);
	struct gl2_reason reason;
	int err = gl2_offsets_from_btf(&offsets, &blobs.kernel, &blobs.module, &reason);

	blobs_free(&blobs);
	return err;
}

TEST(both_forms_of_task_info_are_found)
{
	for (int is_pointer = 0; is_pointer <= 1; is_pointer++) {
		draft_clients(is_pointer);
		ASSERT_EQ(0, read_draft());
		EXPECT_TRUE(offsets.client.found);
		EXPECT_EQ(is_pointer, offsets.client.task_info_is_pointer);
		EXPECT_EQ(28, offsets.client.pasid);
		EXPECT_EQ(72, offsets.client.task_info);
		EXPECT_EQ(36, offsets.client.tgid);
		EXPECT_EQ(0, offsets.client.file_list_mutex);
		EXPECT_EQ(32, offsets.client.file_list);
		EXPECT_TRUE(offsets.client.first_kfd_vmid.present);
		EXPECT_EQ(4, offsets.client.first_kfd_vmid.offset);
	}
}

TEST(a_missing_or_changed_member_costs_only_the_clients)
{
	static const char * const members[][2] = {
		{ "amdgpu_fpriv", "vm" }, { "amdgpu_vm", "pasid" }, { "amdgpu_vm", "task_info" },
		{ "amdgpu_task_info", "tgid" }, { "drm_device", "filelist" },
		{ "drm_device", "filelist_mutex" },
	};

	for (unsigned int i = 0; i < 2 * ARRAY_SIZE(members); i++) {
		struct draft_item *member;

		draft_clients(true);
		member = draft_member(d, find_struct(members[i / 2][0]), members[i / 2][1]);
		if (i % 2)
			member->name = "renamed";
		else
			member->type = draft_int(d, "long", 8);
		ASSERT_EQ(0, read_draft());
		EXPECT_FALSE(offsets.client.found)
			TH_LOG("with %s.%s spoilt", members[i / 2][0], members[i / 2][1]);
	}
}

TEST(the_table_of_vmids_is_used_only_inside_the_bar)
{
	static const u32 last = FAKE_BAR_SIZE / 4 - GL2_VMIDS;
	static const u32 cases[][2] = { { 0x10a0, 0x10a0 }, { last, last }, { last + 1, 0 } };
	static struct fake_gpu fake;
	struct gl2_reason reason;
	struct gl2_amdgpu gpu;

	draft_clients(true);
	ASSERT_EQ(0, read_draft());
	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		fake_gpu_init(&fake);
		fake.adev.reg_offset[OSSSYS_HWIP][0] = (u32 *)cases[i];
		shim_map(cases[i], sizeof(u32));
		ASSERT_EQ(0, gl2_validate_identity(&gpu, &offsets, &fake.pci_dev, fake.adev.ddev,
						   &reason));
		ASSERT_EQ(0, gl2_validate_hardware(&gpu, FAKE_BAR_SIZE, &reason));
		EXPECT_EQ(cases[i][1], gpu.base[GL2_OSSSYS_SEGMENT]);
	}
}

TEST_HARNESS_MAIN
