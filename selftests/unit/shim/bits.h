/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's bits, bit fields and bitmaps.  A bitmap's size is a whole number of words. */
#ifndef SHIM_BITS_H
#define SHIM_BITS_H

#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK(high, low)	(~0UL >> (63 - (high)) & ~0UL << (low))
#define GENMASK_ULL(high, low)	(~0ULL >> (63 - (high)) & ~0ULL << (low))
#define FIELD_GET(mask, value)	(((value) & (mask)) >> __builtin_ctzll(mask))
#define FIELD_PREP(mask, value)	((u64)(value) << __builtin_ctzll(mask) & (mask))

/* UBSan catches a zero, for which the kernel's three searches are undefined too. */
#define __ffs(x)		((unsigned long)__builtin_ctzl(x))
#define __ffs64			__ffs
#define __fls(x)		(63UL - __builtin_clzl(x))
#define hweight8(x)		__builtin_popcount((u8)(x))
#define hweight_long(x)		__builtin_popcountl(x)
#define sign_extend64(x, top)	((s64)((u64)(x) << (63 - (top))) >> (63 - (top)))

#define DECLARE_BITMAP(name, size)	unsigned long name[(size) / 64]

bool test_bit(unsigned int n, const unsigned long *map);
void __assign_bit(unsigned int n, unsigned long *map, bool value);
bool __test_and_set_bit(unsigned int n, unsigned long *map);
unsigned long find_last_bit(const unsigned long *map, unsigned long size);
bool bitmap_and(unsigned long *to, const unsigned long *a, const unsigned long *b,
		unsigned int size);
void bitmap_or(unsigned long *to, const unsigned long *a, const unsigned long *b,
	       unsigned int size);
bool bitmap_subset(const unsigned long *a, const unsigned long *b, unsigned int size);

/* The first bit from @from on that has this @value in both maps, or @size. */
unsigned long shim_find_bit(const unsigned long *a, const unsigned long *b, bool value,
			    unsigned long size, unsigned long from);

#define __set_bit(n, map)		__assign_bit(n, map, true)
#define __clear_bit(n, map)		__assign_bit(n, map, false)
#define set_bit				__set_bit
#define find_next_bit(map, size, from)	shim_find_bit(map, map, true, size, from)
#define find_first_bit(map, size)	find_next_bit(map, size, 0)
#define bitmap_zero(map, size)		memset(map, 0, (size) / 8)
#define bitmap_fill(map, size)		memset(map, 0xff, (size) / 8)
#define bitmap_copy(to, from, size)	memcpy(to, from, (size) / 8)
#define bitmap_from_arr64(to, from, size) memcpy(to, from, (size) / 8)
#define bitmap_equal(a, b, size)	(!memcmp(a, b, (size) / 8))
#define bitmap_empty(map, size)		(find_first_bit(map, size) == (size))

#define shim_for_each_bit(n, first, a, b, value, size) \
	for ((n) = (first); ((n) = shim_find_bit(a, b, value, size, n)) < (size); (n)++)
#define for_each_set_bit(n, map, size)		shim_for_each_bit(n, 0, map, map, true, size)
#define for_each_set_bit_from(n, map, size)	shim_for_each_bit(n, n, map, map, true, size)
#define for_each_clear_bit(n, map, size)	shim_for_each_bit(n, 0, map, map, false, size)
#define for_each_and_bit(n, a, b, size)		shim_for_each_bit(n, 0, a, b, true, size)

#endif
