/* SPDX-License-Identifier: GPL-2.0 */
/* Each test starts with the module loaded for a busy gfx12 GPU that has no faults. */
#ifndef FAKE_FIXTURE_H
#define FAKE_FIXTURE_H

#include <kselftest_harness.h>

#include "fake/module.h"

/* @found is how the module found the registers. */
#define GPU_FIXTURE(name)							\
	FIXTURE(name) { struct fake_settings found; };				\
	FIXTURE_SETUP(name) { change_gpu(GFX12, 0); self->found = gpu.settings; } \
	FIXTURE_TEARDOWN(name) { unload_module(); }				\
	struct fake_settings

#endif
