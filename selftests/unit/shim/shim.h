/* SPDX-License-Identifier: GPL-2.0 */
/* As much of the kernel as the module's plain logic uses. Every file gets it by -include. */
#ifndef SHIM_H
#define SHIM_H

#include <errno.h>
#include <linux/btf.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;

#define U32_MAX			0xffffffffU
#define NSEC_PER_MSEC		1000000L
#define NSEC_PER_SEC		1000000000L

#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK(high, low)	(~0UL >> (63 - (high)) & ~0UL << (low))
#define GENMASK_ULL(high, low)	(~0ULL >> (63 - (high)) & ~0ULL << (low))
#define hweight8(x)		__builtin_popcount((u8)(x))

#define ARRAY_SIZE(a)		(sizeof(a) / sizeof(*(a)))
#define sizeof_field(type, ...)	sizeof(((type *)0)->__VA_ARGS__)
#define offsetofend(...)	(offsetof(__VA_ARGS__) + sizeof_field(__VA_ARGS__))
#define min(a, b)		({ typeof(a) _a = (a); typeof(b) _b = (b); _a < _b ? _a : _b; })
#define max(a, b)		({ typeof(a) _c = (a); typeof(b) _d = (b); _c > _d ? _c : _d; })

/* Only their sizes matter, which are those of x86-64 without lock debugging. */
struct mutex {
	long words[4];
};

struct rw_semaphore {
	long words[5];
};

#define GFP_KERNEL		0

void *kvmalloc_array(size_t count, size_t size, int flags);
void kvfree(const void *p);
long copy_from_kernel_nofault(void *to, const void *from, size_t size);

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
