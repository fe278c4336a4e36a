// SPDX-License-Identifier: GPL-2.0
/* Write the fuzzer's first inputs into a directory. */
#include <err.h>
#include <unistd.h>

#include "fuzz.h"

static struct draft draft, *const d = &draft;

static void write_seed(const char *name)
{
	struct blobs blobs = draft_emit(d);
	struct fuzz_input input = { .kernel_size = blobs.kernel.size };
	FILE *file = fopen(name, "w");

	if (!file || fwrite(&input, sizeof(input), 1, file) != 1 ||
	    fwrite(blobs.kernel.data, blobs.kernel.size, 1, file) != 1 ||
	    fwrite(blobs.module.data, blobs.module.size, 1, file) != 1 || fclose(file))
		err(EXIT_FAILURE, "cannot write %s", name);
	blobs_free(&blobs);
}

/* Move all of a struct's members into an anonymous union, after @decoys empty paths. */
static void bury(u32 id, int decoys)
{
	u32 inner = draft_copy(d, id), decoy = draft_add(d, BTF_KIND_STRUCT, NULL, 0);

	d->type[inner].kind = BTF_KIND_UNION;
	d->type[inner].name = NULL;
	d->type[id].items = 0;
	for (int i = 0; i < decoys; i++)
		draft_item(d, id, NULL, decoy, 0);
	draft_item(d, id, NULL, inner, 0);
}

int main(int argc, char **argv)
{
	struct draft_item *bitmap;
	u32 adev;

	if (argc != 2)
		errx(EXIT_FAILURE, "usage: fuzz_seeds DIRECTORY");
	if (chdir(argv[1]))
		err(EXIT_FAILURE, "%s", argv[1]);

	/* Each seed adds to the one before, and all are sound. */
	fake_draft(d);
	adev = draft_find(d, BTF_KIND_STRUCT, "amdgpu_device");
	write_seed("plain");

	d->types_last = true;
	draft_every_kind(d);
	write_seed("every-kind");

	bitmap = draft_member(d, adev, "gfx.cu_info.bitmap");
	bitmap->type = draft_add(d, BTF_KIND_VOLATILE, NULL, d->type[bitmap->type].type);
	bitmap->type = draft_array(d, draft_array(d, draft_array(d, bitmap->type, 4), 4), 2);
	d->type[adev].kflag = true;
	draft_item(d, adev, "flag", 1, 1 << 24);
	write_seed("as-a-compiler-writes-it");

	draft_copy(d, adev);
	draft_copy(d, draft_find(d, BTF_KIND_ENUM, "amd_hw_ip_block_type"));
	draft_copy(d, draft_find(d, BTF_KIND_FUNC, "amdgpu_gfx_off_ctrl"));
	write_seed("copies");

	for (int depth = 0; depth < 4; depth++)
		bury(adev, 8);
	write_seed("anonymous-members");
	return EXIT_SUCCESS;
}
