// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <glob.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "amdgpu.h"

/* How amdgpu_regs in debugfs takes a bank in the file position. */
#define POS_BANKED		BIT(62)
#define POS_ARRAY_SHIFT		34
#define POS_EVERY_INSTANCE	(0x3ffULL << 44)
#define MAX_RUN_UP		63

/* From the kernel's amdgpu_drm.h, which libc's headers lack. */
#define GEM_CREATE		_IOWR('d', 0x40, u64[4])
#define GEM_MMAP		_IOWR('d', 0x41, u64)
#define GEM_DOMAIN_GTT		2

static const char *drm_node(const char *prefix)
{
	glob_t found;

	if (glob(text("/sys/bus/pci/devices/%s/drm/%s*", pmu_text("pci_address"), prefix), 0, NULL,
		 &found))
		errx(1, "the GPU has no %s node", prefix);
	return strrchr(found.gl_pathv[0], '/') + 1;
}

/* Returns -1 without debugfs, or under lockdown. */
int registers_open(void)
{
	return open(text("/sys/kernel/debug/dri/%s/amdgpu_regs", drm_node("card") + strlen("card")),
		    O_RDONLY | O_CLOEXEC);
}

/*
 * amdgpu takes its mutex, selects an array of engine 0, reads the @run_up
 * registers before @offset and then that one, and returns to broadcast.
 */
u32 banked_read(int registers, u32 offset, unsigned int run_up, unsigned int array)
{
	u64 position = POS_BANKED | POS_EVERY_INSTANCE | (u64)array << POS_ARRAY_SHIFT;
	u32 values[MAX_RUN_UP + 1];
	ssize_t size = (run_up + 1) * sizeof(*values);

	if (run_up > MAX_RUN_UP ||
	    pread(registers, values, size, position | (offset - run_up * sizeof(*values))) != size)
		err(1, "amdgpu_regs");
	return values[run_up];
}

/* The first touch of this page runs amdgpu's fault handler. */
void *unfaulted_gpu_page(void)
{
	int fd = open(text("/dev/dri/%s", drm_node("renderD")), O_RDWR | O_CLOEXEC);
	u64 args[4] = { getpagesize(), getpagesize(), GEM_DOMAIN_GTT };
	void *page;

	/* Each leaves its result in the first word: a handle, then an offset. */
	if (fd < 0 || ioctl(fd, GEM_CREATE, args) || ioctl(fd, GEM_MMAP, args))
		err(1, "cannot create a buffer");
	page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, args[0]);
	if (page == MAP_FAILED)
		err(1, "cannot map a buffer");
	return page;
}

char *level_file(void)
{
	return text("/sys/bus/pci/devices/%s/power_dpm_force_performance_level",
		    pmu_text("pci_address"));
}

/* The sections of amdgpu.ko show how the kernel was configured. */
bool amdgpu_has_section(const char *name)
{
	return !access(text("/sys/module/amdgpu/sections/%s", name), F_OK);
}

/* As profilers make amdgpu do.  The perfmon clock is off for as long as the level is auto. */
void flip_levels(int times)
{
	const char *file = strdupa(level_file());

	file_write(file, "profile_standard");
	while (times--) {
		sleep_ms(30);
		file_write(file, "auto");
		file_write(file, "profile_standard");
	}
	file_write(file, "auto");
}
