// SPDX-License-Identifier: GPL-2.0
/*
 * A GPU's life cycle and the routing of accesses to its BARs. A register that no
 * part of the model claims is plain memory.
 */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gpu.h"

#define MM_INDEX_OFFSET_MASK	0x7ffffffc
#define MM_INDEX_HI_SHIFT	31

void violation(struct gpu *gpu, const char *fmt, ...)
{
	char text[sizeof(gpu->first_violation)];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	if (!gpu->violations++)
		memcpy(gpu->first_violation, text, sizeof(text));
	if (!gpu->quiet)
		report("%s: %s: %s", gpu->address, __func__, text);
}

static void lose_state(struct gpu *gpu)
{
	load_stop(gpu, NULL);
	vmids_power_on(gpu);
	gpu->waves.hung = false;
	memset(gpu->regs, 0, sizeof(gpu->regs));
	memset(gpu->queues, 0, sizeof(gpu->queues));
	counters_power_on(gpu);
	gpu->gfxoff = false;
}

/* A reset lasts until amdgpu polls the memory size for its end, or runs the VBIOS. */
void gpu_reset(struct gpu *gpu)
{
	lose_state(gpu);
	gpu->in_reset = true;
	gpu->resets++;
}

/* Enter or leave D3. VRAM keeps its contents, and so does an APU that amdgpu left running. */
void gpu_set_asleep(struct gpu *gpu, bool asleep)
{
	if (asleep && !gpu->asleep) {
		if (!gpu->chip->family->is_apu || !engines_running(gpu))
			lose_state(gpu);
		gpu->sleeps++;
	}
	gpu->asleep = asleep;
}

struct gpu *gpu_create(const struct chip *chip, const char *address)
{
	struct gpu *gpu = zalloc(sizeof(*gpu));

	gpu->chip = chip;
	snprintf(gpu->address, sizeof(gpu->address), "%s", address);

	/* VRAM is a file, so that vfio-user can hand it to QEMU. */
	gpu->vram_fd = memfd_create("vram", MFD_CLOEXEC);
	if (gpu->vram_fd < 0 || ftruncate(gpu->vram_fd, VRAM_SIZE))
		die("cannot create VRAM: %s", strerror(errno));
	gpu->vram = mmap(NULL, VRAM_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, gpu->vram_fd, 0);
	if (gpu->vram == MAP_FAILED)
		die("cannot map VRAM: %s", strerror(errno));

	pci_init(gpu);
	switches_init(gpu);
	topology_init(gpu);
	decode_init(gpu);
	counters_power_on(gpu);
	tables_build(gpu);
	return gpu;
}

void gpu_destroy(struct gpu *gpu)
{
	ram_unmap(gpu, 0, ~0ULL);
	munmap(gpu->vram, VRAM_SIZE);
	close(gpu->vram_fd);
	schedule_free(gpu);
	topology_free(gpu);
	free(gpu);
}

/* The VRAM offset that MM_DATA is a window on. */
static u64 window_offset(const struct gpu *gpu)
{
	u64 high = (u64)gpu->regs[MM_INDEX_HI] << MM_INDEX_HI_SHIFT;

	return (high | (gpu->regs[MM_INDEX] & MM_INDEX_OFFSET_MASK)) % VRAM_SIZE;
}

static u32 plain_read(struct gpu *gpu, u32 reg)
{
	const struct family *family = gpu->chip->family;
	u32 value;

	switch (reg) {
	case MM_DATA:
		return *gpu_memory(gpu, VRAM_BASE + window_offset(gpu));
	case RCC_CONFIG_MEMSIZE:
		return VRAM_SIZE >> 20;
	/* amdgpu first reads this register before it knows the VBIOS's scratch base. */
	case SCRATCH_7:
	case BIOS_SCRATCH + SCRATCH_7:
		return SCRATCH_7_POSTED;
	case BANK_ECHO:
		return gpu->regs[GRBM_GFX_INDEX];
	}
	for (const struct fixed_reg *fixed = family->fixed; fixed->reg; fixed++)
		if (fixed->reg == reg)
			return fixed->value;
	return smu_read(gpu, reg, &value) ? value : engines_read(gpu, reg);
}

u32 gpu_reg_peek(struct gpu *gpu, u32 reg)
{
	u32 value;

	return perfmon_peek(gpu, reg, &value) ? value : plain_read(gpu, reg);
}

u32 gpu_reg_read(struct gpu *gpu, u32 reg)
{
	u32 value;

	gpu->quiet_ticks = 0;
	if (perfmon_read(gpu, reg, &value))
		return value;
	if (reg == RCC_CONFIG_MEMSIZE)
		gpu->in_reset = false;
	/* A bind begins with the discovery table: the moment to become another card. */
	if (reg == MM_DATA && window_offset(gpu) == DISCOVERY_AT) {
		topology_blow_fuses(gpu);
		tables_build(gpu);
	}
	return plain_read(gpu, reg);
}

void gpu_reg_write(struct gpu *gpu, u32 reg, u32 value)
{
	gpu->quiet_ticks = 0;
	/* Only rings write the table, and the counts of accesses are for those of the CPU. */
	if (reg - IH_VMID_0_LUT < NR_VMIDS)
		return vmids_write(gpu, reg - IH_VMID_0_LUT, value);
	if (reg >= NR_REGS || perfmon_write(gpu, reg, value))
		return;
	if (reg == RLC_CGCG_CGLS_CTRL && gpu->chip->silicon)
		counters_control(gpu, reg, value);
	gpu->regs[reg] = value;
	if (reg == MM_DATA)
		*gpu_memory(gpu, VRAM_BASE + window_offset(gpu)) = value;
	if (reg == BIOS_SCRATCH + SCRATCH_7 && value & SCRATCH_7_POSTED)
		gpu->in_reset = false;
	smu_write(gpu, reg, value);
	engines_write(gpu, reg, value);
}

static bool bar_answers(struct gpu *gpu, int bar, u64 offset, u32 size, const char *access)
{
	if (gpu->asleep) {
		violation(gpu, "%s of BAR%d at dword %#llx while asleep", access, bar, offset / 4);
		return false;
	}
	return size <= sizeof(u64) && offset < bar_size[bar] && offset + size <= bar_size[bar];
}

u64 gpu_bar_read(struct gpu *gpu, int bar, u64 offset, u32 size)
{
	u64 value = 0;

	if (!bar_answers(gpu, bar, offset, size, "read"))
		return ~0ULL;
	if (bar == BAR_VRAM)
		memcpy(&value, gpu->vram + offset, size);
	if (bar == BAR_REGS) {
		value = gpu_reg_read(gpu, offset / 4);
		if (gpu->trace)
			report("%s: read  %05llx %08llx", gpu->address, offset / 4, value);
	}
	return value;
}

void gpu_bar_write(struct gpu *gpu, int bar, u64 offset, u32 size, u64 value)
{
	if (!bar_answers(gpu, bar, offset, size, "write"))
		return;
	if (gpu->trace && bar != BAR_VRAM)
		report("%s: %s %05llx %08llx", gpu->address, bar == BAR_REGS ? "write" : "ring ",
		       offset / 4, value);

	switch (bar) {
	case BAR_VRAM:
		memcpy(gpu->vram + offset, &value, size);
		break;
	case BAR_DOORBELLS:
		queue_doorbell(gpu, offset / 4, value);
		break;
	case BAR_REGS:
		gpu_reg_write(gpu, offset / 4, value);
		break;
	}
}
