// SPDX-License-Identifier: GPL-2.0
/* The BTF of a real kernel and its amdgpu, from the files named by KERNEL_BTF and AMDGPU_BTF. */
#include <fcntl.h>
#include <kselftest_harness.h>

#include "binding/btf.h"
#include "fake_amdgpu.h"

FIXTURE(real_btf) {
	struct blobs blobs;
	struct gl2_offsets offsets;
	struct gl2_reason reason;
};

static bool read_blob(const char *path, struct gl2_blob *blob)
{
	int fd = open(path, O_RDONLY);
	off_t size = lseek(fd, 0, SEEK_END);
	bool done;

	if (size <= 0)
		return false;
	blob->size = size;
	blob->data = malloc(size);
	done = pread(fd, blob->data, size, 0) == size;
	close(fd);
	return done;
}

static bool locks_differ(const struct gl2_blob *kernel)
{
	const struct btf_type *mutex;
	struct gl2_btf btf;
	u32 id = 0;

	if (gl2_btf_open(&btf, kernel->data, kernel->size, NULL))
		return false;
	mutex = gl2_btf_next(&btf, &id, BTF_KIND_STRUCT, "mutex");
	gl2_btf_close(&btf);
	return mutex && mutex->size != sizeof(struct mutex);
}

FIXTURE_SETUP(real_btf)
{
	const char *kernel = getenv("KERNEL_BTF"), *amdgpu = getenv("AMDGPU_BTF");

	if (!kernel || !*kernel || !amdgpu || !*amdgpu)
		SKIP(return, "KERNEL_BTF and AMDGPU_BTF name no files");
	ASSERT_TRUE(read_blob(kernel, &self->blobs.kernel))
		TH_LOG("cannot read %s", kernel);
	ASSERT_TRUE(read_blob(amdgpu, &self->blobs.module))
		TH_LOG("cannot read %s", amdgpu);
	if (locks_differ(&self->blobs.kernel))
		SKIP(return, "this kernel's locks are not the size of those in shim.h");
}

FIXTURE_TEARDOWN(real_btf)
{
	blobs_free(&self->blobs);
}

TEST_F(real_btf, is_accepted)
{
	const struct gl2_offset *member = self->offsets.member;

	ASSERT_EQ(0, gl2_offsets_from_btf(&self->offsets, &self->blobs.kernel, &self->blobs.module,
					  &self->reason))
		TH_LOG("%s", self->reason.text);
	EXPECT_EQ(0, shim_heap.live);
	EXPECT_LE(shim_heap.peak, (self->blobs.kernel.size + self->blobs.module.size) / 3);

	/* These have held since Linux 6.1. GC_HWIP is the second row. */
	EXPECT_EQ(8, member[GL2_ADEV_PDEV].offset);
	EXPECT_EQ(0xf0, self->offsets.profile_levels);
	EXPECT_TRUE(self->offsets.has_osssys);
	EXPECT_TRUE(self->offsets.client.found);
	EXPECT_TRUE(self->offsets.client.first_kfd_vmid.present);
	ASSERT_LE(11, self->offsets.gc_ip);
	EXPECT_EQ(self->offsets.gc_ip, self->offsets.gc_bases);
	EXPECT_EQ(0, member[GL2_ADEV_IP_VERSIONS].count % self->offsets.gc_ip);
	EXPECT_TRUE(self->offsets.has_athub);

	for (int i = 0; i < GL2_NR_MEMBERS; i++) {
		u32 size = fake_members[i].size / fake_members[i].count;

		EXPECT_TRUE(member[i].present || fake_members[i].optional)
			TH_LOG("%s was not found", fake_members[i].path);
		if (!member[i].present)
			continue;
		EXPECT_EQ(0, member[i].offset % min(size, 8))
			TH_LOG("%s is not aligned", fake_members[i].path);
		for (int j = 0; j < GL2_NR_MEMBERS; j++) {
			if (j == i || !member[j].present ||
			    strcmp(fake_members[i].owner, fake_members[j].owner))
				continue;
			EXPECT_GE(member[j].offset - member[i].offset, size * member[i].count)
				TH_LOG("%s is inside %s", fake_members[j].path,
				       fake_members[i].path);
		}
	}
}

/* Split BTF means nothing on another base, and nothing in it says which base is its own. */
TEST_F(real_btf, is_refused_on_another_kernel)
{
	static struct draft draft;
	struct blobs other;

	fake_draft(&draft);
	other = draft_emit(&draft);
	EXPECT_EQ(-EINVAL, gl2_offsets_from_btf(&self->offsets, &other.kernel, &self->blobs.module,
						&self->reason));
	EXPECT_STREQ("amdgpu's BTF lacks amdgpu_device.pdev", self->reason.text);
	blobs_free(&other);
}

TEST_HARNESS_MAIN
