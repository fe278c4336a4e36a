// SPDX-License-Identifier: GPL-2.0
/* The library's own arithmetic, against libm's. */
#include <amdgpu-gl2.h>
#include <float.h>
#include <kselftest_harness.h>

#include "arithmetic.h"

TEST(roots_are_libms_to_the_last_digit_but_one)
{
	for (long double x = DBL_MIN; x < 1e300; x *= 3.7)
		ASSERT_TRUE(fabsl(square_root(x) / sqrtl(x) - 1) <= 2 * LDBL_EPSILON);
	EXPECT_TRUE(square_root(0) == 0 && square_root(4) == 2 && isinf(square_root(INFINITY)));
	EXPECT_TRUE(isnan(square_root(-1)) && isnan(square_root(NAN)));
}

TEST(powers_of_ten_are_libms)
{
	for (int n = 0; n <= 27; n++)
		ASSERT_TRUE(power_of(10, n) == powl(10, n));
	for (int n = 0; n <= DBL_MAX_10_EXP; n++)
		ASSERT_TRUE(fabsl(power_of(10, n) / powl(10, n) - 1) < DBL_EPSILON / 16);
	EXPECT_TRUE(isinf(power_of(10, ~0U)));
}

TEST(a_nan_is_neither_larger_nor_smaller)
{
	EXPECT_TRUE(larger(1, NAN) == 1 && larger(NAN, 1) == 1 && larger(1, 2) == 2);
	EXPECT_TRUE(smaller(1, NAN) == 1 && smaller(NAN, 1) == 1 && smaller(1, 2) == 1);
}

/* A sum of squares would have lost all of this spread. */
TEST(a_spread_of_large_numbers_keeps_its_digits)
{
	struct gl2_spread spread = {};

	gl2_spread_add(&spread, 1e15 + 2);
	EXPECT_TRUE(isnan(gl2_spread_stddev(&spread)));
	gl2_spread_add(&spread, 1e15 + 6);
	gl2_spread_add(&spread, 1e15 + 4);
	EXPECT_TRUE(spread.mean == 1e15 + 4 && gl2_spread_stddev(&spread) == 2);
	EXPECT_TRUE(spread.min == 1e15 + 2 && spread.max == 1e15 + 6);
}

TEST_HARNESS_MAIN
