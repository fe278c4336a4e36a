// SPDX-License-Identifier: GPL-2.0
/* PCI configuration space: three 32-bit memory BARs, an interrupt pin, power states. */
#include <linux/pci_regs.h>
#include <string.h>

#include "../gpu.h"

#define VENDOR_ATI	0x1002
#define CLASS_VGA	0x030000
#define PIN_INTA	1
#define PM_CAPABILITY	0x50
#define PM_VERSION	3
#define PM_CONTROL	(PM_CAPABILITY + PCI_PM_CTRL)

const u32 bar_size[NR_BARS] = {
	[BAR_VRAM] = VRAM_SIZE,
	[BAR_DOORBELLS] = DOORBELLS_SIZE,
	[BAR_REGS] = REGS_SIZE,
};

void pci_init(struct gpu *gpu)
{
	u32 id = (u32)gpu->chip->device_id << 16 | VENDOR_ATI;

	gpu->config[PCI_VENDOR_ID / 4] = id;
	gpu->config[PCI_CLASS_REVISION / 4] = CLASS_VGA << 8 | gpu->chip->revision;
	gpu->config[PCI_SUBSYSTEM_VENDOR_ID / 4] = id;
	gpu->config[PCI_INTERRUPT_LINE / 4] = PIN_INTA << 8;

	gpu->config[PCI_STATUS / 4] = PCI_STATUS_CAP_LIST << 16;
	gpu->config[PCI_CAPABILITY_LIST / 4] = PM_CAPABILITY;
	gpu->config[PM_CAPABILITY / 4] = PM_VERSION << 16 | PCI_CAP_ID_PM;
	gpu->config[PM_CONTROL / 4] = PCI_PM_CTRL_NO_SOFT_RESET;
}

static bool within_a_dword(u32 offset, u32 size)
{
	return offset < CONFIG_SIZE && size <= 4 - offset % 4;
}

u32 pci_config_read(struct gpu *gpu, u32 offset, u32 size)
{
	u32 value = 0;

	if (within_a_dword(offset, size))
		memcpy(&value, (u8 *)gpu->config + offset, size);
	return value;
}

static u32 writable_bits(u32 offset)
{
	if (offset == PCI_COMMAND)
		return PCI_COMMAND_IO | PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER |
		       PCI_COMMAND_INTX_DISABLE;
	if (offset == PCI_INTERRUPT_LINE)
		return 0xff;
	if (offset == PM_CONTROL)
		return PCI_PM_CTRL_STATE_MASK;
	if (offset >= PCI_BASE_ADDRESS_0 && offset <= PCI_BASE_ADDRESS_5)
		return -bar_size[(offset - PCI_BASE_ADDRESS_0) / 4];
	return 0;
}

void pci_config_write(struct gpu *gpu, u32 offset, u32 size, u32 value)
{
	u32 *dword, mask;

	if (!within_a_dword(offset, size))
		return;
	dword = &gpu->config[offset / 4];
	mask = writable_bits(offset & ~3) & LOW_BITS(8 * size) << 8 * (offset % 4);
	*dword = (*dword & ~mask) | (value << 8 * (offset % 4) & mask);
	gpu_set_asleep(gpu, gpu->config[PM_CONTROL / 4] & PCI_PM_CTRL_STATE_MASK);
}

/* The BAR that holds a bus address, or -1. */
int pci_decode(struct gpu *gpu, u64 address, u64 *offset)
{
	for (int bar = 0; bar < NR_BARS; bar++) {
		*offset = address - gpu->config[PCI_BASE_ADDRESS_0 / 4 + bar];
		if (*offset < bar_size[bar])
			return bar;
	}
	return -1;
}
