// SPDX-License-Identifier: GPL-2.0
/*
 * The two things that amdgpu expects to find in VRAM: a VBIOS and the IP
 * discovery table. Their formats are in the kernel's atomfirmware.h and
 * discovery.h. The VBIOS is offered through ACPI too.
 */
#include <errno.h>
#include <linux/pci_regs.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../gpu.h"

/* Where the parts of the VBIOS are put. */
#define VBIOS_PART_NUMBER	0x080
#define VBIOS_HEADER		0x100
#define VBIOS_COMMAND_LIST	0x200
#define VBIOS_DATA_LIST		0x400
#define VBIOS_FIRMWARE_INFO	0x500
#define VBIOS_ASIC_INIT		0x580
#define VBIOS_BOARD_INFO	0x600
#define VBIOS_MEMORY_INFO	0xe00
#define VBIOS_SIZE		0x1000

/* Where the parts of the discovery table are put. */
#define IP_LIST			0x040
#define IP_LIST_DIE		(IP_LIST + 80)
#define GC_INFO			0x400
#define HARVEST_INFO		0x500
#define HARVEST_INFO_SIZE	136
#define DISCOVERY_SIZE		0x600

#define BOOT_CLOCK		50000	/* in units of 10 kHz */
#define ACPI_HEADER_SIZE	36
#define DISCOVERY_SIGNATURE	0x28211407
#define GC_INFO_ID		0x4347
#define GC_HW_ID		11

enum { SLOT_IP_LIST, SLOT_GC_INFO, SLOT_HARVEST_INFO, NR_SLOTS = 6 };

struct discovery_header {
	u32 signature;
	u16 major, minor, checksum, size;
	struct {
		u16 offset, checksum, size, padding;
	} slot[NR_SLOTS];
};

struct ip_entry {
	u16 hw_id;
	u8 instance, segments, version[3], variant;
	u32 base[MAX_SEGMENTS];
};

/* Version 1.0. */
struct gc_info {
	u32 id, version, size;
	u32 ses, wgp0_per_sa, wgp1_per_sa, rbs_per_se, gl2cs;
	u32 gprs, max_gs_threads, gs_table_depth, gs_prim_buffer_depth;
	u32 parameter_cache_depth, double_offchip_lds;
	u32 wave_size, waves_per_simd, scratch_slots_per_cu, lds_size;
	u32 scs_per_se, sas_per_se, packers_per_sc, gl2as;
};

/* What follows the ACPI header of a VFCT table. Then come the images. */
struct vfct_body {
	u8 uuid[16];
	u32 first_image, unused[5];
};

struct vfct_image {
	u32 bus, slot, function;
	u32 id, subsystem_id, revision;
	u32 size;
	u8 vbios[VBIOS_SIZE];
};

static void put16(u8 *p, u16 value)
{
	memcpy(p, &value, sizeof(value));
}

static void put_text(u8 *p, const char *text)
{
	memcpy(p, text, strlen(text));
}

static u16 byte_sum(const u8 *p, size_t size)
{
	u16 sum = 0;

	while (size--)
		sum += *p++;
	return sum;
}

/* The one command table, which amdgpu runs after a reset. */
static const u8 asic_init[] = {
	15, 0,					/* size */
	2, 1,					/* version */
	0, 0,					/* no workspace or parameters */
	0x01, 0x05,				/* move into a register, a 32-bit constant */
	BIOS_SCRATCH + SCRATCH_7, 0,
	0, SCRATCH_7_POSTED >> 8, 0, 0,
	0x5b,					/* end */
};

static void build_vbios(const struct chip *chip, u8 *rom)
{
	u8 *header = rom + VBIOS_HEADER, *info = rom + VBIOS_FIRMWARE_INFO;

	memset(rom, 0, VBIOS_SIZE);
	put16(rom, 0xaa55);			/* option ROM signature */
	rom[2] = VBIOS_SIZE / 512;
	put_text(rom + 0x30, " 761295520");	/* ATI's signature */
	put16(rom + 0x48, VBIOS_HEADER);
	put_text(rom + VBIOS_PART_NUMBER, "EMULATED");

	put_text(header + 4, "ATOM");
	put16(header + 0x1e, VBIOS_COMMAND_LIST);
	put16(header + 0x20, VBIOS_DATA_LIST);
	put16(rom + VBIOS_COMMAND_LIST + 4, VBIOS_ASIC_INIT);	/* command table 0 */
	put16(rom + VBIOS_DATA_LIST + 8, VBIOS_BOARD_INFO);	/* data table 2, all zero */
	put16(rom + VBIOS_DATA_LIST + 12, VBIOS_FIRMWARE_INFO);	/* data table 4 */
	put16(rom + VBIOS_DATA_LIST + 4 + 2 * memory_info_build(chip, rom + VBIOS_MEMORY_INFO),
	      VBIOS_MEMORY_INFO);
	memcpy(rom + VBIOS_ASIC_INIT, asic_init, sizeof(asic_init));

	put16(info, 108);			/* size of version 3.4 */
	info[2] = 3;
	info[3] = 4;
	put16(info + 8, BOOT_CLOCK);		/* shaders */
	put16(info + 12, BOOT_CLOCK);		/* memory */
	put16(info + 24, BIOS_SCRATCH);
}

static u8 *put_ip(u8 *p, const struct ip_block *ip)
{
	struct ip_entry entry = { .hw_id = ip->hw_id, .segments = MAX_SEGMENTS };

	memcpy(entry.version, ip->version, sizeof(entry.version));
	memcpy(entry.base, ip->base, sizeof(entry.base));
	memcpy(p, &entry, sizeof(entry));
	return p + sizeof(entry);
}

static size_t build_ip_list(const struct gpu *gpu, u8 *table)
{
	const struct chip *chip = gpu->chip;
	struct ip_block gc = { GC_HW_ID, .base = { GC0, GC1, 0x1c000, 0x2402c00 } };
	u8 *list = table + IP_LIST, *die = table + IP_LIST_DIE, *end;
	u16 count = 1;

	memcpy(gc.version, chip->gc_version, sizeof(gc.version));
	end = put_ip(die + 4, &gc);
	for (const struct ip_block *ip = chip->family->ips; ip->hw_id; ip++, count++) {
		struct ip_block second = *ip;

		end = put_ip(end, ip);
		/* As on Navi10, the second SDMA engine is instance 0 of an IP of its own. */
		if (ip->hw_id == SDMA0_HW_ID && gpu->switches[SW_SDMA_ENGINES] > 1) {
			second.hw_id = SDMA1_HW_ID;
			end = put_ip(end, &second);
			count++;
		}
	}
	put16(die + 2, count);

	put_text(list, "IPDS");
	put16(list + 4, 3);			/* version */
	put16(list + 6, end - list);
	put16(list + 12, 1);			/* dies */
	put16(list + 16, IP_LIST_DIE);
	return end - list;
}

static size_t build_gc_info(const struct gpu *gpu, u8 *table)
{
	const struct shape *shape = &gpu->chip->shape;
	const struct gc_info info = {
		.id = GC_INFO_ID,
		.version = 1,
		.size = sizeof(info),
		.ses = shape->ses,
		.sas_per_se = shape->sas_per_se,
		.wgp0_per_sa = shape->wgps_per_sa,
		.gl2cs = gpu->switches[SW_DISCOVERY_GL2C],
		.gl2as = shape->gl2as,
		.rbs_per_se = shape->backends_per_sa * shape->sas_per_se,
		/* The rest need only be plausible. */
		.gprs = 1536,
		.max_gs_threads = 32,
		.gs_table_depth = 32,
		.gs_prim_buffer_depth = 1792,
		.double_offchip_lds = 1,
		.wave_size = 32,
		.waves_per_simd = 16,
		.scratch_slots_per_cu = 32,
		.lds_size = 64,
		.scs_per_se = 2,
		.packers_per_sc = 2,
	};

	memcpy(table + GC_INFO, &info, sizeof(info));
	return sizeof(info);
}

static void fill_slot(u8 *table, int slot, u16 offset, u16 size)
{
	struct discovery_header *header = (struct discovery_header *)table;

	header->slot[slot].offset = offset;
	header->slot[slot].checksum = byte_sum(table + offset, size);
	header->slot[slot].size = size;
}

static void build_discovery(const struct gpu *gpu, u8 *table)
{
	struct discovery_header *header = (struct discovery_header *)table;
	size_t summed_from = offsetof(struct discovery_header, size);

	memset(table, 0, DISCOVERY_SIZE);
	fill_slot(table, SLOT_IP_LIST, IP_LIST, build_ip_list(gpu, table));
	fill_slot(table, SLOT_GC_INFO, GC_INFO, build_gc_info(gpu, table));
	/* The harvest table lists whole IPs that are fused off. There are none. */
	put_text(table + HARVEST_INFO, "HARV");
	fill_slot(table, SLOT_HARVEST_INFO, HARVEST_INFO, HARVEST_INFO_SIZE);

	header->signature = DISCOVERY_SIGNATURE;
	header->major = 1;
	header->size = DISCOVERY_SIZE;
	header->checksum = byte_sum(table + summed_from, DISCOVERY_SIZE - summed_from);
}

void tables_build(struct gpu *gpu)
{
	build_vbios(gpu->chip, gpu->vram);
	build_discovery(gpu, gpu->vram + DISCOVERY_AT);
}

static void write_all(int fd, const void *data, size_t size)
{
	if (write(fd, data, size) != (ssize_t)size)
		die("cannot write the VFCT table: %s", strerror(errno));
}

/*
 * Returns a file for QEMU's -acpitable. Without that table, amdgpu copies 256 KiB of
 * VRAM, which holds a CPU for so long that another GPU's IB test can time out.
 */
int tables_open_vfct(struct gpu *const *gpus, int count, int first_slot)
{
	const struct vfct_body body = { .first_image = ACPI_HEADER_SIZE + sizeof(body) };
	int fd = memfd_create("vfct", 0);

	if (fd < 0)
		die("cannot create the VFCT table: %s", strerror(errno));
	write_all(fd, &body, sizeof(body));
	for (int i = 0; i < count; i++) {
		struct vfct_image image = {
			.slot = first_slot + i,
			.id = gpus[i]->config[PCI_VENDOR_ID / 4],
			.subsystem_id = gpus[i]->config[PCI_SUBSYSTEM_VENDOR_ID / 4],
			.size = VBIOS_SIZE,
		};

		build_vbios(gpus[i]->chip, image.vbios);
		write_all(fd, &image, sizeof(image));
	}
	return fd;
}
