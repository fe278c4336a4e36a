// SPDX-License-Identifier: GPL-2.0
/* The kernel's bitmaps. */

bool test_bit(unsigned int n, const unsigned long *map)
{
	return map[n / 64] & BIT(n % 64);
}

void __assign_bit(unsigned int n, unsigned long *map, bool value)
{
	map[n / 64] = (map[n / 64] & ~BIT(n % 64)) | (unsigned long)value << n % 64;
}

bool __test_and_set_bit(unsigned int n, unsigned long *map)
{
	bool was_set = test_bit(n, map);

	__set_bit(n, map);
	return was_set;
}

unsigned long shim_find_bit(const unsigned long *a, const unsigned long *b, bool value,
			    unsigned long size, unsigned long from)
{
	for (; from < size; from = (from | 63) + 1) {
		unsigned long x = a[from / 64], y = b[from / 64];
		unsigned long word = (value ? x & y : ~(x | y)) >> from % 64;

		if (word)
			return min(from + __ffs(word), size);
	}
	return size;
}

unsigned long find_last_bit(const unsigned long *map, unsigned long size)
{
	for (unsigned int i = size / 64; i--;)
		if (map[i])
			return i * 64 + __fls(map[i]);
	return size;
}

bool bitmap_and(unsigned long *to, const unsigned long *a, const unsigned long *b,
		unsigned int size)
{
	for (unsigned int i = 0; i < size / 64; i++)
		to[i] = a[i] & b[i];
	return !bitmap_empty(to, size);
}

void bitmap_or(unsigned long *to, const unsigned long *a, const unsigned long *b, unsigned int size)
{
	for (unsigned int i = 0; i < size / 64; i++)
		to[i] = a[i] | b[i];
}

bool bitmap_subset(const unsigned long *a, const unsigned long *b, unsigned int size)
{
	for (unsigned int i = 0; i < size / 64; i++)
		if (a[i] & ~b[i])
			return false;
	return true;
}
