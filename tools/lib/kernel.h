/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * As much of the kernel's headers as the module's files in the library use.  The makefile
 * gives this header to each of those files, and makes an empty one for each that they name.
 */
#ifndef KERNEL_H
#define KERNEL_H

#include <assert.h>
#include <errno.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s64 s64;

#define U16_MAX			0xffff
#define NSEC_PER_MSEC		1000000ULL
#define NSEC_PER_SEC		1000000000ULL

#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK_ULL(high, low)	(~0ULL >> (63 - (high)) & ~0ULL << (low))
#define GENMASK(high, low)	((unsigned long)GENMASK_ULL(high, low))
#define FIELD_MAX(mask)		((mask) >> __builtin_ctzll(mask))
#define FIELD_GET(mask, reg)	(((reg) & (mask)) >> __builtin_ctzll(mask))
#define FIELD_PREP(mask, value)	((u64)(value) << __builtin_ctzll(mask) & (mask))

#define ARRAY_SIZE(a)		(sizeof(a) / sizeof(*(a)))
#define min(a, b)		({ typeof(a) _a = (a); typeof(b) _b = (b); _a < _b ? _a : _b; })
#define max(a, b)		({ typeof(a) _c = (a); typeof(b) _d = (b); _c > _d ? _c : _d; })
#define __printf(a, b)		__attribute((format(printf, a, b)))

#endif
