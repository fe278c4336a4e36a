/* SPDX-License-Identifier: GPL-2.0 */
/* Having amdgpu take its own locks, and change the performance level. */
#ifndef AMDGPU_H
#define AMDGPU_H

#include "gpu.h"

int registers_open(void);
u32 banked_read(int registers, u32 offset, unsigned int run_up, unsigned int array);
char *level_file(void);
void flip_levels(int times);
bool amdgpu_has_section(const char *name);
void *unfaulted_gpu_page(void);

#endif
