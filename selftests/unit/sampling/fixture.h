/* SPDX-License-Identifier: GPL-2.0 */
/* Each test starts with a sampler on a gfx12 GPU whose slots are half full. */
#ifndef SAMPLING_FIXTURE_H
#define SAMPLING_FIXTURE_H

#include <kselftest_harness.h>

#include "fake/sampler.h"

#define SAMPLER_FIXTURE(name)				\
	FIXTURE(name) {};				\
	FIXTURE_SETUP(name) { load_sampler(GFX12, 0); }	\
	FIXTURE_TEARDOWN(name) { unload_sampler(); }	\
	struct wave_event

static inline bool is_near(u64 value, u64 expected, unsigned int percent)
{
	u64 margin = expected * percent / 100;

	return is_between(value, expected - margin, expected + margin);
}

#endif
