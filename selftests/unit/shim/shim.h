/* SPDX-License-Identifier: GPL-2.0 */
/* As much of the kernel as the module's logic uses.  Every file gets this header by -include. */
#ifndef SHIM_H
#define SHIM_H

#include <assert.h>
#include <errno.h>
#include <linux/btf.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s64 s64;

#define U16_MAX			0xffff
#define U32_MAX			0xffffffffU
#define U64_MAX			(~0ULL)
#define NSEC_PER_USEC		1000L
#define NSEC_PER_MSEC		1000000L
#define NSEC_PER_SEC		1000000000L

#define ARRAY_SIZE(a)		(sizeof(a) / sizeof(*(a)))
#define sizeof_field(type, ...)	sizeof(((type *)0)->__VA_ARGS__)
#define offsetofend(...)	(offsetof(__VA_ARGS__) + sizeof_field(__VA_ARGS__))
#define container_of(p, type, ...) ((type *)((char *)(p) - offsetof(type, __VA_ARGS__)))
#define min(a, b)		({ __auto_type _a = (a); __auto_type _b = (b); _a < _b ? _a : _b; })
#define max(a, b)		({ __auto_type _c = (a); __auto_type _d = (b); _c > _d ? _c : _d; })
#define min_t(type, a, b)	min((type)(a), (type)(b))
#define max_t(type, a, b)	max((type)(a), (type)(b))
#define swap(a, b)		({ __auto_type _e = (a); (a) = (b); (b) = _e; })

#define IS_ERR(p)		((unsigned long)(p) > -4096UL)
#define PTR_ERR(p)		((long)(p))
#define strscpy(to, from, size)	snprintf(to, size, "%s", from)

#include "shim/bits.h"
#include "shim/list.h"
#include "shim/log.h"
#include "shim/memory.h"
#include "shim/pids.h"
#include "shim/prandom.h"
#include "shim/tasks.h"

#endif
