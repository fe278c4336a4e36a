/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's allocator, and its fault-proof read. */
#ifndef SHIM_MEMORY_H
#define SHIM_MEMORY_H

#define GFP_KERNEL		0

void *kvmalloc_array(size_t count, size_t size, int flags);
void *kvcalloc(size_t count, size_t size, int flags);
void kvfree(const void *p);
void *memchr_inv(const void *start, int c, size_t size);
long copy_from_kernel_nofault(void *to, const void *from, size_t size);

#define kvzalloc(size, flags)	kvcalloc(1, size, flags)
#define kzalloc			kvzalloc
#define kcalloc			kvcalloc
#define kfree			kvfree

/**
 * struct shim_heap - what the module has allocated
 * @live: bytes not yet freed
 * @peak: the most that @live has been
 * @fail_in: if not 0, the allocation this far ahead fails
 */
struct shim_heap {
	size_t live;
	size_t peak;
	unsigned int fail_in;
};

extern struct shim_heap shim_heap;

/* copy_from_kernel_nofault() fails outside the memory that has been mapped. */
void shim_map(const void *start, size_t size);
void shim_unmap_all(void);

/* A copy with nothing after it, so that ASan sees a read past its end. */
void *exact_copy(const void *data, size_t size);

#endif
