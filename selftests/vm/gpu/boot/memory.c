// SPDX-License-Identifier: GPL-2.0
/* The GPU's view of memory: its VRAM, and the guest's RAM through the GART. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "../gpu.h"

#define GPU_PAGE_SHIFT		12
#define GPU_PAGE_OFFSET		LOW_BITS(GPU_PAGE_SHIFT)
#define PTE_VALID		BIT(0)
#define PTE_ADDRESS_MASK	(LOW_BITS(48) & ~GPU_PAGE_OFFSET)

void ram_map(struct gpu *gpu, u64 address, u64 size, int fd, u64 offset)
{
	for (struct ram_region *ram = gpu->ram; ram < gpu->ram + MAX_RAM_REGIONS; ram++) {
		if (ram->host)
			continue;
		ram->address = address;
		ram->size = size;
		ram->host = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
		if (ram->host == MAP_FAILED)
			die("cannot map guest RAM: %s", strerror(errno));
		return;
	}
	die("guest RAM has more than %d regions", MAX_RAM_REGIONS);
}

/* Forget every region that starts in the range. */
void ram_unmap(struct gpu *gpu, u64 address, u64 size)
{
	for (struct ram_region *ram = gpu->ram; ram < gpu->ram + MAX_RAM_REGIONS; ram++) {
		if (ram->host && ram->address - address < size) {
			munmap(ram->host, ram->size);
			ram->host = NULL;
		}
	}
}

static void *guest_ram(struct gpu *gpu, u64 address)
{
	for (struct ram_region *ram = gpu->ram; ram < gpu->ram + MAX_RAM_REGIONS; ram++)
		if (ram->host && address - ram->address < ram->size)
			return ram->host + (address - ram->address);
	return NULL;
}

/* VMID 0 has a flat page table in VRAM. */
static void *through_gart(struct gpu *gpu, u64 address)
{
	const struct family *family = gpu->chip->family;
	u64 table = dword_pair(&gpu->regs[family->gart_table_reg]) & ~GPU_PAGE_OFFSET;
	u64 page = (address >> GPU_PAGE_SHIFT) - dword_pair(&gpu->regs[family->gart_start_reg]);
	u64 pte, pte_at = table + page * sizeof(pte);

	if (pte_at >= VRAM_SIZE)
		return NULL;
	memcpy(&pte, gpu->vram + pte_at, sizeof(pte));
	if (!(pte & PTE_VALID))
		return NULL;
	return guest_ram(gpu, (pte & PTE_ADDRESS_MASK) | (address & GPU_PAGE_OFFSET));
}

/* The dword at a VMID 0 address. A bad address is reported, and reads as zero. */
u32 *gpu_memory(struct gpu *gpu, u64 address)
{
	u32 *dword;

	address &= ~3ULL;
	if (address - VRAM_BASE < VRAM_SIZE)
		return (u32 *)(gpu->vram + (address - VRAM_BASE));
	dword = through_gart(gpu, address);
	if (dword)
		return dword;
	report("%s: GPU address %#llx is not mapped (is guest RAM a shared memfd?)",
	       gpu->address, address);
	gpu->unmapped = 0;
	return &gpu->unmapped;
}
