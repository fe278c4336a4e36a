// SPDX-License-Identifier: GPL-2.0
/* A program that needs only the installed header and library, and no GPU. */
#include <amdgpu-gl2.h>

int main(void)
{
	struct gl2_spread spread = { 0 };

	gl2_spread_add(&spread, 1);
	gl2_spread_add(&spread, 3);
	return spread.mean != 2;
}
