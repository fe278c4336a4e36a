/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The little that the library would take from libm, so that it needs only libc. */
#ifndef ARITHMETIC_H
#define ARITHMETIC_H

#include <math.h>

/* As fmaxl() and fminl(), these two pass over a NaN. */
static inline long double larger(long double a, long double b)
{
	return a > b || isnan(b) ? a : b;
}

static inline long double smaller(long double a, long double b)
{
	return a < b || isnan(b) ? a : b;
}

static inline long double magnitude(long double x)
{
	return x < 0 ? -x : x;
}

static inline long double power_of(long double base, unsigned int exponent)
{
	long double result = 1;

	for (; exponent; exponent /= 2, base *= base)
		if (exponent % 2)
			result *= base;
	return result;
}

/* Newton's method, whose steps fall for as long as they are above the root. */
static inline long double square_root(long double x)
{
	long double root, next = x / 2 + 1;

	if (!(x > 0) || isinf(x))
		return x < 0 ? NAN : x;
	do {
		root = next;
		next = (root + x / root) / 2;
	} while (next < root);
	return root;
}

#endif
