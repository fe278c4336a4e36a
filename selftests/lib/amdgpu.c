// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <glob.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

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

static void *read_into(void *page)
{
	if (pread(registers_open(), page, sizeof(u32), POS_BANKED | POS_EVERY_INSTANCE) < 0)
		warn("amdgpu_regs");
	return NULL;
}

/* Returns once amdgpu has stalled on copying a banked register to a page that never comes. */
static bool stall_banked_read(void)
{
	void *page = mmap(NULL, getpagesize(), PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct uffdio_register range = { { (u64)page, getpagesize() },
					 UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { UFFD_API };
	int faults = syscall(SYS_userfaultfd, 0);
	struct uffd_msg fault;
	pthread_t thread;

	return !ioctl(faults, UFFDIO_API, &api) && !ioctl(faults, UFFDIO_REGISTER, &range) &&
	       !pthread_create(&thread, NULL, read_into, page) &&
	       read(faults, &fault, sizeof(fault)) > 0;
}

/* amdgpu has its mutex until the process returned is killed.  Returns 0 without userfaultfd. */
pid_t hold_index_mutex(void)
{
	int ready[2];
	pid_t pid;
	char byte;

	if (pipe(ready))
		err(1, "pipe");
	pid = fork();
	if (!pid) {
		if (stall_banked_read() && write(ready[1], "", 1) > 0)
			pause();
		_exit(1);
	}
	close(ready[1]);
	if (read(ready[0], &byte, 1) <= 0)
		pid = 0;
	close(ready[0]);
	return pid;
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
