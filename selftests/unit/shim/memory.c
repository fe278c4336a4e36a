// SPDX-License-Identifier: GPL-2.0
/* The kernel's allocator and its fault-proof read. */
#include <malloc.h>

#define MAX_MAPPINGS	8

struct shim_heap shim_heap;

static struct {
	unsigned long start, size;
} mappings[MAX_MAPPINGS];
static unsigned int nr_mappings;

/* Under ASan, malloc_usable_size() is the size that was asked for. */
void *kvmalloc_array(size_t count, size_t size, int flags)
{
	void *p;

	might_sleep();
	if (shim_heap.fail_in && !--shim_heap.fail_in)
		return NULL;
	p = reallocarray(NULL, count, size);
	shim_heap.live += malloc_usable_size(p);
	shim_heap.peak = max(shim_heap.peak, shim_heap.live);
	return p;
}

void *kvcalloc(size_t count, size_t size, int flags)
{
	void *p = kvmalloc_array(count, size, flags);

	return p ? memset(p, 0, count * size) : NULL;
}

void kvfree(const void *p)
{
	shim_heap.live -= malloc_usable_size((void *)p);
	free((void *)p);
}

void *memchr_inv(const void *start, int c, size_t size)
{
	for (const u8 *p = start; size--; p++)
		if (*p != (u8)c)
			return (void *)p;
	return NULL;
}

void shim_map(const void *start, size_t size)
{
	assert(nr_mappings < MAX_MAPPINGS);
	mappings[nr_mappings].start = (unsigned long)start;
	mappings[nr_mappings++].size = size;
}

void shim_unmap_all(void)
{
	nr_mappings = 0;
}

long copy_from_kernel_nofault(void *to, const void *from, size_t size)
{
	for (unsigned int i = 0; i < nr_mappings; i++) {
		unsigned long offset = (unsigned long)from - mappings[i].start;

		if (offset < mappings[i].size && size <= mappings[i].size - offset) {
			memcpy(to, from, size);
			return 0;
		}
	}
	/* The kernel's may have copied a part before it faults. */
	memset(to, 0x5a, size);
	return -EFAULT;
}

void *exact_copy(const void *data, size_t size)
{
	void *copy = malloc(size);

	assert(copy);
	return memcpy(copy, data, size);
}
