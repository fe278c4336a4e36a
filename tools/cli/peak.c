// SPDX-License-Identifier: GPL-2.0
/* The peak from the type, width and top clock of the memory, as amdgpu reports them. */
#include <amdgpu_drm.h>
#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "peak.h"

/* Debian 12's headers lack AMDGPU_VRAM_TYPE_LPDDR5, which stands for LPDDR5X too. */
#define VRAM_TYPE_LPDDR5	12

#define APU_BUS_BITS		128
#define STRIX_HALO		"gfx1151"
#define STRIX_HALO_BUS_BITS	256
#define RDNA3_BITS_PER_GL2C	16

/*
 * For GDDR6, amdgpu reports the controller's clock; for DDR5 and LPDDR5, the memory's
 * command clock.  A clock outside the range is not the top one: without power management,
 * amdgpu reports the clock at boot.
 */
static const struct memory_type {
	u32 id;
	const char *name;
	int transfers_per_clock;
	u32 min_mhz, max_mhz;
} types[] = {
	{ AMDGPU_VRAM_TYPE_GDDR6, "GDDR6", 16, 625, 1600 },
	{ AMDGPU_VRAM_TYPE_DDR5, "DDR5", 2, 1600, 5000 },
	{ VRAM_TYPE_LPDDR5, "LPDDR5", 8, 600, 1400 },
	{}
};

/*
 * Older kernels double the width of LPDDR5, and take the width of an RDNA3 card's channel
 * from a field that some boards fill in differently.  Both faults are by a power of two, and
 * every RDNA3 card has more than half of its die's bus.
 */
static bool is_possible_width(const struct drm_amdgpu_info_device *info, const char *chip)
{
	u32 bits = info->vram_bit_width, die_bits = RDNA3_BITS_PER_GL2C * info->num_tcc_blocks;

	if (info->vram_type != AMDGPU_VRAM_TYPE_GDDR6)
		return bits && bits <= (strcmp(chip, STRIX_HALO) ? APU_BUS_BITS :
								   STRIX_HALO_BUS_BITS);
	if (starts_with(chip, "gfx11"))
		return bits > die_bits / 2 && bits <= die_bits;
	return bits;
}

void peak_of_memory(struct peak *peak, const struct drm_amdgpu_info_device *info, const char *chip)
{
	const struct memory_type *type = types;
	u64 mhz = info->max_memory_clock / 1000;
	char memory[TEXT_MAX];

	*peak = (struct peak){};
	while (type->name && type->id != info->vram_type)
		type++;
	if (!type->name)
		return format_to(peak->source, TEXT_MAX, "amdgpu reports memory of type %u",
				 info->vram_type);

	format_to(memory, sizeof(memory), "%u-bit %s at %llu MHz", info->vram_bit_width,
		  type->name, mhz);
	if (mhz < type->min_mhz || mhz > type->max_mhz || !is_possible_width(info, chip))
		return format_to(peak->source, TEXT_MAX, "amdgpu reports an unlikely %s", memory);
	peak->bandwidth = type->transfers_per_clock * mhz * info->vram_bit_width / 8 / 1e3;
	format_to(peak->source, TEXT_MAX, "%s", memory);
}

/*
 * libdrm_amdgpu would make the same call, but only after reading registers of the graphics
 * engine and the file of marketing names, about which it prints to stderr.
 */
static void ask_amdgpu(struct peak *peak, const char *node, const char *chip)
{
	struct drm_amdgpu_info_device info = {};
	struct drm_amdgpu_info request = {
		.return_pointer = (uintptr_t)&info,
		.return_size = sizeof(info),
		.query = AMDGPU_INFO_DEV_INFO,
	};
	char path[TEXT_MAX];
	int fd;

	format_to(path, sizeof(path), DRM_DIR_NAME "/%s", node);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return format_to(peak->source, TEXT_MAX, "cannot open %s: %m", path);
	if (drmCommandWrite(fd, DRM_AMDGPU_INFO, &request, sizeof(request)))
		format_to(peak->source, TEXT_MAX, "cannot query %s: %m", path);
	else
		peak_of_memory(peak, &info, chip);
	close(fd);
}

/* @given is the value of --peak, or 0.  This may block in amdgpu, and never wakes the GPU. */
void peak_find(struct peak *peak, const struct gl2_gpu *gpu, double given)
{
	char pattern[TEXT_MAX];
	glob_t nodes;

	if (given) {
		*peak = (struct peak){ given, "--peak" };
		return;
	}
	if (gpu_is_asleep(gl2_gpu_pci_address(gpu))) {
		*peak = (struct peak){ .source = "the GPU is asleep", .asleep = true };
		return;
	}

	*peak = (struct peak){ .source = "the GPU has no render node" };
	format_to(pattern, sizeof(pattern), PCI_DEVICES "/%s/drm/renderD*",
		  gl2_gpu_pci_address(gpu));
	if (!glob(pattern, 0, NULL, &nodes))
		ask_amdgpu(peak, basename(*nodes.gl_pathv), gl2_gpu_chip(gpu));
	globfree(&nodes);
}
