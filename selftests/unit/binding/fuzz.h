/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FUZZ_H
#define FUZZ_H

#include "fake_amdgpu.h"

/**
 * struct fuzz_input - what the fuzzer mutates
 * @kernel_size: how much of @btf is the kernel's; the rest is amdgpu's
 * @damage: XORed into a sound GPU, to be inspected if the BTF is accepted
 * @btf: both blobs
 */
struct fuzz_input {
	u32 kernel_size;
	u8 damage[sizeof(struct fake_gpu)];
	u8 btf[];
};

#endif
