/* SPDX-License-Identifier: GPL-2.0 */
/* Each test gets a GPU that has just been powered on, and must leave no violation behind. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "hardware.h"

#include <kselftest_harness.h>

FIXTURE(gpu) {};

FIXTURE_VARIANT(gpu) {
	const char *chip;
};

FIXTURE_SETUP(gpu)
{
	open_chip(variant->chip);
}

FIXTURE_TEARDOWN(gpu)
{
	EXPECT_STREQ("ok 0", ctl("violations"));
	bench_close();
}

#endif
