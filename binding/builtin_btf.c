// SPDX-License-Identifier: GPL-2.0
/*
 * For an amdgpu without BTF: the BTF that scripts/module/derive-btf.sh made when
 * this module was built.  It describes the amdgpu with one build ID, and no other.
 */
#include <linux/elf.h>
#include <linux/kernel.h>
#include <linux/module.h>
#include <linux/string.h>

#include "binding/btf.h"
#include "binding/builtin_btf.h"

/* Defines BUILD_ID, BTF and REBUILD_COMMAND.  The first two may be empty. */
#include "binding/builtin_btf.gen"

#define NOTE_OWNER	"GNU"

MODULE_INFO(amdgpu_build_id, BUILD_ID);

static const char derived_btf[] __aligned(4) = BTF;

/* That BTF is complete, so it continues nothing. */
static const struct btf_header empty_btf = {
	.magic = BTF_MAGIC,
	.version = BTF_VERSION,
	.hdr_len = sizeof(struct btf_header),
};

static bool is_our_amdgpu(const struct gl2_blob *note)
{
	const size_t id_at = sizeof(struct elf_note) + sizeof(NOTE_OWNER);
	const size_t id_size = strlen(BUILD_ID) / 2;
	char id[sizeof(BUILD_ID)];

	if (note->size != id_at + id_size)
		return false;
	snprintf(id, sizeof(id), "%*phN", (int)id_size, note->data + id_at);
	return !strcmp(id, BUILD_ID);
}

int gl2_builtin_offsets(struct gl2_offsets *offsets, const struct gl2_blob *build_id_note,
			struct gl2_reason *reason)
{
	const struct gl2_blob base = { (void *)&empty_btf, sizeof(empty_btf) };
	const struct gl2_blob amdgpu = { (void *)derived_btf, sizeof(derived_btf) - 1 };

	if (!amdgpu.size)
		return gl2_refuse(reason,
				  "amdgpu has no BTF and this module has no layout for it; %s",
				  "run " REBUILD_COMMAND);
	if (!is_our_amdgpu(build_id_note))
		return gl2_refuse(reason, "this module has the layout of a different amdgpu; %s",
				  "run " REBUILD_COMMAND);
	return gl2_offsets_from_btf(offsets, &base, &amdgpu, reason);
}
